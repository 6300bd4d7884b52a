"""Right algorithms, in the styles that students write them."""

import random
from collections import defaultdict
from itertools import chain, combinations, count, product

from logicagent.kb import And, Iff, Implies, Not, Or, Symbol, normal_forms, parse


def assign(clauses, true):
    return [[x for x in clause if x != -true] for clause in clauses if true not in clause]


def variables_of(clauses):
    return sorted({abs(x) for clause in clauses for x in clause})


def dpll(clauses):
    """A list of literals, which leaves out what cannot matter."""
    if not clauses:
        return []
    if [] in clauses:
        return None
    first = min(clauses, key=len)[0]
    for true in first, -first:
        if (model := dpll(assign(clauses, true))) is not None:
            return [true, *model]
    return None


def dpll_on_pairs(formula):
    if not formula:
        return {}
    if not all(formula):
        return None
    name = formula[0][0][0]
    for value in True, False:
        left = [[x for x in c if x[0] != name] for c in formula if (name, value) not in c]
        if (model := dpll_on_pairs(left)) is not None:
            return model | {name: value}
    return None


def without_tautologies(clauses):
    model = dpll([clause for clause in clauses if not any(-x in clause for x in clause)])
    return False if model is None else frozenset(model)


def brute_force(clauses):
    names = variables_of(clauses)
    for row in product([0, 1], repeat=len(names)):
        model = dict(zip(names, row))
        if all(any(model[abs(x)] == (x > 0) for x in clause) for clause in clauses):
            return model
    return False


def davis_putnam(clauses):
    clauses = {frozenset(c) for c in clauses if not any(-x in c for x in c)}
    for v in variables_of(clauses):
        made = {a - {v} | b - {-v} for a in clauses if v in a for b in clauses if -v in b}
        clauses = {c for c in clauses | made if not ({v, -v} & c or any(-x in c for x in c))}
    return not clauses


def guessing(clauses):
    print("trying", clauses)
    return dpll(random.sample(clauses, len(clauses)))


def models(names):
    return [dict(zip(names, row)) for row in product([False, True], repeat=len(names))]


def tt_entails(kb, query):
    return all(query.holds(m) for m in models(And(kb, query).symbols()) if kb.holds(m))


class Truth(int):
    def __invert__(self):
        return Truth(not self)

    def __and__(self, other):
        return Truth(min(self, other))

    def __or__(self, other):
        return Truth(max(self, other))

    def __rshift__(self, other):
        return ~self | other

    def __mul__(self, other):
        return Truth(self == other)


def entails_on_text(kb, query):
    """Python reads it, with other precedences, so every bracket is needed."""
    code = compile(f"{kb} ==> {query}".replace("==>", ">>").replace("<=>", "*"), "", "eval")
    return min(eval(code, {k: Truth(v) for k, v in row.items()}) for row in models("ABCD"))


def nnf(formula, sign=True):
    match formula:
        case Not(operand):
            return nnf(operand, not sign)
        case Implies(a, b):
            return nnf(Or(Not(a), b), sign)
        case Iff(a, b):
            return nnf(And(Implies(a, b), Implies(b, a)), sign)
        case And(args) | Or(args):
            return (And if isinstance(formula, And) == sign else Or)(nnf(a, sign) for a in args)
    return formula if sign else Not(formula)


def clauses_of(formula):
    match formula:
        case And(args):
            return [clause for arg in args for clause in clauses_of(arg)]
        case Or(args):
            return [[*chain(*parts)] for parts in product(*map(clauses_of, args))]
    return [[formula]]


def to_cnf(formula):
    return And(Or(clause) for clause in clauses_of(nnf(formula)))


def by_resolution(kb, query):
    def resolvents(a, b):
        return [a - {x} | b - {nnf(x, False)} for x in a if nnf(x, False) in b]

    clauses = set(map(frozenset, clauses_of(nnf(And(kb, Not(query))))))
    clauses = {c for c in clauses if not resolvents(c, c)}
    while frozenset() not in clauses:
        new = {c for a, b in combinations(clauses, 2) for c in resolvents(a, b)}
        if not (new := {c for c in new - clauses if not resolvents(c, c)}):
            return False
        clauses |= new
    return True


def cnf_from_rows(formula):
    false = [model for model in models(formula.symbols()) if not formula.holds(model)]
    return And(Or(~name if value else name for name, value in row.items()) for row in false)


def cnf_as_text(text):
    clauses = clauses_of(nnf(parse(text)))
    return " & ".join(f"({' | '.join(map(str, clause))})" for clause in clauses)


def tseitin(formula, define=Iff, claim=True):
    numbers, parts = count(), []

    def named(part):
        if isinstance(part, Symbol):
            return part
        inside, name = part.with_args([*map(named, part.args)]), Symbol(f"x{next(numbers)}")
        parts.append(to_cnf(define(name, inside)))
        return name

    root = named(formula)
    return And(*parts, *[root] * claim)


def tseitin_with_other_names(formula):
    return tseitin(formula.substitute({s: Symbol(f"p{s}") for s in formula.symbols()}))


def our_tseitin(formula):
    return normal_forms.tseitin(formula).formula


def q_value(outcomes, values, gamma):
    return sum(p * (reward + gamma * values[to] * (not done)) for p, to, reward, done in outcomes)


def value_iteration(table, gamma, q=q_value, best=max, theta=1e-4):
    values = [0.0] * len(table)
    while True:
        new = [best([q(o, values, gamma) for o in table[s].values()]) for s in table]
        if max(abs(a - b) for a, b in zip(new, values)) < theta:
            return new
        values = new


def in_place_with_policy(table, gamma):
    values = defaultdict(float)
    for _ in range(250):
        for s in table:
            values[s] = max(q_value(outcomes, values, gamma) for outcomes in table[s].values())
    last_best = {
        s: max(reversed(table[s]), key=lambda a: q_value(table[s][a], values, gamma)) for s in table
    }
    return values, last_best


def policy_iteration(table, gamma):
    """With numpy, and a row of probabilities for each state."""
    import numpy as np

    n, m = len(table), len(table[0])
    moves, rewards = np.zeros((n, m, n)), np.zeros((n, m))
    for s, a in product(range(n), range(m)):
        for p, to, reward, done in table[s][a]:
            moves[s, a, to] += p * (not done)
            rewards[s, a] += p * reward
    policy, every = np.zeros(n, int), np.arange(n)
    for _ in range(12):
        values = np.linalg.solve(np.eye(n) - gamma * moves[every, policy], rewards[every, policy])
        policy = (rewards + gamma * moves @ values).argmax(axis=1)
    return values, np.eye(m)[policy]
