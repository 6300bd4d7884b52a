"""Each line of every argument is confirmed by a checker with its own semantics, and no solver."""

import json
import random
from io import BytesIO

import pytest
from hypothesis import given

import puzzles
from logic import formulas, knowledge
from logicagent import InputError, KnowledgeBase, examples, limits, parse, run, symbols, tracefile
from logicagent.kb import FALSE, And, AtMost, Exactly, Not, Or, Symbol, Xor, literal
from logicagent.kb.proofs.steps import Explainer
from logicagent.render.blocks import text
from logicagent.render.blocks.html_writer import html
from logicagent.render.blocks.latex_writer import latex
from logicagent.render.json_values import json_value
from logicagent.render.logic.steps import describe


def value(formula, model):
    """True, False, or None where the symbols that have no value yet may decide."""
    if isinstance(formula, Symbol):
        return model.get(formula)
    values, kind = [value(arg, model) for arg in formula.args], type(formula).__name__
    if kind in ("Xor", "Iff"):
        return None if None in values else sum(values) % 2 == (kind == "Xor")
    if kind == "Implies":
        kind, values[0] = "Or", None if values[0] is None else not values[0]
    n, k = len(values), getattr(formula, "k", 0)
    ranges = {"Not": (0, 0), "And": (n, n), "Or": (1, n), "Exactly": (k, k), "AtMost": (0, k)}
    low, high = ranges.get(kind, (k, n))
    least, most = values.count(True), n - values.count(False)
    if most < low or least > high:
        return False
    return True if low <= least and most <= high else None


def satisfiable(parts, model):
    values = [value(part, model) for part in parts]
    if False in values or None not in values:
        return False not in values
    symbol = next(s for s in parts[values.index(None)].symbols() if s not in model)
    return any(satisfiable(parts, model | {symbol: truth}) for truth in (True, False))


def denies(one, other):
    return one == Not(other) or other == Not(one)


def confirm(lines, sentences, premises, conclusions):
    """The lines are as JSON has them, and `sentences` gives the formula for each one's sentence."""
    scopes, closed = [list(map(parse, premises))], []
    for line in lines:
        kind, claims = line["kind"], list(map(parse, line["conclusions"]))
        while len(scopes) > line["depth"] + 1:
            closed.append(scopes.pop())
        assert len(scopes) == line["depth"] + 1
        if kind == "suppose":
            assert len(claims) == 1
            scopes.append([])
        elif kind == "so":
            supposed, *found = closed.pop()
            assert found[-1] == FALSE and len(claims) == 1 and denies(claims[0], supposed)
        elif kind == "either":
            second, first = closed.pop(), closed.pop()
            assert denies(first[0], second[0])
            for case in first, second:
                assert all(any(claim in known for known in (*scopes, case)) for claim in claims)
        else:
            assert kind == ("then" if claims else "impossible")
            claims, used = claims or [FALSE], list(map(parse, line["premises"]))
            assert all(any(premise in known for known in scopes) for premise in used)
            used += [] if line["sentence"] is None else [sentences(line["sentence"])]
            assert not any(satisfiable([Not(claim), *used], {}) for claim in claims)
        scopes[-1] += claims
        closed = closed if kind == "suppose" or line["depth"] else []
    assert len(scopes) == 1
    assert FALSE in scopes[0] or all(parse(claim) in scopes[0] for claim in conclusions)


def confirmed(steps):
    """The arguments of these steps. Each step with several sentences must have one."""
    for step in json_value(steps):
        assert bool(step["argument"]) == (len(step["sentences"]) > 1)
        if step["argument"]:

            def formula(sentence, cited=step["sentences"]):
                assert sentence in cited
                return parse(sentence["formula"])

            confirm(step["argument"], formula, step["premises"], step["conclusions"])
    return [step.argument for step in steps if step.argument]


def test_the_checker_refuses_an_argument_with_any_line_missing_or_turned_round():
    kb = KnowledgeBase(puzzles.zebra())
    for step in (step for step in json_value(kb.steps()) if step["argument"]):
        lines = step["argument"]
        for n, line in enumerate(lines):
            turned = line | {"conclusions": [f"~({c})" for c in line["conclusions"]] or ["X"]}
            for wrong in [], [turned]:
                with pytest.raises((AssertionError, IndexError, ValueError)):
                    confirm(
                        lines[:n] + wrong + lines[n + 1 :],
                        lambda sentence: parse(sentence["formula"]),
                        step["premises"],
                        step["conclusions"],
                    )


@pytest.mark.parametrize("name", ["knights", "colouring", "sudoku", "zebra"])
def test_the_shipped_puzzles(name):
    arguments = confirmed(KnowledgeBase.load(examples.path(name)).steps())
    assert len(arguments) == (7 if name == "zebra" else 0)
    assert all(len(lines) <= 14 for lines in arguments)


@pytest.mark.parametrize(
    ("sentences", "query"),
    [
        (puzzles.queens(4), None),
        (puzzles.queens(6), None),
        ([*puzzles.queens(6), "Q[1,2]"], None),
        (puzzles.pigeonholes(2), "False"),
        (puzzles.CAGES, None),
        (puzzles.sudoku(puzzles.HARDER), None),
        ("K[a] <=> ~K[b]; K[b] <=> ~K[a] & ~K[c]; K[c] <=> (K[a] xor K[b])", None),
    ],
)
@pytest.mark.parametrize("minisat", [True, False])
def test_other_puzzles(sentences, query, minisat, monkeypatch):
    if not minisat:  # as on Windows, where other sentences may be picked for a step
        monkeypatch.setattr("logicagent.kb.sat.solver._MINISAT_KEEPS_BUDGET", False)
    assert confirmed(KnowledgeBase(sentences).steps(query))


