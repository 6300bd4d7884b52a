"""The cave: watch an agent, play, and ask the knowledge base at any step."""

import re
from functools import lru_cache
from itertools import chain, repeat

from logicagent import examples
from logicagent.episode import Run, run
from logicagent.errors import blamed_on, check_choice
from logicagent.kb import Verdict
from logicagent.render import html
from logicagent.render.trace import layout
from logicagent.render.trace import play as view
from logicagent.site.jobs import Json, markup, shown, whole_number
from logicagent.source import Source
from logicagent.teaching import quiz
from logicagent.teaching.cave_rules import textbook
from logicagent.teaching.game import Game
from logicagent.trace.events import key
from logicagent.worlds import Square, grid
from logicagent.worlds.wumpus import WumpusWorld
from logicagent.worlds.wumpus.maps import read_cave

AGENTS = "cautious", "gambler", "hybrid"  # the optimal agent needs scipy, which a browser lacks


def generate(size: str, seed: str) -> Json:
    with blamed_on("size"):
        return {"cave": str(WumpusWorld(size=size, seed=whole_number(seed, "seed")).cave)}


def pick(size: str, seed: str) -> Json:
    """The first cave from this seed on with a calm start. In a third of all caves a breeze or a
    stench there leaves nothing safe, and so nothing to watch."""
    for lucky in map(str, range(first := whole_number(seed, "seed"), first + 50)):
        cave = read_cave(Source(generate(size, lucky)["cave"]))
        if {*cave.pits, *cave.wumpuses}.isdisjoint(grid.beside(cave.start)):
            break
    return {"cave": str(cave), "seed": lucky}


def rules(cave: str) -> Json:
    """The built-in axioms as a text to edit: the shipped templates, if they fit this cave."""
    variant = _world(cave, "").variant
    if (variant.height, variant.start, variant.wumpuses) == (variant.width, (1, 1), 1):
        templates = examples.text("cave").partition("let N = 4")[2]
        narrow = re.sub(" +#", "  #", templates)  # comments in a column would wrap in the editor
        return {"axioms": f"let N = {variant.width}{narrow}"}
    return {"axioms": "\n".join(f"{rule.formula}  # {rule.note}" for rule in textbook(variant))}


def watch(cave: str, axioms: str, agent: str) -> Json:
    watched = _run(cave, axioms, agent)
    stuck = not axioms.strip() and watched.steps[0].action == "Climb"
    return {"page": html.page(watched), "stuck": stuck}


def play(
    cave: str, axioms: str, agent: str, moves: str, quizzed: str, labels: str, quizzes: str
) -> Json:
    """The game after these moves. `quizzes` has a line for each, with the `labels` given before
    it. Until a quiz is answered, the newest labels are kept back."""
    game, marks = _game(cave, axioms, agent, []), []
    for action, given in zip(moves.split(), chain(quizzes.split("\n"), repeat(""))):
        if not game.over:
            marks += [not mistakes for _, mistakes in _marked(game, given)]
            game.move(check_choice(action, WumpusWorld.actions, "moves"))
    marked = [] if game.over else _marked(game, labels)
    marks += [not mistakes for _, mistakes in marked]
    reply: Json = {
        "played": " ".join(str(step.action) for step in game.steps),
        "score": f"Score {game.world.score}",
        "total": f"{sum(marks)} of {len(marks)} right" if marks else "",
        "results": [_marking(game, *square) for square in marked],
    }
    start = game.start._replace(agent=f"advised by the {agent}")
    if game.over:
        page, ending = html.page([start, *game.steps, game.end()]), markup(view.ending(game))
        return reply | {"page": page, "over": True, "results": [{"html": ending}]}
    asked = quiz.squares_to_label(game) if quizzed and not labels else []
    now = game.now._replace(labels={}, derived=[], why={}) if asked else game.now
    story = html.story([start, *game.steps, now, game.end()])
    story["frames"][-2]["action"] = "yours to choose"
    if asked:  # a drawn world would give the answer away
        story["frames"][-2]["why_not"] = [[key(at), None] for at in grid.squares(*start.size)]
        reply["quiz"] = [[grid.name(at), quiz.labels_on_offer(game, at)] for at in asked]
    else:
        plan = game.hint()
        hint = [layout.plan(plan.reason, plan.actions)] if plan else view.hint(game, None)
        reply["hint"] = markup(hint)
    return reply | {"page": html.page_of(story, "replay.js")}


def ask(
    cave: str, axioms: str, agent: str, mode: str, moves: str, review: str, step: str, formula: str
) -> Json:
    """What the knowledge base says after `step` actions of the agent, or after the player's: all
    of them, unless a finished game is under `review` at an earlier one."""
    actions = moves.split()[: whole_number(review, "review") if review else None]
    if mode != "play":
        steps = _run(cave, axioms, agent).steps[: whole_number(step, "step")]
        actions = [str(taken.action) for taken in steps]
    game = _game(cave, axioms, agent, actions)
    with blamed_on("formula"):
        evidence = game.weigh(formula.rstrip("? "))
    when = "At the end, " if game.over else f"At step {game.now.step}, "
    subject = "the knowledge base" if evidence.verdict is Verdict.INCONSISTENT else evidence.formula
    headline = when, subject, f" is {evidence.verdict}."
    return shown(str(evidence.verdict), [headline, *view.why(game, evidence)], axioms)


def _world(cave: str, axioms: str) -> WumpusWorld:
    own = Source(axioms, "axioms") if axioms.strip() else None
    with blamed_on("cave", instead_of=""), blamed_on("axioms" if own else None):
        return WumpusWorld(read_cave(Source(cave, "cave")), axioms=own)


@lru_cache(maxsize=1)
def _run(cave: str, axioms: str, agent: str) -> Run:
    return run(_world(cave, axioms), check_choice(agent, AGENTS, "agent"))


def _game(cave: str, axioms: str, agent: str, actions: list[str]) -> Game:
    game = Game(_world(cave, axioms), check_choice(agent, AGENTS, "agent"))
    for action in actions:
        if not game.over:
            game.move(check_choice(action, WumpusWorld.actions, "moves"))
    return game


def _marked(game: Game, labels: str) -> list[tuple[Square, list[quiz.Mistake]]]:
    """`labels` has those of each square that was asked about, with semicolons between."""
    answers = zip(quiz.squares_to_label(game), labels.split(";")) if labels else ()
    return [
        (at, quiz.mistakes(game, at, quiz.read_labels(given, quiz.labels_on_offer(game, at))))
        for at, given in answers
    ]


def _marking(game: Game, square: Square, mistakes: list[quiz.Mistake]) -> Json:
    words, *evidence = view.marking(game, square, mistakes)
    verdict, sign = ("wrong", "✗") if mistakes else ("correct", "✓")
    return shown(verdict, [f"{sign} {grid.name(square)} {words}", *evidence])
