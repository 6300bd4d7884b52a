"""Why something does not follow: a world that fits all that is known, and in which it is false.

The quiz, `check axioms`, the traces and their replays all find such a world here.
"""

from collections.abc import Callable, Collection, Iterable, Iterator

from logicagent.kb import Formula, KnowledgeBase, Model, Sentence, Symbol, Verdict
from logicagent.limits import Budget


def granting(
    wishes: Iterable[Formula], model: Model, find: Callable[[list[Formula]], Model | None]
) -> Model:
    """Improve on a model by granting each wish in turn, if `find` has a model that grants it and
    those granted before."""
    granted: list[Formula] = []
    for wish in wishes:
        better = model if wish.holds(model) else find([*granted, wish])
        if better is not None:
            model = better
            granted.append(wish)
    return model


class Worlds:
    """The models of a knowledge base as it is now. A world is a list of those of the `facts`,
    such as pits, that are true in a model."""

    def __init__(
        self,
        kb: KnowledgeBase,
        facts: Collection[Symbol],
        budget: Budget | None = None,
        least: bool = True,
    ) -> None:
        self._least = least
        self._cnf, self._budget, settled = kb.engine.cnf(), budget, kb.conclusions().values
        self._certain = [fact for fact in facts if settled.get(fact)]
        self._open = [fact for fact in facts if fact not in settled]
        for fact in self._open:  # no sentence may have mentioned it
            self._cnf.variables.of(fact)

    def where(self, *claims: Formula) -> list[Symbol] | None:
        """A world in which the claims hold, or None. If it is to be `least`, no fact of it can be
        dropped, so that no stray pit distracts from the one that matters."""

        def find(wishes: list[Formula]) -> Model | None:
            if self._budget:
                self._budget.spend(len(self._cnf.variables.symbol))
            return self._cnf.model([*claims, *wishes], self._open)

        if (model := find([])) is None:
            return None
        if self._least:  # the false ones come first, or the wumpus would be chased round the map
            needed, facts = set(claims), sorted(self._open, key=model.__getitem__)
            model = granting((~fact for fact in facts if fact not in needed), model, find)
        return [*self._certain, *(fact for fact in self._open if model[fact])]

    def covering(self, claims: Iterable[Formula]) -> Iterator[tuple[list[Formula], list[Symbol]]]:
        """A few worlds, and the claims that each makes true. Those of one family, such as the
        pits, are tried all at once, and then by halves."""
        families: dict[Symbol, list[Formula]] = {}
        for claim in claims:
            families.setdefault(claim.symbols()[0].stem, []).append(claim)
        for family in families.values():
            if (world := self.where(*family)) is not None:
                yield family, world
            elif half := len(family) // 2:
                yield from self.covering(family[:half])
                yield from self.covering(family[half:])


def letters(world: Iterable[Symbol]) -> dict[str, str]:
    """The initials of the facts on each square, as a trace holds a map."""
    signs: dict[str, str] = {}
    for fact in world:
        if isinstance(fact.index, tuple):
            at = ",".join(map(str, fact.index))
            signs[at] = "".join(sorted(signs.get(at, "") + fact.name[0]))
    return signs


def possible(kb: KnowledgeBase, hazards: Iterable[Formula]) -> dict[Formula, bool]:
    """The hazards that are not ruled out, and whether each is certain. The certain come first."""
    settled, found = kb.conclusions(), {}
    for hazard in hazards:  # the engine is spared a question, which `--asks` would show
        verdict = settled.verdict(hazard)
        verdict = kb.verdict(hazard) if verdict is None else verdict
        if verdict is not Verdict.REFUTED:
            found[hazard] = verdict is Verdict.ENTAILED
    return dict(sorted(found.items(), key=lambda item: not item[1]))


def lacking(own: KnowledgeBase, true: KnowledgeBase, query: Formula) -> list[Sentence]:
    """The sentences by which the true rules settle a query, and which one's own do not give."""
    return [rule for rule in true.why(query).sentences if not own.entails(rule.formula)]
