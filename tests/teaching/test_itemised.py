"""The kinds `labels`, `values` and `policy`, against brute force."""

import re
from collections import Counter
from itertools import combinations, product
from random import Random

import pytest

from logicagent.errors import InputError
from logicagent.render.blocks import html_writer, text
from logicagent.teaching.questions import kind_named
from logicagent.teaching.questions.exercise import DIFFICULTIES
from logicagent.teaching.questions.keys import Keys

KINDS = "labels", "values", "policy"
STEPS = {"North": (0, 1), "East": (1, 0), "South": (0, -1), "West": (-1, 0)}
LABELS = "OK", "P!", "P?", "W!", "W?", "P? W?", "P! W?", "P? W!", "P! W!", "OK P?", "none"
CAR = """state,action,next_state,probability,reward
Cool,slow,Cool,1,1
Cool,fast,Cool,0.5,2
Cool,fast,Cool ish,0.5,2
Cool ish,slow,Cool,0.5,1
Cool ish,slow,Cool ish,0.5,1
Cool ish,fast,<burnt>,1,-10
Cool ish,stop,<burnt>,1,0
"""


def drawn(kind, level, count=70):
    return (kind_named(kind).drawn(level, Random(seed), Keys({})) for seed in range(count))


def set_by(kind, folder=None, **values):
    return kind_named(kind).set_by(Keys(values, folder) if folder else Keys(values))


def written(answers):
    return "\n".join(f"{x},{y} {answer}" for (x, y), answer in answers.items())


def words(blocks):
    return " ".join(text(blocks).split())


def around(square):
    return {(square[0] + dx, square[1] + dy) for dx, dy in STEPS.values()}


def true_labels(cave, visited, sensed_at):
    """From every placing of pits and of the wumpus that gives the same percepts."""
    free = [at for at in product(range(1, 5), repeat=2) if at not in visited]
    frontier = [at for at in free if around(at) & visited]

    def fitting(placings, real):
        def sensed(hazards):
            return [around(at).isdisjoint(hazards) for at in sensed_at]

        return [placing for placing in placings if sensed(placing) == sensed(real)]

    subsets = (pits for n in range(len(frontier) + 1) for pits in combinations(frontier, n))
    worlds = {"P": fitting(subsets, cave.pits), "W": fitting(zip(free), cave.wumpuses)}
    labels = {}
    for at in frontier:
        there = {sign: [at in world for world in its] for sign, its in worlds.items()}
        found = [sign + "?!"[all(there[sign])] for sign in "PW" if any(there[sign])]
        labels[at] = " ".join(found) or "OK"
    return labels


def read_off(statement):
    """The last sweep's Q, from nothing but what the statement says."""
    shown = text(statement)
    cells = {
        (x, int(y)): cell
        for y, row in re.findall(r"(?m)^    (\d)  (.*)", shown)
        for x, cell in enumerate(row.split(), 1)
    }
    sweeps, ahead, aside, living, gamma = (
        float(re.search(rf"{lead} (-?\d+(?:\.\d+)?)", " ".join(shown.split()))[1])
        for lead in ("at sweep", "probability", "each side with", "step reward", "γ =")
    )
    value = {at: 0 for at, cell in cells.items() if cell != "#"}

    def q(x, y, dx, dy):
        ways = (ahead, dx, dy), (aside, dy, dx), (aside, -dy, -dx)
        return living + gamma * sum(p * value.get((x + i, y + j), value[x, y]) for p, i, j in ways)

    for _ in range(int(sweeps)):
        free = (at for at in value if cells[at] == ".")
        qs = {at: {action: q(*at, *step) for action, step in STEPS.items()} for at in free}
        value = {at: max(qs[at].values()) if at in qs else float(cells[at]) for at in value}
    return qs


