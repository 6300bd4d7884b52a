"""The work of an inference method: `text`, `as_json` and `latex` of what `methods.infer` gives.

They show the work only. The caller writes the query and the verdict. With `rounds=True`,
resolution also lists every round of the textbook's algorithm, or raises a LimitError if they
run away.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any

from logicagent.kb.methods import Result, Work, backward, dpll, forward, resolution, too_much_for
from logicagent.kb.methods.clauses import EMPTY, ClauseForm
from logicagent.kb.methods.horn import Chaining
from logicagent.kb.methods.resolution import EveryPair
from logicagent.kb.methods.truth_table import TruthTable
from logicagent.kb.methods.walksat import Flip, Walk
from logicagent.kb.syntax.formula import FALSE, TRUE, Formula, opposite
from logicagent.kb.wording import model_in_words
from logicagent.render import blocks
from logicagent.render.blocks import (
    Block,
    Outline,
    Phrase,
    assignment,
    indented,
    latex_writer,
    listed,
)
from logicagent.render.json_values import json_value
from logicagent.render.logic import truth_table
from logicagent.wording import counted

_LONGEST = 1000  # lines of a search that are written out
_FLIPS_OF_FAILURE = 10  # that are written out when WalkSAT finds no model
_OUTCOMES = {
    "fact": " is a fact",
    "proved": " is proved",
    "failed": " cannot be proved",
    "known": " was proved above",
    "tried": " failed above",
    "loop": " is a goal already, so this is a loop",
}


def text(result: Result, rounds: bool = False) -> str:
    """Plain lines, with no final newline."""
    return blocks.text(describe(result, rounds))


def latex(result: Result, rounds: bool = False) -> str:
    """A part of a document: pass it, with any others, to `latex_text.document`."""
    return latex_writer.latex(describe(result, rounds))


def as_json(result: Result, rounds: bool = False) -> dict[str, Any]:
    """`method` and `work`, a list with an object for the table or for each attempt."""
    return {"method": result.method, "work": [_json(work, rounds) for work in result.work]}


def describe(result: Result, rounds: bool = False) -> Iterator[Block]:
    for work in result.work:
        match work:
            case TruthTable():
                yield from truth_table.describe(work, result)
            case Walk():
                yield from _walk(work)
            case resolution.Refutation():
                yield from _refutation(work, rounds)
            case dpll.Search():
                yield from _search(work)
            case Chaining():
                yield from _chaining(work, result.method)


def _aim(goal: Formula, action: str) -> Phrase:
    if goal == FALSE:
        return f"To prove the KB inconsistent, {action} its clauses"
    return "To prove ", goal, f", {action} the clauses of the KB and ", opposite(goal)


def _failure(goal: Formula) -> str:
    return "so the KB is satisfiable" if goal == FALSE else "so this fails"


def _refutation(work: resolution.Refutation, rounds: bool) -> Iterator[Block]:
    yield _aim(work.goal, "resolve"), ":" if rounds or work.proof else "."
    if rounds:
        yield indented(map(work.form.formula, work.clauses))
        for number, found in enumerate(_rounds(work), 1):
            if found:
                yield f"Round {number} adds {counted(len(found), 'clause')}:"
                yield indented((new, ", from ", a, " and ", b) for new, a, b in found)
            else:
                yield f"Round {number} adds nothing."
        if work.proof:
            yield "False is the empty clause. A refutation needs only these steps:"
    ending = _failure(work.goal)
    yield work.proof or f"Resolution runs out of new clauses without the empty one, {ending}."


def _rounds(work: resolution.Refutation) -> list[list[list[Formula]]]:
    """For each round, each new clause with its two parents."""
    with too_much_for("the rounds of resolution", "without the rounds, resolution can do it"):
        found = resolution.pl_resolution(work.clauses, EveryPair())
    return [[[*map(work.form.formula, (new, *added[new]))] for new in added] for added in found]


def _search(work: dpll.Search) -> Iterator[Block]:
    yield _aim(work.goal, "look for a model of"), ":"
    moves = [(step.depth, _dpll_step(step, work.form)) for step in work.moves[:_LONGEST]]
    yield _outline(moves, len(work.moves))
    if work.proved:
        yield "There is no model, which proves it."
    else:
        yield f"That is a model, {_failure(work.goal)}."


def _dpll_step(step: dpll.SearchStep, form: ClauseForm) -> Phrase:
    clause = form.formula(step.clause or ())
    if step.kind == "model":
        return "every clause is true"
    if step.kind == "conflict":
        return "conflict: ", clause, " is false"
    value = assignment({form.symbol(step.literal): step.literal > 0})
    if step.kind == "guess":
        return "guess ", value
    return value, ", a pure symbol" if step.kind == "pure" else (", by unit clause ", clause)


def _chaining(work: Chaining[Any], method: str) -> Iterator[Block]:
    if not work.chains:
        yield "There is nothing to derive: ", work.goal, " is true in every model."
    for chain in work.chains:
        aim = "the KB inconsistent" if work.goal == FALSE else work.goal
        given = ("suppose ", listed(chain.supposed), " and ") if chain.supposed else ()
        way = "forward to " if method == "forward" else "backward from "
        yield "To prove ", aim, ", ", given, "chain ", way, listed(chain.targets, " or "), ":"
        moves = [_chain_step(step) for step in chain.moves[:_LONGEST]]
        yield _outline(moves or [(0, "there is no fact to start from")], len(chain.moves))
        if chain.reached is None:
            yield f"Nothing more can be derived, {_failure(work.goal)}."
        else:
            yield chain.reached, " is derived."


def _chain_step(step: forward.AgendaStep | backward.GoalStep) -> tuple[int, Phrase]:
    if isinstance(step, forward.AgendaStep):
        fires = (" fires ", listed((rule.formula for rule in step.fired), " and "))
        return 0, (step.symbol, fires if step.fired else "")
    if step.rule:
        return step.depth, (step.symbol, ": try ", step.rule.formula)
    return step.depth, (step.symbol, _OUTCOMES[step.kind])


def _walk(walk: Walk) -> Iterator[Block]:
    if walk.goal == TRUE:
        yield "Look for a model of the KB:"
    else:
        yield "Look for a model in which ", walk.goal, " holds:"
    shown = walk.flips[: _FLIPS_OF_FAILURE if walk.model is None else _LONGEST]
    start = 0, f"start at random ({model_in_words(walk.start)})"
    flips = [(0, (f"{n}. ", _flip(flip, walk.form))) for n, flip in enumerate(shown, 1)]
    yield _outline([start, *flips], 1 + len(walk.flips))
    done = counted(len(walk.flips), "flip")
    if walk.model is not None:
        model = model_in_words(walk.model, set(walk.goal.symbols()))
        yield f"A model is found after {done} ({model})."
    elif EMPTY in walk.clauses:
        yield "No model is found, as the clause False has no symbol to flip."
    else:
        yield f"No model is found in {done}. That does not show that there is none."


def _flip(flip: Flip, form: ClauseForm) -> Phrase:
    how = "at random" if flip.at_random else "greedy"
    result = f" to {str(flip.literal > 0).lower()} ({how}), leaving {flip.false_clauses:,} false"
    return form.formula(flip.clause), " is false: flip ", form.symbol(flip.literal), result


def _outline(items: list[tuple[int, Phrase]], total: int) -> Outline:
    """The first of `total` lines, and one that counts the rest."""
    rest = total - len(items)
    return Outline([*items, (0, f"… and {rest} more, which JSON lists")] if rest > 0 else items)


def _json(work: Work, rounds: bool) -> dict[str, Any]:
    if isinstance(work, TruthTable):
        return truth_table.as_json(work)
    fields: dict[str, Any] = {"goal": str(work.goal)}
    if not isinstance(work, Walk):
        fields["proved"] = work.proved
    if isinstance(work, Chaining):
        return fields | {"chains": [json_value(vars(chain)) for chain in work.chains]}
    written = cache(lambda clause: str(work.form.formula(clause)))

    def move(step: dpll.SearchStep | Flip) -> dict[str, Any]:
        literal = str(work.form.literal(step.literal)) if step.literal else None
        clause = None if step.clause is None else written(step.clause)
        return step._asdict() | {"literal": literal, "clause": clause}

    fields["clauses"] = list(map(written, work.clauses))
    if isinstance(work, Walk):
        flips = list(map(move, work.flips))
        return fields | {
            "start": json_value(work.start),
            "flips": flips,
            "model": json_value(work.model),
        }
    if isinstance(work, dpll.Search):
        return fields | {"moves": list(map(move, work.moves))}
    fields["proof"] = json_value(work.proof)
    if rounds:
        added = json_value(_rounds(work))
        fields["rounds"] = [
            [{"clause": new, "from": old} for new, *old in found] for found in added
        ]
    return fields
