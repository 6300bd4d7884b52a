import random

import pytest
from hypothesis import given

from logic import SYMBOLS, knowledge, models
from logicagent import KnowledgeBase, symbols
from logicagent.kb import (
    And,
    AtLeast,
    AtMost,
    Exactly,
    InconsistentError,
    Or,
    Verdict,
    Xor,
    literal,
)
from logicagent.kb.incremental import backbone
from logicagent.kb.proofs.steps import Explainer


def check_as_told(sentences, over):
    kb, plain = KnowledgeBase(inference="incremental"), KnowledgeBase(inference="sat")
    rng = random.Random(len(sentences))
    left = models([], over)
    for sentence in sentences:
        kb.tell(sentence)
        plain.tell(sentence)
        left = [model for model in left if sentence.holds(model)]
        if not left:
            with pytest.raises(InconsistentError, match="clash"):
                kb.conclusions()
            assert kb.verdict(over[0]) is plain.verdict(over[0]) is Verdict.INCONSISTENT
            return
        found = kb.conclusions()
        assert found.values == {s: left[0][s] for s in over if len({m[s] for m in left}) == 1}
        for _ in range(4):
            parts = [
                literal(rng.choice(over), rng.random() < 0.5) for _ in range(rng.randint(0, 4))
            ]
            for query in And(*parts), Or(*parts), ~And(*parts), Xor(*parts), *parts[:1]:
                truths = {query.holds(model) for model in left}
                expected = Verdict.of(True in truths, False in truths)
                assert kb.verdict(query) is plain.verdict(query) is expected
    explainer, given = Explainer(kb), set()
    for symbol in kb.conclusions().values:
        [last] = explainer.grounds(symbol, kb.verdict(symbol))
        for step in explainer.leading_to(last):
            assert KnowledgeBase(*step.sentences, *step.premises).entails(And(*step.conclusions))
            assert given.issuperset(step.premises)
            given.update(step.conclusions)
    assert given == {literal(*each) for each in kb.conclusions().values.items()}


@given(knowledge)
def test_any_sentences(sentences):
    check_as_told(sentences, SYMBOLS)


@pytest.mark.parametrize("wide", [2, 16])
def test_counts_and_clauses(wide, monkeypatch):
    monkeypatch.setattr(backbone, "_WIDE", wide)  # so that small counts are solved by parts too
    backbone.backbone.cache_clear()
    over = symbols("a b c d e f g h")
    for seed in range(300):
        rng = random.Random(seed)
        sentences = []
        for _ in range(6):
            args = [literal(s, rng.random() < 0.8) for s in rng.sample(over, rng.randint(1, 7))]
            count = rng.choice([Exactly, AtMost, AtLeast])(rng.randint(1, 3), *args)
            sentences.append(rng.choice([count, Or(*args[:3])]))
        check_as_told(sentences, over)


def test_many_wide_counts_are_solved_whole():
    (queen,), lines = symbols("Q"), {}
    for x in range(17):
        for y in range(17):
            for line in ("x", x), ("y", y), ("+", x + y), ("-", x - y):
                lines.setdefault(line, []).append(queen[x, y])
    rules = [(Exactly if key[0] in "xy" else AtMost)(1, *line) for key, line in lines.items()]
    assert KnowledgeBase(*rules).conclusions().values == {}
