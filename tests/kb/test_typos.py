"""A name in a template that is probably a typo gets a note, and a right template gets none."""

# ruff: noqa: E501
import json
import re
from pathlib import Path

import pytest

from logicagent import KnowledgeBase, examples
from logicagent.errors import InputError, InputWarning
from logicagent.kb.formats import read
from logicagent.kb.formats.formulas import told
from logicagent.source import Source

SEATS = "let Rows = 2; let Cols = 3\nforall r in 1..Rows: exactly(1, Sit[r,c] for c in 1..Cols)\n"
MEALS = "let Dishes = {soup, stew}\nforall d in 1..2: exactly(1, Eat[d,x] for x in Dishes)\n"


def notes(text):
    return list(read(Source(text)).warnings)


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (MEALS + "~Eat[1,suop]", "suop is in no set that Eat ranges over; did you mean soup?"),
        (MEALS + "Eat[1,Stew] | Eat[2,Stew]", "did you mean stew?"),
        (MEALS + "Eat[1,broth]", "broth is in no set"),
        (MEALS + "forall x in {soup, stwe}: Eat[1,x] => Hot[x]", "did you mean stew?"),
        (MEALS + "Eat[1,soup] => Eta[2,soup]; Eat[2,stew]", "Eta is used only here"),
        (MEALS + "~Eta[2,soup]", "Eta is used only here; did you mean Eat?"),
        (MEALS + "Eat[7,soup]", "was Eat[7,soup] meant?"),
        (SEATS + "forall r in 1..Rows: Sit[r,1] => ~Sit[r+1,1]", "was Sit[3,1] meant?"),
        (SEATS + "forall c in 1..Cols: Sit[1,c] => Sit[2,c-1]", "was Sit[2,0] meant?"),
        (SEATS + "forall r, k in 1..2: Sit[r,1] => ~Sit[r+k,k]", "was Sit[3,1] meant?"),
        (SEATS + "forall r in 1..2: Sit[r,1] => Late_r", "did you mean Late[r]?"),
        ("let N = 4\n\nforall x in 1..N: Warm[x] <=> Fire[x-1] | Fire[x+1]", "was Fire[0] meant?"),
    ],
)
def test_a_probable_typo_is_pointed_out(text, note):
    [found] = notes(text)
    assert found.startswith("line 3: ") and note in found


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("zebra", "Pet[h,snails]", "Pet[h,snials]"),
        ("zebra", "Drink[h,tea]", "Drnk[h,tea]"),
        ("zebra", "Nation[1,Norway]", "Nation[1,Norwegian]"),
        ("river", "xor Row[x,t]", "xor Roww[x,t]"),
        ("river", "{wolf, cabbage}", "{wolf, cabage}"),
        ("hanoi", "Move[d,q,t]", "Mvoe[d,q,t]"),
        ("sudoku", "S[9,6,8]", "S[9,6,88]"),
    ],
)
def test_a_typo_in_an_example_is_pointed_out(name, right, wrong):
    assert len(notes(examples.text(name).replace(right, wrong))) == 1


@pytest.mark.parametrize("name", examples.names())
def test_the_examples_get_no_note(name):
    assert notes(examples.text(name)) == notes(examples.text(name).replace("T = 0", "T = 3")) == []


