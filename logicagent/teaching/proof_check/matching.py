"""Whether a line is an instance of a rule, given what it cites.

Soundness does not rest on this file: the checker also asks the solver whether the line follows.

>>> from logicagent import parse
>>> line, cited = parse("B | A"), [parse("C => A | B"), parse("C")]
>>> fits("modus ponens", line, cited), fits("modus ponens", line, cited, exact=True)
(True, False)
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache, partial

from logicagent import limits
from logicagent.errors import LimitError
from logicagent.kb import FALSE, And, Formula, Iff, Implies, KnowledgeBase, Not, Or, Symbol, all_of
from logicagent.kb.methods.clauses import ClauseForm
from logicagent.kb.proofs import rewrite
from logicagent.kb.proofs.rewrite import Law, either, everywhere
from logicagent.kb.syntax.formula import AtLeast, Count, as_literal, operands, opposite
from logicagent.kb.validity import equivalent
from logicagent.teaching.proof_check.rules import LAWS, REARRANGING, RULES, Schema

Bindings = dict[Symbol, Formula]
_REST = Symbol("…")  # is bound to the variable that took the rest of a conjunction or disjunction
_MOST_COMPARED = 1_000_000  # operands, in trying each one of a line as the α of α ∨ β


def fits(
    rule: str, line: Formula, cited: Sequence[Formula], exact: bool = False, subproofs: bool = False
) -> bool:
    """`subproofs` says that some of `cited` are subproofs, each given as α ⇒ β. What is too large
    to compare is a LimitError."""
    for schema in RULES[rule]:
        ways = [True] if exact and schema.is_strict else [False, True]
        applies = not schema.is_law and (subproofs or not schema.discharges)
        if applies and any(_is_instance(schema, line, cited, way) for way in ways):
            return True
    match rule:
        case "CNF":
            return len(cited) == 1 and _are_clauses(line, cited[0])
        case "counting":
            return any(_forces(count, line, cited) for count in _counts(line, *cited))
        case "any counting":
            return bool(_counts(line, *cited))
        case "equivalence":
            return bool(cited) and equivalent(line, all_of(cited))
    return rule == "entailment" or (rule in LAWS and _by_law(rule, line, cited))


@lru_cache(maxsize=1 << 14)
def canonical(formula: Formula, exact: bool = False) -> Formula:
    """Unless `exact`, the same for formulas that differ in order, grouping or double negation."""
    kind, args = type(formula), [canonical(arg, exact) for arg in formula.args]
    if kind is Not and not exact:
        return opposite(args[0])
    if kind in (And, Or) and not exact:
        args = list({part for arg in args for part in operands(arg, kind)})
    whole = formula.with_args(args if exact or kind is Implies else sorted(args, key=hash))
    return whole if (unwrapped := rewrite.unwrap(whole)) is None else unwrapped


def absurd(formulas: Iterable[Formula], exact: bool = False) -> bool:
    """Is False among these formulas and their conjuncts, or both α and ¬α?"""
    lines = {canonical(formula, exact) for formula in formulas}
    known = lines.union(*(operands(line, And) for line in lines))
    denied = (formula.args[0] for formula in known if type(formula) is Not)
    return FALSE in known or any(_facts([formula], not exact) <= known for formula in denied)


def _facts(lines: Iterable[Formula], by_conjunct: bool) -> set[Formula]:
    """What these lines state. `by_conjunct`, A ∧ B states the same as the two lines A and B."""
    return {part for line in lines for part in (operands(line, And) if by_conjunct else [line])}


def _is_instance(schema: Schema, line: Formula, cited: Sequence[Formula], exact: bool) -> bool:
    premises, conclusion = schema.premises, schema.conclusion
    if not exact and FALSE in (*premises, conclusion) and absurd(cited):  # α and ¬α stand for ⊥
        return conclusion != FALSE or canonical(line) == FALSE
    if len(premises) == 1 and len(cited) != 1:
        return False
    limits.require(len(cited), limits.DERIVATION_LINES, "cited lines")
    if schema.discharges and FALSE in premises[0].args and absurd(cited[0].args[1:], exact):
        cited = [cited[0].args[0] >> FALSE]
    matcher, line = Matcher(exact, cited, schema.is_strict and not exact), canonical(line, exact)
    if type(conclusion) is Or:  # α ∨ β does not show where α ends, so the premises must say
        found = (b for a in matcher.cite(premises, {}) for b in matcher.match(conclusion, line, a))
    else:
        found = (b for a in matcher.match(conclusion, line, {}) for b in matcher.cite(premises, a))
    return next(found, None) is not None


class Matcher:
    """Finds what a schema's variables may stand for, as extensions of the bindings `known`."""

    def __init__(
        self, exact: bool, cited: Iterable[Formula] = (), by_conjunct: bool = False
    ) -> None:
        self.exact, self.cited = exact, [canonical(line, exact) for line in cited]
        self.facts = partial(_facts, by_conjunct=by_conjunct)
        self.given = self.facts(self.cited)

    @cached_property
    def disjuncts(self) -> set[Formula]:
        return {part for line in self.cited for part in operands(line, Or)}

    def instance(self, pattern: Formula, known: Bindings) -> Formula:
        return canonical(pattern.substitute(known), self.exact)

    def match(self, pattern: Formula, formula: Formula, known: Bindings) -> Iterator[Bindings]:
        """Each way to make the pattern into the formula."""
        kind = type(pattern)
        if _is_bound(pattern, known):
            if self.instance(pattern, known) == formula:
                yield known
        elif isinstance(pattern, Symbol):
            yield known | {pattern: formula}
        elif kind is Not and (type(formula) is Not or not self.exact):
            yield from self.match(pattern.args[0], opposite(formula), known)
        elif kind in (And, Or) and (type(formula) is kind or not self.exact):
            yield from self.split(pattern, operands(formula, kind), known)
        elif kind is type(formula) and len(formula.args) == 2:
            for left, right in [formula.args, formula.args[::-1]][: 2 if kind is Iff else 1]:
                for more in self.match(pattern.args[0], left, known):
                    yield from self.match(pattern.args[1], right, more)

    def split(
        self, pattern: Formula, parts: Sequence[Formula], known: Bindings
    ) -> Iterator[Bindings]:
        """Match α ∨ β: α takes any one of the parts, or those that it is bound to; β, the rest."""
        kind, whole = type(pattern), set(parts)
        first, *others = sorted(pattern.args, key=lambda arg: not _is_bound(arg, known))
        if _is_bound(first, known):
            choices = [self.instance(first, known)]
        else:  # a literal that a cited clause denies is the likeliest, as resolution's pivot
            choices = sorted(parts, key=lambda part: opposite(part) not in self.disjuncts)
        for tried, chosen in enumerate(choices):
            limits.require(tried * len(parts), _MOST_COMPARED, "operands to compare")
            taken = {chosen} if self.exact else set(operands(chosen, kind))
            for more in self.match(first, chosen, known) if taken <= whole else ():
                rest = [part for part in parts if part not in taken]
                if self.exact and not rest:  # as it is written, the β of A ∧ A is A
                    rest = list(parts[1:])
                if others[1:]:
                    yield from self.split(kind(*others), rest, more)
                elif isinstance(others[0], Symbol) and others[0] not in more:
                    yield more | {others[0]: kind(*rest), _REST: others[0]}
                else:
                    yield from self.match(others[0], canonical(kind(*rest), self.exact), more)

    def cite(
        self, premises: Sequence[Formula], known: Bindings, spare: bool = False
    ) -> Iterator[Bindings]:
        """Each way to find the premises among the cited lines. Where the conclusion alone says
        what they are, as in and-introduction, no cited line may be `spare`."""
        if unbound := [premise for premise in premises if not _is_bound(premise, known)]:
            others = [premise for premise in premises if premise is not unbound[0]]
            for line in self.cited:
                for more in self.match(unbound[0], line, known):
                    yield from self.cite(others, more, spare=True)
        elif all(self.needs(premise, known) <= self.given for premise in premises):
            needed = {fact for premise in premises for fact in self.needs(premise, known)}
            if spare or not premises or needed == self.given:
                yield known

    def needs(self, premise: Formula, known: Bindings) -> set[Formula]:
        """A premise about the rest of a conjunction or disjunction may be cited part by part."""
        whole = self.facts([self.instance(premise, known)])
        rest = next((name for name in premise.symbols() if name is known.get(_REST)), None)
        if whole <= self.given or rest is None or not known[rest].args:
            return whole
        parts = (self.instance(premise, known | {rest: part}) for part in known[rest].args)
        return self.facts(parts)


