"""An assignment with every kind of question, and a secret wherever a teacher might have one."""

from logicagent import examples

_MORE = """
# Keep this to yourself: heron
[[question]]
name = "own rules"
kind = "axioms"
text = "The alarm rings just when there is smoke or a drill."
file = "alarm.txt"
reference = "keys/reference.txt"
points = 2

[[question]]
name = "q17"
kind = "labels"
map = "keys/cave.txt"
visited = [[1, 1], [2, 1], [1, 2]]
points = 2

[[question]]
name = "q18"
kind = "values"
model = "keys/car.csv"
gamma = 0.5
points = 2

[[question]]
name = "q19"
kind = "policy"
model = "keys/car.csv"
gamma = 0.5
points = 2

[[question]]
name = "q20"
kind = "proof"
premises = "keys/premises.txt"
goal = "B[1,1]"
points = 2

[[question]]
name = "q21"
kind = "entailment"
sentences = "Hot | Cold"  # the answer is no, bittern
query = "Hot"
yes_no = true
points = 1
"""
FILES = {
    "reference.txt": "Alarm <=> Smoke | Drill  # egret",
    "cave.txt": ". . . P\nW G P .\n. . . .\nA . P .",
    "car.csv": "state,action,next,probability,reward\n"
    "Cool,slow,Cool,1,1\nCool,fast,Cool,0.5,2\nCool,fast,Very warm,0.5,2\n"
    "Very warm,slow,Cool,0.5,1\nVery warm,slow,Very warm,0.5,1\nVery warm,fast,<off>,1,-10\n",
    "premises.txt": "P[1,2]  # plover\nP[1,2] => B[1,1]",
}


def write_homework(folder, title="Logical agents", files=FILES, changes=()):
    """`changes` are pairs of an old text and a new one."""
    (folder / "keys").mkdir(parents=True)
    for name, text in files.items():
        (folder / "keys" / name).write_text(text, encoding="utf-8")
    text = examples.text("homework").replace("Logical agents", title) + _MORE
    for old, new in [("seed = 11", "seed = 918273645"), *changes]:
        assert old in text
        text = text.replace(old, new)
    (folder / "homework.toml").write_text(text, encoding="utf-8")
    return folder / "homework.toml"
