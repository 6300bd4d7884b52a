"""In each world but the cave, the knowledge base does the work, from the percepts alone."""

import json
from dataclasses import fields
from itertools import product

import pytest

from logicagent.agent import KnowledgeAgent
from logicagent.episode import run
from logicagent.loop import Episode
from logicagent.worlds.amaze import AMazeWorld
from logicagent.worlds.lake import LakeWorld
from logicagent.worlds.sutton import SuttonWorld

CASES = {
    "fog": (lambda seed: LakeWorld(size=3, seed=seed, holes=0.2, fog=True), "cautious"),
    "mapper": (lambda seed: SuttonWorld(size=3, seed=seed, trials=3), "mapper"),
    "localizer": (lambda seed: SuttonWorld("..../.#../S..G", seed, start="random"), "localizer"),
    "amaze": (lambda seed: AMazeWorld("traps", seed, size=6), "reader"),
}


def steps(world, agent):
    """Each percept and action, at the moment when the agent has just chosen."""
    episode = Episode(world)
    while episode.outcome is None and episode.steps < 60:
        percept = world.percept()
        action = agent.act(percept)
        yield percept, action
        episode.step(action)


def without(rules, words):
    """The same rules, less every sentence whose text or note has these words."""

    def kept(sentence):
        return sentence and words not in f"{sentence.formula} {sentence.note}"

    class Weaker(type(rules)):
        def observe(self, known, percept):
            return filter(kept, super().observe(known, percept))

        def define(self, symbol):
            return sentence if kept(sentence := super().define(symbol)) else None

    return Weaker(*(getattr(rules, field.name) for field in fields(rules)))


@pytest.mark.parametrize(
    ("case", "words"),
    [
        ("fog", "⇔"),
        ("mapper", "no wall north"),
        ("localizer", "is walled"),
        ("localizer", "it feels"),
        ("amaze", "is a trap if"),
    ],
)
def test_with_a_sentence_taken_away_the_actions_change(case, words):
    make, name = CASES[case]

    def actions(words):
        worlds = list(map(make, range(10)))
        agents = [KnowledgeAgent(without(world.rules_for(name), words)) for world in worlds]
        return [[action for _, action in steps(*pair)] for pair in zip(worlds, agents)]

    assert actions(words) != actions("in no sentence")


@pytest.mark.parametrize("case", CASES)
def test_both_kinds_of_inference_give_the_same_labels_and_actions(case):
    make, name = CASES[case]
    for seed in range(15):
        sat, incremental = (
            [(step.labels, step.action) for step in run(make(seed), name, inference=kind).steps]
            for kind in ("sat", "incremental")
        )
        assert sat == incremental


def all_models(kb):
    """By truth table, a sentence at a time, so that false rows are dropped early."""
    models, seen = [{}], set()
    for sentence in kb:
        new = list(set(sentence.formula.symbols()) - seen)
        seen.update(new)
        rows = [dict(zip(new, row)) for row in product((False, True), repeat=len(new))]
        models = [m | row for m in models for row in rows if sentence.formula.holds(m | row)]
    return models


@pytest.mark.parametrize("inference", ["sat", "incremental"])
@pytest.mark.parametrize("case", CASES)
def test_labels_equal_brute_force(case, inference):
    make, name = CASES[case]
    for world in map(make, range(6)):
        agent = KnowledgeAgent(world.rules_for(name), inference=inference)
        for _ in steps(world, agent):
            if not agent.known.news:
                continue
            models, known = all_models(agent.kb), agent.known
            for subject in set(map(agent.rules.subject, agent.kb.symbols)) - {None}:
                expected = []
                for label, formula, verdict in agent.rules.questions(known, subject):
                    free = [each for each in formula.symbols() if each not in models[0]]
                    values = {True, False} if free else set(map(formula.holds, models))
                    if verdict is verdict.of(True in values, False in values):
                        expected.append(label)
                assert list(known.labels.get(subject, ())) == expected


@pytest.mark.parametrize("case", CASES)
def test_the_same_percepts_give_the_same_actions(case):
    make, name = CASES[case]
    chosen, repeats = {}, 0
    for world in map(make, range(60)):
        history = ()
        for percept, action in steps(world, KnowledgeAgent(world.rules_for(name))):
            history += (percept,)
            repeats += history in chosen
            assert chosen.setdefault(history, action) == action
    assert repeats > 60


@pytest.mark.parametrize(
    "command", ["lake --fog", "circular", "sutton", "sutton --agent localizer", "amaze"]
)
def test_a_bare_command_is_short_and_reaches_the_goal(cli, command):
    lines = cli("run", *command.split()).stdout.splitlines()
    assert len(lines) < 130 and any("has reached the goal" in line for line in lines)
    start = json.loads(cli("run", *command.split(), "--format", "jsonl").stdout.splitlines()[0])
    assert start["title"] in cli("play", *command.split(), input="quit\n").stdout


@pytest.mark.parametrize(
    ("command", "title"),
    [
        ("run circular --kappa 2 --gamma 0.1", "2 rings of 100"),
        ("run circular --seed 0", "2 rings of 100"),  # as `eval` names an episode to replay
        ("show circular", "2 rings of 100"),
        ("run sutton --trials 1", "9×6"),
        ("solve sutton", "9×6"),
        ("run lake", "(small)"),
        ("show amaze", "M7_10x10"),
    ],
)
def test_other_commands_keep_the_documented_defaults(cli, command, title):
    assert title in cli(*command.split()).stdout.splitlines()[0]
