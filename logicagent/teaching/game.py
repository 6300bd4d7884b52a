"""A game in which a person chooses the actions, and the knowledge agent looks on and advises."""

import re
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any

from logicagent.agent import KnowledgeAgent
from logicagent.episode import usual_inference
from logicagent.errors import InputError
from logicagent.kb import (
    And,
    Explanation,
    Formula,
    KnowledgeBase,
    Or,
    Symbol,
    Verdict,
    any_of,
    parse,
)
from logicagent.kb.answer import InconsistentError
from logicagent.kb.sentence import Tellable, as_formula
from logicagent.kb.syntax.formula import operands
from logicagent.loop import Episode
from logicagent.planning.planner import plan
from logicagent.strategies import make_agent
from logicagent.trace.events import End, Event, Step, as_saved
from logicagent.trace.recorder import Recorder, describe, ending
from logicagent.why_not import Worlds
from logicagent.wording import listing
from logicagent.worlds import Goal, Plan, Question, Square, World, grid
from logicagent.worlds.knowledge import Subject
from logicagent.worlds.registry import world_class

_LOOSE_SYMBOL = re.compile(r"([^\W\d_]+)(?:_?(\d)(\d)|_?(\d{1,9})_(\d{1,9}))")  # P22 or P_2_2


@dataclass(frozen=True)
class Evidence:
    """What shows a verdict to be right: a proof, or worlds that fit all that has been told."""

    kb: KnowledgeBase
    formula: Formula
    verdict: Verdict
    is_fact: Callable[[Symbol], bool]  # which symbols make up a world

    def proofs(self) -> list[Explanation]:
        """One for each part that has to be shown, as they are easier to follow apart."""
        connective = And if self.verdict is Verdict.ENTAILED else Or
        parts = () if self.verdict is Verdict.INCONSISTENT else operands(self.formula, connective)
        return [self.kb.why(part) for part in parts or [self.formula]]

    def world(self, truth: bool) -> list[Symbol]:
        """The true facts of a model in which the formula has this truth value."""
        claim = self.formula if truth else ~self.formula
        symbols = dict.fromkeys([*self.kb.symbols, *claim.symbols()])
        world = Worlds(self.kb, list(filter(self.is_fact, symbols))).where(claim)
        assert world is not None, "the verdict allows this value"
        return world


