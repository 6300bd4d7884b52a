"""What is seen at a terminal."""

import os
import select
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress

import pytest
from pysat.examples.genhard import PHP

posix = pytest.mark.skipif(os.name == "nt", reason="needs a POSIX terminal")


@contextmanager
def terminal(*arguments, **variables):
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "logicagent", *map(str, arguments)]
    env = os.environ | {"NO_COLOR": "", "TERM": "xterm", "COLUMNS": "80"} | variables
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=env) as process:
        os.close(theirs)
        try:
            yield process, ours
        finally:
            process.kill()
            os.close(ours)


def read(screen, until=b"\0"):
    seen = b""
    with suppress(OSError):  # the command has ended
        while until not in seen and (more := os.read(screen, 4096)):
            seen += more
    return seen


@posix
@pytest.mark.parametrize(
    "variables, coloured", [({}, True), ({"TERM": "dumb"}, False), ({"NO_COLOR": "1"}, False)]
)
def test_colours(variables, coloured):
    with terminal("run", "wumpus", **variables) as (_, screen):
        seen = read(screen)
    assert b"Score" in seen and (b"\x1b" in seen) == coloured


@posix
def test_a_hard_search_shows_progress_until_ctrl_c(tmp_path):
    PHP(14).to_file(str(tmp_path / "hard.cnf"))
    with terminal("ask", tmp_path / "hard.cnf") as (process, screen):
        assert b"conflicts" in read(screen, until=b"Ctrl-C stops it")
        process.send_signal(signal.SIGINT)
        assert read(screen).endswith(b" \r\r\n") and process.wait() == 130  # the line is wiped


@posix
def test_step_waits_for_a_key_before_each_later_step():
    with terminal("run", "wumpus", "--step", NO_COLOR="1") as (process, screen):
        first = read(screen, until=b"q to stop")
        assert b"Step 1 " in first and b"Step 2 " not in first
        while not select.select([screen], [], [], 0.2)[0]:  # a key that comes too soon is dropped
            os.write(screen, b"q")
        assert b"Step 2 " not in read(screen) and process.wait() == 0
