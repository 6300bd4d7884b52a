import random

import pytest

from caves import Possible
from logicagent.cli.play import read_actions
from logicagent.errors import InputError
from logicagent.kb import KnowledgeBase, Verdict, parse
from logicagent.kb.proofs.proof import Rule
from logicagent.render.trace.play import outline
from logicagent.teaching import quiz
from logicagent.teaching.game import Game
from logicagent.worlds.lake.world import LakeWorld
from logicagent.worlds.wumpus import WumpusWorld


def positions(**options):
    """Each new position of some games, with the caves that fit it by brute force."""
    for seed in range(12):
        game = Game(WumpusWorld(seed=seed, size="3x3", **options))
        possible = Possible(game.world.variant)
        while not game.over and (action := game.hint().actions[0]) != "Shoot":
            possible.sense(game.world.at, game.world.percept())
            yield game, possible
            game.move(action)


def test_a_game_takes_text_or_says_what_it_wants():
    game = Game("wumpus")
    game.move("Forward")
    assert game.weigh("P22 | P[3,1]").verdict is Verdict.ENTAILED
    for call, wrong in (game.threat, "forward"), (game.route, "1,2"), (game.weigh, "Pitt"):
        with pytest.raises(InputError, match=wrong):
            call(wrong)
    with pytest.raises(TypeError, match="a world or its name"):
        Game(WumpusWorld)


def test_undo_repeats_every_slip_and_forgets_what_was_learnt():
    game, rng = Game(LakeWorld(size=6, holes=0, slip=0.7, fog=True)), random.Random(0)
    before = []
    for _ in range(8):
        before.append((game.world.at, game.world.score, dict(game.known.labels), game.now))
        game.move(rng.choice(game.world.actions))
    assert game.world.slips
    for expected in reversed(before):
        game.undo()
        assert (game.world.at, game.world.score, game.known.labels, game.now) == expected
    with pytest.raises(InputError, match="nothing to undo"):
        game.undo()


def test_undo_keeps_a_cave_that_was_drawn_with_no_seed():
    game = Game(WumpusWorld(size=6))
    cave = game.world.cave
    game.move("TurnLeft")
    game.undo()
    assert game.world.cave == cave


def test_a_step_is_warned_of_exactly_when_some_cave_makes_it_deadly():
    seen = set()
    for game, possible in positions():
        square = game.rules.destination(game.known, "Forward")
        unsafe = square is not None and "OK" not in possible.labels().get(square, ())
        assert bool(game.threat("Forward")) == unsafe
        seen.add(unsafe)
    assert seen == {True, False}


@pytest.mark.parametrize("options", [{}, {"pits": 2}, {"wumpuses": 2}], ids=str)
def test_each_drawn_cave_fits_the_percepts(options):
    drawn = 0
    for game, possible in positions(**options):
        for danger in game.rules.dangers(game.known).values() if game.now.told else ():
            evidence = game.weigh(danger)
            for truth in (True, False) if evidence.verdict is Verdict.UNKNOWN else ():
                facts = evidence.world(truth)
                pits, wumpuses = ({s.index for s in facts if s.stem.name == k} for k in "PW")
                assert pits in possible.pits and (wumpuses, wumpuses) in possible.wumpuses
                assert danger.holds({each: each in facts for each in danger.symbols()}) is truth
                drawn += 1
    assert drawn > 10


def test_each_line_of_an_outline_follows_from_those_it_cites():
    game = Game(WumpusWorld())
    for square in (2, 1), (1, 2), (2, 2):
        for action in game.route(square):
            game.move(action)
    for text in "P[3,1]", "W[1,3]", "~P[2,3] & ~W[2,3]", "W[4,4]":
        for explanation in game.weigh(parse(text)).proofs():
            steps = outline(explanation.proof)
            assert len(steps) < len(explanation.proof)
            for step in steps:
                if step.rule not in (Rule.PREMISE, Rule.ASSUMPTION, Rule.CONTRADICTION):
                    cited = [steps[each - 1].formula for each in step.cites]
                    assert KnowledgeBase(*cited).entails(step.formula)


def test_asking_leaves_the_agents_knowledge_base_alone():
    game = Game(WumpusWorld())
    told = len(game.agent.kb)
    assert game.weigh(parse("B[4,4] => P[3,4] | P[4,3]")).verdict is Verdict.ENTAILED
    assert len(game.agent.kb) == told


def test_the_quiz_accepts_the_true_labels_and_explains_any_other():
    kinds = set()
    for game, possible in positions():
        for square in quiz.squares_to_label(game):
            right = possible.labels().get(square, ())
            assert quiz.mistakes(game, square, right) == []
            for answer in (), ("OK",), ("P!",), ("W!",), ("P?",):
                found = quiz.mistakes(game, square, answer)
                assert bool(found) == (answer != right)
                kinds |= {(each.missed, each.evidence.verdict.value) for each in found}
    assert kinds >= {(False, "unknown"), (False, "refuted"), (True, "unknown"), (True, "entailed")}


@pytest.mark.parametrize(
    ("text", "actions"),
    [
        ("FORWARD", ["Forward"]),
        ("turn left, f; R", ["TurnLeft", "Forward", "TurnRight"]),
        ("TurnRight", ["TurnRight"]),
        ("hint", None),
    ],
)
def test_typed_actions(text, actions):
    assert read_actions(text, WumpusWorld.actions) == actions


def test_squares_as_actions():
    assert read_actions("[1, 2] 1 12", [(1, 2), (1, 12)]) == [(1, 2), (1, 12)]


@pytest.mark.parametrize("text", ["P[2,3]", "p23", "P_2_3", "P_{2,3}", "p[2, 3]"])
def test_typed_symbols(text):
    assert Game(WumpusWorld()).read(text) is parse("P[2,3]")


@pytest.mark.parametrize("text", ["Q[2,2]", "P[5,1]", "P", "P[1]", "P123"])
def test_a_symbol_that_the_world_lacks_is_refused(text):
    with pytest.raises(InputError):
        Game(WumpusWorld()).read(text)
