"""logicagent ask: does this knowledge base entail that?"""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from typing import Any

import click
from click.core import ParameterSource

from logicagent.cli.output import Output, note, one_of, output_options, warn
from logicagent.cli.sentences import input_format_option, read_file, set_option, tell_file
from logicagent.errors import InputError
from logicagent.kb import Sentence, Verdict
from logicagent.kb.methods import walksat
from logicagent.render.blocks import plain
from logicagent.render.logic.answers import headline
from logicagent.render.logic.ask import AskOutput
from logicagent.teaching.inquiry import METHODS, MOST_MODELS, Inquiry, Query, Reply

_OUTCOMES = [*map(str, Verdict), "consistent"]
_OUTCOMES += [no + kind for kind in ("valid", "satisfiable", "equivalent") for no in ("", "not-")]
_FLAGS = {  # for each method, the keywords of `infer` and their flags
    "truth-table": {"subformulas": "--subformulas"},
    "walksat": {"seed": "--seed", "p": "--noise", "max_flips": "--max-flips"},
}
_EXAMPLES = """\b
Examples:
  logicagent ask --tell "Rain; Rain => Wet" -q Wet
  logicagent ask rules.txt facts.txt -q "~P[2,2]" --method resolution
  logicagent ask --tell "B <=> P1 | P2; B" -q P1 --prior P=0.2 --formula
  logicagent ask sudoku.txt --entailed --steps
  logicagent ask --equivalent "A => B" "~B => ~A"
"""


@click.command(epilog=_EXAMPLES)
@click.argument("files", nargs=-1, metavar="[FILE]...")
@click.option("-t", "--tell", multiple=True, metavar="F", help="Add sentences. Put ; between.")
@click.option("-q", "--query", multiple=True, metavar="F", help="Ask whether this follows.")
@click.option("--queries", multiple=True, metavar="FILE", help="Ask each sentence of a file.")
@click.option("--valid", multiple=True, metavar="F", help="Is it true in every model?")
@click.option("--satisfiable", multiple=True, metavar="F", help="Is it true in some model?")
@click.option(
    "--equivalent", multiple=True, nargs=2, metavar="F G", help="True in the same models?"
)
@click.option("--method", type=one_of(METHODS), default="sat", help="How to infer.")
@click.option("--rounds", is_flag=True, help="Show every round of --method resolution.")
@click.option(
    "--subformulas", is_flag=True, help="Give each subformula a column in --method truth-table."
)
@click.option("--seed", type=click.IntRange(min=0), default=0, help="Fixes WalkSAT's choices.")
@click.option(
    "--noise",
    "p",
    type=click.FloatRange(0, 1),
    default=walksat.P,
    help="WalkSAT's chance p of a random flip.",
)
@click.option(
    "--max-flips",
    type=click.IntRange(min=0),
    default=walksat.MAX_FLIPS,
    help="WalkSAT gives up after this many flips.",
)
@click.option("--brief", is_flag=True, help="Give the verdicts and no evidence.")
@click.option("--steps", is_flag=True, help="Explain in small steps, the easiest first.")
@click.option("--entailed", is_flag=True, help="Show every literal that follows.")
@click.option("--count", is_flag=True, help="Count the models.")
@click.option("--models", is_flag=True, help="List the models.")
@click.option(
    "--limit",
    type=click.IntRange(1, 10**9),
    default=MOST_MODELS,
    metavar="N",
    help="The most models to list.",
)
@click.option("--probability", is_flag=True, help="Give each query's probability.")
@click.option(
    "--prior",
    multiple=True,
    metavar="NAME=P",
    help="Give probabilities, with a prior such as 0.2, 1/5 or p. NAME is a symbol, or a family "
    "such as P for P[1,2], P_1_2 and P12. Other symbols have the prior 1/2.",
)
@click.option("--formula", is_flag=True, help="Also give probabilities as formulas in the priors.")
@click.option(
    "--expect",
    type=one_of(_OUTCOMES),
    metavar="VERDICT",
    help=f"Exit with status 1 unless every answer is this: {', '.join(_OUTCOMES)}.",
)
@click.option("-i", "--interactive", is_flag=True, help="Then open the tell/ask/why prompt.")
@set_option
@input_format_option
@output_options("text", "json", "latex", "dot")
def command(files: Sequence[str], output: Output, **options: Any) -> None:
    """Does this knowledge base entail that?

    Each query is entailed, refuted or unknown, or else the knowledge base is inconsistent. With
    no query, its consistency is checked. The sentences come from the FILEs (- is standard input)
    and from --tell. If you give neither, they are read from a pipe or typed at a prompt.
    """
    _refuse_conflicts(options, output.format)
    # Every method gets its options, since the prompt can change the method.
    settings = {method: {key: options[key] for key in keys} for method, keys in _FLAGS.items()}
    inquiry = Inquiry(warn, method=options["method"], options=settings)
    inquiry.kb.vocabulary.lets = options["lets"]
    checks = any(options[name] for name in ("valid", "satisfiable", "equivalent"))
    about_kb = any(options[name] for name in ("query", "queries", "entailed", "count", "models"))
    if not (files or options["tell"] or options["interactive"] or "-" in options["queries"]):
        if sys.stdin is None or sys.stdin.isatty():
            options["interactive"] = not (about_kb or checks)
        elif about_kb or not checks:
            files = ["-"]
    own, typed = _load(inquiry, files, options)
    questions = _queries(inquiry, own, options) + _checks(inquiry, options)
    if options["steps"] and not questions:
        options["entailed"] = about_kb = True
    if not (questions or about_kb or options["interactive"]):
        questions = [Query()]
    elif options["entailed"] and not questions and not inquiry.kb.consistent():
        questions = [Query()]  # to show the clash
    if options["prior"] or options["probability"]:
        if not (options["interactive"] or any(q.kind == "entails" for q in questions)):
            raise click.UsageError("A probability needs a query: give one with -q.")
        inquiry.add_priors(options["prior"], [question.formula for question in questions])
    if options["expect"] and not questions:
        raise click.UsageError("--expect needs a query.")
    _allow_long_numbers()
    unmet: list[str] = []
    replies = _replies(inquiry, questions, options["expect"], unmet)
    if questions or about_kb:
        shown = {name: options[name] for name in ("brief", "rounds", "steps", "entailed", "count")}
        models = options["limit"] if options["models"] else 0
        symbolic = options["formula"]
        _write(
            AskOutput(inquiry.kb, replies, typed, **shown, symbolic=symbolic, models=models), output
        )
    if options["interactive"]:
        from logicagent.cli.prompt import Prompt

        Prompt(inquiry).run()
    if unmet:
        note("\n".join(unmet))
        sys.exit(1)


