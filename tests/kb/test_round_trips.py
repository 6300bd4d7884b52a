"""What one call returns, another takes; and every question reads its query in one way."""

import copy
import io
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from logic import SYMBOLS, formulas, knowledge, models, verdict
from logicagent import InputError, KnowledgeBase, Verdict, parse, symbols
from logicagent.kb import (
    And,
    AtMost,
    Iff,
    Implies,
    Not,
    Or,
    Symbol,
    all_of,
    dnf,
    equivalent,
    normal_forms,
)
from logicagent.kb.formats import read
from logicagent.kb.methods import infer
from logicagent.source import Source
from logicagent.testing import (
    assert_consistent,
    assert_entails,
    assert_equivalent,
    assert_not_entails,
)
from logicagent.worlds.wumpus import WumpusWorld

Fog, Late = symbols("Fog Late")


@given(knowledge)
def test_a_model_fed_back_is_that_model(sentences):
    kb = KnowledgeBase(sentences)
    for model in kb.models():
        assert kb.model(model) == kb.model([model]) == model
        assert list(KnowledgeBase(model).models()) == [model]
        assert KnowledgeBase({str(symbol): value for symbol, value in model.items()}).entails(model)
        assert KnowledgeBase(model).entails(all_of(sentences))


@given(knowledge, st.dictionaries(st.sampled_from(SYMBOLS), st.booleans()))
def test_a_dict_is_its_literals(sentences, partial):
    fits = any(partial.items() <= model.items() for model in models(sentences))
    assert (KnowledgeBase(sentences).model(partial) is not None) == fits
    assert KnowledgeBase([*sentences, partial]).consistent() == fits


@given(formulas)
def test_a_normal_form_fed_back_means_the_same(formula):
    for form in normal_forms.distributed(formula), dnf.distributed(formula):
        assert models([sentence.formula for sentence in KnowledgeBase(form)]) == models([formula])
        assert KnowledgeBase(form).count() == len(models([form.formula], form.symbols))
        assert_equivalent(form, formula)
        assert equivalent(formula, form)
    assert KnowledgeBase(normal_forms.tseitin(formula)).count() == KnowledgeBase(formula).count()


def test_a_model_that_breaks_the_rules_fails_the_assertion():
    with pytest.raises(AssertionError, match="inconsistent"):
        assert_consistent([Fog >> Late, {Fog: True, Late: False}])


@pytest.mark.parametrize(
    ("told", "cause"),
    [
        ([[Fog, Late]], "any_of"),
        ([(Fog, Late)], "any_of"),
        ([{Fog, Late}], "any_of"),
        (normal_forms.distributed("Fog | Late").clauses, "any_of"),
        ({"R1": "Fog => Late"}, "True or False"),
        ({Fog | Late: True}, "one symbol"),
        (b"Fog", "no sentence"),
        (io.StringIO("Fog\nQuery:\nLate"), "no sentence"),
        (KnowledgeBase("Fog").why("Fog").proof, "no sentence"),
        (None, "no sentence"),
    ],
)
def test_what_merely_is_iterable_is_refused(told, cause):
    with pytest.raises(InputError, match=cause):
        assert_equivalent(Fog & Late, told)


def test_a_list_is_no_query_and_a_model_no_list():
    with pytest.raises(InputError, match="all_of or any_of"):
        assert_not_entails("Fog", ["Fog", "Late"])
    with pytest.raises(InputError, match="lose its values"):
        all_of({Fog: False})
    with pytest.raises(InputError, match="list of queries"):
        KnowledgeBase("A | B").probabilities("AB")


def test_a_document_is_told_as_its_sentences():
    assert KnowledgeBase(read(Source("Fog\nFog => Late\nQuery: Wet"))).symbols == [Fog, Late]


def test_a_model_is_read_by_name():
    model = KnowledgeBase("Fog & ~Pit[1,2]").model()
    assert (model["Fog"], model["Pit[1,2]"], model.get("Pit[1,2]", 5)) == (True, False, False)
    assert "Pit[1,2]" in model and "Late" not in model and model.get("Late") is None
    with pytest.raises(KeyError):
        model["Late"]
    assert pickle.loads(pickle.dumps(model))["Fog"]


def test_connectives_take_lists_and_match():
    assert And([Fog, Late]) == Fog & Late and Or(s for s in (Fog, Late)) == Fog | Late
    assert AtMost(1, [Fog, Late]) == AtMost(1, Fog, Late)
    match parse("(~Fog => Fog & Late) <=> at_most(1, Fog, Late)"):
        case Iff(Implies(Not(Symbol(name)), And([first, second])), AtMost(k, operands)):
            parts = name, first, second, k, operands
    assert parts == ("Fog", Fog, Late, 1, (Fog, Late))


