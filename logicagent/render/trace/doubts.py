"""For a replay: why each square is not proved safe, at each step. It is worked out from the
trace's sentences, so that a run which is only read as text pays nothing for it."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from logicagent import limits
from logicagent.errors import InputError, LimitError
from logicagent.kb import Formula, KnowledgeBase, Symbol, parse
from logicagent.kb.syntax.formula import Count
from logicagent.render.trace import maps
from logicagent.render.trace.why_not import ALLOWED, risk, too_weak
from logicagent.trace.events import Start, Step, key
from logicagent.trace.onlooker import kinds_of, on_map
from logicagent.why_not import Worlds, letters, possible

_ONE_EACH = 8 * 8  # squares; on a larger map, a world has as many of the hazards as it can
_BEYOND = "A replay this long draws no more worlds. In a game, `why` draws one at any step."
Letters = dict[str, str]  # a world, by square
# A square's case for not being safe: the number of a world, the letter of the hazard to put on the
# square in that world, and words. It has no number if there is no world to draw.
Case = tuple[int | None, str, str]
Cases = dict[str, Case | None]


def doubts(start: Start, steps: Sequence[Step]) -> list[dict[str, Any]]:
    """For each step, its `worlds` if they are new, and `why_not` for each square whose case has
    changed. None says that there is no case."""
    frames: list[dict[str, Any]] = []
    said: Cases = {}
    blame: dict[str, str] = {}  # by square, what a student's axioms lack
    try:
        for step, (worlds, cases) in zip(steps, _Doubts(start, steps).follow()):
            blame |= {at: " ".join(too_weak(weak)) for at, weak in step.weak.items()}
            for at in blame:
                if case := cases.get(at):
                    world, sign, words = case
                    cases[at] = world, sign, f"{blame[at]} {words}"
            new = [[at, case] for at, case in cases.items() if case != said.get(at)]
            frames.append({"worlds": worlds, "why_not": new} if worlds or new else {})
            said |= cases
    except InputError as error:  # the limit, or sentences that were edited in the file
        last = (None, "", _BEYOND) if isinstance(error, LimitError) else None
        frames.append({"why_not": [[at, last] for at, case in said.items() if case]})
    return frames + [{} for _ in steps[len(frames) :]]


class _Doubts:
    """The knowledge base as it grew, and the hazards of the squares that are still in doubt."""

    def __init__(self, start: Start, steps: Sequence[Step]) -> None:
        self.start, self.steps, self.kb = start, steps, KnowledgeBase()
        self.budget = limits.Budget(limits.REPLAY_WORLDS, "symbols")
        # An agent that is no knowledge agent has no labels, and is judged by what it was `given`.
        self.is_judged = any(step.given for step in steps)
        self.names_hazards = any(step.hazards for step in steps)
        self.hazards: dict[str, list[Formula]] = {}
        self.labels: dict[str, Sequence[str]] = {}
        self.facts: dict[Symbol, None] = {}
        # Symbols that occur only in the same counts, or nowhere, have the same role.
        self.roles: dict[Formula, tuple[object, ...]] = {}

    def follow(self) -> Iterator[tuple[list[Letters], Cases]]:
        """The worlds and the cases after each step, if it can have changed them."""
        news = [{at: list(map(parse, h)) for at, h in step.hazards.items()} for step in self.steps]
        if news and not self.names_hazards:
            news[0] = _usual_hazards(self.start, self.steps)
        kinds = kinds_of(hazard for new in news for some in new.values() for hazard in some)
        for step, new in zip(self.steps if kinds else (), news):
            self.hazards |= new
            self.labels.update(step.labels)
            told = list(map(parse, step.given if self.is_judged else step.told))
            for sentence in told:
                self.kb.tell(sentence)
                symbols = sentence.symbols()
                self.facts |= on_map(symbols, self.start, kinds)
                is_count = isinstance(sentence, Count) and sentence.args == tuple(symbols)
                for s in symbols:
                    self.roles[s] = (*self.roles.get(s, ()), len(self.kb) if is_count else s)
            yield self._cases() if self.hazards and (new or told) else ([], {})

    def _cases(self) -> tuple[list[Letters], Cases]:
        """A square that is proved safe is dropped, as it will stay so."""
        cases: Cases = {}
        alike: dict[object, dict[str, Formula]] = {}  # the open hazards, by their role
        for at in list(self.hazards):
            if not (left := self._left(at)):
                proved = f"The percepts prove [{at}] safe."
                cases[at] = (None, "", proved) if self.is_judged else None
                del self.hazards[at]
                continue
            hazard, certain = next(iter(left.items()))
            if certain:
                cases[at] = _case(0, at, hazard, certain=True)
            else:
                role = (hazard.stem, self.roles.get(hazard)) if type(hazard) is Symbol else hazard
                alike.setdefault(role, {})[at] = hazard
        return self._worlds(list(alike.values()), cases), cases

    def _worlds(self, groups: list[dict[str, Formula]], cases: Cases) -> list[Letters]:
        """World 0, in which the certain hazards are shown, and then worlds for the groups of open
        ones. Fills in the `cases` of those."""
        is_small = self.start.squares <= _ONE_EACH
        search = Worlds(self.kb, self.facts, self.budget, least=is_small)
        worlds = [letters(search.where() or ())]
        # Hazards with one role can be swapped. So one is put in a world, and then taken out to
        # leave room for any of the others.
        for group in (group for group in groups if len(group) > 1):
            first = next(iter(group.values()))
            world = dict.fromkeys(search.where(first) or ())
            vacant, whole = len(worlds), len(worlds) + 1
            worlds += letters(fact for fact in world if fact is not first), letters(world)
            for at, hazard in group.items():
                cases[at] = _case(whole if hazard in world else vacant, at, hazard)
        alone = {hazard: at for group in groups if len(group) == 1 for at, hazard in group.items()}
        for claims in [[hazard] for hazard in alone] if is_small else [list(alone)]:
            for held, found in search.covering(claims):
                cases |= {alone[h]: _case(len(worlds), alone[h], h) for h in held}
                worlds.append(letters(found))
        return worlds

    def _left(self, at: str) -> dict[Formula, bool]:
        """A square's hazards that are not ruled out, and whether each is certain."""
        hazards = self.hazards[at]
        if hazards and type(hazards[0]) is Symbol and hazards[0] not in self.roles:
            return {hazards[0]: False}  # no sentence mentions it, so there is no need to ask
        left = possible(self.kb, hazards)
        if not self.names_hazards:  # then only the labels tell a dead wumpus from a live one
            signs = "".join(self.labels.get(at, ()))
            return {} if "OK" in signs else {h: s for h, s in left.items() if "!" in signs or not s}
        return left


@lru_cache(maxsize=4096)
def _case(world: int, at: str, hazard: Formula, certain: bool = False) -> Case:
    sign = letters([hazard]).get(at, "") if isinstance(hazard, Symbol) else ""
    return world, sign, f"{risk(at, [str(hazard)], certain)} {ALLOWED} this world:"


def _usual_hazards(start: Start, steps: Sequence[Step]) -> dict[str, list[Formula]]:
    """A trace may not name its hazards. They are then what its first OK denies, on any square."""
    grounds = next((why["OK"] for step in steps for why in step.why.values() if "OK" in why), ())
    if start.legend.get("OK") != "proved safe" or start.squares > limits.TRACED_VALUES:
        return {}
    stems = [symbol.stem for ground in grounds for symbol in parse(ground).symbols()]
    return {key(at): [stem[at] for stem in stems] for at in maps.whole(start).squares() if stems}