RIGHT = [
    "let T = 3; ~On[0]; forall t in 0..T: On[t+1] <=> On[t] xor Press[t]",
    "let T = 3; forall t in 1..T: On[t] <=> On[t-1] | Press[t]",
    "forall i in 1..5: Falls[i] => Falls[i+1]",
    "let N = 6; forall i in 2..N-1: Next[i] <=> Cell[i-1] xor Cell[i+1]",
    "let N = 4; ~P[0]; ~P[N+1]; forall x in 1..N: B[x] <=> P[x-1] | P[x+1]",
    "forall r, c in 1..4: Q[r,c] => Sum[r+c] & Gap[r-c]",
    "let Towns = {Ely, Rye}; forall x in Towns: Visit[x] => ~Visit[home]",
    "let Rooms = {room1, room2}; forall r in Rooms: Lit[r] => Lit[room3]",
    "let Staff = {ann, bob}; forall j in 1..3: exactly(1, Does[j,nobody], Does[j,w] for w in Staff)",
    "let Load = {hen, fox}; at_most(1, Row[x] for x in Load); Row[man] <=> Over[man]",
    "let Pets = {cat, dog}; exactly(1, Own[x] for x in Pets); Drives[car]",
    "let T = 2; ~Locked[0]; forall t in 0..T-1: Locked[t+1] <=> Locked[t] | Lock[t]",
    "let T = 2; ~Closed[0]; forall t in 0..T-1: Closed[t+1] <=> Closed[t] | Close[t]",
    "forall x in 1..3: OnA[x] => OnB[x] | Hit[x]; OnA[1]; Pit[1] | Pit[2]",
    "let N = 5; forall i in 0..N-1: exactly(1, C[i,c] for c in {r, g}) & (C[i,r] => C[(i+1) mod N,g])",
    "let N = 3; exactly(1, Q[i] for i in 1..N); forall i in 1..N where i < N: Q[i] => ~Q[i+1]",
    "let T = 3; At[a,0]; forall t in 1..T: exactly(1, At[p,t] for p in {a, b}) & (At[a,t-1] => At[b,t])",
    "let T = 3; forall t in 0..T-1: exactly(1, At[p,t] for p in {a, b}) & (At[a,t] => At[b,t+1])",
    "let T = 0; At[b,2]; forall t in 0..T: exactly(1, At[p,t] for p in {a, b})",
]


@pytest.mark.parametrize("text", RIGHT)
def test_a_right_template_gets_no_note(text):
    assert notes(text) == []


def test_an_unused_variable_is_suggested_for_a_symbol_of_its_own_body():
    with pytest.raises(InputError, match=r"was Lit\[r\] meant"):
        notes("exactly(1, Lit for r in 1..3)")


def test_a_member_is_checked_against_the_sets_of_an_earlier_text():
    [note] = told("Eat[1,stwe]", lets=told(MEALS).lets).warnings
    assert note.endswith("did you mean stew?")


def test_the_templates_in_the_docs_get_no_note():
    pages = (Path(__file__).parents[2] / "docs").rglob("*.md")
    blocks = [
        b for p in pages for b in re.findall(r"(?ms)^```text\n(.*?)^```", p.read_text("utf-8"))
    ]
    templates = [block for block in blocks if re.search(r"(?m)^(let|forall) ", block)]
    assert templates and not any(map(notes, templates))


@pytest.mark.parametrize("folder", ["swinburne_tell_ask", "uta_prefix", "latex"])
def test_other_courses_files_get_no_note(shared, folder):
    for path in (shared / "samples" / folder).glob("*.txt"):
        assert not read(Source.read(path), lets=told(MEALS).lets).warnings


TYPO = f"let T = 0\n{MEALS}Eat[1,suop]"


@pytest.mark.parametrize("command", [["ask", "--count"], ["cnf"], ["plan", "--action=Go"]])
def test_commands_give_the_note_first(cli, tmp_path, command):
    (path := tmp_path / "meals.txt").write_text(f"{TYPO}\nforall t in 1..T: Go[t]")
    assert cli(*command, path).output.startswith(f"Warning: {path}, line 4: suop")
    [warning] = json.loads(cli(*command, path, "--format=json").stdout)["warnings"]
    assert "suop" in warning


def test_told_text_gets_the_note(cli):
    assert "suop is in no set" in cli("ask", "--tell", TYPO).output
    assert "suop is in no set" in cli("ask", "-i", input="let S = {soup}\ntell Eat[suop]\n").output
    with pytest.warns(InputWarning, match="suop"):
        KnowledgeBase(TYPO)
