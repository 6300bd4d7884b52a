"""The page of the public API lists real names, and every name that the manual imports."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
PAGE = (ROOT / "docs" / "extend" / "api.md").read_text("utf-8")
PUBLIC = {
    (module, name)
    for module, names in re.findall(r"(?m)^\| `([\w.]+)` \| (.*?) \|", PAGE)
    for name in re.findall(r"`(\w+)`", names)
}


def test_every_listed_name_can_be_imported():
    pytest.importorskip("gymnasium")
    pytest.importorskip("matplotlib")
    missing = [
        f"{module}.{name}"
        for module, name in sorted(PUBLIC)
        if not hasattr(__import__(module, fromlist=[name]), name)
    ]
    assert PUBLIC and not missing


def test_the_manual_imports_only_listed_names():
    manual = "".join(
        page.read_text("utf-8") for page in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]
    )
    imported = {
        (module, name)
        for module, names in re.findall(r"from (logicagent[\w.]*) import (\w[\w, ]*)", manual)
        for name in re.findall(r"\w+", names)
    }
    assert imported and imported <= PUBLIC
