import json
import random

import pytest


@pytest.fixture
def play(cli):
    def call(lines, *options, world="wumpus"):
        result = cli("play", world, *options, input=lines.replace(" / ", "\r\n"))
        assert result.exit_code == 0
        return result.stdout

    return call


def test_the_textbook_walk_scores_as_the_agent_does(play):
    shown = play("f / l l f r f / go 2,2 / [2,3] / grab")
    assert "Score 989 after 11 actions" in shown
    assert "Careful" not in shown


def test_a_step_that_is_not_proved_safe_needs_a_yes(play):
    assert "[3,1] is not proved safe, as P[3,1] is not ruled out" in play("f f")
    for reply in "", "no", "ask P31":
        assert "You stop at step 2" in play(f"f f / {reply} / quit")
    assert "P[3,1]: unknown" in play("f f / ask P31")
    assert "is dead" in play("f f / y")
    assert "You stop at step 2, with a score of -1" in play("f f / y / undo")


def test_the_true_map_is_shown_only_at_the_end(play):
    game, end = play("hint / why 3,1 / kb / map / help").split("The true map")
    assert "W G P" in end and "G " not in game


def test_the_quiz_explains_with_a_cave_or_a_proof(play):
    shown = play("ok / P? / f / OK / p?", "--quiz")
    assert "3. ¬P[2,1]" in shown
    assert "But this fits every percept" in shown and "    2  .    P    .    ." in shown
    assert "Quiz: 2 of 4 right." in shown


@pytest.mark.parametrize(
    ("world", "options"),
    [
        ("wumpus", []),
        ("lake", ["--map", "SFF/FFG", "--slip", 0]),
        ("lake", ["--map", "SFF/FFF/HFG", "--slip", 0, "--fog"]),
        ("sutton", ["--size", 4, "--seed", 1, "--trials", 1]),
        ("sutton", ["--size", 4, "--seed", 1, "--trials", 1, "--agent", "localizer"]),
        ("amaze", ["--size", 4, "--seed", 1]),
    ],
)
def test_following_the_hints_is_the_agents_run(cli, play, tmp_path, world, options):
    play("follow / " * 40, *options, "-o", tmp_path / "game.jsonl", world=world)
    played = (tmp_path / "game.jsonl").read_text()
    run = cli("run", world, *options, "--format", "jsonl").stdout
    events = [[json.loads(line) for line in text.splitlines()] for text in (played, run)]
    for field in "action", "labels", "outcome", "score":
        assert [each.get(field) for each in events[0]] == [each.get(field) for each in events[1]]
    assert cli("render", tmp_path / "game.jsonl").exit_code == 0


def test_a_player_who_is_lost_is_not_shown_the_place(play):
    localizer = "--agent", "localizer", "--map", "sutton"
    assert " at [" not in play("north", *localizer, world="sutton")
    assert " at [1,6]" in play("north north", *localizer, world="sutton")  # its start is proved


@pytest.mark.parametrize("world", ["wumpus", "lake --fog", "sutton", "amaze --size 5 --seed 2"])
@pytest.mark.parametrize("quiz", ["", "--quiz"])
def test_any_typing_gets_an_answer_in_plain_text(play, world, quiz):
    words = """f l r s g c n e w up down y undo hint follow ask why prove kb map go ? 1,2 2,2 9,99
        P22 ~W[1,3] H[2,2] Clues & ( OK P? none \x1b[31m</script> 0,0 ß"""
    rng, (name, *options) = random.Random(1), f"{world} {quiz}".split()
    lines = [" ".join(rng.choices(words.split(), k=rng.choice([1, 1, 2]))) for _ in range(250)]
    shown = play(" / ".join(lines), *options, world=name)
    assert "The true map" in shown and "\x1b" not in shown


def test_bytes_that_are_not_text_spoil_only_their_line(cli):
    shown = cli("play", "wumpus", input=b"\xff\xfd\nforward\n").stdout
    assert "Sorry" in shown and "You stop at step 2" in shown


def test_what_cannot_work_is_refused_before_the_game(cli, tmp_path):
    for arguments in ["lake", "--quiz"], ["wumpus", "-o", tmp_path / "absent" / "game.txt"]:
        result = cli("play", *arguments, input="")
        assert (result.exit_code, result.stdout) == (2, "")


@pytest.mark.parametrize("line", ["ask P[2,2]", "why 2,2", "prove P[2,2]"])
def test_questions_after_the_axioms_have_been_contradicted(play, tmp_path, line):
    axioms = tmp_path / "axioms.txt"
    axioms.write_text("forall x in 1..4, y in 1..4: ~P[x,y] & ~W[x,y] & ~B[x,y] & ~S[x,y]")
    reply = play(f"f / {line}", "--axioms", axioms).partition(f"> {line}")[2]
    assert "inconsistent (no world fits" in reply
    assert ("there is a breeze at [2,1]" in reply) == (not line.startswith("ask"))


@pytest.mark.parametrize("line", ["take,cup,2", "Take cup 2", "[take, cup, 2]", "l, take cup 2"])
def test_an_action_of_several_words_in_a_world_with_no_map(play, line):
    shown = play(f"hint / map / why Coin[1] / {line}", world="riddle:Riddle")
    assert "reached the goal" in shown and "Sorry" not in shown
