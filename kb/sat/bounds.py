"""A *problem* is a tuple of constraints on variables numbered from 1. Each constraint is a low and
a high bound on how many of some literals are true."""

from logicagent.kb.sat.tseitin import Bounded, Clause, Encoder, Variables

Problem = tuple[Bounded, ...]


def size_of(problem: Problem) -> int:
    return max(max(map(abs, literals), default=0) for _, _, literals in problem)


def encode_bounds(problem: Problem, size: int) -> tuple[list[list[Clause]], Variables]:
    """The clauses of each lower and upper bound in turn, on `size` variables and extra ones."""
    variables, groups = Variables(), []
    for _ in range(size):
        variables.new()
    for low, high, literals in problem:
        for k, inputs in (
            (low, literals),
            (len(literals) - high, [-literal for literal in literals]),
        ):
            encoder = Encoder(variables)
            if k > 0:
                encoder.clauses.append(list(inputs) if k == 1 else [encoder.at_least(k, inputs)])
            groups.append(encoder.clauses)
    return groups, variables
