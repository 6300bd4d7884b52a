"""The cave: watch an agent, play, and ask the knowledge base at any step."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

from logicagent import examples
from logicagent.episode import Run, run
from logicagent.errors import blamed_on
from logicagent.kb import Verdict
from logicagent.kb.answer import TOO_LONG
from logicagent.render import html
from logicagent.render.blocks import Block, Columns, Figure, Heading, Phrase
from logicagent.render.logic import evidence
from logicagent.render.logic.html import as_html
from logicagent.render.trace import play as view
from logicagent.render.trace.text import plan_words
from logicagent.site.jobs import Reply, chosen, whole_number
from logicagent.source import Source
from logicagent.teaching import quiz, typed
from logicagent.teaching.cave_rules import textbook
from logicagent.teaching.game import Evidence, Game
from logicagent.worlds import Square, grid
from logicagent.worlds.wumpus import WumpusWorld
from logicagent.worlds.wumpus.maps import read_cave

AGENTS = "cautious", "gambler", "hybrid"  # the optimal agent needs scipy, which a browser lacks


def generate(size: str, seed: str) -> Reply:
    with blamed_on("size"):
        return {"cave": str(WumpusWorld(size=size, seed=whole_number(seed, "seed")).cave)}


def rules(cave: str) -> Reply:
    """The built-in axioms as a text to edit: the shipped templates, if they fit this cave."""
    variant = _world(cave, "").variant
    if (variant.height, variant.start, variant.wumpuses) == (variant.width, (1, 1), 1):
        templates = examples.text("cave").partition("let N = 4")[2]
        return {"axioms": f"let N = {variant.width}{templates}"}
    return {"axioms": "\n".join(f"{each.formula}  # {each.note}" for each in textbook(variant))}


def watch(cave: str, axioms: str, agent: str) -> Reply:
    return {"page": html.page(_run(cave, axioms, agent))}


def play(cave: str, axioms: str, agent: str, moves: str, quizzed: str, labels: str) -> Reply:
    """The game after these moves. Until a quiz is answered, the newest labels are kept back."""
    game = _game(cave, axioms, agent, moves.split())
    start = game.start._replace(agent=f"advised by the {agent}")
    if game.over:
        ending = as_html([" ".join(view.ending(game))])
        return {"page": html.page([start, *game.steps, game.end()]), "over": True, "html": ending}
    asked = quiz.squares_to_label(game) if quizzed else []
    reply: Reply = {"html": as_html(_marking(game, asked, labels) if labels else [])}
    now = game.now
    if asked and not labels:
        now = now._replace(labels={}, derived=[], why={})
        reply["quiz"] = [[grid.name(at), quiz.labels_on_offer(game, at)] for at in asked]
    else:
        reply["hint"] = as_html(_hint(game))
    story = html.story([start, *game.steps, now, game.end()])
    story["frames"][-2]["action"] = "yours to choose"
    return reply | {"page": html.page_of(story, "replay.js"), "score": game.world.score}


def ask(
    cave: str, axioms: str, agent: str, mode: str, moves: str, step: str, formula: str
) -> Reply:
    """What the knowledge base says after `step` actions of the agent, or after all the player's."""
    actions = moves.split()
    if mode != "play":
        steps = _run(cave, axioms, agent).steps[: whole_number(step, "step")]
        actions = [str(each.action) for each in steps]
    game = _game(cave, axioms, agent, actions)
    with blamed_on("formula"):
        found = game.weigh(typed.read_formula(formula.rstrip("? "), game))
    when = "At the end, " if game.over else f"At step {game.now.step}, "
    headline = as_html([(when, found.formula, f" is {found.verdict}.")])
    if found.verdict is Verdict.INCONSISTENT:
        headline = as_html([(when, "the knowledge base is inconsistent.")])
    shown = as_html(_evidence(game, found))
    return {"verdict": str(found.verdict), "headline": headline, "html": shown}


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


def _hint(game: Game) -> list[Block]:
    if plan := game.hint():
        return [" ".join(plan_words(plan.reason, plan.actions))]
    return list(view.hint(game, None))


def _marking(game: Game, asked: list[Square], labels: str) -> Iterator[Block]:
    """`labels` has those of each square that was asked about, with semicolons between."""
    for square, given in zip(asked, labels.split(";")):
        answer = typed.read_labels(given, quiz.labels_on_offer(game, square))
        mistakes = quiz.mistakes(game, square, answer)
        yield Heading(f"{grid.name(square)} {next(view.marking(game, square, mistakes))}")
        for label, missed, found, _ in mistakes:
            fault = "is missing" if missed else "does not hold"
            yield f"{label} {fault}, as ", found.formula, f" is {found.verdict}:"
            yield from _evidence(game, found)


def _evidence(game: Game, found: Evidence) -> Iterator[Block]:
    if found.verdict is Verdict.UNKNOWN:
        for truth in True, False:
            world = evidence.worlds(found, view.scene(game), game.is_on_map, [truth])
            yield Figure(list(world), [])
    elif found.verdict is not Verdict.INCONSISTENT:
        for explanation in found.proofs():
            if explanation.proof is None:
                yield TOO_LONG
                continue
            steps = evidence.outline(explanation.proof)
            rows: list[list[Phrase]] = [
                [f"{each.number}.", each.formula, evidence.reason(each, False)] for each in steps
            ]
            yield Columns([["", "sentence", "why"], *rows])
