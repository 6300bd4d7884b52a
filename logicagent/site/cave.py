"""The cave: watch an agent, play, and ask the knowledge base at any step."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

from logicagent import examples
from logicagent.episode import Run, run
from logicagent.errors import blamed_on
from logicagent.kb import Verdict
from logicagent.render import html
from logicagent.render.blocks import Block, Heading, html_writer
from logicagent.render.trace import layout
from logicagent.render.trace import play as view
from logicagent.site.jobs import Json, chosen, whole_number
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


def rules(cave: str) -> Json:
    """The built-in axioms as a text to edit: the shipped templates, if they fit this cave."""
    variant = _world(cave, "").variant
    if (variant.height, variant.start, variant.wumpuses) == (variant.width, (1, 1), 1):
        templates = examples.text("cave").partition("let N = 4")[2]
        return {"axioms": f"let N = {variant.width}{templates}"}
    return {"axioms": "\n".join(f"{rule.formula}  # {rule.note}" for rule in textbook(variant))}


def watch(cave: str, axioms: str, agent: str) -> Json:
    return {"page": html.page(_run(cave, axioms, agent))}


def play(cave: str, axioms: str, agent: str, moves: str, quizzed: str, labels: str) -> Json:
    """The game after these moves. Until a quiz is answered, the newest labels are kept back."""
    game = _game(cave, axioms, agent, moves.split())
    start = game.start._replace(agent=f"advised by the {agent}")
    if game.over:
        ending = html_writer.html(layout.ending(game.end()))
        page, played = html.page([start, *game.steps, game.end()]), moves.split()[: len(game.steps)]
        return {"page": page, "over": True, "html": ending, "played": " ".join(played)}
    asked = quiz.squares_to_label(game) if quizzed else []
    reply: Json = {"html": html_writer.html(_marking(game, asked, labels) if labels else [])}
    now = game.now
    if asked and not labels:
        now = now._replace(labels={}, derived=[], why={})
        reply["quiz"] = [[grid.name(at), quiz.labels_on_offer(game, at)] for at in asked]
    else:
        plan = game.hint()
        hint = [layout.plan(plan.reason, plan.actions)] if plan else view.hint(game, None)
        reply["hint"] = html_writer.html(hint)
    story = html.story([start, *game.steps, now, game.end()])
    story["frames"][-2]["action"] = "yours to choose"
    if "quiz" in reply:  # a drawn world would give the answer away
        story["frames"][-2]["why_not"] = [[key(at), None] for at in grid.squares(*start.size)]
    return reply | {"page": html.page_of(story, "replay.js"), "score": game.world.score}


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
    return {
        "verdict": str(evidence.verdict),
        "headline": html_writer.html([(when, subject, f" is {evidence.verdict}.")]),
        "html": html_writer.html(view.why(game, evidence)),
    }


def _world(cave: str, axioms: str) -> WumpusWorld:
    drawn = read_cave(Source(cave, "cave"))
    with blamed_on("cave", instead_of=""):
        if not axioms.strip():
            return WumpusWorld(drawn)
        with TemporaryDirectory() as scratch:
            path = Path(scratch, "axioms")
            path.write_text(axioms, encoding="utf-8", errors="replace")
            with blamed_on("axioms", instead_of=str(path)):
                return WumpusWorld(drawn, axioms=path)


@lru_cache(maxsize=1)
def _run(cave: str, axioms: str, agent: str) -> Run:
    return run(_world(cave, axioms), chosen(agent, AGENTS, "agent"))


def _game(cave: str, axioms: str, agent: str, actions: list[str]) -> Game:
    game = Game(_world(cave, axioms), chosen(agent, AGENTS, "agent"))
    for action in actions:
        if not game.over:
            game.move(chosen(action, WumpusWorld.actions, "moves"))
    return game


def _marking(game: Game, asked: list[Square], labels: str) -> Iterator[Block]:
    """`labels` has those of each square that was asked about, with semicolons between."""
    for square, given in zip(asked, labels.split(";")):
        answer = quiz.read_labels(given, quiz.labels_on_offer(game, square))
        verdict, *evidence = view.marking(game, square, quiz.mistakes(game, square, answer))
        yield Heading(f"{grid.name(square)} {verdict}")
        yield from evidence
