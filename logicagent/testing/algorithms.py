"""Find a small input on which a student's function fails.

Inputs are drawn with `random` and shrunk here. Hypothesis takes 2 ms to draw a set of clauses,
which leaves no time for the thousands that a rare fault needs.
"""

import os
import random
from collections.abc import Callable, Iterable
from contextlib import ExitStack, closing, redirect_stderr, redirect_stdout
from dataclasses import dataclass, fields
from pathlib import Path
from time import monotonic
from typing import Any, NamedTuple

from logicagent import limits
from logicagent.errors import InputError, printable
from logicagent.evaluate.own_agents import AgentError, HostProcess, packed, read_literal
from logicagent.evaluate.timed_call import CRASH, ENDLESS, Call, TimedFunction
from logicagent.testing.tasks import TASKS
from logicagent.testing.tasks.task import Case, Task
from logicagent.wording import counted

CALL_SECONDS = 2  # after which a call is taken to be endless, unless the function is slow
CHECK_SECONDS = 10  # after which no further input is drawn
WRONG, CHANGED = "wrong result", "changed argument"
_SLOWER = 20  # a call may take this many times as long as the slower ones before it


class Counterexample(NamedTuple):
    case: Case
    fault: str
    got: Any
    why: str


@dataclass(frozen=True)
class CheckedCode:
    name: str
    task: Task
    cases: int  # that were drawn and tried
    found: Counterexample | None = None
    remembered: Iterable[str] = ()
    module: str = ""  # that the test to paste imports it from

    @property
    def correct(self) -> bool:
        return self.found is None

    def as_json(self) -> dict[str, Any]:
        summary = {"correct": self.correct, "cases": self.cases}
        if self.found is None:
            return summary
        case, fault, got, why = self.found
        written = self.task.written(case)
        return summary | {
            "fault": fault,
            "input": written[0] if len(case) == 1 else dict(zip(self.task.parameters, written)),
            "got": _for_json(got),
            "expected": self.task.expected(*case),
            "why": why,
            "test": self._test(case),
        }

    def __str__(self) -> str:
        if self.found is None:
            return f"{self.name} is right on {counted(self.cases, 'input')}."
        case, fault, got, why = self.found
        rows = list(zip(self.task.parameters, map(repr, self.task.written(case))))
        if fault in (WRONG, CHANGED):
            rows.append(("returned", f"{got!r:.1000}"))
        rows.append(("expected", repr(self.task.expected(*case))))
        lines = [f"{self.name}: {fault}.", *(f"  {label:<9} {text}" for label, text in rows), why]
        lines += [
            f"Note: {name} keeps its contents from one call to the next, so the fault may show "
            "only after other calls."
            for name in self.remembered
        ]
        return printable("\n".join([*lines, "", "A test to paste:", "", self._test(case)]))

    def _test(self, case: Case) -> str:
        task = next(name for name, kind in TASKS.items() if isinstance(self.task, kind))
        arguments = [self.name, repr(task), *map(repr, self.task.written(case))]
        for option in fields(self.task):
            if (value := getattr(self.task, option.name)) != option.default:
                arguments.append(f"{option.name}={value!r}")
        lines = [f"from {self.module} import {self.name}"] if self.module else []
        lines += ["from logicagent.testing import assert_implements", ""]
        lines += [f"def test_{self.name}():", f"    assert_implements({', '.join(arguments)})"]
        return "\n".join(lines)


def _for_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): _for_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple | set):
        return list(map(_for_json, sorted(value, key=repr) if isinstance(value, set) else value))
    return value


def check_function(
    function: Callable[..., object], task: Task, arguments: Case = (), seed: int = 0
) -> CheckedCode:
    """In this process. With `arguments`, only that call is checked, and what it prints is shown."""
    if len(arguments) not in (0, len(task.parameters)):
        raise InputError(f"give {' and '.join(task.parameters)}, or no arguments")
    name = getattr(function, "__name__", "")
    search = _Search(TimedFunction(function), task, CALL_SECONDS)
    with ExitStack() as stack:
        stack.callback(random.setstate, random.getstate())
        if arguments:
            tried, found = 1, search.attempt(task.read(arguments))
        else:
            _silence(stack)
            tried, found = search.run(seed)
    name = name if name.isidentifier() else "function"
    return CheckedCode(name, task, tried, found, search.function.remembered())


def check_code(path: str, task: Task, seed: int = 0, seconds: float = CALL_SECONDS) -> CheckedCode:
    """In a process of its own. The `path` is FILE.py:FUNCTION, and `seconds` is for one call."""
    file, _, name = path.rpartition(":")
    if not (file and name.isidentifier()):
        raise InputError(f"name the function as FILE.py:FUNCTION, not as {path!r}")
    with ExitStack() as stack:
        _silence(stack)
        function = stack.enter_context(closing(_RemoteFunction(path)))
        tried, found = _Search(function, task, seconds).run(seed)
        module = Path(file.removesuffix(".py")).name
        return CheckedCode(name, task, tried, found, function.remembered(), module)


