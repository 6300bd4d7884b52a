"""What a player sees, at a terminal or on the site."""

from collections.abc import Iterator, Sequence

from logicagent.kb import Explanation, Formula, Or, Verdict
from logicagent.kb.answer import TOO_LONG
from logicagent.kb.proofs.proof import Proof, Rule, Step
from logicagent.kb.syntax.formula import as_literal, operands
from logicagent.render.blocks import Block, Labelled, Pieces, indented
from logicagent.render.trace import Scene, few, layout, maps, row, shortened, why_not
from logicagent.teaching.game import Evidence, Game
from logicagent.teaching.quiz import Mistake
from logicagent.trace.events import key
from logicagent.why_not import letters
from logicagent.worlds import Plan, Square
from logicagent.worlds.grid import name

_WHOLE_MAP = 32  # squares across and down
_ALIGNED = 44  # characters of the longest formula that a proof's reasons are lined up after
_VERDICTS = {
    Verdict.ENTAILED: "true in every world that fits the percepts",
    Verdict.REFUTED: "false in every world that fits the percepts",
    Verdict.UNKNOWN: "the percepts leave it open",
    Verdict.INCONSISTENT: "no world fits both the rules and the percepts",
}


def _scene(game: Game) -> Scene:
    scene = Scene(game.start)
    for step in [*game.steps, game.now]:
        scene.apply(step._replace(at=None) if step.lost else step)
    return scene


def _position(game: Game, scene: Scene) -> list[Block]:
    """The scene has no place for a player who is lost, though the step has."""
    score = f"score {layout.value(game.world.score)}"
    return [layout.heading(game.now._replace(at=scene.at), score), maps.figure(scene)]


def situation(game: Game, told: bool = True) -> Iterator[Block]:
    scene = _scene(game)
    yield from _position(game, scene)
    if told:
        yield from layout.told(scene, game.now)
    yield from layout.known(scene)


def sentences(game: Game) -> Iterator[Block]:
    scene = _scene(game)
    yield indented(layout.sentence(s, scene.notes.get(n)) for n, s in enumerate(scene.sentences))


def ending(game: Game) -> Iterator[Block]:
    yield from layout.ending(game.end())
    for last in game.steps[-1:]:
        yield from why_not.gave_up(_scene(game), last)


def truth(game: Game) -> Iterator[Block]:
    # What has been taken away is still drawn, since the player will want to see where it was.
    changed = {key(at): sign for at, sign in game.world.changes().items() if sign}
    if max(game.start.size) <= _WHOLE_MAP:
        hidden = {**game.start.hidden, **changed}
        yield from maps.true_map(game.start._replace(title="The true map:", hidden=hidden))
    else:
        scene = _scene(game)
        scene.changed, scene.at, scene.facing = changed, game.world.at, game.world.facing
        yield "The true map:"
        yield maps.figure(scene, reveal=True)
        yield maps.legend(game.start.map_legend)


def hint(game: Game, plan: Plan | None) -> Iterator[Block]:
    if plan is None:
        yield f"The {game.adviser} agent sees no way forward from here."
        return
    if plan.heat:
        title, values = plan.heat()
        scene = _scene(game)
        scene.heat[title] = {key(square): number for square, number in values.items()}
        yield maps.figure(scene, heats=[title])
    yield layout.weighed(plan.weighed())
    yield row("hint", layout.plan(plan.reason, plan.actions))


def warning(game: Game, square: Square, danger: Formula) -> str:
    certain = game.weigh(danger).verdict is Verdict.ENTAILED
    return f"Careful: {why_not.risk(key(square), [str(danger)], certain)}"


def verdict(evidence: Evidence) -> str:
    return f"{evidence.formula}: {evidence.verdict} ({_VERDICTS[evidence.verdict]})"


def why_square(game: Game, square: Square, full: bool) -> Iterator[Block]:
    """The case for each label. With none, the first question shows what is still open."""
    asked = game.questions(square)
    held = [question for question in asked if game.known.has(square, question.label)]
    if not held:
        yield f"{name(square)} has no label."
    for label, formula, _ in held or asked[:1]:
        evidence = game.weigh(formula)
        lead = f"{name(square)} {label} " if held else f"{label} would need"
        yield Labelled(lead, [verdict(evidence)], len(lead) + 1, level=0)
        yield from why(game, evidence, full)


