"""The wheel is whole, and runs beside a student's own kb.py and worlds.py."""

import os
import shutil
import subprocess
import sys
import zipfile
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

pytest.importorskip("build")

ROOT = Path(__file__).resolve().parents[1]
FOLDERS = {"logicagent": "logicagent", "kb": "logicagent/kb", "worlds": "logicagent/worlds"}
BESIDE = "benchmarks", "docs", "tests"


def files(root):
    return {path.relative_to(root) for path in root.rglob("*.*") if path.is_file()}


def check_out(source):
    """As git does on Windows, where a symlink becomes a file that holds its target."""
    ignored = shutil.ignore_patterns("__pycache__")
    for folder in FOLDERS:
        shutil.copytree(ROOT / folder, source / folder, symlinks=True, ignore=ignored)
    for name in "kb", "worlds":
        (source / "logicagent" / name).unlink(missing_ok=True)
        (source / "logicagent" / name).write_text(f"../{name}")
    for folder in BESIDE:
        shutil.copytree(ROOT / folder, source / folder, ignore=ignored)
    for name in "setup.cfg", "pyproject.toml", "MANIFEST.in", "README.md", "CHANGELOG.md":
        shutil.copy(ROOT / name, source)


def test_importing_from_a_checkout_without_symlinks_and_from_an_sdist(tmp_path):
    source = tmp_path / "source"
    check_out(source)
    subprocess.run([sys.executable, "-m", "build", "--sdist", "--no-isolation", source], check=True)
    shutil.unpack_archive(next(source.glob("dist/*.tar.gz")), tmp_path / "sdist")
    [unpacked] = (tmp_path / "sdist").iterdir()
    assert all(files(unpacked / folder) == files(source / folder) for folder in BESIDE)
    script = "import logicagent; print(logicagent.kb.__file__, logicagent.run('wumpus'))"
    for root in source, unpacked:
        text = subprocess.check_output([sys.executable, "-c", script], cwd=root, text=True)
        assert text.startswith(str(root / "kb")) and "Score 989" in text


def test_the_wheel(tmp_path):
    source, site, home = (tmp_path / each for each in ("source", "site", "home"))
    check_out(source)
    expected = {
        f"{installed}/{path.relative_to(source / folder).as_posix()}"
        for folder, installed in FOLDERS.items()
        for path in (source / folder).rglob("*.*")
    }
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--no-isolation", source], check=True)
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as wheel:
        assert {each for each in wheel.namelist() if ".dist-info" not in each} == expected
        wheel.extractall(site)

    home.mkdir()
    for name in "kb.py", "worlds.py":
        (home / name).write_text("raise SystemExit('shadowed')")
    script = "import logicagent.cli, logicagent.kb as kb; print(kb.__file__); logicagent.cli.main()"
    command = [sys.executable, "-c", script, "run", "wumpus"]
    text = subprocess.check_output(
        command, cwd=home, env=os.environ | {"PYTHONPATH": str(site)}
    ).decode()
    assert text.startswith(str(site)) and "Score 989" in text


def test_no_import_circle():
    grimp = pytest.importorskip("grimp")
    graph = grimp.build_graph("logicagent", exclude_type_checking_imports=True, cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) > 200