def _write(result: AskOutput, output: Output) -> None:
    if output.format == "json":
        output.write_json(result.as_json())
    elif output.format == "dot":
        output.write(result.dot())
    elif output.format == "latex":
        output.write_blocks(result.blocks())
    else:
        output.write(result.lines())


def _allow_long_numbers() -> None:
    """Python refuses to print a number of over 4,300 digits, as a count may be."""
    before = sys.get_int_max_str_digits()
    click.get_current_context().call_on_close(lambda: sys.set_int_max_str_digits(before))
    sys.set_int_max_str_digits(0)


def _refuse_conflicts(options: dict[str, Any], format: str) -> None:
    if options["rounds"] and options["method"] != "resolution":
        raise click.UsageError("--rounds goes with --method resolution.")
    if options["formula"] and not options["prior"]:
        raise click.UsageError("--formula needs a --prior.")
    if options["steps"] and (options["brief"] or options["method"] != "sat"):
        raise click.UsageError("--steps goes with neither --brief nor another --method.")
    if (options["steps"] or options["entailed"]) and format == "dot":
        raise click.UsageError("--steps and --entailed have no dot format.")
    source = click.get_current_context().get_parameter_source
    for method, flags in _FLAGS.items():
        for name, flag in flags.items():
            if method != options["method"] and source(name) is ParameterSource.COMMANDLINE:
                raise click.UsageError(f"{flag} goes with --method {method}.")


def _load(
    inquiry: Inquiry, files: Sequence[str], options: dict[str, Any]
) -> tuple[list[Sentence], list[Sentence]]:
    """Tell the knowledge base. Returns the files' own queries, and the typed sentences."""
    own: list[Sentence] = []
    for path in files:
        if not os.path.exists(path) and re.search(r"[&|=>()¬∧∨⇒⇔]|^[~!]\w+$", path):
            raise InputError("there is no such file; a formula goes after -q or --tell", path)
        own += tell_file(inquiry.kb, path, options["input_format"]).queries
    typed: list[Sentence] = []
    for text in options["tell"]:
        document = inquiry.read(text, "--tell")
        inquiry.kb.tell(document)
        typed += document.sentences
    inquiry.kb.vocabulary.lets.refuse_unused()
    return own, typed


def _checks(inquiry: Inquiry, options: dict[str, Any]) -> list[Query]:
    checks = [q for f in options["valid"] for q in inquiry.questions("valid", f, "--valid")]
    for text in options["satisfiable"]:
        checks += inquiry.questions("satisfiable", text, "--satisfiable")
    for pair in options["equivalent"]:
        checks += [inquiry.equivalence(pair, "--equivalent")]
    return checks


def _queries(inquiry: Inquiry, own: list[Sentence], options: dict[str, Any]) -> list[Query]:
    asked = [q for text in options["query"] for q in inquiry.questions("entails", text, "-q")]
    vocabulary = inquiry.kb.vocabulary
    for path in options["queries"]:
        document = read_file(path, "formulas", vocabulary.numbered, vocabulary.lets)
        if document.sentences and document.queries:
            raise InputError(
                "this has premises as well as queries; give it without --queries", path
            )
        sentences = document.queries or document.sentences
        if not sentences:
            raise InputError("there is no formula to ask about", path)
        asked += [Query("entails", query.formula) for query in sentences]
    if asked and own:
        note("Note: the file's own query is left out, since others were given.")
    return asked or [Query("entails", query.formula, note=query.note) for query in own]


def _replies(
    inquiry: Inquiry, questions: Sequence[Query], expect: str | None, unmet: list[str]
) -> Iterator[Reply]:
    """One at a time, as each may hold two large models. Notes in `unmet` what is not expected."""
    expected = expect and expect.replace("-", " ")
    for reply in map(inquiry.reply, questions):
        if expected and reply.outcome != expected:
            unmet.append(f"Expected {expected}, but {plain(headline(reply))}")
        yield reply
