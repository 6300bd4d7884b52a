"""Connected components of constraints: two are joined if they share a variable."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from typing import TypeVar

C = TypeVar("C", bound=Hashable)  # a constraint, in whatever form the caller keeps it


def components(
    constraints: Collection[C], literals: Callable[[C], Iterable[int]]
) -> Iterator[list[C]]:
    """All of them, in the order of their first constraints."""
    occurs, seen = defaultdict(list), set[C]()
    for constraint in constraints:
        for literal in literals(constraint):
            occurs[abs(literal)].append(constraint)
    return filter(None, (connected([seed], literals, occurs, seen) for seed in constraints))


def connected(
    seeds: Iterable[C],
    literals: Callable[[C], Iterable[int] | None],
    occurs: Mapping[int, Iterable[C]],
    seen: set[C],
) -> list[C]:
    """The constraints that can be reached from `seeds`, breadth first.

    `occurs` has the constraints on each variable. `literals` gives None for a constraint that
    always holds, which is left out and joins nothing. What is in `seen` is skipped and what is
    met is added to it, so calls that share one set give each component once.
    """
    queue = [seed for seed in dict.fromkeys(seeds) if seed not in seen]
    seen.update(queue)
    component, reached = [], set()
    for constraint in queue:
        if (links := literals(constraint)) is None:
            continue
        component.append(constraint)
        for variable in map(abs, links):
            if variable not in reached:
                reached.add(variable)
                for other in occurs[variable]:
                    if other not in seen:
                        seen.add(other)
                        queue.append(other)
    return component
