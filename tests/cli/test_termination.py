"""SIGTERM leaves no scratch file, folder or process, and an earlier result whole."""

import os
import select
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from pysat.examples.genhard import PHP

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")

DAWDLER = """import time
class Dawdler:
    def act(self, percept):
        time.sleep(60)
"""


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "temp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temp"))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")


def files():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def terminated(command, once):
    """The exit status of a command that gets SIGTERM as soon as a file matches `once`."""
    with subprocess.Popen([sys.executable, "-m", "logicagent", *command.split()]) as process:
        try:
            while not any(Path().glob(once)):
                assert process.poll() is None
                time.sleep(0.02)
            time.sleep(0.3)
            process.terminate()
            return process.wait(30)
        finally:
            process.kill()


@pytest.mark.parametrize(
    "command", ["run wumpus --agent dawdler.py:Dawdler -o old.txt", "ask hard.cnf -o old.txt"]
)
def test_a_result_is_left_as_it_was(command):
    Path("dawdler.py").write_text(DAWDLER)
    Path("old.txt").write_text("an earlier result")
    PHP(14).to_file("hard.cnf")
    before = files()
    assert terminated(command, once=".logicagent-*") == 128 + signal.SIGTERM
    assert files() == before


def test_a_download_is_ended_with_all_that_it_started(tmp_path, monkeypatch):
    os.mkfifo("alive")  # its reader meets the end once no process holds it open
    alive = os.open("alive", os.O_RDONLY | os.O_NONBLOCK)
    script = f'exec 3> "{tmp_path}/alive"; sleep 60 & touch "$TMPDIR/partial"; wait'
    Path("npm").write_text(f"#!/bin/sh\n{script}\n")
    Path("npm").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    before = files()
    assert terminated("site -o public", once="temp/**/partial") == 128 + signal.SIGTERM
    assert files() == before
    assert select.select([alive], [], [], 10)[0] and os.read(alive, 1) == b""
    os.close(alive)
