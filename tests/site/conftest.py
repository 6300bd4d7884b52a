"""The built site, under a sub-path of a local server, in each browser."""

import pytest
from browsers import browser  # noqa: F401
from sites import hosted, visitor

from logicagent.site.build import build


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with hosted(tmp_path_factory.mktemp("host")) as server:
        build(server.folder)
        yield server


@pytest.fixture(scope="module")
def context(browser, server):  # noqa: F811
    with visitor(browser, server) as context:
        context.new_page().goto(server.url)
        yield context


@pytest.fixture
def tab(context):
    """One page serves a module, as Python takes seconds to start."""
    context.faults.clear()
    yield context.pages[0]
    assert context.faults == []