@pytest.mark.parametrize("level", DIFFICULTIES)
def test_drawn_labels_are_marked_as_brute_force_says(level):
    random, keys = Random(0), Counter()
    for exercise in drawn("labels", level):
        visited = set(exercise.walk)
        truth = true_labels(exercise.cave, visited, visited)
        assert 2 <= len(visited) <= 6 and len(set(truth.values())) > 1
        assert exercise.key() == written(truth)
        alone = [true_labels(exercise.cave, visited, [at]) for at in visited]
        proved = [(at, sign) for at in truth for sign in truth[at].split() if "?" not in sign]
        assert any(all(sign not in one[at] for one in alone) for at, sign in proved)
        other = {at: "".join(reversed(labels.lower().split())) for at, labels in truth.items()}
        assert exercise.mark(exercise.key()).share == exercise.mark(written(other)).share == 1
        mutant = truth | {at: random.choice(LABELS) for at in random.sample(list(truth), 2)}
        share = sum(mutant[at] == truth[at] for at in truth) / len(truth)
        assert exercise.mark(written(mutant)).share == share
        keys[exercise.key()] += 1
    assert max(keys.values()) < 12
    labels = Counter(line[4:] for key in keys.elements() for line in key.split("\n"))
    assert max(labels.values()) < 0.47 * labels.total()


@pytest.mark.parametrize("level", DIFFICULTIES)
def test_drawn_values_can_be_worked_out_from_the_statement(level):
    random = Random(0)
    for exercise in drawn("values", level):
        truth = {at: max(q.values()) for at, q in read_off(exercise.statement()).items()}
        assert exercise.mark(exercise.key()).share == 1
        rounded = {at: f"{value:.2f}".replace(".", ",") for at, value in truth.items()}
        assert exercise.mark(written(rounded)).share == 1
        errors = {at: random.choice([0, 0.01, -0.009, 0.011, -1]) for at in truth}
        share = sum(abs(error) <= 0.01 for error in errors.values()) / len(truth)
        assert exercise.mark(written({at: truth[at] + errors[at] for at in truth})).share == share
        middle = (max(truth.values()) + min(truth.values())) / 2
        assert exercise.mark(written(dict.fromkeys(truth, middle))).share < 1


@pytest.mark.parametrize("level", DIFFICULTIES)
def test_any_best_action_is_right_and_no_one_action_is_best_everywhere(level):
    random = Random(0)
    for exercise in drawn("policy", level):
        best = {
            at: [action for action in q if q[action] > max(q.values()) - 1e-9]
            for at, q in read_off(exercise.statement()).items()
        }
        assert exercise.mark(exercise.key()).share == 1
        assert exercise.mark(written({at: random.choice(best[at]) for at in best})).share == 1
        guess = {at: random.choice(list(STEPS)) for at in best}
        share = sum(guess[at] in best[at] for at in best) / len(best)
        assert exercise.mark(written(guess)).share == share
        assert all(exercise.mark(written(dict.fromkeys(best, way))).share < 1 for way in STEPS)


@pytest.mark.parametrize("kind", KINDS)
def test_hints_end_in_a_right_answer_and_a_copied_question_is_none(kind):
    wrong = {"labels": "P! W!", "values": "99", "policy": "N S"}[kind]
    for exercise in drawn(kind, "medium", 8):
        first, *rest = exercise.key().split("\n")
        assert exercise.mark("").status == "missing"
        assert exercise.mark(text(exercise.statement())).status == "held"
        for answer in "", first, f"{first}\nhelp\n{rest[0][:3]} {wrong}":
            kept = answer[: len(first)]
            for _ in range(len(rest) + 2):
                if hint := exercise.hint(answer):
                    assert text([hint.look]) and text([hint.step]) and kept in hint.then
                    answer = hint.then
            assert exercise.hint(answer) is None and exercise.mark(answer).share == 1
        assert html_writer.html([*exercise.statement(), *exercise.working()])


def test_one_action_everywhere_earns_little_of_a_hard_policy():
    shares = [
        exercise.mark("\n".join(f"{square} North" for square in exercise.asked.values())).share
        for exercise in drawn("policy", "hard")
    ]
    assert sum(shares) / len(shares) < 0.42


def test_the_textbook_cave():
    exercise = set_by("labels", map="textbook", visited=[[1, 1], [2, 1], [1, 2]])
    assert exercise.key() == "1,3 W!\n2,2 OK\n3,1 P!"
    assert exercise.mark("[1,3]: w!.\n(2, 2) ok # both\n3 1 - P!\n1,1 B\n4,4 P?").share == 1
    assert exercise.mark("1,3 W!\n2,2 OK\n2,2 P?\n3,1 P!\n3,1 p!").share == 2 / 3
    assert "there is no breeze at [1,2]" in words(exercise.mark("2,2 P?").feedback)
    assert "line 2" in words(exercise.mark("1,3 W!\n2,2 maybe").feedback)


