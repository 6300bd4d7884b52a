"""The SAT solver drives the agent, and `--asks` shows it truly."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass

import pytest

from logicagent import InputError, KnowledgeBase, Symbol, Verdict, parse, run
from logicagent.kb import AtLeast, Exactly, Sentence, literal
from logicagent.kb.sat.solver import Solver
from logicagent.teaching.game import Game
from logicagent.worlds import Board, Goal, Plan, Question, Rules, World
from logicagent.worlds.wumpus import WumpusRules, WumpusWorld
from logicagent.worlds.wumpus.axioms import B, S


@pytest.fixture
def broken_solver(monkeypatch):
    def fail(*arguments, **options):
        raise RuntimeError("python-sat was called")

    monkeypatch.setattr(Solver, "_search", fail)


@pytest.mark.parametrize("size", [None, 8])
def test_the_default_run_and_game_need_python_sat(size, broken_solver, cli):
    for begin in run, Game:
        with pytest.raises(RuntimeError, match="python-sat"):
            begin(WumpusWorld(size=size))
    with pytest.raises(RuntimeError, match="python-sat"):
        cli("run", "wumpus")


def test_eval_and_large_maps_are_incremental_unless_asked(broken_solver, cli):
    for command in (
        "eval wumpus --episodes 1 --map textbook",
        "run wumpus --size 9 --pits 0 --wumpuses 0",
    ):
        assert cli(*command.split()).exit_code == 0
        with pytest.raises(RuntimeError, match="python-sat"):
            cli(*command.split(), "--inference", "sat")


@pytest.mark.parametrize("options", [{}, {"wumpuses": 2, "pits": 3}, {"agent": "gambler"}], ids=str)
def test_both_kinds_of_inference_give_the_same_run(options):
    for seed in range(8):
        sat, incremental = (
            [
                (each.labels, each.action)
                for each in run("wumpus", seed=seed, size=6, inference=kind, **options).steps
            ]
            for kind in ("sat", "incremental")
        )
        assert sat == incremental


@pytest.mark.parametrize("missing", [B, S, "exactly one"], ids=str)
def test_without_an_axiom_the_agent_acts_otherwise(missing):
    class Poorer(WumpusRules):
        def axioms(self):
            return [each for each in super().axioms() if str(missing) not in each.note]

        def define(self, symbol):
            return None if symbol.stem is missing else super().define(symbol)

    def actions(seed, rules):
        world = WumpusWorld(seed=seed)
        world.rules = rules(world.variant)
        return [step.action for step in run(world).steps]

    assert any(actions(seed, Poorer) != actions(seed, WumpusRules) for seed in range(20))


def test_asks_holds_every_question_and_each_is_true(monkeypatch, cli):
    calls, solve = [], Solver._search

    def counted(self, solver, conflicts, assumptions):
        calls.extend(assumptions[:1])
        return solve(self, solver, conflicts, assumptions)

    def uncounted(self):
        """Finding where to ask is no question."""
        before, settled = len(calls), changes(self)
        del calls[before:]
        return settled

    changes = KnowledgeBase.changes
    monkeypatch.setattr(KnowledgeBase, "changes", uncounted)
    monkeypatch.setattr(Solver, "_search", counted)
    lines = cli("run", "wumpus", "--asks", "--no-why", "--format", "jsonl").stdout.splitlines()
    steps = list(map(json.loads, lines[1:-1]))
    assert len(calls) == 2 * sum(len(step.get("asks", ())) for step in steps)
    told, cnf = KnowledgeBase(), KnowledgeBase()
    for step in steps:
        for sentence, clauses in zip(step.get("told", ()), step.get("clauses", ()), strict=True):
            told.tell(sentence)
            cnf.tell(clauses)
        for ask in step.get("asks", ()):
            query = parse(ask["query"])
            assert told.verdict(query) == cnf.verdict(query) == ask["verdict"]
            for name, truth in ("model", True), ("counter_model", False):
                if ask[name] is not None:
                    model = {s: str(s) in ask[name] for s in [*told.symbols, *query.symbols()]}
                    assert query.holds(model) is truth
                    assert all(sentence.formula.holds(model) for sentence in told)
        given = [ask["label"] for ask in step.get("asks", ()) if ask["label"]]
        assert sorted(given) == sorted([at, x] for at, new in step["labels"].items() for x in new)


def test_asks_needs_the_solver():
    with pytest.raises(InputError, match="--inference sat"):
        run("wumpus", asks=True, inference="incremental")
    assert run("wumpus", asks=True, size=9, seed=1).steps[0].asks


LAMP = Symbol("Lamp")


@dataclass(frozen=True)
class LampRules(Rules):
    """Three lamps in a row. The questions are no literals, and one depends on the state alone."""

    def axioms(self):
        yield Sentence(Exactly(2, *(LAMP[x, 1] for x in (1, 2, 3))), "two are lit")

    def update(self, state, action, percept):
        return (1, 1) if state is None else (state[0] + 1, 1)

    def observe(self, known, percept):
        return [literal(LAMP[known.state], percept)] if known.state == (1, 1) else []

    def questions(self, known, square):
        yield Question("one", LAMP[2, 1] ^ LAMP[3, 1])
        yield Question("not both", AtLeast(2, LAMP[2, 1], LAMP[3, 1]), Verdict.REFUTED)
        if square == known.state:
            yield Question("here", LAMP[square] | ~LAMP[square])

    def goals(self, known, percept):
        yield Plan("walk on", ["East"] if known.has(known.state, "here") else [])


class Lamps(World):
    agents = ("gambler",)  # the cave's own name for one of its strategies
    rules, at = LampRules(), (1, 1)

    def percept(self):
        return True

    def execute(self, action):
        self.at = self.at[0] + 1, 1
        self.outcome = "goal" if self.at == (3, 1) else None

    def board(self):
        return Board(3, 1, {})


@pytest.mark.parametrize("inference", ["sat", "incremental"])
def test_a_world_may_ask_any_formula_and_needs_no_review(inference):
    first, second = run(Lamps(), inference=inference).steps
    assert first.labels["3,1"] == ("one", "not both")
    assert first.why["3,1"]["one"] == ["Lamp[2,1] ⊕ Lamp[3,1]"]
    assert second.labels == {"1,1": ("one", "not both"), "2,1": ("one", "not both", "here")}


def test_a_goal_whose_states_are_more_than_squares_needs_nothing_more():
    from logicagent.planning.planner import plan

    def moves(state):
        (x, y), has_key = state
        steps = [("West", x - 1), ("East", x + 1)]
        for action, to in steps:
            if 1 <= to <= 3 or (to == 4 and has_key):
                yield (action,), ((to, y), has_key or to == 1)

    goal = Goal("open {}", ((3, 1), False), moves, (4, 1).__eq__, square=lambda state: state[0])
    for planner in "search", "vi":
        assert plan(goal, planner).actions == ["West"] * 2 + ["East"] * 3


def test_output_does_not_depend_on_the_hash_seed():
    options = "--size=6", "--pits=3", "--seed=3", "--asks"
    command = [sys.executable, "-m", "logicagent", "run", "wumpus", *options]
    outputs = {
        subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": n}) for n in "12"
    }
    assert len(outputs) == 1
