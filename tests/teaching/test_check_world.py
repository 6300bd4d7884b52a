import json
import re
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import pytest

from logicagent.agent import KnowledgeAgent
from logicagent.kb import Sentence, parse
from logicagent.teaching.check_world import WorldError, check_world
from logicagent.worlds.wumpus import WumpusRules, WumpusWorld

TUTORIAL = Path(__file__).parents[2] / "docs" / "extend" / "own-world.md"


def minesweeper(old="", new=""):
    """The tutorial's world, with one piece of its source replaced."""
    source = re.search(r"minesweeper.py -->\n```python\n(.*?)```", TUTORIAL.read_text(), re.DOTALL)
    assert old in source[1]
    names = {}
    exec(source[1].replace(old, new), names)
    return names["Minesweeper"]


def cave_with(rules):
    class Faulty(WumpusWorld):
        def rules_for(self, agent):
            return rules(self.variant)

    return Faulty


@pytest.mark.parametrize(
    ("world", "options"),
    [
        ("wumpus", {}),
        ("wumpus", {"wumpuses": 3, "pits": 1, "size": 5, "own_stench": False}),
        ("wumpus", {"wumpuses": 0, "golds": 2, "start": "2,2", "carry_out": True}),
        ("lake", {"fog": True, "size": 5}),
        ("sutton", {"size": 5, "trials": 3}),
        ("amaze", {"size": 6}),
        ("circular", {"length": 3, "gamma": 0.8}),
    ],
    ids=str,
)
def test_the_built_in_worlds_are_sound(world, options):
    checked = check_world(world, seeds=4, **options)
    assert checked.steps > checked.episodes
    assert bool(checked.sentences) == (world != "circular")


def test_the_tutorials_labels_equal_brute_force():
    for seed in range(10):
        world = minesweeper()(seed=seed, size=4, mines=3)
        agent, fields = KnowledgeAgent(world.rules), list(map(set, combinations(world.actions, 3)))
        while world.outcome is None:
            near, shown = set(world.rules.around(*world.at)), world.percept()
            fields = [each for each in fields if world.at not in each and len(each & near) == shown]
            action = agent.act(shown)
            assert set(agent.known.labelled("M!")) == set.intersection(*fields)
            assert set(agent.known.labelled("OK")) == set(world.actions) - set.union(*fields)
            world.execute(action)


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("Exactly(self.mines,", "Exactly(4,", r"seed 0, step 1: this sentence .*\n  exactly\(4,"),
        (
            "Exactly(percept,",
            "Exactly(min(percept, 1),",
            r"(?s)step \d+: .*shows 2.*actions so far",
        ),
        ('"OK", ~Mine[square]), Question("M!",', '"OK",', "the label OK on .* died there"),
        ("return symbol.index in self.mines", "return None", "nothing could be checked"),
        ("Random(seed)", "Random()", "two different maps"),
    ],
)
def test_a_fault_in_the_tutorials_world_is_named(old, new, fault):
    with pytest.raises(WorldError, match=fault):
        check_world(minesweeper(old, new))


def test_a_false_definition_is_named_with_the_percept_that_shows_it():
    class Narrow(WumpusRules):
        def define(self, symbol):
            return WumpusRules(replace(self.variant, width=3)).define(symbol)

    with pytest.raises(WorldError, match=r"(?s)one of these sentences.*there is a .* at \[3,.*⇔"):
        check_world(cave_with(Narrow), seeds=200, pit_probability=0.1)


def test_a_sentence_that_the_world_outgrows_is_found():
    class Immortal(WumpusRules):
        def axioms(self):
            return [*super().axioms(), Sentence(parse("~Dead"), "it lives")]

        def observe(self, known, percept):
            return () if known.state.just_shot else super().observe(known, percept)

    with pytest.raises(WorldError, match=r"(?s)¬Dead +\(it lives\).*Shoot"):
        check_world(cave_with(Immortal), seeds=50)


def test_a_stale_label_is_found():
    class Unreviewed(WumpusRules):
        def review(self, known, told):
            return () if known.state.killed else super().review(known, told)

    with pytest.raises(WorldError, match=r"the label W[!?] on .* no longer follows"):
        check_world(cave_with(Unreviewed), seeds=50)


def test_the_command_counts_what_it_checked(cli):
    result = cli("check", "world", "wumpus", "--size", 3, "--seeds", 5, "--format", "json")
    assert result.exit_code == 0
    assert json.loads(result.stdout) == {"ok": True, **check_world("wumpus", 5, size=3)._asdict()}
