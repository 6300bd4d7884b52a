"""Users' agents in `eval`. Each plays all its episodes in order, in one process, so its results
depend on neither the other agents nor the number of jobs, whatever its class remembers.

An agent that is named by its file or module gets a fresh interpreter, which is sent the public
rules and the percepts. That keeps mistakes and peeking out of the marks. It is no defence against
hostile code.
"""

import io
import os
import pickle
import signal
import sys
from ast import literal_eval
from codecs import getincrementaldecoder
from collections.abc import Callable
from contextlib import ExitStack, closing, redirect_stdout, suppress
from functools import partial
from math import inf
from subprocess import PIPE, Popen, TimeoutExpired
from threading import Event, Thread
from time import monotonic
from typing import IO, Any, cast
from warnings import warn

from logicagent import limits
from logicagent.errors import InputError, printable
from logicagent.evaluate.agent_host import READY, cause, literal
from logicagent.evaluate.experiment import EpisodeResult, Experiment, Play, result_of
from logicagent.loop import Agent, Episode
from logicagent.strategies import AgentClass, agent_name, dice_for, make_agent
from logicagent.wording import counted
from logicagent.worlds import Rules, World, own_code
from logicagent.worlds.registry import is_built_in, world_class

_START = (
    "import sys; sys.path[:] = sys.argv[1:]; del sys.argv[1:]; "
    "from logicagent.evaluate.agent_host import serve; serve()"
)


class AgentError(Exception):
    """The agent has failed, and this says how."""


def player(experiment: Experiment, agent: str | AgentClass, stack: ExitStack, load: bool) -> Play:
    """The stack ends the agent's process. With `load`, one that cannot be loaded is an error."""
    if not isinstance(agent, str):
        return partial(_play_here, agent)
    remote = stack.enter_context(closing(_RemoteAgent(experiment, agent)))
    if load:
        remote.start()
        if remote.fatal:
            raise InputError(remote.fatal)
    return partial(_play, agent, remote.begin)


def _play(
    name: str, begin: Callable[[World, int], Agent], world: World, seed: int
) -> EpisodeResult:
    try:
        episode, agent = Episode(world), begin(world, seed)
        while episode.outcome is None:
            action = agent.act(world.percept())
            try:
                episode.step(action)
            except Exception as error:  # an action that the world does not have
                raise AgentError(cause(error)) from None
    except AgentError as error:
        return EpisodeResult("failure", world.failure_score(), None, str(error))
    except KeyboardInterrupt:
        warn(f"stopped while {name} was playing the episode with seed {seed}", None, 1)
        raise
    return result_of(episode)


def _play_here(kind: AgentClass, world: World, seed: int) -> EpisodeResult:
    """A class that was passed from Python simply runs in this process."""
    name = agent_name(kind)
    try:
        with redirect_stdout(sys.stderr):
            return _play(name, lambda *_: make_agent(world, kind, seed=seed), world, seed)
    except (Exception, SystemExit) as error:
        return EpisodeResult("failure", world.failure_score(), None, cause(error))


class _RemoteAgent:
    """Stands in for an agent in another process, and keeps its clock."""

    def __init__(self, experiment: Experiment, name: str) -> None:
        self.experiment, self.name = experiment, name
        self.fatal = ""  # why it plays no more
        self._process: HostProcess | None = None
        self._starts, self._earlier_seconds = 0, 0.0
        self._takes_rules = False
        self._rules: Rules | None = None  # those that the process has
        self._dice: int | None = None  # until they are sent, with an episode's first percept

    def start(self) -> None:
        """Load the agent in a new process."""
        self._earlier_seconds += self._process.seconds if self._process else 0
        self._starts, self._rules = self._starts + 1, None
        self._process = HostProcess(self.name)
        world = self.experiment.world
        module = world_class(world).__module__
        try:
            if not is_built_in(world) and module != "__main__":
                self._ask("load_world", world, module)
            self._takes_rules = self._ask("load", self.name, module) == b"True"
        except AgentError as error:
            self.fatal = str(error)
            self.close()

    def begin(self, world: World, seed: int) -> Agent:
        """Be a new agent, for this episode."""
        if not self.fatal and (self._process is None or self._process.ended):
            self.start()
        if self.fatal:
            raise AgentError(self.fatal)
        if self._takes_rules and (rules := world.public_rules(self.name)) != self._rules:
            self._ask("learn", _packed(rules))
            self._rules = rules
        self._world, self._dice = world, dice_for(seed)
        self._actions: dict[bytes, object] = {}
        return self

    def act(self, percept: object) -> object:
        dice, self._dice = self._dice, None
        reply = self._ask("act", percept) if dice is None else self._ask("begin", dice, percept)
        if reply not in self._actions:  # the world's own objects, such as an Enum's members
            self._actions = {literal(action): action for action in [*self._world.actions, None]}
        return self._actions[reply] if reply in self._actions else read_literal(reply)

    def _ask(self, *request: object) -> bytes:
        process, total = self._process, self.experiment.seconds
        assert process is not None
        spent = self._earlier_seconds + process.seconds
        try:
            return process.ask(total - spent if total else limits.AGENT_SECONDS, *request)
        except AgentError as error:
            if process.late:
                allowed = total or limits.AGENT_SECONDS
                what = "all its episodes" if total else "one step"
                self.fatal = f"it ran out of time: more than {allowed:g} s for {what}"
            elif process.ended and self._starts >= limits.AGENT_STARTS:
                self.fatal = f"{error}, and it was started {counted(self._starts, 'time')}"
            raise AgentError(self.fatal or str(error)) from None

    def close(self) -> None:
        self.fatal = self.fatal or "it was stopped"
        if self._process:
            self._process.close()


