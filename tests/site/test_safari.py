"""Safari cannot be driven here, so the sources are searched for what 16.4 is known to lack."""

import re
from pathlib import Path

import pytest

import logicagent

ROOT = Path(logicagent.__file__).parent
SOURCES = sorted([*ROOT.glob("site/static/*.*"), *ROOT.glob("render/templates/*.*")])
LACKING = {
    ".css": r"light-dark\(|scrollbar-(width|gutter|color)|text-wrap|field-sizing|content-visibility"
    r"|@(scope|starting-style)|anchor-name|\(from |:user-(in)?valid|::details-content|&"
    r"|(?<!-webkit-)backdrop-filter|(?<!-webkit-user-select: none; )(?<!-)user-select",
    ".js": r"\.(groupBy|withResolvers|isWellFormed|union|intersection|difference|canParse"
    r"|checkVisibility|showPopover|startViewTransition|toBase64|fromBase64|bytes)\(|RegExp\.escape"
    r"|requestIdleCallback|AbortSignal\.any|for await|\.(keys|values|entries)\(\)\.(?!next)|/v\b",
    ".html": r"\bpopover|<search|<details name",
}


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: path.name)
def test_nothing_is_newer_than_safari_16_4(path):
    found = re.search(LACKING[path.suffix], path.read_text(encoding="utf-8"))
    assert found is None