def test_a_cave_shows_only_its_percepts_and_feedback_draws_one_that_fits(tmp_path):
    (tmp_path / "cave.txt").write_text("G . . W\n. . . .\n. P . .\nA . . .")
    one, other = (
        set_by("labels", tmp_path, map=name, visited=[[1, 1], [2, 1]])
        for name in ("textbook", "cave.txt")
    )
    assert html_writer.html(one.statement()) == html_writer.html(other.statement())
    feedback = words(one.mark("1,2 OK\n2,2 OK\n3,1 P?").feedback)
    assert "this fits every percept" in feedback and re.search(r" 2 \S+ P \. \. 1 ", feedback)


def test_a_cave_may_be_typed_in_the_assignment():
    rows = ["G . .", "W . .", "A . P"]
    for typed in rows, [row.split() for row in rows], "\n".join(rows), "/".join(rows):
        exercise = set_by("labels", map=typed, visited=[[1, 1], [2, 1]])
        assert exercise.key() == "1,2 W!\n2,2 P?\n3,1 P?"
    assert "a stench just when a wumpus is on it or beside it" in words(exercise.statement())
    for faulty in "G . ?\nA . W", "lost.txt":
        with pytest.raises(InputError) as raised:
            set_by("labels", map=faulty, visited=[[1, 1]])
        assert not raised.value.file  # so the assignment and the question are named


def test_a_second_wumpus_leaves_more_open(tmp_path):
    (tmp_path / "cave.txt").write_text("G . W\nW . .\nA . .")
    exercise = set_by("labels", tmp_path, map="cave.txt", visited=[[1, 1], [2, 1], [2, 2]])
    assert "exactly 2 wumpuses" in words(exercise.statement())
    assert exercise.key() == "1,2 W!\n2,3 W?\n3,1 OK\n3,2 W?"
    assert exercise.mark("1,2 W!\n2,3 OK\n3,1 OK\n3,2 W?").share == 3 / 4


def test_the_textbook_grid_has_its_published_values_and_policy():
    squares = [(1, 3), (2, 3), (3, 3), (1, 2), (3, 2), (1, 1), (2, 1), (3, 1), (4, 1)]
    values = [0.812, 0.868, 0.918, 0.762, 0.660, 0.705, 0.655, 0.611, 0.388]
    exercise = set_by("values", model="4x3", gamma=1, tolerance=0.001)
    assert exercise.mark(written(dict(zip(squares, values)))).share == 1
    arrows = dict(zip(squares, "→→→↑↑↑←←←"))
    assert set_by("policy", model="4x3").mark(written(arrows)).share == 1
    nearly = written(arrows | {(3, 1): "N"})
    assert set_by("policy", model="4x3").mark(nearly).share == 8 / 9
    assert set_by("policy", model="4x3", tolerance=0.02).mark(nearly).share == 1


@pytest.mark.parametrize(
    ("kind", "status", "lines"),
    [
        ("values", "right", "1,1 0.72|[1,1]: .72.|(1, 1) = 0,72|V(1,1) = 0.8*0.9 = 0.72|1,1,0.72"),
        ("values", "right", "1,1 18/25|1,1 → +0,720|- 1,1\t7.2E-1|1,1 .72\n2,1 exit\n3,1 wall"),
        ("values", "wrong", "1,1 −0.72|1,1 0.72 or 0.8|1,1 0.72, 0.8|1,1 0.72\n1,1 1|2,1 1|1,1"),
        ("values", "wrong", "1,1 1e999|1,1 0.5,"),
        ("values", "held", "1,1 1,000|1,1 0, 72|1,1 - 0.72|1,1 nan|9,9 1|0.72|1,1 1/0|1,1.72"),
        ("values", "held", "1,1 0.72 2,1 1|1,1 0.72 East"),
        ("policy", "right", "1,1 EAST.|[1,1] e|1,1 →|1,1→|1,1 >|1,1 ->|1,1 -> right|1,1,East"),
        ("policy", "right", "π(1,1) = R|1,1 → East|1,1 East (→)|1,1 - E\n2,1 exit"),
        ("policy", "wrong", "1,1 → North|1,1 E/N|1,1 → or ↑|1,1 →↑|1,1 E\n1,1 N|1,1 v|1,1 <-"),
        ("policy", "held", "1,1 Eats|1,1 NE|East|1,1 ?|1,1 or|1,1 E 2,1 N"),
    ],
)
def test_lines_as_students_write_them(kind, status, lines):
    exercise = set_by(kind, model=". +1 #", gamma=0.9, sweeps=2, options={"step_reward": 0})
    for line in lines.split("|"):
        assert exercise.mark(line).status == status, line