class HostProcess:
    """The channel to `agent_host`."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.seconds = 0.0  # spent waiting for its answers
        self.late = False
        self._deadline, self._closed = inf, Event()
        try:
            self._process = Popen(
                [sys.executable, "-u", "-c", _START, *own_code.library_path()],
                stdin=PIPE,
                stdout=PIPE,
                stderr=PIPE,
                # With one hash seed, a set of strings has the same order in every run.
                env=os.environ | {"PYTHONHASHSEED": "0", "PYTHONIOENCODING": "utf-8"},
                start_new_session=True,  # so that what it starts can be ended with it
            )
        except OSError as error:
            raise InputError(f"cannot start a process for {name}: {error.strerror}") from None
        self._requests = cast(IO[bytes], self._process.stdin)
        self._replies = cast(IO[bytes], self._process.stdout)
        self._printer = Thread(target=self._show_prints, daemon=True)
        self._printer.start()
        Thread(target=self._watch_clock, daemon=True).start()
        if READY not in self._replies:  # starting Python is not on the agent's clock
            self.close()
            raise InputError(f"cannot start a process for {name}")

    @property
    def ended(self) -> bool:
        return self._closed.is_set()

    def ask(self, seconds: float, *request: object) -> bytes:
        """The literal that it answers with, within `seconds`."""
        pickled, began = _packed(request), monotonic()
        self._deadline = began + seconds
        line = self._exchange(pickled)
        self._deadline, waited = inf, monotonic() - began
        self.seconds += waited
        self.late |= waited > seconds
        if self.late or not line.endswith(b"\n"):
            self.close()
            if len(line) == limits.AGENT_REPLY_BYTES:
                raise AgentError(f"its answer is longer than {len(line):,} bytes")
            raise AgentError(f"its process ended with status {self._process.returncode}")
        if line.startswith(b"!"):
            raise AgentError(read_literal(line[1:-1]))
        return line[1:-1]

    def _exchange(self, request: bytes) -> bytes:
        try:
            self._requests.write(request)
            self._requests.flush()
            while (line := self._replies.readline(limits.AGENT_REPLY_BYTES)) == b"\n":
                pass
        except (OSError, ValueError):  # a broken pipe, or a closed one
            return b""
        return line

    def _watch_clock(self) -> None:
        while not self._closed.wait(0.1):
            if monotonic() > self._deadline:
                self.late = True
                self._kill()

    def _show_prints(self) -> None:
        room, decode = limits.AGENT_PRINTED_BYTES, getincrementaldecoder("utf-8")("replace").decode
        with cast(io.BufferedReader, self._process.stderr) as prints:
            while chunk := prints.read1():
                if room >= 0:
                    text = printable(decode(chunk[:room]).replace("\r", ""))
                    if (room := room - len(chunk)) < 0:
                        text += printable(f"\n[no more is shown of what {self.name} prints]\n")
                    with suppress(OSError, ValueError):  # it must be drained in any case
                        sys.stderr.write(text)

    def close(self) -> None:
        if self.ended:
            return
        self._closed.set()
        try:
            if self._deadline == inf:  # it is idle, so let it exit and save its own files
                with suppress(OSError, TimeoutExpired):
                    self._requests.close()
                    self._process.wait(1)
        finally:
            self._kill()
            self._process.wait()
        for pipe in self._requests, self._replies:
            with suppress(OSError):
                pipe.close()
        self._printer.join(1)

    def _kill(self) -> None:
        with suppress(OSError):
            if sys.platform == "win32":
                self._process.kill()
            else:
                os.killpg(self._process.pid, signal.SIGKILL)


def read_literal(text: bytes) -> Any:
    try:
        return literal_eval(text.decode())
    except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
        raise AgentError(f"its answer is not plain data: {text[:80]!r}") from None


class _Sender(pickle.Pickler):
    def reducer_override(self, value: object) -> Any:
        if isinstance(value, World):
            raise pickle.PicklingError("they refer to the world, which is hidden")
        return NotImplemented


def _packed(value: object) -> bytes:
    stream = io.BytesIO()
    try:
        _Sender(stream).dump(value)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise InputError(f"the rules or percepts cannot be sent to an agent: {error}") from None
    return stream.getvalue()
