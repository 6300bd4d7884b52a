"""Compare a student's rules with a reference: do they have the same models?

Rules are too weak if they allow a model that the reference forbids, and too strong if they forbid
one that it allows. So one search, run both ways round, finds both. A model gives a value to every
symbol of the reference, whether or not the student uses it. A symbol that only the student has is
a *helper*: a model is allowed if some values of the helpers make the rules true.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice, product
from typing import NamedTuple

from logicagent import limits
from logicagent.display import printed
from logicagent.errors import InputError
from logicagent.kb import (
    FALSE,
    TRUE,
    And,
    Formula,
    Iff,
    KnowledgeBase,
    Model,
    Sentence,
    Symbol,
    all_of,
    satisfiable,
    valid,
)
from logicagent.kb.answer import InconsistentError
from logicagent.kb.edits import MOST_TRIED, edits
from logicagent.kb.incremental.connected import components
from logicagent.kb.readings import are_twins, note
from logicagent.kb.syntax.formula import operands
from logicagent.kb.vocabulary import Told
from logicagent.kb.wording import spelling
from logicagent.teaching.cave_rules import built_in
from logicagent.why_not import granting
from logicagent.worlds.wumpus.axioms import B, P, S, W
from logicagent.worlds.wumpus.names import cave_kinds, square_of, standard_names


class Counterexample(NamedTuple):
    """A model that one side allows and the other forbids."""

    model: Model  # a cave has the standard names, such as W[1,3]
    broken: tuple[Sentence, ...]  # the other side's sentences that forbid it
    others: tuple[Sentence, ...]  # more of them, which forbid other models that this side allows


@dataclass(frozen=True)
class Comparison:
    too_weak: Counterexample | None  # `broken` are the reference's sentences
    too_strong: Counterexample | None  # `broken` are the student's
    clash: tuple[Sentence, ...]  # of the student's, if they have no model at all
    helpers: tuple[Symbol, ...]  # of the student's
    undefined: tuple[Symbol, ...]  # helpers that keep the rules from being called correct
    about_cave: bool
    rules: Sequence["_Group"] = field(repr=False)  # the student's, with the names that both share
    legal: Sequence["_Group"] = field(repr=False)  # the reference's, likewise
    note: str = ""  # if another reading of the student's names would change the verdict

    @property
    def correct(self) -> bool:
        return not (self.too_weak or self.too_strong or self.undefined)

    @property
    def verdict(self) -> str:
        if self.undefined:
            return "undefined symbols"
        faults = {"too weak": self.too_weak, "too strong": self.too_strong}
        found = " and ".join(name for name, fault in faults.items() if fault)
        return "inconsistent" if self.clash else found or "correct"

    def sound(self) -> list["_Group"]:
        """The student's rules that forbid no model of the reference."""
        strong = self.too_strong
        unsound = {*strong.broken, *strong.others} if strong else set()
        return [group for group in self.rules if unsound.isdisjoint(group.sentences)]

    def lacking(self) -> list["_Group"]:
        """The reference's rules that the sound ones do not give."""
        kb = KnowledgeBase(*(group.formula for group in self.sound()))
        return [group for group in self.legal if not kb.entails(group.formula)]

    def mistake(self) -> tuple[Sentence, str] | None:
        """A sentence in which one small edit would make the rules correct, and the edit's name."""
        sound = self.sound()
        unsound = [rule for rule in self.rules if rule not in sound]
        if len(unsound) > 1 or self.helpers:
            return None
        whole = all_of(rule.formula for rule in self.legal)
        reference = KnowledgeBase(whole)
        wanted = all_of(rule.formula for rule in self.lacking()).symbols()
        suspects = unsound or [rule for rule in sound if {*rule.formula.symbols()} & {*wanted}]
        tried = ((rule, edit) for rule in suspects for edit in edits(rule.formula, wanted))
        for rule, edit in islice(tried, MOST_TRIED):
            if self.too_weak and edit.result.holds(self.too_weak.model):
                continue  # which is far quicker to see than what follows
            rest = (other.formula for other in sound if other is not rule)
            if reference.entails(edit.result) and KnowledgeBase(edit.result, *rest).entails(whole):
                return rule.sentences[0], edit.name
        return None

    __str__ = printed


def usable(reference: Sequence[Sentence]) -> Sequence[Sentence]:
    """The reference, unless it could tell no rules from any others."""
    kb = KnowledgeBase(*reference)
    if not kb.symbols:
        raise InputError("the reference has no rules")
    if clash := kb.clash():
        raise InconsistentError(clash)
    return reference


