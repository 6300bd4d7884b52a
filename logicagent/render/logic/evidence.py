"""Proofs in outline, and drawn worlds that fit the percepts."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy

from logicagent.kb import Explanation, Or, Symbol, Verdict
from logicagent.kb.answer import TOO_LONG
from logicagent.kb.proofs.proof import Proof, Rule, Step
from logicagent.kb.syntax.formula import as_literal, operands
from logicagent.render.grid.text import arranged
from logicagent.render.trace import maps
from logicagent.render.trace.scene import Scene, shortened
from logicagent.render.trace.text import few, legend, wrapped
from logicagent.teaching.game import Evidence
from logicagent.trace.events import key
from logicagent.worlds import Square

_ALIGNED = 44
_SIDE = 9  # of a drawn world, around the square in question
OnMap = Callable[[Symbol], bool]


def verdict(evidence: Evidence) -> str:
    meaning = {
        Verdict.ENTAILED: "true in every world that fits the percepts",
        Verdict.REFUTED: "false in every world that fits the percepts",
        Verdict.UNKNOWN: "the percepts leave it open",
        Verdict.INCONSISTENT: "no world fits both the rules and the percepts",
    }[evidence.verdict]
    return f"{evidence.formula}: {evidence.verdict} ({meaning})"


def shown(evidence: Evidence, scene: Scene, on_map: OnMap, full: bool = False) -> Iterator[str]:
    """A proof of the verdict or of the contradiction or, for unknown, a world each way."""
    if evidence.verdict is Verdict.UNKNOWN:
        yield from worlds(evidence, scene, on_map, [True, False])
        return
    if evidence.verdict is Verdict.INCONSISTENT:
        yield from _proof(evidence.kb.why(evidence.formula), full)
        return
    for number, explanation in enumerate(evidence.proofs()):
        if number:
            yield ""
        yield from _proof(explanation, full)


def _proof(explanation: Explanation, full: bool) -> Iterator[str]:
    if explanation.proof is None:
        for sentence in few([shortened(str(each)) for each in explanation.sentences]):
            yield from wrapped("    ", sentence.split(), hang=2)
        yield f"    {TOO_LONG}"
        return
    steps = explanation.proof.steps if full else outline(explanation.proof)
    formulas = [shortened(str(step.formula)) for step in steps]
    width = max((len(each) for each in formulas if len(each) <= _ALIGNED), default=0)
    for step, formula in zip(steps, formulas):
        pieces = [formula.ljust(width), reason(step, full)]
        yield from (line.rstrip() for line in wrapped(f"{step.number:>5}. ", pieces, "  ", hang=4))


def outline(proof: Proof) -> list[Step]:
    """The premises, the clauses and the conclusion, without the rewriting between them."""
    kept: list[Step] = []
    rests_on: dict[int, set[int]] = {}  # for each line, the kept ones that stand for it
    for step in proof:
        cites = {each for cited in step.cites for each in rests_on[cited]}
        is_clause = all(map(as_literal, operands(step.formula, Or)))
        if is_clause or step.rule in (Rule.PREMISE, Rule.ASSUMPTION) or step is proof.steps[-1]:
            kept.append(step._replace(number=len(kept) + 1, cites=tuple(sorted(cites))))
            cites = {len(kept)}
        rests_on[step.number] = cites
    return kept


def reason(step: Step, full: bool) -> str:
    if step.rule is Rule.PREMISE:
        return step.note or "a rule of the world"
    if full or not step.cites or step.rule is Rule.CONTRADICTION:
        return step.reason
    return f"from {', '.join(map(str, step.cites))}"


def worlds(
    evidence: Evidence, scene: Scene, on_map: OnMap, truths: Sequence[bool]
) -> Iterator[str]:
    """For each truth value, a world that fits the percepts and gives the formula that value."""
    view = _around(scene, [each.index for each in evidence.formula.symbols() if on_map(each)])
    panels = []
    for truth in truths:
        title = f"    a world where it is {str(truth).lower()}"
        panels.append([title, *_world(view, evidence.world(truth), on_map)])
    yield from arranged(panels)
    if view.start.size != scene.start.size:
        yield f"    (part of the {maps.whole(scene.start)} map)"


def _around(scene: Scene, squares: Sequence[Square]) -> Scene:
    """The scene, cut down to what is near the first of the squares, or else the agent."""
    view = copy(scene)
    xs, ys = maps.whole(scene.start).around(squares[0] if squares else scene.at, _SIDE, _SIDE)
    view.start = scene.start._replace(size=[len(xs), len(ys)], corner=[xs.start, ys.start])
    return view


def _world(view: Scene, facts: Sequence[Symbol], on_map: OnMap) -> Iterator[str]:
    """Each true symbol's initial stands on its square. The others are listed."""
    drawn, initials = copy(view), {}
    drawn.labels = {}
    for symbol in filter(on_map, facts):
        square, stem = key(symbol.index), symbol.stem.name
        drawn.labels[square] = [*drawn.labels.get(square, ()), stem[0]]
        initials[stem[0]] = stem
    yield from maps.in_text(drawn)
    if meanings := {letter: f"is {stem}" for letter, stem in initials.items() if stem != letter}:
        yield from legend("    ", meanings)
    if others := [str(symbol) for symbol in facts if not on_map(symbol)]:
        yield from wrapped("    true: ", few(others))
