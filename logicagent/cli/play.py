"""`play`: read what a player types, and show the game."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import click

from logicagent.cli.dialogue import Keyboard, say
from logicagent.cli.episode import write_trace
from logicagent.cli.output import Output, format_of, path_option
from logicagent.cli.worlds import for_each_world, inference_option
from logicagent.errors import InputError
from logicagent.render.blocks import Labelled, Pieces, Verbatim
from logicagent.render.trace import layout, row
from logicagent.render.trace import play as view
from logicagent.teaching import quiz
from logicagent.teaching.game import Game
from logicagent.trace.events import key
from logicagent.worlds import Square, World, grid

_MANUAL = {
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
_COMMANDS = [*(usage.split()[0] for usage in _MANUAL), "help"]
_SQUARE = re.compile(r"[\[(]?\s*(\d{1,9})\s*[, ]\s*(\d{1,9})\s*[\])]?")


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
    session = Session(game, quizzed, _wasd(game.world.actions) if wasd else {})
    try:
        session.run()
    finally:  # Ctrl-C too should not lose the game
        if path:
            write_trace(game.events(), output)


class Session:
    """Reads a line, does what it says and shows the result, until the input ends."""

    def __init__(self, game: Game, quizzed: bool, keys: Mapping[str, object]) -> None:
        self.game, self.quizzed, self.keys = game, quizzed, keys
        self.actions = Pieces(layout.action_list(game.world.actions))
        self.marks: list[bool] = []  # of the quiz's answers
        self._unread = ""  # a line that is yet to be obeyed
        self._input = Keyboard().read

    def run(self) -> None:
        game = self.game
        say(*layout.header(game.start._replace(agent=f"advised by the {game.adviser}"), game.now))
        say(Labelled("actions", [self.actions], 9), Labelled("also", [", ".join(_COMMANDS)], 9))
        if self.keys:
            say("Keys: " + ", ".join(f"{key} {action}" for key, action in self.keys.items()))
        with suppress(EOFError):
            self.present()
            while True:
                try:
                    self.obey(self.read("> "))
                except InputError as error:
                    refuse(error)
        if not game.over:
            score = layout.value(game.world.score)
            say(f"You stop at step {game.now.step}, with a score of {score}.")
        if game.start.squares:
            say(*view.truth(game))
        if self.marks:
            say(f"Quiz: {sum(self.marks)} of {len(self.marks)} right.")

    def obey(self, line: str) -> None:
        if not line or line.startswith("#"):
            return
        word, *rest = line.split(maxsplit=1)
        word = "help" if word == "?" else word.lower()
        actions = self.game.world.actions
        if set(pressed := "".join(line.lower().split())) <= self.keys.keys():
            self.take([self.keys[key] for key in pressed])
        elif word not in _COMMANDS and (chosen := read_actions(line, actions)):
            self.take(chosen)
        elif square := self.square(re.sub(r"(?i)^go\s*(to)?", "", line)):
            self.take(self.game.route(square))
        elif meant := [command for command in _COMMANDS if command.startswith(word)]:
            self.do(meant[0], "".join(rest))
        else:
            names = [*_COMMANDS, *(key(action).lower() for action in actions)]
            close = get_close_matches(word[:40], names, 1, 0.75)
            raise InputError(f"{word[:40]} is no action or command; try {[*close, 'help'][0]}")

    def do(self, command: str, rest: str) -> None:
        game = self.game
        match command:
            case "go":
                raise InputError("go where? Add a square, like 2,1")
            case "ask" | "why" | "prove" if not rest:
                raise InputError(f"{command} what? Add a square, like 2,1, or a formula")
            case "ask" | "why" | "prove" if square := self.square(rest):
                say(*view.why_square(game, square, full=command == "prove"))
            case "ask" | "why" | "prove":
                evidence = game.weigh(rest)
                say(view.verdict(evidence))
                if command != "ask":
                    say(*view.why(game, evidence, full=command == "prove"))
            case _ if rest:
                raise InputError(f"{command} takes nothing after it")
            case "hint":
                say(*view.hint(game, game.hint()))
            case "follow":
                plan = game.hint()
                say(*view.hint(game, plan and replace(plan, heat=None)))
                self.take(plan.actions if plan else (), until_told=True)
            case "undo":
                game.undo()
                say("", *view.situation(game, told=False))
            case "kb":
                say(*view.sentences(game))
            case "map":
                say(*view.situation(game))
            case "help":
                advice = "A first letter is enough, and a line may hold several."
                say(Labelled("actions", [self.actions, advice], 9))
                say(*(Labelled(usage, [meaning], 13) for usage, meaning in _MANUAL.items()))
            case "quit":
                raise EOFError

    def square(self, text: str) -> Square | None:
        """The square that the text names, or None if it is not of that form."""
        found = _SQUARE.fullmatch(text.strip())
        square = (int(found[1]), int(found[2])) if found else None
        if square and not self.game.start.contains(square):
            raise InputError(f"{grid.name(square)} is off the map")
        return square

    def take(self, actions: Sequence[object], until_told: bool = False) -> None:
        """Make the moves, and show the map after each new sentence and at the end. With
        `until_told`, the first new sentence stops them, as it may change the plan."""
        game, shown = self.game, True
        for action in actions:
            if (threat := game.threat(action)) and not self.confirm(view.warning(game, *threat)):
                break
            game.move(action)
            if remark := game.steps[-1].remark:
                say(row("then", remark))
            if shown := game.over or bool(game.now.told):
                self.present()
            if game.over or (shown and until_told):
                break
        if not shown:
            self.present()

    def confirm(self, warning: str) -> bool:
        say(warning)
        reply = self.read("Go anyway? [y/N] ")
        if reply.lower() not in ("y", "yes", "n", "no"):
            self._unread = reply  # a command, such as why: it means no, and is then obeyed
        return reply.lower() in ("y", "yes")

    def present(self) -> None:
        game = self.game
        if game.over:
            say(*view.ending(game), "Type undo to go back, or quit to see the true map.")
            return
        if self.quizzed and (squares := quiz.squares_to_label(game)):
            say("", *view.quiz(game, squares, quiz.labels_on_offer(game, squares[0])))
            for square in squares:
                self.examine(square)
        say("", *view.situation(game))

    def examine(self, square: Square) -> None:
        while reply := self.read(f"{grid.name(square)}? "):
            try:
                answer = quiz.read_labels(reply, quiz.labels_on_offer(self.game, square))
            except InputError as error:
                refuse(error)
                continue
            mistakes = quiz.mistakes(self.game, square, answer)
            self.marks.append(not mistakes)
            say(*view.marking(self.game, square, mistakes))
            return

    def read(self, prompt: str) -> str:
        """The next line. Raises EOFError when there is none, or the player quits."""
        line, self._unread = self._unread or self._input(prompt).strip(), ""
        if line.lower() == "q":
            raise EOFError
        return line


def refuse(error: InputError) -> None:
    """An error with a column has a caret under its text, which wrapping would move."""
    say(Verbatim(f"Sorry: {error}") if error.column else Labelled("Sorry:", [str(error)], 7, 0))


def read_actions(text: str, actions: Sequence[object]) -> list[object] | None:
    """The actions on a line, or None if it does not start with one. A name may have several
    words, as ("suggest", "plum") has, and the longest name that fits is taken."""
    names = [(name, action) for action in actions for name in _names(action)]
    words = _words(text)
    found: list[object] = []
    while words:
        word = words[0]
        length = max((len(name) for name, _ in names if name == words[: len(name)]), default=0)
        meant = [action for name, action in names if name == words[:length]]
        if not meant and word in ("turn", "go", "move") and len(words) > 1:
            del words[0]
            continue
        if not meant and word.isalpha():  # it may be an abbreviation
            meant = [action for name, action in names if name[0].startswith(word)]
        if len(choices := list(dict.fromkeys(map(key, meant)))) > 1:
            raise InputError(f"{word} may be {' or '.join(choices[:4])}")
        if not meant and found:
            raise InputError(f"{word[:20]} is not an action, so none on this line was taken")
        if not meant:
            return None
        found.append(meant[0])
        del words[: length or 1]
    return found or None


def _names(action: object) -> list[list[str]]:
    """The words of an action's name, and the last one alone: TurnLeft is also left."""
    whole = _words(key(action))
    last = re.split(r"(?<=[a-z])(?=[A-Z])|[ _,]", key(action))[-1].lower()
    return [name for name in (whole, [last] if last.isalpha() else []) if name]


def _words(text: str) -> list[str]:
    return re.findall(r"""[^\s,;()[\]'"]+""", text.lower())


def _wasd(actions: Sequence[object]) -> dict[str, object]:
    """The action of each of the keys w, a, s and d."""
    by_name = {key(action).lower(): action for action in actions}
    for ways in ("up", "left", "down", "right"), ("north", "west", "south", "east"):
        if by_name.keys() >= set(ways):
            return {letter: by_name[way] for letter, way in zip("wasd", ways)}
    raise InputError("--wasd needs a world whose actions are moves in the four directions")
