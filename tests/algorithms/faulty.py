"""Algorithms with one fault each, of the kinds that students make."""

import sys
from itertools import product

from algorithms import right
from algorithms.right import assign, clauses_of, dpll, models, nnf, q_value, value_iteration

from logicagent.kb import And, Iff, Implies, Not, Or, parse


def search(clauses, assign=assign, choices=lambda clauses, x: (x, -x)):
    if not clauses:
        return []
    if [] in clauses:
        return None
    for true in choices(clauses, min(clauses, key=len)[0]):
        if (model := search(assign(clauses, true), assign, choices)) is not None:
            return [true, *model]
    return None


def branches_share_clauses(clauses):
    def in_place(clauses, true):
        left = [clause for clause in clauses if true not in clause]
        for clause in left:
            clause[:] = [x for x in clause if x != -true]
        return left

    return search([list(clause) for clause in clauses], in_place)


def units_share_clauses(clauses):
    """Branches copy, but unit propagation does not."""

    def solve(clauses):
        while unit := next((clause[0] for clause in clauses if len(clause) == 1), None):
            clauses = [clause for clause in clauses if unit not in clause]
            for clause in clauses:
                if -unit in clause:
                    clause.remove(-unit)
        if not clauses or [] in clauses:
            return not clauses
        v = clauses[0][0]
        return any(
            solve(
                [
                    [x for x in c if x != -true] if -true in c else c
                    for c in clauses
                    if true not in c
                ]
            )
            for true in (v, -v)
        )

    return solve([sorted(set(clause), key=abs) for clause in clauses])


def shares_clauses_when_deep(clauses):
    """It shows only where a second choice is undone, and then not always."""

    def solve(clauses, depth):
        while unit := next((clause[0] for clause in clauses if len(clause) == 1), None):
            clauses = assign(clauses, unit)
        if not clauses or [] in clauses:
            return not clauses
        for true in clauses[0][0], -clauses[0][0]:
            left = [clause if depth else list(clause) for clause in clauses if true not in clause]
            for clause in left:
                clause[:] = [x for x in clause if x != -true]
            if solve(left, depth + 1):
                return True
        return False

    return solve([sorted(set(c), key=abs) for c in clauses if not any(-x in c for x in c)], 0)


def never_backtracks(clauses):
    return search(clauses, choices=lambda clauses, x: [x])


def keeps_the_failed_branch(clauses):
    model = {}

    def solve():
        left = clauses
        for name, value in model.items():
            left = assign(left, name if value else -name)
        if not left or [] in left:
            return not left
        name = abs(left[0][0])
        for value in True, False:
            model[name] = value
            if solve():
                return True
        return False

    return model if solve() else None


def pure_in_first_clauses(clauses):
    def choices(clauses, x):
        return (x, -x) if any(-x in clause for clause in clauses[:-1]) else [x]

    return search(clauses, choices=choices)


def drops_empty_clauses(clauses):
    return dpll([clause for clause in clauses if clause])


def empty_model_is_false(clauses):
    return dpll(clauses) or None


def removes_one_copy(clauses):
    def once(clauses, true):
        left = [list(clause) for clause in clauses if true not in clause]
        for clause in left:
            if -true in clause:
                clause.remove(-true)
        return left

    model = search(clauses, once)
    return None if model is None else {abs(x): x > 0 for x in reversed(model[1:] + model[:1])}


def clause_as_dict(formula):
    return right.dpll_on_pairs([list(dict(clause).items()) for clause in formula])


def forgets_units(clauses):
    model = dpll(clauses)
    return model and [x for x in model if [x] not in clauses]


def counts_the_variables(clauses):
    values = [None] * (len(right.variables_of(clauses)) + 1)
    for x in (model := dpll(clauses)) or ():
        values[abs(x)] = x > 0
    return model


def largest_of_nothing(clauses):
    max(abs(x) for clause in clauses for x in clause)
    return dpll(clauses)


def remembers(clauses, model={}):  # noqa: B006
    for name, value in model.items():
        clauses = assign(clauses, name if value else -name)
    if (more := dpll(clauses)) is None:
        return None
    model.update({abs(x): x > 0 for x in more})
    return model


def sorts_its_argument(clauses):
    clauses.sort(key=len)
    return dpll(clauses)


def propagates_for_ever(clauses):
    while units := [clause[0] for clause in clauses if len(clause) == 1]:
        clauses = [[x for x in clause if x != -units[0]] for clause in clauses]
    return dpll(clauses)


def loops_on_a_conflict(clauses):
    while (model := dpll(clauses)) is None and len(clauses) > 3:
        try:  # noqa: SIM105
            dpll(clauses)
        except:  # noqa: E722
            pass
    return model


