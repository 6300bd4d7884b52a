"""The literals that hold in every model of a small problem. No problem is solved twice."""

from collections.abc import Iterable, Sequence
from functools import lru_cache, reduce
from itertools import accumulate

from logicagent.kb.incremental.connected import components
from logicagent.kb.sat.cores import find_core
from logicagent.kb.sat.solver import CountingSolver, Renumbering, Solver
from logicagent.kb.sat.tseitin import Bounded, Constraints, Encoder, encode_bounds, size_of

_WIDE = 16  # literals in a count, beyond which it is slow to put to the solver


@lru_cache(maxsize=4096)
def backbone(problem: Constraints) -> list[int] | None:
    """None if there is no model."""
    if (wide := _wide_count(problem)) is not None:
        return _by_parts(problem[wide], problem[:wide] + problem[wide + 1 :])
    return CountingSolver(problem).backbone(range(1, size_of(problem) + 1))


@lru_cache(maxsize=256)
def core(problem: Constraints, literal: int) -> Sequence[int]:
    """The bounds that force a literal: 2i for the lower of constraint i, 2i + 1 for the upper.

    They are minimal, unless a wide count is among them.
    """
    wide = _wide_count(problem)
    eased = tuple((0, len(c[2]), c[2]) if i == wide else c for i, c in enumerate(problem))
    found = find_core(encode_bounds(eased, size_of(problem))[0], [[-literal]])
    return range(2 * len(problem)) if found is None else found.positions


def _wide_count(problem: Constraints) -> int | None:
    """The position of the wide count, if there is just one. With several, as among 17 queens,
    most shares of one are pigeonhole problems for the others, and solving it whole is quicker."""
    wide = [
        i
        for i, (low, high, literals) in enumerate(problem)
        if len(literals) > _WIDE and (low > 1 or high < len(literals))
    ]
    return wide[0] if len(wide) == 1 else None


def _by_parts(count: Bounded, rest: Constraints) -> list[int] | None:
    """A count such as "exactly 80 pits" ties together parts that are otherwise apart. Solve each
    part for each share of the count, and keep the shares that can add up within the bounds.

    A set of totals is a bit mask: bit t is set if t is possible, so `<< share` adds a share.
    """
    low, high, literals = count
    parts, shares = _parts(rest, literals), []
    for problem, counted, new in parts:
        fewest, most = max(low - len(literals) + len(counted), 0), min(high, len(counted))
        shares.append(_by_share(problem, counted, len(new.variables), range(fewest, most + 1)))
    before = list(accumulate(shares, _added, initial=1))
    wanted = (1 << high + 1) - (1 << low)  # of this part and those before it
    if not before[-1] & wanted:
        return None
    forced: list[int] = []
    for (_, _, new), options, earlier in reversed(list(zip(parts, shares, before))):
        kept = [found for share, found in options.items() if earlier << share & wanted]
        forced += map(new.old, sorted(frozenset.intersection(*kept)))
        wanted = _union(wanted >> share for share in options)
    return forced


def _added(totals: int, shares: Iterable[int]) -> int:
    return _union(totals << share for share in shares)


def _union(masks: Iterable[int]) -> int:
    return reduce(int.__or__, masks, 0)


def _parts(
    problem: Constraints, counted: Sequence[int]
) -> list[tuple[Constraints, tuple[int, ...], Renumbering]]:
    """Each connected part, renumbered, with its counted literals and the renumbering."""
    alone: list[Bounded] = [(0, 1, (literal,)) for literal in counted]  # so each is in some part
    parts, is_counted = [], set(counted)
    for members in components((*alone, *problem), lambda constraint: constraint[2]):
        new = Renumbering()
        part = tuple((low, high, new.of(literals)) for low, high, literals in members)
        parts.append((part, tuple(new[old] for old in new if old in is_counted), new))
    return parts


@lru_cache(maxsize=4096)
def _by_share(
    problem: Constraints, counted: tuple[int, ...], size: int, shares: range
) -> dict[int, frozenset[int]]:
    """The backbone for each of the `shares` that has a model: so many of `counted` are true."""
    groups, variables = encode_bounds(problem, size)
    encoder = Encoder(variables)
    reached = encoder.counter(counted, len(counted))
    solver = Solver([[size, -size], *encoder.clauses, *(c for group in groups for c in group)])
    own = range(1, size + 1)
    found = {
        share: solver.backbone(own, [*reached[:share], *(-level for level in reached[share:])])
        for share in shares
    }
    return {share: frozenset(forced) for share, forced in found.items() if forced is not None}
