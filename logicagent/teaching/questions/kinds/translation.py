"""Say an English sentence as one formula. Feedback quotes only the student's own formula."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from logicagent.errors import InputError
from logicagent.kb import Formula, Symbol, all_of, parse
from logicagent.kb.edits import edits
from logicagent.kb.syntax.notation import BRACKETED, write
from logicagent.render.blocks import Block, Bracketed, Phrase, indented
from logicagent.render.logic.answers import bracketed
from logicagent.source import Source
from logicagent.teaching.questions.equivalence import Equivalence
from logicagent.teaching.questions.exercise import Blank, Hint, Mark, ReadBack, right, wrong
from logicagent.teaching.questions.keys import Keys
from logicagent.teaching.questions.written import HOW_TO_WRITE, formula_in, formula_lines


@dataclass(frozen=True)
class Translation(Equivalence[Formula]):
    meanings: Sequence[str] = ()  # of the symbols

    kind = "translation"
    one_line = True
    keys = "symbols", "key"

    @classmethod
    def set_by(cls, keys: Keys) -> "Translation":
        keys.get("text", str)  # the sentence, which the sheet shows
        meanings, key = keys.get("symbols", dict), parse(keys.get("key", str))
        symbols = [symbol for name in meanings if isinstance(symbol := parse(name), Symbol)]
        if len(set(symbols)) < len(meanings) or {*map(type, meanings.values())} != {str}:
            raise InputError('symbols must give each name a meaning, as in {Lit = "it is lit"}')
        if unlisted := [symbol for symbol in key.symbols() if symbol not in symbols]:
            raise InputError(f"the key has {unlisted[0]}, which is not among the symbols")
        return cls(key, symbols, list(meanings.values()))

    def problem(self) -> Iterable[Block]:
        yield "Translate the sentence into logic, with these symbols:"
        yield indented((symbol, f": {words}") for symbol, words in zip(self.symbols, self.meanings))

    def blank(self) -> Blank:
        return Blank("formula", [f"Write one formula. {HOW_TO_WRITE}"], given=all_of(self.symbols))

    def key(self) -> str:
        return write(self.formula, BRACKETED)

    def read(self, answer: Source) -> Formula:
        first, *more = formula_lines(answer, self.symbols, self.has_xor)
        formula = formula_in(first, self.symbols)
        if more:
            raise more[0].error("write just one formula, and put # before a remark")
        return formula

    @classmethod
    def read_back(cls, answer: Source, given: Formula) -> ReadBack:
        return [(1, Bracketed(cls(given, given.symbols()).read(answer)))]

    def judge(self, answer: Formula) -> Mark:
        if self.difference(answer, self.formula) is None:
            return right()
        feedback: list[Block] = [
            "This formula does not say what the sentence says:",
            indented([bracketed(answer)]),
            self.contrast(answer, "the sentence", "the formula"),
        ]
        # A repair shows the place. An edit of the key gives just a name, or it would show the key.
        repair = next(self.leading_to(self.formula, edits(answer, self.symbols)), None)
        edit = repair or next(self.leading_to(answer, edits(self.formula, self.symbols)), None)
        if edit is None:
            return wrong(*feedback)
        place: Phrase = (", at ", bracketed(edit.before)) if repair else ""
        feedback.append((f"The likely mistake: {edit.name}", place, "."))
        return wrong(*feedback, mistake=edit.name)

    def next_step(self, so_far: str) -> Hint:
        if self.mark(so_far).status == "wrong":
            answer = self.read(Source(so_far))
            look = self.contrast(answer, "the sentence", "your formula")
            for edit in self.leading_to(self.formula, edits(answer, self.symbols)):
                step = "Change ", Bracketed(edit.before), " to ", Bracketed(edit.after), "."
                return Hint(look, step, write(edit.result, BRACKETED))
        else:
            look = "Find the words that join the sentence's main parts."
        blanks = dict.fromkeys(self.symbols, Symbol("_"))
        shape = "The formula has this shape: ", Bracketed(self.formula.substitute(blanks))
        return Hint(look, shape, self.key())
