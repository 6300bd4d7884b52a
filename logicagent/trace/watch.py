"""What a user's agent tells and asks of its knowledge bases, seen with no change to its code."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import wraps
from typing import Any
from weakref import WeakKeyDictionary

from logicagent.display import Results
from logicagent.kb import Formula, KnowledgeBase, Sentence
from logicagent.kb.methods import Result, infer
from logicagent.wording import abridged, counted

_TELLS = ["tell", "retract"]
_ASKS = [
    "entails", "verdict", "ask", "why", "read", "steps", "consistent", "clash", "entailed",
    "model", "models", "count", "probability", "probabilities",
]  # fmt: skip
_RECENT = 8  # knowledge bases that a new one is compared with
_Contents = tuple[int, dict[Formula, Sentence]]  # a knowledge base's number, and its sentences


class Watch:
    """Keeps the calls that the agent itself makes, and not those that they make in turn.

    A knowledge agent's own knowledge base is `traced` already, with the questions behind its
    labels. Of such an agent, only the calls that the user's code adds are kept."""

    def __init__(self, traced: KnowledgeBase | None = None) -> None:
        self._traced = traced
        self._calls: list[dict[str, Any]] = []
        self._told: dict[Formula, Sentence] = {}  # to any of them, ever
        self._taken = 0  # how many of those have been given out
        self._seen = WeakKeyDictionary[KnowledgeBase, _Contents]()
        self._recent: list[_Contents] = []  # the latest of each
        self._touched: dict[KnowledgeBase, None] = {}
        self._count = 0  # of the knowledge bases that were seen
        self._depth = 0  # of the calls that are under way
        if traced is not None:
            self._count, self._seen[traced] = 1, (1, {})

    @contextmanager
    def watching(self) -> Iterator[None]:
        """The methods are replaced only meanwhile, so nothing else is seen or slowed."""
        places = [(Result, "__init__"), *((KnowledgeBase, name) for name in _TELLS + _ASKS)]
        with ExitStack() as restore:
            for kind, name in places:
                method = vars(kind)[name]
                restore.callback(setattr, kind, name, method)
                setattr(kind, name, (self._answering if kind is Result else self._watched)(method))
            yield

    def fields(self) -> dict[str, Any]:
        """A step's `calls`, and as `told` the sentences that none was told before."""
        self._note_changes()
        calls, new = self._calls, list(self._told.values())[self._taken :]
        self._calls, self._taken = [], len(self._told)
        if self._traced is not None:
            return {"calls": calls}
        told = [str(sentence.formula) for sentence in new]
        return {"calls": calls, "told": told, "notes": [sentence.note for sentence in new]}

    def _watched(self, method: Callable[..., Any]) -> Callable[..., Any]:
        name = method.__name__

        @wraps(method)
        def call(kb: KnowledgeBase, *args: Any, **named: Any) -> Any:
            self._depth += 1
            try:
                answer = method(kb, *args, **named)
            finally:
                self._depth -= 1
            caller = sys._getframe(1)
            is_infer = caller.f_code is infer.__code__  # which reads its query, and asks nothing
            is_ours = caller.f_globals.get("__name__", "").startswith("logicagent.")
            hidden = not is_infer if name == "read" else is_ours and self._traced is not None
            if self._depth or hidden:
                return answer
            if kb is not self._traced and (name in _TELLS or kb not in self._seen):
                self._touched[kb] = None
            if name in _ASKS:
                self._note_changes()
                query = _text([*args, *named.values()][:1])
                asked = {"ask": name, "query": query, "answer": _text(answer) or "nothing"}
                if is_infer:
                    asked |= {"ask": "infer", "answer": ""}
                elif name == "entails" and answer and not kb.engine.consistent():
                    asked["answer"] = "True, as is everything: the KB contradicts itself"
                self._calls.append({"kb": self._seen[kb][0], **asked})
            return answer

        return call

    def _answering(self, init: Callable[..., None]) -> Callable[..., None]:
        """An agent may have imported `infer` long ago, so its answer is read from its `Result`."""

        def made(result: Result, *args: Any, **named: Any) -> None:
            init(result, *args, **named)
            if self._calls and self._calls[-1].get("ask") == "infer":
                self._calls[-1]["answer"] = f"{result.verdict}, by {result.method}"

        return made

    def _note_changes(self) -> None:
        """Record what each touched knowledge base has gained and lost. A new one is compared with
        the recent one that is most like it, since many agents make theirs afresh at each step, or
        copy it for each question."""
        for kb in self._touched:
            now = {sentence.formula: sentence for sentence in kb.sentences}
            if kb in self._seen:
                number, before = self._seen[kb]
                like = None
            else:
                number = self._count = self._count + 1
                earlier = [(None, {}), *self._recent]  # it may be most like an empty one
                like, before = min(earlier, key=lambda kept: len(kept[1].keys() ^ now))
            change = {
                "like": like,
                "retracted": [str(formula) for formula in before if formula not in now],
                "told": [str(formula) for formula in now if formula not in before],
            }
            if any(change.values()):
                self._calls.append({"kb": number} | {k: v for k, v in change.items() if v})
                others = [kept for kept in self._recent if kept[0] != number]
                self._recent = [*others[-_RECENT:], (number, now)]
                self._told |= now
            self._seen[kb] = number, now
        self._touched.clear()


def _text(thing: Any) -> str:
    """A query or an answer in a line. An iterator is left for the agent to read."""
    if isinstance(thing, Mapping):
        thing = [name if value else f"¬{name}" for name, value in thing.items()]
    if isinstance(thing, Results):
        return counted(len(thing), "step")
    if type(thing) in (list, tuple):
        return ", ".join(abridged(map(_text, thing), 12, len(thing)))
    thing = getattr(thing, "answer", thing)
    return "…" if isinstance(thing, Iterator) else str(getattr(thing, "verdict", thing))