def test_names_apart_by_commas():
    assert symbols("Fog,Late") == symbols(" Fog, Late ") == [Fog, Late]
    assert symbols("P[1, 2], B1,1") == [parse("P[1,2]"), Symbol("B1,1")]


def test_in_means_told():
    kb = KnowledgeBase("Fog", "Fog => Late")
    assert (Fog >> Late) in kb and "Fog" in kb and kb.sentences[0] in kb
    assert Late not in kb


COPIES = [copy.copy, copy.deepcopy, KnowledgeBase.copy, lambda kb: pickle.loads(pickle.dumps(kb))]


@pytest.mark.parametrize("inference", ["sat", "incremental"])
@pytest.mark.parametrize("copied", [*COPIES, KnowledgeBase])
def test_copies_are_independent(copied, inference):
    kb = KnowledgeBase("let N = 2; B[1,N]", define=WumpusWorld().rules.define, inference=inference)
    assert kb.why("P[1,1] | P[1,3] | P[2,2]").sentences and kb.entailed()
    twin = copied(kb)
    assert list(twin) == list(kb)
    twin.tell("~B[N,1]; ~P[1,1]")
    assert twin.verdict("P[1,3]") is Verdict.ENTAILED
    assert kb.verdict("P[1,3]") is Verdict.UNKNOWN and len(kb) == 2
    assert kb.entails("B[2,1] <=> P[1,1] | P[2,2] | P[3,1]")


QUERIES = ["P[N]", "Any", "~Any", "Any & ~P[1]", "exists i in 1..N: P[i]", "Both => Any", "P[N+1]"]
RULES = ["P[N]", "~P[1]", "forall i in 1..N: ~P[i]", "exactly(1, P[i] for i in 1..N)", "~Both"]
DEFINITIONS = {"Any": "Any <=> P[1] | P[2]", "Both": "Both <=> P[1] & P[2]"}


@given(st.lists(st.sampled_from(RULES), max_size=3), st.sampled_from(QUERIES))
def test_every_question_reads_templates_and_definitions_alike(rules, query):
    def fresh():
        return KnowledgeBase("let N = 2", rules, define=lambda s: DEFINITIONS.get(s.name))

    told = KnowledgeBase("let N = 2", rules, *DEFINITIONS.values())
    over = symbols("P[1] P[2] P[3] Any Both")
    expected = verdict([sentence.formula for sentence in told], told.read(query), over)
    assert fresh().verdict(query) is fresh().ask(query).verdict is expected
    for method in "truth-table", "dpll", "resolution":
        assert infer(method, fresh(), query).verdict is expected
    if expected is not Verdict.INCONSISTENT:
        check = assert_entails if expected is Verdict.ENTAILED else assert_not_entails
        check(fresh(), query)
        check([fresh()], query)


@pytest.mark.parametrize(
    "question",
    [
        KnowledgeBase.verdict,
        KnowledgeBase.entails,
        KnowledgeBase.ask,
        KnowledgeBase.model,
        KnowledgeBase.probability,
        KnowledgeBase.tell,
        lambda kb, query: infer("dpll", kb, query),
    ],
)
def test_a_percent_before_a_symbol_is_refused_by_every_question(question):
    kb = KnowledgeBase("Late % Fog\n")
    with pytest.raises(InputError, match="<=>"):
        question(kb, "Fog")
    assert len(kb) == 1 and kb.entails("Late")


def test_an_option_of_another_method_is_refused():
    with pytest.raises(InputError, match="resolution has no option max_flips"):
        infer("resolution", "Fog", "Fog", max_flips=3)


@pytest.mark.parametrize(
    ("query", "meant"), [("Umbrela", "Umbrella"), ("Has[ann,cta]", r"Has\[ann,cat\]")]
)
def test_a_test_that_passes_by_a_typo_fails(query, meant):
    with pytest.raises(AssertionError, match=f"Did you mean {meant}"):
        assert_not_entails("Rain; Rain => Umbrella; Has[ann,cat]", query)


@pytest.mark.parametrize("query", ["P13", "W12", "Has[bob,cat]", "Has[ann,dog]", "Snow", "Umbrela"])
def test_another_name_is_no_typo(query):
    assert_not_entails("P12; Has[ann,cat]; ~Has[bob,dog]; Rain => Umbrella", query)