class Game:
    """`steps` are the moves so far, and `now` is what the player faces.

    >>> from logicagent.worlds.wumpus import WumpusWorld
    >>> game = Game(WumpusWorld())
    >>> game.move("Forward")
    >>> game.threat("Forward")
    ((3, 1), parse('P[3,1]'))
    """

    def __init__(
        self, world: World | str, adviser: str | None = None, inference: str | None = None
    ) -> None:
        """A world that is given by name has its default options."""
        if isinstance(world, str):
            world = world_class(world)()
        if not isinstance(world, World):
            raise TypeError(f"expected a world or its name, such as WumpusWorld(), not {world!r}")
        self._untouched, self.adviser = world, adviser or world.agents[0]
        self.start = describe(world, self.adviser)
        self._inference = inference or usual_inference(self.start)
        self._replay([])

    def _replay(self, actions: list[object]) -> None:
        # A copy has the state of the world's random generator too, so every slip comes again.
        rules = self._untouched.rules
        self.world = deepcopy(self._untouched, {id(rules): rules})
        agent = make_agent(self.world, self.adviser, inference=self._inference)
        if not isinstance(agent, KnowledgeAgent):
            raise InputError(f"{self.adviser} has no knowledge base to advise from")
        self.agent: KnowledgeAgent = agent
        self.rules, self.known = agent.rules, agent.known
        self._episode = Episode(self.world)
        self._recorder = Recorder(self._episode, agent, self.start)
        self.steps: list[Step] = []
        self._actions: list[object] = []
        self._look()
        for action in actions:
            self.move(action)

    def _look(self) -> None:
        self._percept = self.world.percept()
        try:
            self.agent.perceive(self._percept)
        except InconsistentError as error:
            self._episode.contradict(error)
        else:
            self._recorder.look(self._percept)

    @property
    def now(self) -> Step:
        return self._recorder.step

    @property
    def over(self) -> bool:
        return self._episode.outcome is not None

    def move(self, action: object) -> None:
        self._require_going()
        self._recorder.action = action
        step = self._recorder.after(self._episode.step(action))
        self.steps.append(step._replace(action=as_saved(action)))
        self._actions.append(action)
        self.known.action = action
        if not self.over:
            self._look()

    def undo(self) -> None:
        """Take back the last action, and forget what it taught."""
        if not self._actions:
            raise InputError("there is nothing to undo")
        self._replay(self._actions[:-1])

    def hint(self) -> Plan | None:
        """What the adviser would do from here."""
        self._require_going()
        return self.agent.plan(self._percept)

    def route(self, square: Square) -> Sequence[object]:
        """The way to a square, by the moves that the agent would trust."""
        self._require_going()
        if not (isinstance(square, tuple) and self.start.contains(square)):
            raise InputError(f"expected a square of the map, such as (1, 2), not {square!r}")
        for goal in self.rules.goals(self.known, self._percept):
            if isinstance(goal, Goal):
                found = plan(replace(goal, reason="", is_target=square.__eq__, then=lambda _: ()))
                if found:
                    return found.actions
                break
        name = grid.name(square)
        raise InputError(f"there is no sure, safe way to {name}; move one action at a time")

    def threat(self, action: object) -> tuple[Square, Formula] | None:
        """The square that an action would enter and what may kill there, unless proved safe."""
        self._require_going()
        if isinstance(action, str) and self.world.actions and action not in self.world.actions:
            raise InputError(f"{action!r} is not one of {listing(self.world.actions, 12)}")
        square = self.rules.destination(self.known, action)
        if square is None or (danger := self.rules.dangers(self.known).get(square)) is None:
            return None
        left = [part for part in operands(danger, Or) if not self.known.rules_out(part)]
        return (square, any_of(left)) if left else None

    def weigh(self, query: Tellable) -> Evidence:
        """Ask a copy of the knowledge base, so that a player's questions leave no rules in it."""
        formula = self.read(query) if isinstance(query, str) else as_formula(query)
        kb = KnowledgeBase(self.agent.kb)
        kb.tell(*(self.rules.untold(self.known, symbol) for symbol in formula.symbols()))
        true = self.rules.true_rules()

        def is_fact(symbol: Symbol) -> bool:
            return true.define(symbol) is None and symbol.stem not in self.rules.timed

        return Evidence(kb, formula, kb.verdict(formula), is_fact)

    def weakness(self, formula: Formula) -> dict[str, Any]:
        """What a student's axioms lack, if the true rules settle more of a formula's symbols."""
        onlooker = self._recorder.onlooker
        either = [value for symbol in formula.symbols() for value in (symbol, ~symbol)]
        return onlooker.weakness(onlooker.missed(either)) if onlooker else {}

    def read(self, text: str) -> Formula:
        """A formula in this world's symbols, so that p22 is P[2,2]. To the logic it would be a new
        symbol and so unknown: a true answer, and a useless one."""
        formula, told = parse(text), self.agent.kb.symbols
        strange = (symbol for symbol in formula.symbols() if symbol not in told)
        return formula.substitute({symbol: self._meant(symbol) for symbol in strange})

    def _meant(self, typed: Symbol) -> Formula:
        word, index = typed.stem.name, typed.index
        if loose := _LOOSE_SYMBOL.fullmatch(typed.name):
            word, *numbers = filter(None, loose.groups())
            index = tuple(map(int, numbers))
        if _arity(index) == 2 and not self.start.contains(index):
            raise InputError(f"{typed} is about no square of this map")
        told = {symbol.stem.name.lower(): symbol for symbol in self.agent.kb.symbols}
        asked = self.questions(index) if self.start.contains(index) else []
        families = {s.stem.name.lower(): s for _, formula, _ in asked for s in formula.symbols()}
        example = (families | told).get(word.lower())
        if example is not None and _arity(example.index) == _arity(index):
            return example if index is None else example.stem[index]
        for label, formula, verdict in asked:  # OK[2,2] stands for the question behind that label
            if label.lower() == word.lower() and verdict is not Verdict.UNKNOWN:
                return formula if verdict is Verdict.ENTAILED else ~formula
        examples = f"; its symbols look like {', '.join(map(str, told.values()))}" if told else ""
        raise InputError(f"the knowledge base has no {typed}{examples}")

    def questions(self, subject: Subject) -> list[Question]:
        return list(self.rules.questions(self.known, subject))

    def is_on_map(self, symbol: Symbol) -> bool:
        """Whether a symbol is about the square that is its index. Some count from elsewhere."""
        if not self.start.contains(symbol.index):
            return False
        asked = (question.formula.symbols() for question in self.questions(symbol.index))
        return symbol.stem.name in self.start.map_legend or any(symbol in its for its in asked)

    def end(self) -> End:
        return ending(self._episode)

    def events(self) -> list[Event]:
        """The game as a trace."""
        return [self.start, *self.steps, self.end()]

    def _require_going(self) -> None:
        if self.over:
            raise InputError("the game is over: undo, or quit")


def _arity(index: object) -> int:
    return len(index) if isinstance(index, tuple) else int(index is not None)
