import subprocess
import sys
from html import unescape
from html.parser import HTMLParser

import pytest

pytest.importorskip("IPython")

from IPython.core.formatters import DisplayFormatter
from replays import ODD

from logicagent import KnowledgeBase, Symbol, parse, run
from logicagent.evaluate import evaluate
from logicagent.kb import Sentence, dnf, normal_forms
from logicagent.kb.methods import METHODS, infer
from logicagent.planning.tabular import value_iteration
from logicagent.render import html, jupyter
from logicagent.teaching.axioms import compare
from logicagent.teaching.exercises import KINDS, generate
from logicagent.teaching.proof_check import check_proof
from logicagent.worlds.lake.lake import Lake
from logicagent.worlds.registry import SUMMARIES, world_class

KB = KnowledgeBase("B[1,1] <=> P[1,2] | P[2,1]", "~B[1,1]")


@pytest.fixture
def shown(monkeypatch):
    """The HTML that a notebook gets for an object."""

    class Shell:
        display_formatter = DisplayFormatter()

    monkeypatch.setattr("IPython.get_ipython", Shell)
    jupyter.register()
    return lambda thing: Shell.display_formatter.format(thing)[0].get("text/html")


def parsed(markup):
    """The names of the elements, and the text."""
    tags, texts, parser = set(), [], HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.add(tag), texts.append
    parser.feed(markup)
    return tags, "".join(texts)


def test_logic(shown):
    assert "¬P[1,2] ⇒ is_safe" in shown(parse("~P[1,2] => is_safe"))
    assert "B[1,1] ⇔ P[1,2] ∨ P[2,1]" in parsed(shown(KB))[1]
    assert "It fails in the model" in shown(KB.ask("P[2,2]"))
    why = KB.why("~P[1,2]")
    assert shown(why.proof).count("<tr>") == len(why.proof)
    assert "entailed" in shown(why)
    assert parsed(shown(why.proof))[1] in parsed(shown(why))[1]


@pytest.mark.parametrize("method", METHODS)
def test_a_methods_work(shown, method):
    words = parsed(shown(infer(method, ["A", "A => B"], "B")))[1]
    assert words.startswith("B: entailed")
    assert "A" in words


def test_steps_and_entailed_literals(shown):
    kb = KnowledgeBase("A", "A => B[1]", "B[1] => ~C")
    assert parsed(shown(kb.entailed()))[1] == "A, B[1], ¬C"
    assert "B[1], shown at step" in parsed(shown(kb.steps("~C")))[1]
    assert "B[1], shown earlier" in parsed(shown(kb.steps("~C")[-1]))[1]


def test_other_lists_are_left_alone(shown):
    class Own(list):
        def _repr_html_(self):
            return "own"

    assert [shown(each) for each in ([], [1], [Symbol("A"), 1], [int])] == [None] * 4
    assert shown(Own([Symbol("A")])) == "own"


def test_cnf_steps(shown):
    words = parsed(shown(normal_forms.stepwise(["B[1,1] <=> P | Q"])))[1]
    assert "Start from:B[1,1] ⇔ (P ∨ Q)Eliminate ⇔" in words
    assert "3 clauses:" in words
    assert "2 terms:" in shown(dnf.stepwise(["A & (B | C)"]))


@pytest.mark.parametrize("kind", KINDS)
def test_an_exercises_answer_is_folded_away(shown, kind):
    made = generate(kind, "easy", 2, seed=1)
    assert shown(made).count("<details>") == 2
    question, answer = (parsed(each)[1] for each in shown(made[0]).split("<details>"))
    assert all(symbol.name in question for symbol in made[0].query.symbols())
    assert ("Start from" if kind == "cnf" else made[0].answer) in answer


def test_reports_on_proofs_and_axioms(shown):
    proof = "1. A => B  premise\n2. {}  premise\n3. {}  modus ponens 1, 2"
    assert "This proves B" in parsed(shown(check_proof(proof.format("A", "B"))))[1]
    assert "Line 3 is wrong" in shown(check_proof(proof.format("B", "A")))
    found = compare(KnowledgeBase("B11 => P12 | P21"), KnowledgeBase("B11 <=> P12 | P21"))
    assert "The rules: too weak" in shown(found)


def test_an_evaluation(shown):
    class Raises:
        def act(self, percept):
            raise ValueError("<img src=x>")

    summary = evaluate("wumpus", ["cautious", Raises], episodes=20)
    tags, words = parsed(shown(summary))
    assert f"cautiousscore{summary.agents[0].score.mean:.2f} ±" in words
    assert "<img src=x>" in words
    assert "img" not in tags


def test_a_large_knowledge_base_is_cut_short(shown):
    assert "and 900 more" in shown(KnowledgeBase(*(Symbol(f"x{n}") for n in range(1000))))


def test_awkward_text_stays_text(shown):
    kb = KnowledgeBase(Sentence(Symbol(ODD), ODD))
    worked = kb.entailed(), kb.steps(), normal_forms.stepwise([~~Symbol(ODD)])
    compared = compare(KnowledgeBase(~Symbol(ODD)), kb)
    report = check_proof("1. A  premise", goal=Symbol("<img src=x>"))
    assert "<img src=x>" in parsed(shown(report))[1]
    assert "img" not in parsed(shown(kb.ask("A")))[0]
    for thing in Symbol(ODD), kb, kb.ask(Symbol(ODD)), kb.why(Symbol(ODD)), *worked, compared:
        tags, words = parsed(shown(thing))
        assert "img" not in tags
        assert ODD.replace("\x1b", "\\x1b") in words.replace('""', '"')


@pytest.mark.parametrize("name", SUMMARIES)
def test_every_worlds_map(shown, name):
    world = world_class(name)()
    board, markup = world.board(), shown(world)
    assert markup.count("<td") == board.width * board.height
    assert all(f">{sign}</td>" in markup for sign in board.hidden.values())
    assert ("3px solid" in markup) == bool(board.walls)


def test_caves_lakes_and_policies(shown):
    assert ">W</td>" in shown(world_class("wumpus")().cave)
    lake = Lake(["&.", "#$"])
    assert "→" not in shown(lake)
    assert "S→" in shown(value_iteration(lake, 0.9))


def test_a_run_is_its_replay(shown):
    episode = run("wumpus")
    assert unescape(shown(episode).split('srcdoc="')[1].split('"')[0]) == html.page(episode)


def test_importing_the_package_is_enough_and_costs_nothing_elsewhere(monkeypatch, tmp_path):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    plain = "import sys, logicagent; assert 'logicagent.render' not in sys.modules"
    notebook = """if True:
        from IPython import InteractiveShell
        shell = InteractiveShell.instance()
        import logicagent
        assert "text/html" in shell.display_formatter.format(logicagent.parse("A"))[0]"""
    for program in plain, notebook:
        subprocess.run([sys.executable, "-c", program], check=True)
