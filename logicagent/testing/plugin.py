"""The pytest plugin: `--kb-coverage`. Every run of pytest loads this file, so it imports the
rest only when one of its options is given."""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("logicagent", "coverage of knowledge bases").addoption
    add(
        "--kb-coverage",
        action="store_true",
        help="report the sentences and the small edits to them that no test notices",
    )
    add(
        "--kb-fail-under",
        type=float,
        metavar="PERCENT",
        help="fail if the tests kill a lower share of the mutants",
    )
    add("--kb-coverage-json", metavar="FILE", help="write the whole report as JSON")


def pytest_configure(config: pytest.Config) -> None:
    least = config.option.kb_fail_under
    if least is not None and not 0 <= least <= 100:
        raise pytest.UsageError(f"--kb-fail-under takes a percentage from 0 to 100, not {least:g}")
    wanted = config.option.kb_coverage or config.option.kb_coverage_json or least is not None
    if wanted and not config.option.collectonly:
        from logicagent.testing.session import CoverageSession

        config.pluginmanager.register(CoverageSession(config))