def why(game: Game, evidence: Evidence, full: bool = False) -> Iterator[Block]:
    """A proof of the verdict or of the contradiction or, for unknown, a world each way."""
    if evidence.verdict is Verdict.UNKNOWN:
        yield from _worlds(game, evidence, [True, False])
        yield from why_not.too_weak(game.weakness(evidence.formula))
        return
    for number, explanation in enumerate(evidence.proofs()):
        if number:
            yield ""
        yield from _proof(explanation, full)


def _proof(explanation: Explanation, full: bool) -> Iterator[Block]:
    if explanation.proof is None:
        used = few([shortened(str(sentence)) for sentence in explanation.sentences])
        yield indented([*used, TOO_LONG])
        return
    steps = explanation.proof.steps if full else outline(explanation.proof)
    formulas = [shortened(str(step.formula)) for step in steps]
    width = max((len(formula) for formula in formulas if len(formula) <= _ALIGNED), default=0)
    for step, formula in zip(steps, formulas):
        line = Pieces([formula.ljust(width), _reason(step, full)], 2, hang=4)
        yield Labelled(f"{step.number:>5}.", [line], 1, level=0)


def outline(proof: Proof) -> list[Step]:
    """The premises, the clauses and the conclusion, without the rewriting between them."""
    kept: list[Step] = []
    rests_on: dict[int, set[int]] = {}  # for each line, the kept ones that stand for it
    for step in proof:
        cites = {number for cited in step.cites for number in rests_on[cited]}
        is_clause = all(map(as_literal, operands(step.formula, Or)))
        if is_clause or step.rule in (Rule.PREMISE, Rule.ASSUMPTION) or step is proof.steps[-1]:
            kept.append(step._replace(number=len(kept) + 1, cites=tuple(sorted(cites))))
            cites = {len(kept)}
        rests_on[step.number] = cites
    return kept


def _reason(step: Step, full: bool) -> str:
    if step.rule is Rule.PREMISE:
        return step.note or "a rule of the world"
    if full or not step.cites or step.rule is Rule.CONTRADICTION:
        return step.reason
    return f"from {', '.join(map(str, step.cites))}"


def _worlds(game: Game, evidence: Evidence, truths: Sequence[bool]) -> Iterator[Block]:
    """For each truth value, a world that fits the percepts and gives the formula that value.
    It is drawn around the formula's first square, or else around the agent."""
    scene, worlds, notes = _scene(game), [], []
    squares = [symbol.index for symbol in evidence.formula.symbols() if game.is_on_map(symbol)]
    for truth in truths:
        title, facts = f"a world where it is {str(truth).lower()}", evidence.world(truth)
        placed = list(filter(game.is_on_map, facts))
        worlds.append((title, letters(placed), squares[0] if squares else scene.at))
        stems = (fact.stem.name for fact in placed)
        notes += [f"{stem[0]} is {stem}" for stem in stems if stem[1:]]
        others = [str(fact) for fact in facts if fact not in placed]
        if others or not game.start.squares:
            notes.append(f"{title} has {' '.join(few(others)) or 'nothing'} true")
    yield from why_not.world_maps(scene, worlds)
    yield indented(dict.fromkeys(notes))


def unlabelled(game: Game, squares: Sequence[Square]) -> Scene:
    """The percepts with no labels, and a * on each square that is asked about."""
    scene = _scene(game)
    scene.labels = {key(square): ["*"] for square in squares}
    return scene


def quiz(game: Game, squares: Sequence[Square], labels: Sequence[str]) -> Iterator[Block]:
    yield from _position(game, unlabelled(game, squares))
    yield f"Label each * with {', '.join(labels)} or none. Enter skips one."


def marking(game: Game, square: Square, mistakes: Sequence[Mistake]) -> Iterator[Block]:
    """Whether the answer was right, and then the evidence against each mistake."""
    right = " ".join(game.known.labels.get(square, ())) or "none"
    yield f"No, the answer is {right}." if mistakes else f"Right: {right}."
    yield from refutations(game, mistakes)


def refutations(game: Game, mistakes: Sequence[Mistake]) -> Iterator[Block]:
    """For each mistake a proof, or a world that fits the percepts and not the answer."""
    for label, missed, evidence, wanted in mistakes:
        claim = {Verdict.ENTAILED: "proved", Verdict.REFUTED: "ruled out"}.get(wanted, "open")
        says = f"{label} says that {evidence.formula} is {claim}"
        if evidence.verdict is Verdict.UNKNOWN and not missed:
            yield indented([f"{says}. But this fits every percept:"])
            yield from _worlds(game, evidence, [wanted is Verdict.REFUTED])
        else:
            turn = ", and it is:" if missed else f". But it is {evidence.verdict}:"
            yield indented([says + turn])
            yield from why(game, evidence)
