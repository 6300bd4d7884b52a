import signal
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from logicagent.cli import cli as main

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=100, database=None
)
settings.load_profile("seeded")

# A background job ignores Ctrl-C, and so would the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_addoption(parser, pluginmanager):
    if not pluginmanager.hasplugin("xdist"):  # plain pytest is enough to run the tests
        parser.addoption("--dist")


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LOGICAGENT_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(autouse=True)
def no_own_code(monkeypatch):
    """A test that loads code from this folder must not make it a user's code in later tests."""
    monkeypatch.setattr("logicagent.worlds.own_code._folders", set())


@pytest.fixture
def cli():
    """Call the command line in this process: `cli("run", "wumpus").stdout`."""

    def call(*arguments, input=None):
        words = [str(argument) for argument in arguments]
        return CliRunner().invoke(main, words, input=input, catch_exceptions=False)

    return call


@pytest.fixture(scope="session")
def shared():
    """Other people's reference files, which are not part of this repository."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "samples").is_dir():
        pytest.skip("the reference files in ../shared are absent")
    return folder
