"""Names in a template that are probably typos. Each makes new symbols, which nothing constrains.

>>> from logicagent.kb.formats import read
>>> from logicagent.source import Source
>>> read(Source("exists c in {red, blue}: Car[c]\\n~Car[bleu]")).warnings
['line 2: bleu is in no set that Car ranges over; did you mean blue?']
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from logicagent.errors import InputError
from logicagent.kb.families import indices
from logicagent.kb.syntax.formula import Formula, Symbol
from logicagent.kb.syntax.indices import Constant, Expression, Name, Values
from logicagent.kb.syntax.patterns import Counted, Indexed, Pattern, Quantified, with_index
from logicagent.kb.templates import Template
from logicagent.kb.wording import nearly
from logicagent.source import Line

_SUSPECTS = 100  # only so many names are compared with all others, to keep the time linear


class Use(NamedTuple):
    """A symbol, as it is written at one point of the text."""

    leaf: Symbol | Indexed
    sets: dict[str, Expression]  # of the variables that are bound there
    counted: bool  # whether it is in a count with a binder
    line: Line


class Index(NamedTuple):
    """One index of a use."""

    kind: str  # "constant", "computed", or for a variable its set: "named" or "unnamed"
    values: dict[Any, Symbol | None]  # each with a symbol that has it, if the expansion has one
    span: list[int]  # the ends of its variables' ranges, and the `let` numbers in those
    use: Use


def typos(template: Template, values: Values) -> list[str]:
    """A note on each probable typo in a template that has been expanded with these `let` values."""
    families: dict[tuple[Symbol, int], list[Use]] = defaultdict(list)
    notes: list[InputError] = []
    for schema in template.told + template.asked:
        for use in _uses(schema.pattern, {}, False, schema.line):
            leaf = use.leaf
            arity = len(leaf.indices if isinstance(leaf, Indexed) else indices(leaf))
            families[leaf.stem, arity].append(use)
            if isinstance(leaf, Symbol) and (meant := with_index(leaf, use.sets)) is not None:
                notes.append(use.line.error(f"{leaf} is one symbol; did you mean {meant}?"))
    notes += _lone_families(families)
    # A place is one index of one family, such as the second of Pet[h,x], in all its uses.
    places = [
        [_index(use, i, values) for use in uses]
        for (_, arity), uses in families.items()
        for i in range(arity)
    ]
    notes += _stray_words(places, _members(values), _members(template.lets.values))
    notes += filter(None, map(_stray_number, places))
    return list(dict.fromkeys(map(str, sorted(notes, key=lambda note: note.line or 0))))


def _uses(part: Formula, sets: dict[str, Expression], counted: bool, line: Line) -> Iterator[Use]:
    if isinstance(part, Symbol | Indexed):
        yield Use(part, sets, counted, line)
    elif isinstance(part, Pattern):
        if isinstance(part, Quantified):
            sets, part = sets | {loop.variable: loop.members for loop in part.binder}, part.body
        counted = counted or (isinstance(part, Counted) and part.rest is not None)
        for leaf in part.leaves:
            yield from _uses(leaf, sets, counted, line)


def _index(use: Use, i: int, lets: Values) -> Index:
    if isinstance(use.leaf, Symbol):
        return Index("constant", {indices(use.leaf)[i]: use.leaf}, [], use)
    index = use.leaf.indices[i]
    values: dict[Any, Symbol | None] = {indices(symbol)[i]: symbol for symbol in use.leaf.made}
    kind, span = "computed" if index.names & use.sets.keys() else "constant", []
    for members in (use.sets[name] for name in index.names if name in use.sets):
        if isinstance(index, Name):
            kind = "named" if isinstance(members, Name) else "unnamed"
        # The sets are read too, since a plan's axioms expand to nothing while T is 0.
        with suppress(KeyError, InputError):  # it depends on another variable
            found = members.value(lets)
            if isinstance(found, range):
                span += [*found[:1], *found[-1:], *(lets[name] for name in members.names)]
            elif kind != "computed":
                values = dict.fromkeys(found) | values
    if isinstance(index, Constant):
        values.setdefault(index.constant)
    return Index(kind, values, [end for end in span if isinstance(end, int)], use)


def _lone_families(families: dict[tuple[Symbol, int], list[Use]]) -> Iterator[InputError]:
    """A family that is written once, beside a like one that is written more often or, unlike it,
    under a binder: Pte[1,dog] and Pet[h,x]. But one axiom may well have Close and Closed."""
    common = [family for family, uses in families.items() if len(uses) > 1]
    ruled = [family for family, uses in families.items() if len(uses) > 1 or uses[0].sets]
    lone = ((stem, n, uses[0]) for (stem, n), uses in families.items() if n and len(uses) == 1)
    for stem, n, use in islice(lone, _SUSPECTS):
        others = common if use.sets else ruled
        for other in (other for other, m in others if m == n and nearly(stem.name, other.name)):
            short, long = sorted([stem.name, other.name], key=len)
            inflected = long.removeprefix(short) in ("d", "n", "s")
            if not (inflected and any(use.line is u.line for u in families[other, n])):
                yield use.line.error(f"{stem} is used only here; did you mean {other}?")


def _stray_words(
    places: list[list[Index]], named: list[str], earlier: list[str]
) -> Iterator[InputError]:
    """A word that is in no set, at an index that elsewhere ranges over words: if it is like one
    of those, or if it is written only once and the family is counted over them."""
    written = Counter(value for place in places for index in place for value in index.values)
    known, compared = set(named), 0
    for place in places:
        members = _words(place, "named") or _words(place, "unnamed")
        for word, use in _words(place, "constant", "unnamed").items():
            if word in members or word in known or (compared := compared + 1) > _SUSPECTS:
                continue
            # With no variable here, the family's rules may be in an earlier text.
            meant = next((m for m in members or earlier if nearly(word, m)), None)
            if meant or (members and written[word] == 1 and _is_grid(place) and not use.counted):
                hint = f"; did you mean {meant}?" if meant else ""
                yield use.line.error(f"{word} is in no set that {use.leaf.stem} ranges over{hint}")


def _stray_number(place: list[Index]) -> InputError | None:
    """A number outside the grid that a count lays out, or neighbours that run off both ends."""
    ranged = _values(place, "named", "unnamed")
    written = ranged | _values(place, "constant")
    reached = ranged | _values(place, "computed")
    strays: dict[str, list[tuple[int, Symbol, Use]]] = defaultdict(list)
    for kind, values, span, use in place:
        for n, symbol in values.items():
            if symbol is None or not isinstance(n, int):
                continue
            if kind == "constant" and n not in reached and not use.counted:
                strays["constant"].append((n, symbol, use))
            elif n not in written and span and not min(span) <= n <= max(span):
                strays["below" if n < min(span) else "above"].append((n, symbol, use))
    below, above, constant = strays["below"], strays["above"], strays["constant"]
    if _is_grid(place) and len(ranged) > 1:
        found = below + above + (constant if len(constant) == 1 else [])  # more are hardly typos
    else:
        found = below if below and above and below[0][2] is not above[0][2] else []
    for n, symbol, use in found:
        cause = f"{n} is in no set that {symbol.stem} ranges over"
        return use.line.error(f"{cause}; was {symbol} meant?")
    return None


def _members(lets: Values) -> list[str]:
    return [str(member) for value in lets.values() if isinstance(value, tuple) for member in value]


def _is_grid(place: Sequence[Index]) -> bool:
    return any(index.use.counted and index.kind in ("named", "unnamed") for index in place)


def _values(place: Sequence[Index], *kinds: str) -> dict[Hashable, Use]:
    return {value: index.use for index in place if index.kind in kinds for value in index.values}


def _words(place: Sequence[Index], *kinds: str) -> dict[str, Use]:
    return {value: use for value, use in _values(place, *kinds).items() if isinstance(value, str)}
