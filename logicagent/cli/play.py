"""`play`."""

import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import click

from logicagent.cli.output import Output, format_of, path_option
from logicagent.cli.render import coloured, write_trace
from logicagent.cli.status import status
from logicagent.cli.terminal import decode_piped_input, has_colours
from logicagent.cli.worlds import for_each_world, inference_option
from logicagent.errors import InputError, printable
from logicagent.render.trace import play as view
from logicagent.render.trace.play import COMMAND_WORDS
from logicagent.source import plain
from logicagent.teaching import quiz, typed
from logicagent.teaching.game import Game
from logicagent.worlds import Square, World, grid

_SYNONYMS = {"?": "help", "exit": "quit", "q": "quit"}


@for_each_world
@click.command()
@click.option("--agent", help="Who gives the hints: {agents}. The first is the default.")
@inference_option(None)
@click.option("--quiz", "quizzed", is_flag=True, help="Label the squares yourself first.")
@click.option("--wasd", is_flag=True, help="Move by the keys w, a, s and d.")
@path_option("Save the game as a trace: .html, .jsonl, .tex or .txt.")
def command(
    world: type[World],
    options: dict[str, Any],
    agent: str | None,
    inference: str | None,
    quizzed: bool,
    wasd: bool,
    path: Path | None,
) -> None:
    """You choose the actions, and the knowledge base advises."""
    output = Output(format_of(path, ("text", "jsonl", "html", "latex")), path)
    game = Game(world(**world.demonstration(options) | options), agent, inference)
    if quizzed and not game.start.legend and not game.known.labels:
        cause = "there is nothing to quiz, as this world's agent puts no labels on the map"
        raise InputError(cause)
    keys = typed.wasd(game.world.actions) if wasd else {}
    if sys.stdin.isatty():
        with suppress(ImportError):  # Windows has none, and its console edits lines itself
            import readline  # noqa: F401  (it gives input() arrow keys and a history)
    try:
        Session(game, quizzed, keys).run()
    finally:  # Ctrl-C too should not lose the game
        if path:
            write_trace(game.events(), output, reveal=False, step=False)


