"""The site's Python, run here and not in a browser."""

import json
import re
import sys
import zlib
from base64 import b64decode
from html import unescape
from inspect import signature
from pathlib import Path
from tempfile import gettempdir

import pytest

from logicagent import KnowledgeBase
from logicagent.kb.formats import read
from logicagent.site import jobs, opening
from logicagent.site.cave import AGENTS
from logicagent.source import Source
from logicagent.teaching.axioms import compare
from logicagent.teaching.cave_rules import textbook
from logicagent.teaching.inquiry import METHODS
from logicagent.teaching.practice import KINDS
from logicagent.teaching.questions.exercise import DIFFICULTIES
from logicagent.worlds.wumpus import WumpusWorld
from logicagent.worlds.wumpus.maps import read_cave

PAGE = (Path(opening.__file__).with_name("static") / "index.html").read_text(encoding="utf-8")


def answer(job, **fields):
    given = [(opening.FIELDS | fields)[name] for name in signature(jobs.job(job)).parameters]
    return json.loads(jobs.answer(json.dumps([job, given])))


@pytest.mark.parametrize("agent", AGENTS)
def test_a_formula_is_asked_at_its_step(agent):
    verdicts = [answer("cave:ask", agent=agent, step=n, formula="P31")["verdict"] for n in "056"]
    assert verdicts == ["unknown", "unknown", "entailed"]


def test_the_axioms_decide():
    axioms = answer("cave:rules")["axioms"]
    assert answer("cave:ask", step="6", axioms=axioms, formula="P31")["verdict"] == "entailed"
    weaker = axioms.replace("B[x,y] <=>", "B[x,y] | Draught[x,y] <=>")
    assert answer("cave:ask", step="6", axioms=weaker, formula="P31")["verdict"] == "unknown"
    false = f"{axioms}\nB[1,1]"
    assert answer("cave:ask", axioms=false, formula="P31")["verdict"] == "inconsistent"
    assert answer("cave:play", axioms=false)["over"]


@pytest.mark.parametrize("cave", [". . G\nW . .\nA . P", ". W G\nA . .", "W . G\n. . .\nW A ."])
def test_the_axioms_to_edit_are_the_built_in_ones(cave):
    axioms = answer("cave:rules", cave=cave)["axioms"]
    variant = WumpusWorld(read_cave(Source(cave))).variant
    own = KnowledgeBase(read(Source(axioms)).sentences)
    assert compare(own, KnowledgeBase(textbook(variant))).verdict == "correct"
    assert not answer("cave:watch", cave=cave, axioms=axioms)["warnings"]
    assert answer("cave:watch", cave=cave, axioms=f"{axioms}\nB11")["error"]["field"] == "axioms"


@pytest.mark.parametrize("name", opening.EXAMPLES["puzzles"])
def test_the_puzzles(name):
    verdict = answer("logic:ask", **opening.EXAMPLES["puzzles"][name])["verdict"]
    assert verdict == ("entailed" if name == "breezes" else "consistent")


@pytest.mark.parametrize("name", ["hanoi", "river"])
def test_the_plans(name):
    assert "a plan of 7 steps" in answer("logic:plan", **opening.EXAMPLES["plans"][name])["html"]


def test_a_query_knows_the_sets_of_the_text():
    knights = opening.EXAMPLES["puzzles"]["knights"] | {"query": "exists p in People: K[p]"}
    assert answer("logic:ask", **knights)["verdict"] == "entailed"


@pytest.mark.parametrize("method", METHODS)
def test_every_method(method):
    reply = answer("logic:ask", sentences="A\nA => B", query="B", method=method)
    assert reply["verdict"] == ("undecided" if method == "walksat" else "entailed")


@pytest.mark.parametrize(
    ("job", "field", "text", "place"),
    [
        ("logic:ask", "sentences", "A\nB & & C", (2, 5)),
        ("logic:ask", "query", "A | | B", (1, 5)),
        ("logic:plan", "problem", "A\nB & & C", (2, 5)),
        ("logic:check", "premises", "A\nB & & C", (2, 5)),
        ("cave:watch", "cave", ". G\nA X", (2, 3)),
        ("cave:watch", "axioms", "~P11\nB11 & & P12", (2, 7)),
        ("cave:ask", "formula", "P12 & & P21", (1, 7)),
        ("cave:generate", "seed", "²", (None, None)),
        ("cave:generate", "size", "big", (None, None)),
        ("planning:sweep", "grid", "S . +1\n. q .", (2, 3)),
        ("planning:sweep", "gamma", "", (None, None)),
    ],
)
def test_an_error_has_its_place(job, field, text, place):
    error = answer(job, **{field: text})["error"]
    assert (error["field"], error["line"], error["column"]) == (field, *place)


@pytest.mark.parametrize("solver", ["vi", "pi"])
def test_the_largest_grid_needs_no_scipy(solver, monkeypatch):
    for module in "scipy", "scipy.sparse", "scipy.sparse.csgraph", "scipy.sparse.linalg", "numba":
        monkeypatch.setitem(sys.modules, module, None)
    grid = "\n".join([". " * 23 + "+1", *[". " * 24] * 23])
    for gamma in "0.9", "1":
        assert "page" in answer("planning:sweep", grid=grid, solver=solver, gamma=gamma)
    assert "limit is 576" in answer("planning:sweep", grid=f"{grid}\n{grid}")["error"]["message"]


