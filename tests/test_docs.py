"""The examples in the README, the docs and the docstrings are run.

On a page, `pycon` blocks are doctests. In `console` blocks each `$ command` must print what
follows it, if anything does. A block after `<!-- file: NAME -->` is saved under that name.
"""

import doctest
import importlib
import os
import re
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
    for link in re.findall(r"\]\(([\w./-]+\.\w+)[)#]", BLOCK.sub("", text)):
        assert (page.parent / link).exists(), link


@pytest.mark.parametrize("name", MODULES)
def test_docstrings(name):
    if name == "logicagent.gym":
        pytest.importorskip("gymnasium")
    module = importlib.import_module(name.removesuffix(".__init__"))
    result = doctest.testmod(module, optionflags=FLAGS)
    assert result.attempted and not result.failed