def test_a_file_of_transitions(tmp_path):
    (tmp_path / "car.csv").write_text(CAR)
    values, policy = (
        set_by(kind, tmp_path, model="car.csv", gamma=1, sweeps=2) for kind in KINDS[1:]
    )
    assert values.key() == "Cool 3.5\nCool ish 2.5"
    assert "Cool ish fast <burnt> 1 -10" in words(values.statement())
    assert "<burnt>" not in html_writer.html(values.statement())
    assert values.mark("cool ISH: 2,5\ncool 3.5\n<burnt> 7").share == 1
    assert "0.5 × (2 + 1 × 2)" in words(values.mark("cool 3\ncool ish 2.5").feedback)
    assert policy.mark("cool F\ncool ish slow").share == 1
    assert policy.mark("cool stop\ncool ish slow").share == 1 / 2
    assert policy.mark("cool F\ncool ish s").status == "held"


def test_other_files(tmp_path):
    (tmp_path / "map.csv").write_text(".,.,+1\n.,#,-1")
    (tmp_path / "map.txt").write_text(". . +1\n. # -1")
    models = "map.csv", "map.txt", ". . +1/. # -1", [". . +1", [".", "#", -1]]
    assert len({set_by("values", tmp_path, model=model).key() for model in models}) == 1
    (tmp_path / "loop.mdp").write_text(
        "discount: 0.5\nvalues: reward\nstates: 1\nactions: 1\nT: 0 : 0 : 0 1\nR: 0 : 0 : 0 : * 1"
    )
    assert set_by("values", tmp_path, model="loop.mdp").key() == "0 2"


def test_a_teacher_is_told_of_a_policy_that_is_all_ties():
    keys = Keys({"model": "4x3", "sweeps": 1})
    kind_named("policy").set_by(keys)
    assert "right for every state" in keys.notes[0]


@pytest.mark.parametrize(
    ("cause", "values"),
    [
        ("list of squares", {"map": "textbook", "visited": [1, 1]}),
        ("outside", {"map": "textbook", "visited": [[1, 1], [0, 1]]}),
        ("not safe", {"map": "textbook", "visited": [[1, 1], [2, 1], [3, 1]]}),
        ("the start", {"map": "textbook", "visited": []}),
        ("no walk", {"map": "textbook", "visited": [[1, 1], [2, 2]]}),
        ("no such file", {"map": "lost.txt", "visited": [[1, 1]]}),
        ("no such file", {"model": "lost.txt"}),
        ("discount", {"model": "car.csv"}),
        ("for a grid", {"model": "car.csv", "options": {"noise": 0}}),
        ("POMDP", {"model": "tiger.pomdp"}),
        ("not one of", {"model": "4x3", "options": {"nose": 0}}),
        ("gamma", {"model": "4x3", "gamma": 2}),
        ("sweeps", {"model": "4x3", "sweeps": 0}),
        ("tolerance", {"model": "4x3", "tolerance": -1}),
        ("γ", {"model": "4x3", "options": {"step_reward": 1}}),
        ("limit", {"model": [". " * 40 + "1"] * 40}),
    ],
)
def test_a_teachers_mistake_is_refused(cause, values, tmp_path):
    (tmp_path / "car.csv").write_text(CAR)
    with pytest.raises(InputError, match=cause):
        set_by("labels" if "map" in values else "values", tmp_path, **values)


def test_an_unknown_action_is_told_the_actions_and_not_their_synonyms():
    mark = set_by("policy", model=[[".", ".", "+1"]], gamma=0.9).mark("1,1 exit")
    assert words(mark.feedback).endswith("the actions are North, East, South, West")


@pytest.mark.parametrize("kind", KINDS)
def test_squares_that_share_a_line_are_told_not_to(kind):
    exercise = next(drawn(kind, "easy"))
    mark = exercise.mark(exercise.key().replace("\n", "; "))
    assert mark.status == "held" and "a line of its own" in words(mark.feedback)