def _is_bound(pattern: Formula, known: Bindings) -> bool:
    return all(variable in known for variable in pattern.symbols())


def _by_law(law: str, line: Formula, cited: Sequence[Formula]) -> bool:
    """Two lines differ by a law if they are the same once it has been applied throughout."""
    old = all_of(cited)
    if law in REARRANGING and len(cited) != 1:
        return False
    if law in REARRANGING and old == line:
        return True
    may_spare = law == "biconditional elimination" and len(cited) > 1  # cite more than it needs
    if may_spare and any(_by_law(law, line, [one]) for one in cited):
        return True
    if law == "commutativity":
        return canonical(old) == canonical(line)
    if law == "count elimination" and (_lists_cases(line, old) or _lists_cases(old, line)):
        return True
    for apply in _REWRITES[law] if cited else ():
        before, after = everywhere(apply, old), everywhere(apply, line)
        if before is not old or after is not line:
            for side in before, after:
                rewrite.require_writable([side])
            had, kept = (canonical(side, exact=law in REARRANGING) for side in (before, after))
            may_drop = law == "biconditional elimination" and before is not old and len(cited) == 1
            if had == kept or (may_drop and _facts([kept], True) < _facts([had], True)):
                return True
    return False


def _left_to_right(law: Schema, formula: Formula) -> Formula | None:
    found = next(Matcher(exact=True).match(law.premises[0], formula, {}), None)
    return None if found is None else canonical(law.conclusion.substitute(found), exact=True)


