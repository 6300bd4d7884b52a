"""The hooks of a pytest run with `--kb-coverage`: record each test's assertions, then report."""

import json
import pickle
from pathlib import Path
from typing import Any

import pytest

from logicagent.staging import staged
from logicagent.testing import Passed, listeners
from logicagent.testing.coverage import CoverageReport
from logicagent.testing.mutation import Rules
from logicagent.testing.recording import Name, Record, Recorder


class CoverageSession:
    def __init__(self, config: pytest.Config) -> None:
        self._config, self._recorder = config, Recorder(config.invocation_params.dir)
        self._records: list[Record] = []
        self._lines: list[str] = []
        self._globals: dict[Path, dict[Name, Rules]] = {}  # of each file of tests
        self._test, self._names = "", dict[Name, Rules]()  # the one that is running, and its names
        self._failed: set[str] = set()
        listeners.append(self._hear)
        config.add_cleanup(lambda: listeners.remove(self._hear))

    def _hear(self, passed: Passed) -> None:
        self._records.append(self._recorder.record(passed, self._test, self._names))

    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        self._test = collector.nodeid  # an assertion may stand outside any test

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        if isinstance(item, pytest.Function) and item.path not in self._globals:
            self._globals[item.path] = self._recorder.named(vars(item.module))
        self._test, self._names = item.nodeid, self._globals.get(item.path, {})

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_call(self, item: pytest.Item) -> None:
        if isinstance(item, pytest.Function) and item.cls is None:
            varying = item.callspec.params if hasattr(item, "callspec") else {}
            fixtures = {name: value for name, value in item.funcargs.items() if name not in varying}
            self._names = self._names | self._recorder.named(fixtures, fixtures=True)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        """A test that does not pass now could not notice a mutant."""
        if not report.passed or hasattr(report, "wasxfail"):
            self._failed.add(report.nodeid)

    pytest_collectreport = pytest_runtest_logreport

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        """Under xdist, a worker hands over its records. One that crashed has none."""
        if records := getattr(node, "workeroutput", {}).pop("kb_coverage", None):
            self._records += pickle.loads(records)

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if hasattr(self._config, "workeroutput"):
            self._config.workeroutput["kb_coverage"] = pickle.dumps(self._records)
        elif session.exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED):
            self._report(session)

    def _report(self, session: pytest.Session) -> None:
        passing = [record for record in self._records if record.test not in self._failed]
        option, report = self._config.option, CoverageReport(passing)
        self._lines = list(report.lines(every_test=option.verbose >= 2))
        if report.score < (option.kb_fail_under or 0):
            self._lines.append(f"# FAILED: the score is under {option.kb_fail_under:g}%.")
            session.exitstatus = pytest.ExitCode.TESTS_FAILED
        if option.kb_coverage_json:
            path = self._config.invocation_params.dir / option.kb_coverage_json
            text = json.dumps(report.as_json(), indent=2, ensure_ascii=False)
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                with staged(path) as scratch:
                    scratch.write_text(text, "utf-8")
            except OSError as error:
                self._lines.append(f"# ERROR: cannot write {path}: {error.strerror}")
                session.exitstatus = pytest.ExitCode.USAGE_ERROR

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self._lines:
            terminalreporter.section("knowledge base coverage")
            for line in self._lines:
                terminalreporter.line(line)
