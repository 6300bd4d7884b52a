from fractions import Fraction
from math import comb, prod
from random import Random

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from logic import SYMBOLS, formulas, knowledge, models
from logicagent import InputError, KnowledgeBase, Symbol, symbols
from logicagent.kb import And, AtLeast, AtMost, Exactly, Iff, InconsistentError, Or, any_of, literal

P, W, B = symbols("P W B")
FIFTH = Fraction(1, 5)


@pytest.fixture(autouse=True, scope="module", params=[-1, 14], ids=["by components", "by table"])
def few_symbols(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("logicagent.kb.counting.unweighted.TABULATED", request.param)
        yield


def weighed(every, query, priors):
    """P(query) by brute force; None if no model has weight."""
    weights = [prod(p if model[s] else 1 - p for s, p in priors.items()) for model in every]
    true = sum(weight for weight, model in zip(weights, every) if query.holds(model))
    return Fraction(true) / sum(weights) if sum(weights) else None


@given(knowledge)
def test_counts_and_models_equal_brute_force(sentences):
    kb = KnowledgeBase(*sentences)
    expected = models(sentences, kb.symbols)
    assert kb.count() == len(expected)
    assert sorted(list(model.values()) for model in kb.models()) == [
        list(model.values()) for model in expected
    ]


@given(
    knowledge,
    formulas,
    st.dictionaries(st.sampled_from(SYMBOLS), st.fractions(0, 1, max_denominator=5)),
)
def test_probabilities_equal_brute_force(sentences, query, priors):
    kb, every, queries = KnowledgeBase(*sentences), models(sentences), [query, *SYMBOLS]
    expected = [weighed(every, each, priors) for each in queries]
    if expected[0] is None:
        with pytest.raises(InputError, match="contradict"):
            kb.probability(query, priors)
    else:
        assert kb.probabilities(queries, priors) == expected
        assert kb.probability(query, priors) == expected[0]


def tangle(rng, over):
    """A sentence of the shapes that counting treats specially: counts and definitions."""

    def some(most):
        return [literal(s, rng.random() < 0.7) for s in rng.sample(over, rng.randint(2, most))]

    return rng.choice(
        [
            rng.choice([Exactly, AtMost, AtLeast])(rng.randint(1, 3), *some(len(over))),
            Iff(rng.choice(over), rng.choice([And, Or])(*some(3))),
            Iff(Or(And(*some(2)), And(*some(2))), rng.choice(over)),
            Or(*some(3)),
        ]
    )


@pytest.mark.parametrize("seed", range(120))
def test_counts_and_definitions_equal_brute_force(seed):
    rng, over = Random(seed), [P[i] for i in range(8)]
    sentences, kb = [], KnowledgeBase()
    priors = {s: Fraction(rng.randint(1, 2), 5) for s in rng.sample(over, rng.randint(0, 4))}
    while len(sentences) < 4:  # asked between tellings, as an agent does
        sentences.append(tangle(rng, over))
        kb.tell(sentences[-1])
        every = models(sentences, over)
        assert kb.count() << len(over) - len(kb.symbols) == len(every)
        for query in (rng.choice(over), tangle(rng, over)) if every else ():
            assert kb.probability(query, priors) == weighed(every, query, priors)


@pytest.mark.parametrize("seed", range(8))
def test_dense_problems_equal_their_listed_models(seed):
    rng, over = Random(seed), [P[i] for i in range(36)]
    clauses = [[literal(s, rng.random() < 0.5) for s in rng.sample(over, 3)] for _ in range(135)]
    kb = KnowledgeBase(*map(any_of, clauses), *[AtMost(20, *over)] * (seed % 2))
    every = list(kb.models())
    assert kb.count() == len(every)
    if every:
        expected = [weighed(every, each, {P[0]: FIFTH}) for each in over[:4]]
        assert kb.probabilities(over[:4], {P[0]: FIFTH}) == expected


def test_a_circle_of_definitions_still_constrains():
    kb = KnowledgeBase("v <=> u & (a & b) | y & ~(a & b)", "u <=> ~v & (a & b) | z & ~(a & b)")
    assert kb.count() == len(models([each.formula for each in kb], kb.symbols))
    assert kb.probability("a") == Fraction(1, 3)


def book():
    return KnowledgeBase(
        "B[1,1] <=> P[1,2] | P[2,1]",
        "B[1,2] <=> P[1,1] | P[2,2] | P[1,3]",
        "B[2,1] <=> P[1,1] | P[2,2] | P[3,1]",
        "B[2,2] <=> P[1,2] | P[2,1] | P[2,3] | P[3,2]",
        "~P[1,1] & ~B[1,1] & B[1,2] & B[2,1]",
    )


def test_the_books_example_in_each_kind_of_number():
    asked = ["P[1,3]", "P[2,2]", "P[2,3]", "B[2,2]"]
    exact = [Fraction(9, 29), Fraction(25, 29), FIFTH, Fraction(9, 25)]
    assert book().probabilities(asked, {"P": FIFTH}) == exact
    assert book().probabilities(asked, {P: "0.2"}) == exact
    assert book().probabilities(asked, {P: 0.2}) == list(map(float, exact))
    p = sympy.Symbol("p")
    formula = book().probability("P[2,2]", {P: p})
    assert sympy.simplify(formula - 1 / (1 + p - p**2)) == 0
    assert book().probability("P[2,2]", {P: p / 2}).subs(p, 2 * FIFTH) == Fraction(25, 29)


def test_one_count_over_a_huge_cave():
    n, k = 20_000, 4_000
    kb = KnowledgeBase(Exactly(k, *[P[i] for i in range(n)]), Exactly(1, *[W[i] for i in range(n)]))
    kb.tell("P[0] | P[1]", "~W[0]")
    ways = comb(n, k) - comb(n - 2, k)
    pit = Fraction(comb(n - 1, k - 1), ways)
    assert kb.count() == ways * (n - 1)
    assert kb.probability(P[0]) == pit
    assert kb.probability(P[0], {P: 0.3}) == float(pit)
    assert kb.probability(P[0] & P[1]) == Fraction(comb(n - 2, k - 2), ways)
    assert kb.probability(P[1] | W[1]) == 1 - (1 - pit) * Fraction(n - 2, n - 1)


def test_long_and_wide_are_ordinary():
    assert KnowledgeBase(*[P[i] >> P[i + 1] for i in range(1500)]).count() == 1502
    assert KnowledgeBase(any_of(P[i] for i in range(1000))).count() == 2**1000 - 1


def test_queens():
    lines = {}
    for x in range(7):
        for y in range(7):
            for line in ("x", x), ("y", y), ("+", x + y), ("-", x - y):
                lines.setdefault(line, []).append(Symbol("Q")[x, y])
    rules = [(Exactly if key[0] in "xy" else AtMost)(1, *line) for key, line in lines.items()]
    assert KnowledgeBase(*rules).count() == 40


@pytest.mark.parametrize("prior", [1.5, -1, float("nan"), "1/0", "1e999999999", None, "1-p"])
def test_bad_priors(prior):
    with pytest.raises(InputError, match="from 0 to 1"):
        KnowledgeBase("A").probability("A", {"A": prior})


def test_no_probability_without_a_model():
    with pytest.raises(InconsistentError):
        KnowledgeBase("A", "~A").probability("B")


def test_queries_and_priors_of_the_wrong_shape():
    with pytest.raises(InputError, match="a list of queries"):
        KnowledgeBase(P[1]).probabilities(P[1])
    with pytest.raises(InputError, match="priors by name"):
        KnowledgeBase(P[1]).probability(P[2], 0.2)
