"""Questions that are answered line by line: an item, which is a square or a state, and then its
answer. Each item earns an equal share."""

import re
from abc import abstractmethod
from collections.abc import Iterable
from typing import Generic, TypeVar

from logicagent.errors import InputError
from logicagent.render.blocks import Block, Group
from logicagent.source import Line, Source
from logicagent.teaching.questions.exercise import Exercise, Hint, Mark, right
from logicagent.teaching.questions.written import uncommented
from logicagent.wording import counted, listing
from logicagent.worlds.options import Names

ItemAnswer = TypeVar("ItemAnswer")
Given = dict[int, set[ItemAnswer]]  # all that a student wrote for each item, by its number

_EXPLAINED = 3  # items, in the feedback on one answer
_BEFORE_ITEM = re.compile(r"(?i)(?:[-*•] )?(?:(?:v|u|π|pi)[*_\d]*(?=[(\[]))?")  # as in V(3,3)
_END_OF_ITEM = re.compile(r"(?!\.\d)\W|$")
# An arrow or a dash only parts the two where it cannot be an action or a minus sign.
_BEFORE_ANSWER = re.compile(
    r"[\s\])]*[:=,;|]?\s*(?:(?:[-=]>|→)\s*(?!or\b)(?=[\w+.-])|- +(?![\d.]))?"
)


class Itemised(Exercise[Given[ItemAnswer]], Generic[ItemAnswer]):
    names: Names  # of all that a line may be about, even if it does not count
    asked: dict[int, str]  # those that count, with their names

    @abstractmethod
    def answers_in(self, text: str) -> set[ItemAnswer]:
        """What follows an item on its line. That may be several answers, or unreadable."""

    @abstractmethod
    def is_right(self, item: int, answer: ItemAnswer) -> bool: ...

    @abstractmethod
    def key_for(self, item: int) -> str: ...

    @abstractmethod
    def why(self, item: int, wrong: ItemAnswer | None = None) -> Iterable[Block]:
        """What shows the key for this item to be right, or else that answer to be wrong."""

    @abstractmethod
    def clue(self, item: int) -> str:
        """Where to look."""

    def key(self) -> str:
        return "\n".join(map(self._key_line, self.asked))

    def _key_line(self, item: int) -> str:
        return f"{self.asked[item]} {self.key_for(item)}"

    def working(self) -> Iterable[Block]:
        for item in self.asked:
            yield from self._explained(item, set())

    def read(self, answer: Source) -> Given[ItemAnswer]:
        given: Given[ItemAnswer] = {item: set() for item in self.asked}
        for line in answer.lines():
            for item, one in self._read(line):
                given[item].add(one)
        return given

    def _read(self, line: Line) -> list[tuple[int, ItemAnswer]]:
        if not (text := uncommented(Source(line.text)).text.strip()):
            return []
        try:
            item, rest = self._split(text.removesuffix(".").rstrip(",;"))
            counts = item in self.asked and rest
            return [(item, one) for one in self.answers_in(rest)] if counts else []
        except InputError as error:
            is_list = any(word in self.asked.values() for word in text.split()[1:])
            advice = f". Give each {self.names.kind} a line of its own" if is_list else ""
            raise line.error(error.cause + advice) from None

    def _split(self, text: str) -> tuple[int, str]:
        """The item is the longest name that leaves an answer, as a name may have several words."""
        room = 20 + max(map(len, self.names.numbers))  # for a name with its brackets and spaces
        for bare in text, _BEFORE_ITEM.sub("", text, 1):
            ends = [end.start() for end in _END_OF_ITEM.finditer(bare[: 2 * room])]
            splits = [
                (self.names.find(bare[:end]), _BEFORE_ANSWER.sub("", bare[end:], 1).strip())
                for end in reversed(ends)
                if end <= room and bare[:end] in self.names
            ]
            if splits:
                return next((split for split in splits if split[1]), splits[0])
        names = listing(self.asked.values(), 4, "; ")
        raise InputError(f"begin each line with a {self.names.kind}, one of {names}")

    def _missed(self, given: Given[ItemAnswer]) -> list[int]:
        """The items that earn nothing, with the unanswered ones last."""
        missed = (
            item
            for item, answers in given.items()
            if len(answers) != 1 or not self.is_right(item, *answers)
        )
        return sorted(missed, key=lambda item: not given[item])

    def judge(self, answer: Given[ItemAnswer]) -> Mark:
        if not (missed := self._missed(answer)):
            return right()
        earned = len(self.asked) - len(missed)
        verdict = f"{earned} of {counted(len(self.asked), self.names.kind)} right"
        feedback: list[Block] = [f"You have {verdict}."]
        for fault, count in ("Wrong", 1), ("More than one answer", 2), ("No answer", 0):
            if names := [self.asked[n] for n in missed if min(len(answer[n]), 2) == count]:
                feedback.append(f"{fault}: {listing(names, 20, '; ')}.")
        feedback = [Group(feedback)]
        for item in missed[:_EXPLAINED]:
            feedback += self._explained(item, answer[item])
        return Mark(earned / len(self.asked), verdict, feedback)

    def _explained(self, item: int, given: set[ItemAnswer]) -> list[Block]:
        why = self.why(item, *given) if len(given) == 1 else self.why(item)
        return [f"For {self.asked[item]}, a right answer is {self.key_for(item)}", *why]

    def next_step(self, answer: Given[ItemAnswer] | None, work: str) -> Hint:
        given = answer or self.read(Source(""))
        item = self._missed(given)[0]
        kept = [line.text for line in Source(work).lines() if item not in dict(self._read(line))]
        step = Group(self._explained(item, given[item]))
        return Hint(self.clue(item), step, "\n".join([*kept, self._key_line(item)]))
