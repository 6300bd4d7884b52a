"""What a player sees."""

from collections.abc import Iterator, Sequence

from logicagent.errors import InputError
from logicagent.kb import TRUE, Formula, Verdict
from logicagent.render.logic import evidence
from logicagent.render.trace import maps, text
from logicagent.render.trace.scene import Scene
from logicagent.render.trace.text import value, wrapped
from logicagent.teaching.game import Game
from logicagent.teaching.quiz import Mistake
from logicagent.trace.events import Step, key
from logicagent.worlds import Plan, Square
from logicagent.worlds.grid import name

_WHOLE_MAP = 32  # squares across and down
COMMANDS = {
    "go X,Y": "walk there, through squares that are proved safe",
    "hint": "what the agent would do, and why",
    "follow": "do that",
    "ask FORMULA": "entailed, refuted or unknown?",
    "why X,Y": "the proof of a square's labels; a formula will do too",
    "prove X,Y": "the same, with every inference rule named",
    "kb": "the sentences told so far",
    "map": "the map again",
    "undo": "take back the last action",
    "quit": "stop",
}
COMMAND_WORDS = [*(each.split()[0] for each in COMMANDS), "help"]


def scene(game: Game) -> Scene:
    seen = Scene(game.start)
    for step in [*game.steps, game.now]:
        seen.apply(_as_known(step))
    return seen


def _as_known(step: Step) -> Step:
    """A trace shows where the agent really is. A player who is lost must not see that."""
    return step._replace(at=None) if step.lost else step


def welcome(game: Game) -> Iterator[str]:
    yield from text.header(game.start._replace(agent=f"advised by the {game.adviser}"), False)
    yield from _actions(game)
    yield from _words("  also     ", ", ".join(COMMAND_WORDS))


def manual(game: Game) -> Iterator[str]:
    yield from _actions(game)
    yield "           A first letter is enough, and a line may hold several."
    yield from (f"  {command:<12} {meaning}" for command, meaning in COMMANDS.items())


def _actions(game: Game) -> Iterator[str]:
    return wrapped("  actions  ", text.action_list(game.world.actions))


def situation(game: Game, told: bool = True) -> Iterator[str]:
    yield from _heading(game)
    yield from maps.in_text(scene(game))
    if told and game.now.told:
        yield from text.told(game.now)
    off_map = [
        f"{subject}: {', '.join(labels)}"
        for subject, labels in game.known.labels.items()
        if labels and not isinstance(subject, tuple)
    ]
    if off_map:
        yield from wrapped("  known  ", text.few(off_map), "   ")


def _heading(game: Game) -> Iterator[str]:
    now = _as_known(game.now)
    pieces = [*text.pose(now), f"score {value(game.world.score)}", f"percept {value(now.percept)}"]
    yield from wrapped(f"Step {now.step}   ", pieces, "  ")


def ending(game: Game) -> Iterator[str]:
    if game.over:
        return text.ending(game.end())
    return iter([f"You stop at step {game.now.step}, with a score of {value(game.world.score)}."])


def truth(game: Game) -> Iterator[str]:
    if not game.start.squares:
        return
    yield "The true map:"
    # What has been taken away is still drawn, since the player will want to see where it was.
    changed = {key(at): sign for at, sign in game.world.changes().items() if sign}
    if max(game.start.size) <= _WHOLE_MAP:
        yield from maps.true_in_text(game.start._replace(hidden={**game.start.hidden, **changed}))
    else:
        last = scene(game)
        last.changed = changed
        last.at, last.facing = game.world.at, game.world.facing
        yield from maps.in_text(last, reveal=True)
    yield from text.legend("  ", game.start.map_legend)


def hint(game: Game, plan: Plan | None) -> Iterator[str]:
    if plan is None:
        yield f"The {game.adviser} agent sees no way forward from here."
        return
    if plan.heat:
        title, values = plan.heat()
        seen = scene(game)
        seen.heat[title] = {key(square): number for square, number in values.items()}
        yield from maps.in_text(seen, heats=[title])
    for choice, worth in plan.weighed():
        yield from _words(f"  weigh  {worth:9.5g}  ", choice)
    yield from wrapped("  hint   ", text.plan_words(plan.reason, plan.actions))


def warning(game: Game, square: Square, danger: Formula) -> Iterator[str]:
    if danger == TRUE:  # in plain sight
        return iter([f"Careful: {name(square)} is deadly."])
    certain = game.weigh(danger).verdict is Verdict.ENTAILED
    state, ground = ("deadly", "entailed") if certain else ("not proved safe", "not ruled out")
    return _words("", f"Careful: {name(square)} is {state}, as {danger} is {ground}.")


def refusal(error: InputError) -> Iterator[str]:
    return iter([f"Sorry: {error}"]) if error.column else _words("Sorry: ", str(error))


def answer(game: Game, formula: Formula) -> Iterator[str]:
    return _words("", evidence.verdict(game.weigh(formula)))


def why(game: Game, formula: Formula, full: bool, lead: str = "") -> Iterator[str]:
    found = game.weigh(formula)
    yield from _words(lead, evidence.verdict(found))
    yield from evidence.shown(found, scene(game), game.is_on_map, full)


def why_square(game: Game, square: Square, full: bool) -> Iterator[str]:
    """The case for each label. With none, the first question shows what is still open."""
    asked = game.questions(square)
    labelled = [each for each in asked if game.known.has(square, each.label)]
    for question in labelled:
        yield from why(game, question.formula, full, f"{name(square)} {question.label}  ")
    if not labelled:
        yield f"{name(square)} has no label."
        for question in asked[:1]:
            yield from why(game, question.formula, full, f"{question.label} would need ")


def sentences(game: Game) -> Iterator[str]:
    seen = scene(game)
    for number, sentence in enumerate(seen.sentences):
        yield from wrapped("  ", text.noted([sentence], seen.notes.get(number)), "   ", hang=2)


def puzzle(game: Game, squares: Sequence[Square], labels: Sequence[str]) -> Iterator[str]:
    """The percepts with no labels, and a * on each square that is asked about."""
    seen = scene(game)
    seen.labels = {key(square): ["*"] for square in squares}
    yield from _heading(game)
    yield from maps.in_text(seen)
    yield from _words("", f"Label each * with {', '.join(labels)} or none. Enter skips one.")


def marking(game: Game, square: Square, mistakes: Sequence[Mistake]) -> Iterator[str]:
    right = " ".join(game.known.labels.get(square, ())) or "none"
    yield f"No, the answer is {right}." if mistakes else f"Right: {right}."
    for label, missed, found, wanted in mistakes:
        claim = {Verdict.ENTAILED: "proved", Verdict.REFUTED: "ruled out"}.get(wanted, "open")
        says = f"{label} says that {found.formula} is {claim}"
        if found.verdict is Verdict.UNKNOWN and not missed:
            yield from _words("  ", f"{says}. But this fits every percept:")
            yield from evidence.worlds(
                found, scene(game), game.is_on_map, [wanted is Verdict.REFUTED]
            )
        else:
            turn = ", and it is:" if missed else f". But it is {found.verdict}:"
            yield from _words("  ", says + turn)
            yield from evidence.shown(found, scene(game), game.is_on_map)


def _words(lead: str, sentence: str) -> Iterator[str]:
    return wrapped(lead, sentence.split())
