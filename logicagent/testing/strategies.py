"""Hypothesis strategies for formulas and clauses, for property tests of your own."""

from collections.abc import Sequence

from hypothesis import strategies as st

from logicagent import kb
from logicagent.kb import And, Formula, Iff, Implies, Not, Or
from logicagent.kb.syntax.formula import Count, Variadic

__all__ = ["clauses", "formulas"]


def formulas(
    atoms: str | Sequence[Formula] = "A B C D",
    connectives: Sequence[type[Formula]] = (Not, And, Or, Implies, Iff),
    max_leaves: int = 10,
) -> st.SearchStrategy[Formula]:
    """`atoms` names the symbols, or lists them, perhaps with `TRUE` and `FALSE`."""

    def compound(parts: st.SearchStrategy[Formula]) -> st.SearchStrategy[Formula]:
        several = st.lists(parts, min_size=2, max_size=4)

        def of(connective: type[Formula]) -> st.SearchStrategy[Formula]:
            if issubclass(connective, Count):
                return st.builds(connective, st.integers(0, 4), several)
            if issubclass(connective, Variadic):
                return st.builds(connective, several)
            return (
                st.builds(Not, parts) if connective is Not else st.builds(connective, parts, parts)
            )

        return st.one_of([of(connective) for connective in connectives])

    leaves = kb.symbols(atoms) if isinstance(atoms, str) else list(atoms)
    return st.recursive(st.sampled_from(leaves), compound, max_leaves=max_leaves)


def clauses(
    variables: int = 5, max_clauses: int = 12, max_length: int = 3
) -> st.SearchStrategy[list[list[int]]]:
    """Lists of lists of signed integers. Any list may be empty, and a variable may be repeated."""
    literals = st.sampled_from([sign * v for v in range(1, variables + 1) for sign in (1, -1)])
    clause = st.lists(literals, min_size=1, max_size=max_length)
    # Were empty clauses as common as others, hardly any example would have a model.
    usual = st.lists(clause, max_size=max_clauses)
    return usual | usual | st.lists(clause | st.builds(list), max_size=max_clauses)
