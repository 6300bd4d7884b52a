"""Find a small input on which a student's function fails.

Inputs are drawn with `random` and shrunk here. Hypothesis takes 2 ms to draw a set of clauses,
which leaves no time for the thousands that a rare fault needs.
"""

import os
import random
import re
from collections.abc import Callable
from contextlib import ExitStack, closing, redirect_stderr, redirect_stdout
from dataclasses import dataclass, fields
from pathlib import Path
from time import monotonic
from typing import Any, NamedTuple

from logicagent import limits
from logicagent.errors import InputError, printable
from logicagent.evaluate.own_agents import AgentError, HostProcess, read_literal
from logicagent.evaluate.timed_call import CRASH, ENDLESS, Call, TimedFunction
from logicagent.kb import Formula, parse
from logicagent.testing.tasks.formulas import as_text
from logicagent.testing.tasks.task import Case, Task
from logicagent.wording import counted

CALL_SECONDS = 2  # after which a call is taken to be endless, unless the function is slow
CHECK_SECONDS = 10  # after which no further input is drawn
SHRINK_SECONDS = 0.8, 3  # for an endless loop, which has used its own time, and for other faults
WRONG, CHANGED = "wrong result", "changed argument"
_SLOWER = 20  # a call may take this many times as long as the slower ones before it
_ADDRESS = re.compile(r" at 0x\w+")  # in a repr, where it would make each report differ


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
    module: str = ""  # that the test to paste imports it from

    @property
    def correct(self) -> bool:
        return self.found is None

    def as_json(self) -> dict[str, Any]:
        summary = {"correct": self.correct, "cases": self.cases}
        if self.found is None:
            return summary
        case, fault, got, why = self.found
        written = self._written(case)
        return summary | {
            "fault": fault,
            "input": written if len(case) > 1 else written.popitem()[1],
            "got": _for_json(got),
            "expected": self.task.expected(*case),
            "why": why,
            "test": self._test(case),
        }

    def __str__(self) -> str:
        if self.found is None:
            return f"{self.name} is right on {counted(self.cases, 'input')}."
        case, fault, got, why = self.found
        rows = {name: repr(value) for name, value in self._written(case).items()}
        if fault in (WRONG, CHANGED):
            rows["returned"] = _ADDRESS.sub("", f"{got!r:.1000}")
        rows["expected"] = repr(self.task.expected(*case))
        lines = [f"{self.name}: {fault}.", *(f"  {label:<9} {rows[label]}" for label in rows), why]
        return printable("\n".join([*lines, "", "A test to paste:", "", self._test(case)]))

    def _written(self, case: Case) -> dict[str, Any]:
        """The arguments by name, in built-in types."""
        named = zip(self.task.parameters, self.task.arguments(case))
        return {name: as_text(a) if isinstance(a, Formula) else a for name, a in named}

    def _test(self, case: Case) -> str:
        arguments = [self.name, *map(repr, [self.task.name, *self._written(case).values()])]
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
    return _ADDRESS.sub("", value) if isinstance(value, str) else value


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
            case = tuple(parse(given) if isinstance(given, str) else given for given in arguments)
            tried, found = 1, search.attempt(case)
        else:
            _silence(stack)
            tried, found = search.run(seed)
    return CheckedCode(name if name.isidentifier() else "function", task, tried, found)


def check_code(path: str, task: Task, seed: int = 0, seconds: float = CALL_SECONDS) -> CheckedCode:
    """In a process of its own. The `path` is FILE.py:FUNCTION, and `seconds` is for one call."""
    file, _, name = path.rpartition(":")
    if not (file and name.isidentifier()):
        raise InputError(f"name the function as FILE.py:FUNCTION, not as {path!r}")
    with ExitStack() as stack:
        _silence(stack)
        function = stack.enter_context(closing(_RemoteFunction(path)))
        tried, found = _Search(function, task, seconds).run(seed)
    return CheckedCode(name, task, tried, found, Path(file.removesuffix(".py")).name)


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
            self._process.ask(limits.AGENT_SECONDS, "load_function", self.path)
        except AgentError as error:
            self.close()
            late = f"it took more than {limits.AGENT_SECONDS} s"
            cause = late if self._process.late else error
            raise InputError(f"cannot load {Path(self.path).name}: {cause}") from None

    def call(self, arguments: Case, seconds: float, as_text: bool) -> Call:
        for _ in range(2):  # the first end may be the machine's doing
            if self._process.ended:
                self._start()
            try:  # the process keeps the time itself, unless it is stuck outside Python
                reply = self._process.ask(seconds + 1, "call", arguments, seconds, as_text)
                return Call(*read_literal(reply))
            except AgentError as error:
                if self._process.late:
                    return Call(ENDLESS)
                cause = str(error)
        return Call(CRASH, cause)

    def close(self) -> None:
        self._process.close()


class _Search:
    def __init__(
        self, function: TimedFunction | _RemoteFunction, task: Task, seconds: float
    ) -> None:
        self.function, self.task, self.seconds = function, task, seconds
        # The seconds of its two longest calls. Only the shorter tells, as one may hold an import.
        self._slow = self._slowest = 0.0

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

    def attempt(self, case: Case, seconds: float | None = None) -> Counterexample | None:
        limit = min(max(seconds or self.seconds, _SLOWER * self._slow), 10 * self.seconds)
        call = self.function.call(self.task.arguments(case), limit, self.task.returns_formula)
        self._slow, self._slowest = sorted([self._slow, self._slowest, call.seconds])[1:]
        if call.fault:
            fault, why = call.fault, call.got or f"It ran for over {self.seconds:g} s."
        elif why := self.task.why_wrong(call.got, *case):
            fault = WRONG
        elif call.changed is not None:
            fault, after = CHANGED, ", ".join(map(repr, call.changed))
            why = f"The result is right, but the caller is left with {after:.1000}. Work on a copy."
        else:
            return None
        for name in call.remembered:
            why += f"\nNote: {name} keeps its contents from one call to the next, so the fault may "
            why += "show only after other calls."
        return Counterexample(case, fault, call.got, why)

    def _shrunk(self, first: Counterexample) -> Counterexample | None:
        """Take simpler cases for as long as they have the same fault.

        These calls are cut short early, so an endless loop is confirmed at the end. If there is
        none, the first call may have been held up by the machine, and is made again."""
        endless = first.fault == ENDLESS
        seconds = SHRINK_SECONDS[0 if endless else 1] + 50 * self._slow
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
