"""What runs in the process of a user's agent or function: it loads that, and answers for it.

Requests come pickled on standard input. Each gets one line on standard output: `=` and a Python
literal, or `!` and why the agent failed.
"""

import os
import pickle
import sys
import time
from collections.abc import Callable
from pathlib import Path
from threading import Thread
from typing import Any, BinaryIO

from logicagent.errors import InputError
from logicagent.evaluate.timed_call import TimedFunction, plain
from logicagent.loop import Agent
from logicagent.strategies import IMPORT_DICE, agent_class, seed_dice, takes_rules
from logicagent.worlds import Rules, own_code

READY = b"=ready\n"


class Host:
    """Each method is a request."""

    kind: Callable[..., Agent]
    agent: Agent
    function: TimedFunction
    arguments: tuple[Rules, ...] = ()

    def load_world(self, name: str, module: str) -> None:
        """A user's own world defines the classes of its rules and percepts."""
        sys.modules[module] = sys.modules[own_code.load(name).__module__]

    def load(self, name: str, world_module: str) -> bool:
        own_code.prefer_folder_of(name, keep=world_module)
        seed_dice(IMPORT_DICE)
        self.kind = agent_class(name)
        return takes_rules(self.kind)

    def learn(self, rules: bytes) -> None:
        self.arguments = (pickle.loads(rules),)

    def begin(self, dice: int, percept: object) -> object:
        seed_dice(dice)
        self.agent = self.kind(*self.arguments)
        return self.act(percept)

    def act(self, percept: object) -> object:
        return self.agent.act(percept)

    def load_function(self, name: str) -> None:
        own_code.prefer_folder_of(name, keep="")
        seed_dice(IMPORT_DICE)
        self.function = TimedFunction(own_code.load(name))

    def call(self, *request: Any) -> object:
        return self.function.call(*request)


def serve() -> None:
    requests, replies = _take_channel()
    replies.write(b"\n" + READY)
    replies.flush()
    Thread(target=_end_with_parent, args=(replies,), daemon=True).start()
    host = Host()
    while requests.peek(1):
        try:
            method, *arguments = pickle.load(requests)
            reply = b"=" + literal(getattr(host, method)(*arguments))
        except BaseException as error:  # sys.exit() too
            reply = b"!" + literal(cause(error))
        replies.write(reply + b"\n")
        replies.flush()


def _take_channel() -> tuple[Any, BinaryIO]:
    """Move the channel out of the reach of `print` and `input`."""
    requests, replies = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return requests, replies


def _end_with_parent(replies: BinaryIO) -> None:
    """Even in an endless loop. Writing an empty line fails once nobody is there to read it."""
    try:
        while True:
            time.sleep(0.25)
            replies.write(b"\n")
            replies.flush()
    except OSError:
        os._exit(1)


def literal(value: object) -> bytes:
    return ascii(plain(value)).encode()


def cause(error: BaseException) -> str:
    """One short line, since it is kept for each episode."""
    frames = own_code.own_frames(error)
    if isinstance(error, InputError) and (error.file or not frames):
        return str(InputError(error.cause, error.file and Path(error.file).name, error.line))[:500]
    place = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {error}"[:500] + place
