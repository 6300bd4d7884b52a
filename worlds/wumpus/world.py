"""The true cave, and what each action does in it."""

from collections.abc import Callable, Sequence
from itertools import product
from os import PathLike
from os.path import exists
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, cast

from logicagent.errors import InputError, check_choice
from logicagent.kb import Symbol
from logicagent.kb.syntax.lets import Lets
from logicagent.source import Source
from logicagent.wording import abridged
from logicagent.worlds import Board, Square, World, grid
from logicagent.worlds.options import seed_or_fresh
from logicagent.worlds.protocol import Strategy
from logicagent.worlds.wumpus import actions, axioms
from logicagent.worlds.wumpus.actions import Percept
from logicagent.worlds.wumpus.cave import TEXTBOOK, Cave, generate, variant_for
from logicagent.worlds.wumpus.extras import WumpusRules
from logicagent.worlds.wumpus.strategies.gambler import Gambler
from logicagent.worlds.wumpus.variant import Variant

if TYPE_CHECKING:
    from logicagent.worlds.wumpus.own_axioms import OwnRules

Map = str | PathLike[str] | Cave

_SENSES = "Stench", "Breeze", "Glitter", "Bump", "Scream"
_PERCEPTS = {  # all 32, by whether each of the five is sensed
    sensed: Percept(*(word if on else None for word, on in zip(_SENSES, sensed)))
    for sensed in product((False, True), repeat=5)
}
_LEGEND = {"A": "the start", "P": "a pit", "W": "a wumpus", "G": "gold"}


def _load_cave(map: Map) -> Cave:
    if isinstance(map, Cave):
        return map
    if str(map).lower() == "textbook":
        return TEXTBOOK
    if not exists(map):
        raise InputError("no such file, and no built-in map (textbook)", str(map))
    from logicagent.worlds.wumpus.maps import read_cave  # which a bare `run` need not load

    return read_cave(Source.read(map))


def _optimal(rules: WumpusRules) -> Strategy:
    from logicagent.worlds.wumpus.strategies.optimal import Optimal  # which loads numpy

    return Optimal(rules)