def _silence(stack: ExitStack) -> None:
    """What it prints in a thousand calls would bury the report."""
    nowhere = stack.enter_context(open(os.devnull, "w", encoding="utf-8"))  # noqa: SIM115
    stack.enter_context(redirect_stdout(nowhere))
    stack.enter_context(redirect_stderr(nowhere))


class _RemoteFunction:
    """Stands in for a `TimedFunction` in another process, which is started again if it ends."""

    def __init__(self, path: str) -> None:
        self.path = path
        self._start()

    def _start(self) -> None:
        self._process = HostProcess(self.path)
        try:
            self._process.wait_until_ready()
            self._ask(limits.AGENT_SECONDS, "load_function", self.path)
        except AgentError as error:
            self.close()
            late = f"it took more than {limits.AGENT_SECONDS} s"
            cause = late if self._process.late else str(error).removeprefix("InputError: ")
            raise InputError(f"cannot load {Path(self.path).name}: {cause}") from None

    def _ask(self, seconds: float, *request: object) -> Any:
        return read_literal(self._process.ask(packed(request), seconds))

    def call(self, arguments: Case, seconds: float, as_text: bool) -> Call:
        for _ in range(2):  # the first end may be the machine's doing
            if self._process.ended:
                self._start()
            try:  # the process keeps the time itself, unless it is stuck outside Python
                return Call(*self._ask(seconds + 1, "call", arguments, seconds, as_text))
            except AgentError as error:
                if self._process.late:
                    return Call(ENDLESS, None)
                cause = str(error)
        return Call(CRASH, cause)

    def remembered(self) -> list[str]:
        return [] if self._process.ended else list(self._ask(limits.AGENT_SECONDS, "remembered"))

    def close(self) -> None:
        self._process.close()


class _Search:
    def __init__(
        self, function: TimedFunction | _RemoteFunction, task: Task, seconds: float
    ) -> None:
        self.function, self.task, self.seconds = function, task, seconds
        self._slowest = [0.0, 0.0]  # the two longest calls that ended, the longer one last

    def run(self, seed: int) -> tuple[int, Counterexample | None]:
        """How many cases were tried, and the fault. A slow function gets fewer."""
        dice, end = random.Random(seed), monotonic() + CHECK_SECONDS
        for tried in range(1, self.task.cases + 1):
            found = self.attempt(self.task.draw(dice))
            if found and (shrunk := self._shrunk(found)):
                return tried, shrunk
            if monotonic() > end:
                break
        return tried, None

    def _limit(self, least: float) -> float:
        """A slow function gets longer. Its very slowest call may have been an import."""
        return min(max(least, _SLOWER * self._slowest[0]), 10 * self.seconds)

    def attempt(self, case: Case, seconds: float | None = None) -> Counterexample | None:
        limit = self._limit(seconds or self.seconds)
        call = self.function.call(self.task.arguments(case), limit, self.task.returns_formula)
        self._slowest = sorted([*self._slowest, call.seconds])[1:]
        if call.fault == ENDLESS:
            return Counterexample(case, ENDLESS, None, f"It ran for over {self.seconds:g} s.")
        if call.fault == CRASH:
            return Counterexample(case, CRASH, call.got, call.got)
        if why := self.task.why_wrong(call.got, *case):
            return Counterexample(case, WRONG, call.got, why)
        if call.changed is not None:
            after = ", ".join(map(repr, call.changed))
            why = f"The result is right, but the caller is left with {after:.1000}. Work on a copy."
            return Counterexample(case, CHANGED, call.got, why)
        return None

    def _shrunk(self, first: Counterexample) -> Counterexample | None:
        """Take simpler cases for as long as they have the same fault.

        These calls are cut short early, so an endless loop is confirmed at the end. If there is
        none, the first call may have been held up by the machine, and is made again."""
        endless = first.fault == ENDLESS
        seconds = (0.8 if endless else 3) + 50 * self._slowest[0]
        best, end = first, monotonic() + min(seconds, CHECK_SECONDS)
        simpler = self.task.simpler(*best.case)
        while (case := next(simpler, None)) is not None and monotonic() < end:
            found = self.attempt(case, 0.01 if endless else 0.1)
            if found and found.fault == first.fault:
                best, simpler = found, self.task.simpler(*case)
        if endless:
            again = self.attempt(best.case, 0.2)
            return best if again and again.fault == ENDLESS else self.attempt(first.case)
        return best
