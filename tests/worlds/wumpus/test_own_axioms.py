"""A student's sentences drive the agent."""

from random import Random

import pytest

from logicagent import InputError, run
from logicagent.evaluate import evaluate
from logicagent.teaching.game import Game
from logicagent.worlds.wumpus import WumpusWorld

SQUARES = [(x, y) for x in range(1, 5) for y in range(1, 5)]


def cave_rules(pit="P[{},{}]", wumpus="W[{},{}]", breeze="B[{},{}]", stench="S[{},{}]", iff="<=>"):
    def near(name, x, y, distances):
        around = [(i, j) for i, j in SQUARES if abs(i - x) + abs(j - y) in distances]
        return " | ".join(name.format(*each) for each in around)

    return [
        f"~{pit.format(1, 1)} & ~{wumpus.format(1, 1)}",
        f"exactly(1, {', '.join(wumpus.format(*each) for each in SQUARES)})",
        *(f"{breeze.format(*each)} {iff} {near(pit, *each, {1})}" for each in SQUARES),
        *(f"{stench.format(*each)} {iff} {near(wumpus, *each, {0, 1})}" for each in SQUARES),
    ]


@pytest.fixture
def saved(tmp_path):
    def save(lines):
        (path := tmp_path / "mine.txt").write_text("\n".join(lines))
        return str(path)

    return save


@pytest.mark.parametrize(
    ("agent", "inference", "names"),
    [
        ("cautious", "sat", ()),
        ("cautious", "incremental", ("Pit{}_{}", "M_{}_{}", "B{}{}", "smell[{},{}]")),
        ("hybrid", "incremental", ()),
    ],
)
def test_right_axioms_give_the_built_in_labels_and_actions(saved, agent, inference, names):
    path = saved([*cave_rules(*names), "Dead; Forward[0] <=> Odd[7]"])
    for seed in range(20):
        own, ours = (
            run("wumpus", agent, inference=inference, seed=seed, axioms=a) for a in (path, None)
        )
        assert [(s.labels, s.action) for s in own.steps] == [
            (s.labels, s.action) for s in ours.steps
        ]
        assert own.end == ours.end


def test_weak_axioms_strand_it(saved):
    assert run("wumpus", axioms=saved(cave_rules(iff="=>"))).end[:3] == ("home", -1, 1)


@pytest.mark.parametrize(
    ("extra", "outcome", "false"),
    [
        (["~P[3,1]"], "dead", ["¬P[3,1]"]),
        (["~P[3,1] & ~P[2,2]"], "contradiction", ["¬P[3,1] ∧ ¬P[2,2]"]),
        (["Calm", "Calm => ~B[2,1]"], "contradiction", ["Calm", "Calm ⇒ ¬B[2,1]"]),
        (["P[1,1]"], "contradiction", ["P[1,1]"]),
    ],
)
def test_a_false_sentence_is_named(saved, cli, extra, outcome, false):
    path = saved([*cave_rules(), *extra])
    end = run("wumpus", axioms=path).end
    assert end.outcome == outcome
    named = [f"{each}   ({path}, line {n})" for n, each in enumerate(false, 35)]
    assert end.summary["false_of_this_cave"] == named
    played = cli("play", "wumpus", "--axioms", path, input="follow\n" * 8).stdout
    assert "false of this cave" in played and false[0] in played
    record = evaluate("wumpus", episodes=2, map="textbook", axioms=path).agents[0]
    assert record.outcomes == {outcome: 2}


def test_undo_leaves_a_contradiction(saved):
    game = Game(WumpusWorld(axioms=saved([*cave_rules(), "~B[2,1]"])))
    game.move("Forward")
    assert game.end().outcome == "contradiction"
    game.undo()
    assert not game.over


def test_a_file_about_something_else_is_refused(saved):
    with pytest.raises(InputError, match="no sentence is about the cave"):
        WumpusWorld(axioms=saved(["Rain => Wet"]))


def test_two_spellings_of_one_square_are_refused(saved):
    with pytest.raises(InputError, match=r"P12 and P\[1,2\] are different symbols"):
        WumpusWorld(axioms=saved(["B[1,1] <=> P[1,2] | P[2,1]", "~P12"]))


def test_the_gambler_is_stuck_where_the_axioms_prove_no_way_home(saved):
    world = WumpusWorld(seed=5, axioms=saved(["~P[1,1]", "B[1,1] <=> P[1,2]"]))
    assert run(world, "gambler").end.outcome == "stuck"


def test_the_optimal_agent_blames_weak_axioms(saved):
    world = WumpusWorld(size=2, seed=0, axioms=saved(["~P[1,1] & ~W[1,1]"]))
    with pytest.raises(InputError, match=r"these axioms .* where the wumpus may be"):
        run(world, "optimal")


def test_axioms_for_a_smaller_cave_are_refused(tmp_path):
    path = tmp_path / "rules.txt"
    path.write_text("B11 <=> P12 | P21; B12 <=> P11 | P22; B21 <=> P11 | P22; B22 <=> P12 | P21")
    WumpusWorld(size=2, axioms=path)
    with pytest.raises(InputError, match="for a 2×2 cave, and this one is 3×3"):
        WumpusWorld(size=3, axioms=path)
    path.write_text("B11 <=> P12 | P21; B21 <=> P11 | P22 | P31")  # a start, with no far wall
    WumpusWorld(size=5, axioms=path)


@pytest.mark.parametrize("size", ["6", "4x5", "5x3"])
def test_the_axioms_of_a_smaller_cave_are_refused(saved, size):
    with pytest.raises(InputError, match="for a 4×4 cave"):
        WumpusWorld(size=size, axioms=saved(cave_rules()))


@pytest.mark.parametrize(
    "text, options",
    [
        ("P[1,2] => B[2,2]", {"size": 6}),
        ("~S[2,2] => ~W[1,2] & ~W[2,1]", {"size": 6}),
        ("~B[1,2]", {"size": 6}),
        ("P[1,2] & B[2,2]", {"size": 6}),
        ("B[2,3] <=> P[1,3] | P[2,2]", {"size": 3, "start": "3,3"}),
        ("B[2,2] <=> P[1,2] | P[2,1]", {"map": "textbook"}),
    ],
)
def test_partial_axioms_that_may_be_true_are_not_refused(saved, text, options):
    assert WumpusWorld(axioms=saved([text]), **options).rules.sentences


def test_no_part_of_the_true_axioms_is_refused(saved):
    rules, random = cave_rules(), Random(0)
    for _ in range(100):
        part = random.sample(rules, random.randint(1, 4))
        assert len(WumpusWorld(size=4, axioms=saved(part)).rules.sentences) == len(part)
