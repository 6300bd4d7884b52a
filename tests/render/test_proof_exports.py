import json
import re
import shutil
import subprocess

import pytest

from logicagent import KnowledgeBase, Symbol
from logicagent.kb import AtMost, Sentence, normal_forms
from logicagent.kb.methods import METHODS, infer
from logicagent.render import methods, proof
from logicagent.render.blocks import Columns, Verbatim, indented
from logicagent.render.blocks.latex_writer import latex, latex_document
from logicagent.render.latex_text import document, escape
from logicagent.render.logic import exercises
from logicagent.render.logic.normal_forms import describe
from logicagent.teaching.exercises import KINDS, generate

NAMES = [
    r"\undefined{x}",
    "50% & $5 #1",
    'a_b^c~"d"',
    "[x]*",
    "}{",
    "é中α",
    "<b>&lt;\\N\\",
    "\x1b[31m",
]
HOSTILE = [Symbol(name) for name in NAMES]
CHAIN = [
    Sentence(HOSTILE[0], "\\bye % note\n\nmore"),
    *(a >> b for a, b in zip(HOSTILE, HOSTILE[1:])),  # noqa: RUF007
    AtMost(1, HOSTILE[0], Symbol("P[1,2]")),
]


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


@needs("pdflatex")
def test_everything_compiles_and_names_stay_text(tmp_path):
    parts = [proof.latex(KnowledgeBase(*CHAIN).why(HOSTILE[-1]).proof)]
    for method in METHODS:
        parts.append(methods.latex(infer(method, CHAIN, HOSTILE[1]), rounds=True))
        parts.append(methods.latex(infer(method, ["A => B"], "B"), rounds=True))
        parts.append(methods.latex(infer(method, [], "True")))
    for convert in normal_forms.stepwise, normal_forms.tseitin:
        parts.append(latex(describe(convert(CHAIN))))
    for kind in KINDS:
        parts.append(latex(exercises.describe(generate(kind, "easy", 4, 0), NAMES[1])))
    parts.append(escape("".join(map(chr, [*range(0x250), *range(0x370, 0x3FF), 0x2014, 0x22A8]))))
    (tmp_path / "all.tex").write_text(document("\n\n".join(parts)), encoding="ascii")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "all.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]
    assert "Missing character" not in (tmp_path / "all.log").read_text(errors="replace")


@needs("pdflatex")
def test_long_text_reaches_the_page_whole(tmp_path):
    layout = [
        "quay " * 110_000,
        indented(["z" * 3000, tuple(" jam" for _ in range(60_000))]),
        Verbatim("k" * 500),
        "a---b ''c",
        Columns([[Symbol(f"Wumpus{n}") for n in range(30)], ["T"] * 30]),
    ]
    (tmp_path / "long.tex").write_text(r"\pdfcompresslevel=0" + latex_document(layout), "ascii")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "long.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0 and "Overfull" not in done.stdout, done.stdout[-2000:]
    runs = re.findall(r"\[(.*?)\]TJ", (tmp_path / "long.pdf").read_text("latin-1"))
    page = "".join(re.findall(r"\((.*?)\)", "".join(runs)))  # the letters that are drawn
    assert [page.count(letter) for letter in "qzjk"] == [110_000, 3000, 60_000, 500]
    assert "a---b" in page and page.count("Wumpus") == 30


@needs("dot")
def test_dot_draws_the_graph_with_the_names_as_text():
    derivation = KnowledgeBase(*CHAIN).why(HOSTILE[-1]).proof
    source = proof.dot(derivation).encode()
    drawn = json.loads(
        subprocess.run(["dot", "-Tjson"], input=source, capture_output=True, check=True).stdout
    )
    assert len(drawn["edges"]) == len(derivation.graph().edges)
    labels = [
        next(part["text"] for part in node["_ldraw_"] if "text" in part)
        for node in drawn["objects"]
    ]
    assert labels == [f"{step.number}. {step.formula}" for step in derivation]


@pytest.mark.parametrize("method", METHODS)
def test_text_and_json(method):
    result = infer(method, CHAIN, HOSTILE[-1])
    assert "\x1b" not in methods.text(result)
    assert json.loads(json.dumps(methods.as_json(result)))["method"] == method


def test_the_rounds_come_only_on_request():
    result = infer("resolution", ["A | B", "~B", "C | D", "~C"], "A")
    assert "D" not in methods.text(result).replace("CNF", "")
    assert "D, from C ∨ D and ¬C" in methods.text(result, rounds=True)


def test_a_long_search_is_cut_short_in_text_only():
    result = infer("backward", ["p0", *(f"p{i} => p{i + 1}" for i in range(600))], "p600")
    assert "and 201 more," in methods.text(result)
    assert len(methods.as_json(result)["work"][0]["chains"][0]["moves"]) == 1201