def compare(student: Told, reference: Told) -> Comparison:
    """Each is text, sentences or a knowledge base, and the reference may be "textbook" or "uta".
    The student's names may differ from the reference's in case and punctuation, and a cave's may
    be in any of the usual naming schemes."""
    if isinstance(reference, str):
        reference = built_in(reference, size=None, own_stench=True) or reference
    theirs, ours = KnowledgeBase(student), KnowledgeBase(reference)
    found = _compare(theirs, ours)
    if found.correct:
        return found
    # A typo, such as rain beside Rain, makes a helper that the student never meant.
    helpers, readings = set(found.helpers), theirs.readings.of(FALSE)
    if typos := [
        reading for reading in readings if helpers.intersection(reading.assumed.symbols())
    ]:
        other = _compare(KnowledgeBase(theirs, [reading.assumed for reading in typos]), ours)
        if other.verdict != found.verdict:
            return replace(found, note=note(typos, f"the verdict is: {other.verdict}"))
    return found


def _compare(theirs: KnowledgeBase, ours: KnowledgeBase) -> Comparison:
    # `names` and `our_names` give each side's own symbol for a name that both may share.
    if about_cave := len(cave_kinds(ours.symbols)) > 1:  # P[1,2] alone may be a pigeon in a hole
        names, our_names = standard_names(theirs.symbols), standard_names(ours.symbols)
    else:
        names, our_names = _matched(theirs.symbols, ours.symbols), {s: s for s in ours.symbols}
        if not names:
            cause = "these rules and the reference have no symbol in common"
            raise InputError(cause if theirs.symbols else "there are no rules in it")
    shared = list(dict.fromkeys([*(_cave(our_names, names) if about_cave else ()), *our_names]))
    renamed = {names[name]: name for name in shared if name in names}
    our_renamed = {symbol: name for name, symbol in our_names.items()}
    rules, legal = _groups(theirs, renamed), _groups(ours, our_renamed)
    too_weak = _counterexample(rules, legal, shared)
    too_strong = _counterexample(legal, rules, shared)
    helpers = tuple(symbol for symbol in theirs.symbols if symbol not in renamed)
    undefined = () if about_cave or too_weak or too_strong else _undefined(theirs, helpers)
    clash = theirs.clash()
    return Comparison(too_weak, too_strong, clash, helpers, undefined, about_cave, rules, legal)


def _matched(theirs: Sequence[Symbol], ours: Sequence[Symbol]) -> dict[Symbol, Symbol]:
    """The student's symbol for each of the reference's: itself, or else one that is spelt alike.
    Where the reference has both P and p, say, only the very name will do."""
    used, spellings = set(theirs), Counter(spelling(symbol.name) for symbol in ours)
    matched = {symbol: symbol for symbol in ours if symbol in used}
    alike = {spelling(symbol.name): symbol for symbol in reversed(theirs)}
    for symbol in ours:
        spelt = spelling(symbol.name)
        if spellings[spelt] == 1 and spelt in alike and are_twins(symbol, alike[spelt]):
            matched.setdefault(symbol, alike[spelt])
    if cave_kinds(ours):  # part of a cave, such as where the wumpus may be: M13 is W13
        usual, taken = standard_names(theirs), set(matched.values())
        for name, symbol in standard_names(ours).items():
            if name in usual and usual[name] not in taken:
                matched.setdefault(symbol, usual[name])
    return matched


def _undefined(kb: KnowledgeBase, helpers: Sequence[Symbol]) -> tuple[Symbol, ...]:
    """The helpers that are no abbreviations, so that a translation says too much with them.

    One kind can differ between two models that agree on all else (Padoa's method): Cold, in
    Rain ⇒ Wet ∧ Cold. The other is a fact that the student made up, such as ¬Fire. It has one
    value in every model, and not because it is defined by what is known.
    """
    copies = {helper: Symbol(f"copy of {helper.name}") for helper in helpers}
    both = KnowledgeBase(kb, (sentence.formula.substitute(copies) for sentence in kb))
    free = {helper for helper in helpers if not both.entails(Iff(helper, copies[helper]))}
    facts = {helper for helper in helpers if kb.entails(helper) != kb.entails(~helper)}
    definitions = list(_definitions(kb, facts))
    while defined := {name for name, by in definitions if name in facts and facts.isdisjoint(by)}:
        facts -= defined
    return tuple(helper for helper in helpers if helper in free or helper in facts)


def _definitions(kb: KnowledgeBase, names: set[Symbol]) -> Iterator[tuple[Symbol, set[Symbol]]]:
    """Each of these names that a sentence defines, with the symbols that it is defined by.
    Sentences on the same symbols may do so together, as α ⇒ β and β ⇒ α do."""
    groups: dict[frozenset[Symbol], list[Formula]] = defaultdict(list)
    for sentence in kb:
        for part in operands(sentence.formula, And):
            groups[frozenset(part.symbols())].append(part)
    for symbols, parts in groups.items():
        for name in names & symbols:
            if any(_defines(formula, name) for formula in {*parts, all_of(parts)}):
                yield name, set(symbols - {name})