class Session:
    """Reads a line, does what it says and shows the result, until the input ends."""

    def __init__(self, game: Game, quizzed: bool, keys: Mapping[str, object]) -> None:
        self.game, self.quizzed, self.keys = game, quizzed, keys
        self.marks: list[bool] = []  # of the quiz's answers
        self._unread: str | None = None  # a line that is yet to be obeyed
        self._decoding = False

    def run(self) -> None:
        say(view.welcome(self.game))
        if self.keys:
            say(["Keys: " + ", ".join(f"{key} {action}" for key, action in self.keys.items())])
        with suppress(EOFError):
            self.present()
            while True:
                try:
                    self.obey(self.read("> "))
                except InputError as error:
                    say(view.refusal(error))
        if not self.game.over:
            say(view.ending(self.game))
        say(view.truth(self.game))
        if self.marks:
            say([f"Quiz: {sum(self.marks)} of {len(self.marks)} right."])

    def read(self, prompt: str) -> str:
        """The next line. Raises EOFError when there is none, or the player quits."""
        line, self._unread = self._unread, None
        if line is None:
            line = plain(self._input(prompt)).strip()
        if _SYNONYMS.get(line.lower(), line.lower()) == "quit":
            raise EOFError
        return line

    def obey(self, line: str) -> None:
        if not line or line.startswith("#"):
            return
        if set(pressed := "".join(line.lower().split())) <= self.keys.keys():
            self.take([self.keys[key] for key in pressed])
            return
        word = line.split()[0]
        rest = line.removeprefix(word).lstrip()
        word = _SYNONYMS.get(word.lower(), word.lower())
        actions = self.game.world.actions
        if word not in COMMAND_WORDS and (chosen := typed.read_actions(line, actions)):
            self.take(chosen)
            return
        if square := typed.read_square(re.sub(r"(?i)^go\s*(to)?", "", line), self.game):
            self.take(self.game.route(square))
            return
        meant = [each for each in COMMAND_WORDS if each.startswith(word)]
        if not meant:
            names = [*COMMAND_WORDS, *(str(each).lower() for each in actions)]
            close = get_close_matches(word[:40], names, 1, 0.75)
            raise InputError(f"{word[:40]} is no action or command; try {[*close, 'help'][0]}")
        self.do(meant[0], rest)

    def do(self, command: str, rest: str) -> None:
        game = self.game
        if command in ("ask", "why", "prove"):
            self.explain(command, rest)
        elif command == "go":
            raise InputError("go where? Add a square, like 2,1")
        elif rest:
            raise InputError(f"{command} takes nothing after it")
        elif command == "hint":
            say(view.hint(game, game.hint()))
        elif command == "follow":
            self.follow()
        elif command == "undo":
            game.undo()
            say(["", *view.situation(game, told=False)])
        elif command == "quit":
            raise EOFError
        else:
            pages = {"kb": view.sentences, "map": view.situation, "help": view.manual}
            say(pages[command](game))

    def explain(self, command: str, rest: str) -> None:
        game, full = self.game, command == "prove"
        if not rest:
            raise InputError(f"{command} what? Add a square, like 2,1, or a formula")
        if square := typed.read_square(rest, game):
            say(view.why_square(game, square, full))
            return
        formula = typed.read_formula(rest, game)
        say(view.answer(game, formula) if command == "ask" else view.why(game, formula, full))

    def follow(self) -> None:
        plan = self.game.hint()
        say(view.hint(self.game, plan and replace(plan, heat=None)))
        if plan:
            self.take(plan.actions, until_told=True)

    def take(self, actions: Sequence[object], until_told: bool = False) -> None:
        """Make the moves, and show the map after each new sentence and at the end. With
        `until_told`, the first new sentence stops them, as it may change the plan."""
        game, shown = self.game, True
        for action in actions:
            if (threat := game.threat(action)) and not self.confirm(view.warning(game, *threat)):
                break
            game.move(action)
            if remark := game.steps[-1].remark:
                say([f"  then   {remark}"])
            if shown := game.over or bool(game.now.told):
                self.present()
            if game.over or (shown and until_told):
                break
        if not shown:
            self.present()

    def confirm(self, warning: Iterable[str]) -> bool:
        say(warning)
        reply = self.read("Go anyway? [y/N] ")
        if reply.lower() in ("y", "yes"):
            return True
        if reply.lower() not in ("", "n", "no"):
            self._unread = reply  # a command, such as why: it means no, and is then obeyed
        return False

    def present(self) -> None:
        game = self.game
        if game.over:
            say([*view.ending(game), "Type undo to go back, or quit to see the true map."])
            return
        if self.quizzed and (squares := quiz.squares_to_label(game)):
            say(["", *view.puzzle(game, squares, quiz.labels_on_offer(game, squares[0]))])
            for square in squares:
                self.examine(square)
        say(["", *view.situation(game)])

    def examine(self, square: Square) -> None:
        while reply := self.read(f"{grid.name(square)}? "):
            try:
                answer = typed.read_labels(reply, quiz.labels_on_offer(self.game, square))
            except InputError as error:
                say(view.refusal(error))
                continue
            mistakes = quiz.mistakes(self.game, square, answer)
            self.marks.append(not mistakes)
            say(view.marking(self.game, square, mistakes))
            return

    def _input(self, prompt: str) -> str:
        """Piped lines are echoed, so that the output reads as a game in a terminal does."""
        status.clear()
        piped = not sys.stdin.isatty()
        if piped:
            click.echo(prompt, nl=False)
        if not self._decoding:  # only now, as whoever feeds the pipe may be waiting for the prompt
            self._decoding = True
            decode_piped_input()
        try:
            line = input("" if piped else prompt)
        except EOFError:
            click.echo()
            raise
        if piped:
            click.echo(printable(line.rstrip()))
        return line


def say(lines: Iterable[str]) -> None:
    text = printable("\n".join(lines))
    status.clear()
    click.echo(coloured(text) if has_colours() else text)
