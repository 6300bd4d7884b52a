"""The command line."""

import atexit
import gc
import os
import sys
import warnings
from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any

import click

from logicagent.cli.output import note
from logicagent.cli.terminal import expand_patterns, prepare_streams, status
from logicagent.errors import InputError

# Each command's module, with its function if that is not `command`, and its line of help.
COMMANDS = {
    "run": ("episode:run", "One episode, with the agent's reasoning step by step."),
    "play": ("play", "You choose the actions, and the knowledge base advises."),
    "show": ("episode:show", "The true map, and facts about it."),
    "eval": ("eval", "Many episodes, summarised."),
    "solve": ("solve", "Values and a policy."),
    "render": ("episode:render", "A saved trace in another format."),
    "ask": ("ask", "Does this knowledge base entail that?"),
    "plan": ("plan", "The shortest plan for your own axioms, by SATPlan."),
    "cnf": ("cnf", "Conversion to CNF or DNF, step by step, or to DIMACS."),
    "random-cnf": ("cnf:random_sentence", "A random k-CNF sentence."),
    "check": ("check", "Feedback on a proof, axioms, code or a world of your own."),
    "sheet": ("grade:sheet", "An assignment as a form to fill in, a handout or a key."),
    "grade": ("grade", "Mark a class's answers to an assignment."),
    "practice": ("practice", "Questions at a prompt, with marks and hints."),
    "exercises": ("exercises", "Generated problems with worked answers."),
    "examples": ("exercises:show_examples", "Puzzles to run and to copy."),
    "site": ("site", "The toolkit as a static site, for any browser."),
}
_WITH_PROGRESS_BAR = {"eval", "grade"}


def _load(name: str) -> click.Command | None:
    if name not in COMMANDS:
        return None
    module, _, function = COMMANDS[name][0].partition(":")
    command: click.Command = getattr(import_module(f"{__name__}.{module}"), function or "command")
    return command


class LazyGroup(click.Group):
    """Lists `summaries` in its help, and to start quickly loads only the chosen command."""

    def __init__(
        self,
        summaries: Mapping[str, str],
        load: Callable[[str], click.Command | None],
        **settings: Any,
    ) -> None:
        super().__init__(**settings)
        self.summaries, self.load = summaries, load

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.summaries)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        command = self.load(cmd_name)
        if command is None:
            ctx.fail(f"{cmd_name!r} is not one of {', '.join(self.summaries)}.")
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Choose from"):
            formatter.write_dl(list(self.summaries.items()))


class _Main(LazyGroup):
    def invoke(self, ctx: click.Context) -> object:
        try:
            with warnings.catch_warnings():
                warnings.showwarning = lambda message, *_, **__: note(f"Warning: {message}")
                return super().invoke(ctx)
        except InputError as error:
            from logicagent.worlds.own_code import caller

            note(f"Error: {error}{caller(error)}")
            ctx.exit(2)
        except (KeyboardInterrupt, click.Abort):
            note("")
            ctx.exit(130)  # as a shell reports Ctrl-C; 1 is kept for a failed check
        except MemoryError:
            note("Error: there is not enough memory for an input of this size")
            ctx.exit(2)
        except (click.ClickException, click.exceptions.Exit):
            raise
        except Exception as error:
            from logicagent.worlds.own_code import blame

            if (lines := blame(error)) is None:
                raise
            note(f"Error in your code:\n{lines}")
            ctx.exit(2)


@click.pass_context
def _show_status(ctx: click.Context) -> None:
    if ctx.invoked_subcommand not in _WITH_PROGRESS_BAR:
        ctx.with_resource(status.shown())


cli = _Main(
    {name: summary for name, (_, summary) in COMMANDS.items()},
    _load,
    callback=_show_status,
    help="Logic-based knowledge agents that show their reasoning. Try: logicagent run wumpus",
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
click.version_option(package_name="logicagent")(cli)


def main() -> None:
    # Our matrices are small: BLAS threads cost more to start and to spin than they save.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A knowledge base is many small, lasting objects, which the collector would keep rescanning.
    gc.set_threshold(200_000, 100)
    atexit.register(gc.freeze)
    prepare_streams()
    arguments = list(expand_patterns(sys.argv[1:])) if sys.platform == "win32" else sys.argv[1:]
    cli(arguments, prog_name="logicagent")
