"""The tell/ask/why prompt of `logicagent ask`."""

import os
import re
import sys
from cmd import Cmd
from collections.abc import Iterable, Sequence
from typing import Any

import click

from logicagent import progress
from logicagent.cli.dialogue import show
from logicagent.cli.output import Output, note
from logicagent.cli.sentences import tell_file
from logicagent.cli.terminal import decode_piped_input, status
from logicagent.errors import InputError
from logicagent.kb import KnowledgeBase, Sentence
from logicagent.render.blocks import indented
from logicagent.render.logic.answers import bracketed, told
from logicagent.render.logic.ask import AskOutput
from logicagent.teaching.inquiry import METHODS, MOST_MODELS, Inquiry, Kind, Query
from logicagent.wording import counted

_COMMAND = re.compile(r"\s*(\w+)\s*:?")


class Prompt(Cmd):
    """Each `do_` method is a command, and its docstring is its line of help."""

    def __init__(self, inquiry: Inquiry) -> None:
        super().__init__()
        self.inquiry, self.asked = inquiry, [Query()]
        self.prompt = "kb> " if sys.stdin.isatty() else ""

    def run(self) -> None:
        if self.prompt:
            click.echo("Try: tell Rain; Rain => Wet   then: ask Wet   then: why   (or help, quit)")
        decode_piped_input()
        while True:
            try:
                return self.cmdloop()
            except KeyboardInterrupt:  # it ends the line or the search, and not the session
                status.clear()
                click.echo()
            except InputError as error:
                note(f"Error: {error}")

    def precmd(self, line: str) -> str:
        """A command may be in any letter case and have a colon. "F?" is short for "ask F"."""
        found = _COMMAND.match(line)
        if found and hasattr(self, f"do_{found[1].lower()}"):
            return f"{found[1].lower()} {line[found.end() :]}"
        return f"ask {line}" if re.fullmatch(r"[^#?]+\?\s*", line) else line.strip()

    def postcmd(self, stop: bool, line: str) -> bool:
        status.clear()
        progress.done.clear()
        return stop

    def emptyline(self) -> bool:
        return False

    def default(self, line: str) -> bool:  # type: ignore[override]
        """A line that is no command. True ends the session."""
        if line.startswith("#"):
            return False
        if line == "EOF":  # Cmd's word for the end of the input
            click.echo(nl=bool(self.prompt))
        elif line.lower() != "exit":
            raise InputError("start the line with tell, ask or why; help lists the other commands")
        return True

    def do_tell(self, text: str) -> None:
        """tell F; G        add sentences"""
        document = self.inquiry.read(text)
        if not document.sentences and document.template is None:
            raise InputError("tell what? For instance: tell Rain => Wet")
        self.inquiry.kb.tell(document)
        self._told(document.sentences)

    def do_let(self, text: str) -> None:
        """let N = 4        name a number or a set, for forall, exists and indices"""
        self.do_tell(f"let {text}")

    def do_ask(self, text: str) -> None:
        """ask F, or F?     is it entailed, refuted or unknown?"""
        self._ask("entails", text)

    def do_why(self, text: str) -> None:
        """why [F]          the evidence, for F or for what was asked last"""
        if text.rstrip("?"):
            self.asked = self.inquiry.questions("entails", text)
        self._answer(self.asked)

    def do_list(self, text: str) -> None:
        """list             the sentences, with their numbers"""
        lines = [(f"{n}. ", bracketed(s.formula)) for n, s in enumerate(self.inquiry.kb, 1)]
        show(indented(lines) if lines else "Nothing has been told.")

    def do_retract(self, text: str) -> None:
        """retract F|N      take back a sentence, or the one with that number"""
        kb = self.inquiry.kb
        numbers = {str(n): sentence for n, sentence in enumerate(kb, 1)}
        if text.isdecimal() and text not in numbers:
            raise InputError(f"there is no sentence {text}; list shows their numbers")
        for sentence in [numbers[text]] if text in numbers else self.inquiry.read(text).sentences:
            kb.retract(sentence)
            show(("Retracted ", bracketed(sentence.formula), "."))

    def do_load(self, path: str) -> None:
        """load FILE        tell a file's sentences, and ask its queries"""
        if path in ("", "-"):
            raise InputError("load needs the name of a file")
        document = tell_file(self.inquiry.kb, os.path.expanduser(path.strip("\"'")))
        self._told(document.sentences)
        for query in document.queries:
            self.do_ask(str(query.formula))

    def do_reset(self, text: str) -> None:
        """reset            forget all sentences and priors"""
        show(f"Forgot {counted(len(self.inquiry.kb), 'sentence')}.")
        self.inquiry.kb, self.inquiry.priors, self.asked = KnowledgeBase(), None, [Query()]

    def do_models(self, text: str) -> None:
        """models           list the models"""
        self._answer(models=MOST_MODELS, brief=True)

    def do_count(self, text: str) -> None:
        """count            count the models"""
        self._answer(count=True, brief=True)

    def do_prior(self, text: str) -> None:
        """prior NAME=P     give probabilities from now on; without NAME=P, stop"""
        if text:
            self.inquiry.add_priors(text.split(";"))
        else:
            self.inquiry.priors = None

    def do_method(self, name: str) -> None:
        """method M         answer by that method; without M, list the methods"""
        if name.lower() in METHODS:
            self.inquiry.method = name.lower()
            show(f"The method is now {self.inquiry.method}.")
        else:
            show(f"The method is {self.inquiry.method}. Choose from {', '.join(METHODS)}.")

    def do_valid(self, text: str) -> None:
        """valid F          is it true in every model?"""
        self._ask("valid", text)

    def do_satisfiable(self, text: str) -> None:
        """satisfiable F    is it true in some model?"""
        self._ask("satisfiable", text)

    def do_equivalent(self, text: str) -> None:
        """equivalent F; G  do the two agree?"""
        self._ask("equivalent", text)

    def do_quit(self, text: str) -> bool:
        """quit             leave, as does Ctrl-D"""
        return True

    def do_help(self, arg: str) -> None:
        for name, method in vars(Prompt).items():
            if name.startswith("do_") and method.__doc__:
                click.echo(f"  {method.__doc__}")
        click.echo("Write ~ & | => <=> for ¬ ∧ ∨ ⇒ ⇔, which bind in that order.")

    def _ask(self, kind: Kind, text: str) -> None:
        self.asked = self.inquiry.questions(kind, text)
        self._answer(self.asked, brief=True)

    def _answer(self, questions: Iterable[Query] = (), **wanted: Any) -> None:
        """As the command does, with the options that are `wanted`."""
        result = AskOutput(self.inquiry.kb, map(self.inquiry.reply, questions), **wanted)
        Output("text").write(result.lines())

    def _told(self, sentences: Sequence[Sentence]) -> None:
        show(*told(sentences))
        if not self.inquiry.kb.consistent():
            self.asked = [Query()]
            show("The knowledge base is now inconsistent; why shows the clash.")