def test_no_field_names_code_or_a_file(tmp_path):
    code, ran = tmp_path / "own.py", tmp_path / "ran"
    code.write_text(f"open({str(ran)!r}, 'w')")
    secret = tmp_path / "secret.txt"
    secret.write_text("Confidential & & &")
    for job in jobs.JOBS:
        fields = signature(jobs.job(job)).parameters.keys()
        for field in fields if fields <= opening.FIELDS.keys() else ():  # no link gives the others
            for text in f"{code}:Agent", str(secret):
                assert "Confidential" not in str(answer(job, **{field: text}))
    assert not ran.exists()
    assert "error" in json.loads(jobs.answer('["build:build", ["x"]]'))


def test_a_puzzle_is_drawn_as_a_table_with_its_own_row_numbers():
    board = "forall r in 1..2: Mark[r,r] & ~Mark[r,3-r]"
    shown = jobs.job("logic:ask")(board, "", "sat", "entailed")["html"]
    assert "<pre>" not in shown
    assert re.findall(r">(\w*)</t[hd]>", shown)[:3] == ["1", "M", "2"]


def words(reply):
    """All that a reply says, and the reasons in its replay."""
    if packed := re.search(r'id="story"[^>]*>([^<]*)', reply.pop("page", "")):
        reply["story"] = json.loads(zlib.decompress(b64decode(packed[1])))
    return json.dumps(reply, ensure_ascii=False)


@pytest.mark.parametrize(
    ("job", "fields", "said"),
    [
        ("cave:generate", {"size": "1"}, "has room for"),
        ("cave:ask", {"axioms": "~P11\nB11 <=> P12 | P21", "formula": "P12"}, "axioms, line 2"),
        ("cave:watch", {"axioms": "~P11\nB11 <=> P12 | P21"}, "B[1,1]"),
        ("cave:watch", {"axioms": answer("cave:rules", cave=". G\nA W")["axioms"]}, "for a 2×2"),
        ("logic:check", {"proof": "1. A  premise\n2. A  zzzzzz 1"}, "names no rule"),
        ("logic:ask", {"sentences": "p cnf 2 1\n1 0\n2 0", "query": ""}, "the text has 2"),
        ("logic:ask", {"sentences": "P[0]\nforall n in 1..99: P[n-1] => P[n]", "query": "P[99]",
                       "method": "forward"}, "entailed"),
    ],
)  # fmt: skip
def test_no_message_speaks_of_a_flag_a_file_or_json(job, fields, said):
    text = words(answer(job, **fields))
    assert said in text and not re.search(rf"--[a-z]|JSON|\bfile\b|{re.escape(gettempdir())}", text)


@pytest.mark.parametrize(
    ("message", "kept"),
    [
        ("… and 3 more, which JSON lists", "… and 3 more"),
        ("The first 9 states; the replay and JSON have them all.", "The first 9 states."),
        ("True in 1 row. Only JSON has room for the 1,200 subformulas.", "True in 1 row."),
        ("too long; the Tseitin form (--tseitin) can do it; or split it", "too long; or split it"),
        ("A --> B; --C", "A --> B; --C"),
    ],
)
def test_only_the_aside_is_dropped(message, kept):
    assert jobs.for_page(message) == kept


def test_a_students_own_words_are_quoted_whole():
    note = "the file is read; see --help, which JSON lists"
    assert note in answer("logic:ask", sentences=f"A  # {note}\nA => B", query="B")["html"]


def test_a_random_cave_has_something_to_watch():
    stuck = 0
    for seed in map(str, range(15)):
        stuck += answer("cave:watch", cave=answer("cave:generate", seed=seed)["cave"])["stuck"]
        picked = answer("cave:pick", seed=seed)
        assert picked["cave"] == answer("cave:generate", seed=picked["seed"])["cave"]
        assert not answer("cave:watch", cave=picked["cave"])["stuck"]
    assert stuck  # so the seeds that were passed over are still to be had, with a note
    assert answer("cave:pick")["seed"] == opening.FIELDS["seed"]


def test_the_quiz_totals_every_step():
    game = {"moves": "Forward", "quizzed": "on", "quizzes": "OK;P!"}
    assert answer("cave:play", **game)["total"] == "1 of 2 right"
    assert answer("cave:play", **game, labels="P?;P?")["total"] == "3 of 4 right"


@pytest.mark.parametrize(
    ("field", "choices"),
    {"method": METHODS, "agent": AGENTS, "kind": KINDS, "difficulty": DIFFICULTIES}.items(),
)
def test_the_page_offers_every_choice(field, choices):
    offered = PAGE.partition(f'name="{field}"')[2].partition("</select>")[0]
    assert set(re.findall(r'<option(?: value="|>)([\w-]+)', offered)) == set(choices)


def test_the_examples_in_the_help_can_be_read():
    typed = [unescape(code) for code in re.findall(r"<td><code>(.*?)</code>", PAGE)]
    assert len(typed) > 10 and "error" not in answer("logic:ask", sentences="\n".join(typed))
