"""For a replay: why each square is not proved safe, at each step. It is worked out from the
trace's sentences, so that a run which is only read as text pays nothing for it."""

from collections.abc import Sequence
from typing import Any

from logicagent import limits
from logicagent.errors import InputError, LimitError
from logicagent.kb import Formula, KnowledgeBase, Symbol, all_of, parse
from logicagent.render.trace import maps
from logicagent.render.trace.why_not import ALLOWED, risk
from logicagent.trace.events import Start, Step, key
from logicagent.trace.onlooker import kinds_of, on_map
from logicagent.why_not import Worlds, letters, possible

_ONE_EACH = 8 * 8  # squares; on a larger map, a world has as many of the hazards as it can
_BEYOND = "A replay this long draws no more worlds. In a game, `why` draws one at any step."
Case = tuple[int | None, str, str]  # which world, a letter to put on the square in it, and words


def squares(start: Start, steps: Sequence[Step]) -> list[dict[str, Any]]:
    """For each step, its `worlds` if they are new, and `why_not` for each square whose case has
    changed. None says that there is no case."""
    frames: list[dict[str, Any]] = []
    said: dict[str, Case | None] = {}
    try:
        for worlds, cases in map(_Doubts(start, steps).after, steps):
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
        self.start, self.kb = start, KnowledgeBase()
        self.budget = limits.Budget(limits.REPLAY_WORLDS, "symbols")
        self.is_given = any(step.given for step in steps)
        self.usual = {} if any(step.hazards for step in steps) else _usual_hazards(start, steps)
        self.hazards: dict[str, list[Formula]] = {}
        self.labels: dict[str, Sequence[str]] = {}
        self.kinds: set[str] = set()
        self.facts: dict[Symbol, None] = {}

    def after(self, step: Step) -> tuple[list[dict[str, str]], dict[str, Case | None]]:
        """The worlds and the cases, where this step can have changed them."""
        new = {at: list(map(parse, some)) for at, some in step.hazards.items()}
        new |= self.usual if step.step == 1 else {}
        self.hazards |= new
        self.labels.update(step.labels)
        if not (self.hazards and (new or step.given or step.told)):
            return [], {}
        self.kb.tell(told := list(map(parse, step.given if self.is_given else step.told)))
        self.kinds |= kinds_of(hazard for some in new.values() for hazard in some)
        self.facts |= on_map(all_of(told).symbols(), self.start, self.kinds)
        mentioned = self.kb.vocabulary.symbols()
        cases: dict[str, Case | None] = {}
        claims: dict[Formula, list[str]] = {}
        for at, some in list(self.hazards.items()):
            if some and type(some[0]) is Symbol and some[0] not in mentioned:
                if at in new:  # nothing is said of it, so it can be added to any world
                    cases[at] = _case(0, at, some[0], False)
            elif not (left := self._left(at)):
                cases[at] = (
                    (None, "", f"The percepts prove [{at}] safe.") if self.is_given else None
                )
                del self.hazards[at]
            elif any(left.values()):
                cases[at] = _case(0, at, next(iter(left)), True)
            else:
                claims.setdefault(next(iter(left)), []).append(at)
        search = Worlds(self.kb, self.facts, self.budget)
        groups = [[claim] for claim in claims] if self.start.squares <= _ONE_EACH else [[*claims]]
        worlds = [letters(search.where() or ())]
        for held, world in (found for group in groups for found in search.covering(group)):
            cases |= {at: _case(len(worlds), at, c, False) for c in held for at in claims[c]}
            worlds.append(letters(world))
        return worlds, cases

    def _left(self, at: str) -> dict[Formula, bool]:
        left = possible(self.kb, self.hazards[at])
        if self.usual:  # then only the labels tell that a hazard is gone, as a dead wumpus is
            signs = "".join(self.labels.get(at, ()))
            return {} if "OK" in signs else {h: s for h, s in left.items() if "!" in signs or not s}
        return left


def _case(world: int, at: str, hazard: Formula, certain: bool) -> Case:
    sign = letters([hazard]).get(at, "") if isinstance(hazard, Symbol) else ""
    return world, sign, f"{risk(at, [str(hazard)], certain)} {ALLOWED} this world:"


def _usual_hazards(start: Start, steps: Sequence[Step]) -> dict[str, list[Formula]]:
    """A trace may not name its hazards. They are then what its first OK denies, on any square."""
    grounds = next((why["OK"] for step in steps for why in step.why.values() if "OK" in why), ())
    if start.legend.get("OK") != "proved safe" or start.squares > limits.TRACED_VALUES:
        return {}
    stems = [symbol.stem for ground in grounds for symbol in parse(ground).symbols()]
    return {key(at): [stem[at] for stem in stems] for at in maps.whole(start).squares() if stems}