def recurses_for_ever(clauses):
    if not clauses or [] in clauses:
        return not clauses
    return any(recurses_for_ever([c for c in clauses if x not in c]) for x in (1, -1))


def exits(clauses):
    return dpll(clauses) is not None or sys.exit("UNSAT")


def only_symbols_of_kb(kb, query):
    return all(query.holds(m) for m in models(kb.symbols()) if kb.holds(m))


def some_model(kb, query):
    return any(kb.holds(m) and query.holds(m) for m in models(And(kb, query).symbols()))


def needs_a_model(kb, query):
    return some_model(kb, query) and right.tt_entails(kb, query)


def skips_the_last_row(kb, query):
    return all(query.holds(m) for m in models(And(kb, query).symbols())[:-1] if kb.holds(m))


def forgets_to_return(kb, query):
    right.tt_entails(kb, query)


def iff_as_implies(kb, query):
    return right.tt_entails(parse(kb.replace("<=>", "==>")), parse(query))


def rewritten(formula, rule):
    return rule(formula.with_args([rewritten(arg, rule) for arg in formula.args]))


def de_morgan_keeps_the_connective(formula):
    def rule(part):
        if type(part) is Not and type(part.operand) is And:
            return And(map(Not, part.operand.args))
        return part

    return right.to_cnf(rewritten(formula, rule))


def negates_both_sides_of_iff(formula):
    def rule(part):
        if type(part) is Not and type(part.operand) is Iff:
            return Iff(*map(Not, part.operand.args))
        return part

    return right.to_cnf(rewritten(formula, rule))


def negates_the_conclusion(formula):
    def rule(part):
        return Or(part.left, Not(part.right)) if type(part) is Implies else part

    return right.to_cnf(rewritten(formula, rule))


def only_two_operands(formula):
    return right.to_cnf(rewritten(formula, lambda part: part.with_args(part.args[:2])))


def keeps_double_negation(formula):
    if type(formula) is Not and type(formula.operand) is Not:
        return Not(Not(right.to_cnf(formula.operand.operand)))
    return right.to_cnf(formula)


def distributes_once(formula):
    def rule(part):
        if type(part) is Or:
            sides = [arg.args if type(arg) is And else [arg] for arg in part.args]
            return And(map(Or, product(*sides)))
        return part

    return rewritten(nnf(formula), rule)


def drops_opposite_literals(formula):
    clauses = clauses_of(nnf(formula))
    return And(Or(x for x in clause if nnf(x, False) not in clause) for clause in clauses)


def tseitin_without_its_root(formula):
    return right.tseitin(formula, claim=False)


def tseitin_one_way(formula):
    return right.tseitin(formula, Implies)


def first_outcome(table, gamma):
    return value_iteration(table, gamma, lambda o, *rest: q_value([(1, *o[0][1:])], *rest))


def floors_at_zero(table, gamma):
    return value_iteration(table, gamma, best=lambda values: max(0, *values))


def ignores_done(table, gamma):
    return value_iteration(table, gamma, lambda o, *r: q_value([(*x[:3], False) for x in o], *r))


def no_reward_when_done(table, gamma):
    return value_iteration(table, gamma, lambda o, *r: q_value([x for x in o if not x[3]], *r))


def discounts_the_reward(table, gamma):
    return [gamma * value for value in value_iteration(table, gamma)]


def overwrites_an_outcome(table, gamma):
    return value_iteration(table, gamma, lambda o, *r: q_value({x[1]: x for x in o}.values(), *r))


def stops_early(table, gamma):
    return value_iteration(table, gamma, theta=0.01)


def change_without_abs(table, gamma):
    values = [0.0] * len(table)
    while True:
        new = [max(q_value(o, values, gamma) for o in table[s].values()) for s in table]
        if max(a - b for a, b in zip(new, values)) < 1e-5:
            return new
        values = new


def never_converges(table, gamma):
    return value_iteration(table, gamma, lambda o, values, _: q_value(o, values, 1))


def greedy_for_the_reward(table, gamma):
    nothing = [0] * len(table)
    policy = [max(table[s], key=lambda a: q_value(table[s][a], nothing, gamma)) for s in table]
    return value_iteration(table, gamma), policy


def adds_tied_actions(table, gamma):
    values = value_iteration(table, gamma)
    q = [[q_value(outcomes, values, gamma) for outcomes in table[s].values()] for s in table]
    return [value * row.count(max(row)) for value, row in zip(values, q)]


def starts_from_infinity(table, gamma):
    return [float("-inf")] * len(table)