def _defines(formula: Formula, name: Symbol) -> bool:
    """Whether the other symbols always leave `name` just one value, and not always the same."""
    if_true, if_false = (formula.substitute({name: value}) for value in (TRUE, FALSE))
    return valid(if_true ^ if_false) and satisfiable(if_true) and satisfiable(if_false)


def _cave(ours: Iterable[Symbol], theirs: Iterable[Symbol]) -> list[Symbol]:
    """Each hazard and percept that either side speaks of, on every square that the reference
    spans. They are no helpers: a rule about the wumpus says something of the cave."""
    placed = [symbol for symbol in ours if square_of(symbol)]
    spans = [
        range(min(1, *axis), max(axis) + 1) for axis in zip(*(symbol.index for symbol in placed))
    ]
    limits.require(len(spans[0]) * len(spans[1]), limits.AXIOM_SQUARES, "squares")
    named = {symbol.stem for symbol in (*placed, *theirs) if square_of(symbol)}
    return [stem[square] for stem in (P, W, B, S) if stem in named for square in product(*spans)]


class _Group(NamedTuple):
    """Sentences that share helpers. Each group allows or forbids a model on its own."""

    sentences: list[Sentence]
    formulas: list[Formula]  # renamed
    has_helpers: bool

    @property
    def formula(self) -> Formula:
        return all_of(self.formulas)

    def on(self, model: Model) -> KnowledgeBase:
        """What this model leaves to say of the helpers. A sentence's note is its position."""
        facts = _constants(model)
        left = (formula.substitute(facts) for formula in self.formulas)
        return KnowledgeBase(*(Sentence(formula, str(i)) for i, formula in enumerate(left)))

    def against(self, model: Model) -> list[Sentence]:
        return [self.sentences[int(sentence.note)] for sentence in self.on(model).clash()]


def _groups(kb: KnowledgeBase, standard: Mapping[Symbol, Symbol]) -> list[_Group]:
    """One side's rules, with `standard` names for what is shared and private ones for the rest."""
    names = {symbol: standard.get(symbol, Symbol(f"helper {symbol.name}")) for symbol in kb.symbols}
    helpers = {symbol: n for n, symbol in enumerate(names) if symbol not in standard}
    uses = [[helpers[s] for s in sentence.formula.symbols() if s in helpers] for sentence in kb]
    groups, told = [], kb.sentences
    for members in components(range(len(told)), uses.__getitem__):
        sentences = [told[i] for i in sorted(members)]
        formulas = [sentence.formula.substitute(names) for sentence in sentences]
        groups.append(_Group(sentences, formulas, bool(uses[members[0]])))
    return groups


def _counterexample(
    allowing: list[_Group], forbidding: list[_Group], shared: list[Symbol]
) -> Counterexample | None:
    rules = [formula for group in allowing for formula in group.formulas]
    kb = KnowledgeBase(*rules)
    faulty = [
        group
        for group in forbidding
        if not kb.entails(group.formula)
        and (not group.has_helpers or _Search(rules, group, shared).find() is not None)
    ]
    if not faulty:
        return None
    # The clearest model breaks the simplest rule, has few hazards, and breaks few other rules.
    simplest = min(faulty, key=lambda group: len(group.formula.symbols()))
    wishes = [~symbol for symbol in shared if symbol.stem in (P, W)]
    wishes += [group.formula for group in faulty if not group.has_helpers]
    model = _Search(rules, simplest, shared).best([*wishes, *(~symbol for symbol in shared)])
    against = [group.against(model) for group in faulty]
    others = (
        sentence for group, some in zip(faulty, against) if not some for sentence in group.sentences
    )
    return Counterexample(model, tuple(chain.from_iterable(against)), tuple(others))


class _Search:
    """For a model that one side allows, and for which no values of its helpers satisfy a group."""

    def __init__(self, rules: list[Formula], group: _Group, shared: Sequence[Symbol]) -> None:
        self.kb, self.group, self.shared = KnowledgeBase(*rules), group, shared
        self.tried = 0

    def find(self, wishes: Sequence[Formula] = ()) -> Model | None:
        """Whenever a model does have such values, every model that they suit is ruled out."""
        while (found := self.kb.model(wishes)) is not None:
            model = Model({symbol: found.get(symbol, False) for symbol in self.shared})
            values = self.group.on(model).model()
            if values is None:
                return model
            self.tried += 1
            what = "settings of helpers or more"
            advice = "write the rules with fewer symbols of their own"
            limits.require(self.tried, limits.HELPER_SETTINGS, what, advice)
            self.kb.tell(~self.group.formula.substitute(_constants(values)))
        return None

    def best(self, wishes: Iterable[Formula]) -> Model:
        """A model that grants each wish in turn, if it can."""
        model = self.find()
        assert model is not None
        return granting(wishes, model, self.find)


def _constants(model: Model) -> dict[Symbol, Formula]:
    return {symbol: TRUE if value else FALSE for symbol, value in model.items()}