class WumpusWorld(World[Percept, str]):
    """Russell and Norvig's cave, with pits, a wumpus and gold."""

    actions = actions.ACTIONS
    agents = ("cautious", "gambler", "optimal", "hybrid")
    strategies: ClassVar = {"gambler": Gambler, "optimal": _optimal}
    giving_up = ("stuck", "home")
    rules: WumpusRules
    at: Square

    def __init__(
        self,
        map: Annotated[Map | None, "textbook (the default), or a file."] = None,
        seed: int | None = None,
        size: Annotated[grid.Size | None, "Generate a cave: 8, or 5x3."] = None,
        pit_probability: Annotated[
            float | None, "For each square but the start. [default: 0.2]"
        ] = None,
        pits: Annotated[int | None, "Exactly this many, and the agent knows it."] = None,
        wumpuses: Annotated[int | None, "How many. [default: 1]"] = None,
        golds: Annotated[int | None, "How many. [default: 1]"] = None,
        start: Annotated[str | Square | None, "The first square. [default: 1,1]"] = None,
        carry_out: Annotated[bool, "The gold counts only after climbing out with it."] = False,
        own_stench: Annotated[bool, "A stench on the wumpus's own square."] = True,
        action_cost: int = 1,
        arrow_cost: int = 10,
        death_cost: int = 1000,
        gold_reward: int = 1000,
        axioms: Annotated[
            str | PathLike[str] | Source | None, "Reason from the sentences of this file."
        ] = None,
        set: Annotated[Sequence[str], "Override a let of that file, as in N=6."] = (),
    ) -> None:
        if map is None and seed is None and size is None:
            map = "textbook"
        cave = None if map is None else _load_cave(map)
        variant = variant_for(
            cave, size, pit_probability=pit_probability, pits=pits, wumpuses=wumpuses,
            golds=golds, start=start, carry_out=carry_out, own_stench=own_stench,
            action_cost=action_cost, arrow_cost=arrow_cost, death_cost=death_cost,
            gold_reward=gold_reward,
        )  # fmt: skip
        if set and axioms is None:
            raise InputError("--set goes with --axioms")
        rules = WumpusRules(variant)
        if axioms is not None:
            from logicagent.worlds.wumpus import own_axioms  # which a plain run need not load

            sentences = own_axioms.read_axioms(axioms, Lets.from_texts(set))
            rules = own = own_axioms.OwnRules(variant, sentences)
            if cave is None or own.false_of(cave):
                own.refuse_walls()
        if cave is None:
            seed = seed_or_fresh(seed)
            self._enter(generate(variant, seed), rules, f"seed {seed}")
        else:
            self._enter(cave, rules, "" if map is cave else str(map))

    def _enter(self, cave: Cave, rules: WumpusRules, origin: str) -> "WumpusWorld":
        """Begin the game in this cave."""
        if cave.start in cave.pits or cave.start in cave.wumpuses:
            raise InputError(f"the start {grid.name(cave.start)} holds a pit or a wumpus", origin)
        self.cave, self.rules, self._origin = cave, rules, origin
        self.variant: Variant = rules.variant
        self.at, self.heading = cave.start, 0
        self.max_steps = max(1000, 50 * cave.width * cave.height)
        self.alive, self.golds = cave.wumpuses, cave.golds
        self.has_arrow = True
        self._sense()
        return self

    @classmethod
    def maker(cls, **options: Any) -> Callable[[int], World]:
        """The options are read once, so the later worlds skip `__init__`."""
        first = cls(seed=0, **options)
        rules, variant = first.rules, first.variant
        if options.get("map") is not None:
            return lambda seed: cls.__new__(cls)._enter(first.cave, rules, first._origin)
        return lambda seed: cls.__new__(cls)._enter(generate(variant, seed), rules, f"seed {seed}")

    @property
    def facing(self) -> str:  # type: ignore[override]
        return grid.HEADINGS[self.heading]

    @property
    def _own(self) -> "OwnRules | None":
        """The rules, if they are a user's axioms, which alone can be false."""
        return cast("OwnRules", self.rules) if self.rules.fallible else None

    def rules_for(self, agent: str) -> WumpusRules:
        if agent != "hybrid":
            return self.rules
        from logicagent.worlds.wumpus import hybrid, own_axioms

        if self._own:
            return own_axioms.OwnHybridRules(self.variant, self._own.sentences)
        return hybrid.HybridRules(self.variant)

    def percept(self) -> Percept:
        glitter = self.at in self.golds
        return _PERCEPTS[self._stench, self._breeze, glitter, self._bump, self._scream]

    def _sense(self) -> None:
        around, wumpuses = grid.beside(self.at), self.cave.wumpuses
        own = self.variant.own_stench and self.at in wumpuses
        self._stench = own or not wumpuses.isdisjoint(around)
        self._breeze = not self.cave.pits.isdisjoint(around)
        self._bump = self._scream = False

    def execute(self, action: str) -> str | None:
        check_choice(action, actions.ACTIONS)
        self.score -= self.variant.action_cost
        self._bump = self._scream = False
        match action:
            case actions.FORWARD:
                return self._forward()
            case actions.TURN_LEFT:
                self.heading = (self.heading + 1) % 4
            case actions.TURN_RIGHT:
                self.heading = (self.heading - 1) % 4
            case actions.SHOOT if self.has_arrow:
                self._shoot()
            case actions.GRAB if self.at in self.golds:
                self._grab()
            case actions.CLIMB if self.at == self.cave.start:
                self._climb()
        return None

    def _forward(self) -> str | None:
        square = grid.ahead(self.at, self.heading)
        if not self.variant.contains(square):
            self._bump = True
            return None
        self.at = square
        if square in self.cave.pits or square in self.alive:
            self.score -= self.variant.death_cost
            self.outcome = "dead"
            killer = "a pit" if square in self.cave.pits else "the wumpus"
            return f"{killer} is on {grid.name(square)}"
        self._sense()
        return None

    def _shoot(self) -> None:
        self.has_arrow = False
        self.score -= self.variant.arrow_cost
        hit = [
            square for square in self.variant.line(self.at, self.heading) if square in self.alive
        ]
        self.alive, self._scream = self.alive.difference(hit[:1]), bool(hit)

    def _grab(self) -> None:
        self.golds -= {self.at}
        if not self.variant.carry_out:
            self.score += self.variant.gold_reward
            self.outcome = None if self.golds else "gold"

    def _climb(self) -> None:
        carried = len(self.cave.golds) - len(self.golds)
        if self.variant.carry_out:
            self.score += carried * self.variant.gold_reward
        self.outcome = "gold" if carried else "home"

    def failure_score(self) -> float:
        """A death."""
        return self.score - self.variant.death_cost

    def give_up(self, steps: int) -> None:
        """It turns round, retraces its steps and climbs out, with nothing."""
        home = 1 if self.at == self.cave.start else 2 + steps + 1
        self.score -= min(home, self.max_steps - steps) * self.variant.action_cost

    def hardships(self) -> dict[str, bool]:
        cave = self.cave
        if not cave.golds:
            return {}
        buried = all(
            gold in cave.pits or cave.pits.issuperset(self.variant.beside(gold))
            for gold in cave.golds
        )
        return {
            "have the gold in a pit or ringed by pits": buried,
            "cannot be won, as pits bar every way to the gold": buried or not self._way_to_gold(),
        }

    def _way_to_gold(self) -> bool:
        cave = self.cave
        closed, stack = {cave.start, *cave.pits}, [cave.start]
        while stack and stack[-1] not in cave.golds:
            around = [near for near in self.variant.beside(stack.pop()) if near not in closed]
            closed.update(around)
            stack += around
        return bool(stack)

    def holds(self, symbol: Symbol) -> bool | None:
        if symbol is axioms.DEAD:
            return not self.alive
        places = {axioms.P: self.cave.pits, axioms.W: self.cave.wumpuses, axioms.LIVE: self.alive}
        return symbol.index in places[symbol.stem] if symbol.stem in places else None

    def board(self) -> Board:
        return Board(self.cave.width, self.cave.height, self.cave.letters(), legend=_LEGEND)

    def board_for(self, agent: str) -> Board:
        board = self.board()
        return board._replace(legend=_LEGEND | {"X": "a dead wumpus"}) if agent else board

    def changes(self) -> dict[Square, str]:
        cave = self.cave
        dead, taken = cave.wumpuses - self.alive, cave.golds - self.golds
        now = {"A": {cave.start}, "P": cave.pits, "W": self.alive, "X": dead, "G": self.golds}
        return {at: "".join(sign for sign in now if at in now[sign]) for at in sorted(dead | taken)}

    def title(self) -> str:
        origin = f" ({self._origin})" if self._origin else ""
        return f"Wumpus world, {self.cave.width}×{self.cave.height}{origin}"

    def summary(self) -> dict[str, Any]:
        false = self._own.false_of(self.cave) if self._own else ()
        return {"false_of_this_cave": abridged(map(str, false), 5)} if false else {}

    def facts(self) -> dict[str, Any]:
        cave = self.cave
        places = {"wumpus": cave.wumpuses, "gold": cave.golds, "pits": cave.pits}
        listed = {
            what: [list(square) for square in sorted(where)] for what, where in places.items()
        }
        return {"size": [cave.width, cave.height], **listed, "start": list(cave.start)}