def _undirected(formula: Formula) -> Formula | None:
    """The same for α ⇒ β and ¬β ⇒ ¬α, and unlike ¬α ∨ β."""
    return AtLeast(1, ~formula.args[0], formula.args[1]) if type(formula) is Implies else None


def _absorb(formula: Formula) -> Formula | None:
    """α ∨ (α ∧ β) is α, and so is α ∧ (α ∨ β). α ∧ ¬α is False."""
    kind, present = type(formula), set(formula.args)
    if kind not in (And, Or):
        return None
    if kind is And and any(opposite(arg) in present for arg in present):
        return FALSE
    dual = Or if kind is And else And
    kept = [arg for arg in formula.args if type(arg) is not dual or present.isdisjoint(arg.args)]
    return kind(*kept) if len(kept) < len(formula.args) else None


_TIDY = either(rewrite.flatten, rewrite.simplify)
# A law is applied by its schemas, from left to right. One that takes any number of operands has
# a rewrite too. One whose schemas would never stop, or would nest too deeply, has only a rewrite.
_REWRITES: dict[str, list[Law]] = {
    law: [partial(_left_to_right, schema) for schema in RULES[law] if schema.is_law] for law in LAWS
}
_REWRITES["xor elimination"] += [rewrite.eliminate_xor]
# These come first, as a line of a thousand clauses is too long for the schemas.
_REWRITES["absorption"][:0] = [_TIDY, either(_absorb, _TIDY)]
_REWRITES |= {
    "associativity": [rewrite.flatten],
    "contraposition": [_undirected],
    "De Morgan": [either(rewrite.double_negation, rewrite.de_morgan, rewrite.negate_constant)],
    "distributivity": [
        either(rewrite.double_negation, rewrite.flatten, partial(rewrite.distribute, outer=outer))
        for outer in (Or, And)
    ],
    "count elimination": [rewrite.negate_count, rewrite.eliminate_count],
}


def has_clause(sentence: Formula, clause: Formula) -> bool:
    """Is it one of those that distribution gives?"""
    literals = operands(everywhere(rewrite.flatten, clause), Or)
    if not all(map(as_literal, literals)) or not {*clause.symbols()} <= {*sentence.symbols()}:
        return False
    if (clauses := _clauses(sentence)) is None:
        raise LimitError("a sentence has too many clauses to list")
    return frozenset(literals) in clauses


@lru_cache(maxsize=1 << 12)
def _clauses(sentence: Formula) -> set[frozenset[Formula]] | None:
    form = ClauseForm()
    with suppress(LimitError):
        return {frozenset(map(form.literal, clause)) for clause in form.clauses(sentence)}
    return None


def _are_clauses(line: Formula, sentence: Formula) -> bool:
    clauses = operands(everywhere(rewrite.flatten, line), And)
    return all(has_clause(sentence, clause) or fits("tautology", clause, ()) for clause in clauses)


def _lists_cases(formula: Formula, count: Formula) -> bool:
    """Is it a list of the cases in which a count of literals holds, such as A ∧ ¬B ∨ ¬A ∧ B?"""
    if not isinstance(count, Count) or count.bounds == (0, len(count.args)):
        return False
    cases = operands(everywhere(rewrite.flatten, formula), Or)
    literals = [*count.args, *(part for case in cases for part in operands(case, And))]
    distinct = len(count.symbols()) == len(count.args)
    return distinct and all(map(as_literal, literals)) and equivalent(formula, count)


def _counts(*lines: Formula) -> list[Count]:
    return [part for line in lines for part in (line, opposite(line)) if isinstance(part, Count)]


def _forces(count: Count, line: Formula, cited: Sequence[Formula]) -> bool:
    """Does the line follow from this one count and values of its operands, whatever those say?"""
    atoms: dict[Formula, Formula] = {}
    for number, operand in enumerate(map(canonical, count.args)):
        atom = Symbol(f"operand {number}")
        atoms |= {operand: atom, opposite(operand): ~atom}

    def abstract(formula: Formula, kinds: tuple[type[Formula], ...]) -> Formula | None:
        """The formula with a new symbol for each operand, if it says nothing else."""
        if canonical(formula) in atoms:
            return atoms[canonical(formula)]
        if formula == ~count:
            return ~count.with_args(atoms[canonical(arg)] for arg in count.args)
        parts = list(map(canonical, formula.args))
        whole = (formula == count or isinstance(formula, kinds)) and atoms.keys() >= set(parts)
        return formula.with_args(atoms[part] for part in parts) if whole else None

    given = [known for formula in cited if (known := abstract(formula, (And,))) is not None]
    wanted = abstract(line, (And, Or, Count))
    return len(given) == len(cited) and wanted is not None and KnowledgeBase(*given).entails(wanted)