@given(knowledge, formulas)
def test_any_verdict(sentences, query):
    confirmed(KnowledgeBase(sentences).steps(query))


def test_random_puzzles():
    over, found = symbols("a b c d e f g h"), []
    for seed in range(150):
        rng, kb = random.Random(seed), KnowledgeBase()
        for _ in range(rng.randint(5, 12)):
            a, b, c = (literal(s, rng.random() < 0.5) for s in rng.sample(over, 3))
            kinds = [Or(a, b, c), Xor(a, b, c), Exactly(1, a, b, c), AtMost(1, a, b, c), a | b & c]
            kb.tell(rng.choice(kinds))
        found += confirmed(kb.steps(Or(a, And(b, c))))
        found += confirmed(kb.steps()) if kb.consistent() else []
    lines = [line for argument in found for line in argument]
    assert len(found) > 200 and max(line.depth for line in lines) > 1
    assert {line.kind for line in lines} == {"suppose", "then", "impossible", "so", "either"}


def test_an_agent_needs_no_argument_once_one_sentence_will_do():
    kb = KnowledgeBase("exactly(1, W[1], W[2], W[3], W[4]); W[1] | W[2]")
    explainer = Explainer(kb)

    def reason(query):
        [last] = explainer.grounds(parse(query), kb.verdict(query))
        *_, last = explainer.leading_to(last)
        return len(last.sentences), [*map(str, last.premises)]

    assert reason("~W[3]") == (2, [])
    kb.tell("~W[2]")
    assert reason("W[1]") == (1, ["¬W[2]"]) and reason("~W[4]") == (1, ["W[1]"])


def saved(**options):
    return list(map(json.loads, tracefile.to_lines(run("wumpus", **options).events)))


def reread(records):
    data = "\n".join(map(json.dumps, records)).encode()
    return list(tracefile.from_stream(BytesIO(data), "t.jsonl"))


@pytest.mark.parametrize(
    "options",
    [{"size": 6}, {"size": 5, "wumpuses": 2}, {"size": 5, "pits": 3}, {"agent": "hybrid"}],
)
def test_the_reasons_in_caves(options):
    argued = 0
    for seed in range(25):
        told = []
        for step in reread(saved(seed=seed, **options))[1:-1]:
            told += map(parse, step.told)
            for found in step.derived:
                assert ("argument" in found) == (len(found["sentences"]) > 1)
                if lines := found.get("argument"):
                    confirm(lines, told.__getitem__, found["premises"], [found["conclusion"]])
                    argued += 1
    assert argued


@pytest.mark.parametrize(
    "change",
    [{"kind": "hence"}, {"depth": 5}, {"depth": -1}, {"sentence": 10**6}, {"premises": ["Z"]}],
)
def test_a_trace_with_a_damaged_argument_is_refused(change):
    records = saved(size=8, seed=3)
    first = next(d for record in records for d in record.get("derived", ()) if "argument" in d)
    first["argument"][1] |= change
    with pytest.raises(InputError, match="argument"):
        reread(records)


def test_an_argument_reads_alike_in_each_format():
    blocks = describe(KnowledgeBase("A | B | E; ~E; A => C; B => C").steps("C"))
    assert text(blocks).splitlines()[1:] == [
        "  2. C, by this argument:",
        "        Suppose ¬C.",
        "          Then ¬A, because A ⇒ C",
        "          Then B, because A ∨ B ∨ E; ¬E, shown at step 1",
        "          That is impossible, because B ⇒ C; ¬C, B, from above",
        "        So C.",
    ]
    for written in html(blocks), latex(blocks):
        assert written.index("Suppose") < written.index("impossible") < written.index("So ")


@pytest.mark.parametrize("limit", ["ARGUMENT_LINES", "ARGUMENT_EFFORT"])
def test_past_a_limit_the_sentences_are_listed(limit, monkeypatch):
    monkeypatch.setattr(limits, limit, 4)
    [step] = KnowledgeBase("A | B; A => C; B => C").steps("C")
    assert step.argument == () and len(step.sentences) == 3
    assert "C (no short argument was found), because" in str(step)


def test_conclusions_are_argued_together_only_if_that_is_shorter(monkeypatch):
    monkeypatch.setattr("logicagent.kb.sat.solver._MINISAT_KEEPS_BUDGET", False)
    arguments = confirmed(KnowledgeBase(*puzzles.queens(6), "Q[1,2]").steps())
    assert max(map(len, arguments)) < 30  # two of them would take 44 lines together


def test_a_step_is_taken_apart_if_only_its_parts_are_short(monkeypatch):
    kb = KnowledgeBase("A | B | C; at_most(1, A, B, C, X, Y)")
    assert [len(step.conclusions) for step in kb.steps()] == [2]
    monkeypatch.setattr(limits, "ARGUMENT_LINES", 5)
    assert list(map(len, confirmed(kb.steps()))) == [4, 4]
