"""The examples in the README, the docs and the docstrings are run.

On a page, `pycon` blocks are doctests. In `console` blocks each `$ command` must print what
follows it, if anything does. A block after `<!-- file: NAME -->` is saved under that name.
"""

import doctest
import importlib
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
BLOCK = re.compile(r"(?ms)^(?:<!-- file: (\S+) -->\s*)?^```(\w*)\n(.*?)^```")
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
MODULES = [
    ".".join(
        ("logicagent",) * (folder != "logicagent") + path.relative_to(ROOT).with_suffix("").parts
    )
    for folder in ("logicagent", "kb", "worlds")
    for path in sorted((ROOT / folder).rglob("*.py"))
    if ">>>" in path.read_text("utf-8")
]
EXTRAS = {"gymnasium": "import gymnasium", "matplotlib": r"--plot |--heatmap |heatmap\("}
COURSE = (ROOT / "docs" / "teach" / "course.md").read_text("utf-8")
COURSE_COMMANDS = re.findall(r"\| `(\w+ .*?)`", COURSE)


def skip_without_extras(text):
    examples = "".join(block for _, _, block in BLOCK.findall(text))
    for module, use in EXTRAS.items():
        if re.search(use, examples):
            pytest.importorskip(module)


def run_commands(block):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    for command, expected in re.findall(r"(?ms)^\$ (.*?(?<!\\))\n(.*?)(?=^\$ |\Z)", block):
        done = subprocess.run(
            ["bash", "-c", command],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            env=os.environ | {"PATH": path},
        )
        if expected.strip():
            assert doctest.OutputChecker().check_output(expected, done.stdout, FLAGS), (
                f"$ {command}\n{done.stdout}"
            )
        else:
            assert done.returncode == 0, f"$ {command}\n{done.stdout}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page, tmp_path, monkeypatch):
    skip_without_extras(page.read_text("utf-8"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    text, names = page.read_text("utf-8"), {}
    for file, language, block in BLOCK.findall(text):
        if file:
            (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / file).write_text(block, "utf-8")
            importlib.invalidate_caches()
        elif language == "console" and os.name == "nt":
            pytest.skip("the page's commands are written for a POSIX shell")
        elif language == "console":
            run_commands(block)
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(block, names, page.name, str(page), 0)
            assert not doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False).failed
            names = test.globs


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", BLOCK.sub("", page.read_text("utf-8")))
    return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links(page):
    prose = BLOCK.sub("", page.read_text("utf-8"))
    for file, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", prose):
        target = page.parent / (file or page.name)
        assert target.exists() and (not anchor or anchor in anchors(target)), (file, anchor)


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page for page in PAGES[1:] if page.relative_to(ROOT).as_posix() not in readme] == []


@pytest.mark.parametrize("command", COURSE_COMMANDS)
def test_the_commands_of_the_course(command, cli):
    result = cli(*shlex.split(command), input="")
    assert result.exit_code == 0 and result.stdout, result.stderr


@pytest.mark.parametrize("name", MODULES)
def test_docstrings(name):
    if name == "logicagent.gym":
        pytest.importorskip("gymnasium")
    module = importlib.import_module(name.removesuffix(".__init__"))
    result = doctest.testmod(module, optionflags=FLAGS)
    assert result.attempted and not result.failed
