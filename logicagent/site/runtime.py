"""Python for the browser, fetched through npm and pip. Each download is pinned by its digest."""

import hashlib
import os
import shutil
import signal
import sys
import tarfile
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen, TimeoutExpired
from tempfile import TemporaryDirectory

from logicagent.errors import InputError

PYODIDE = "pyodide@314.0.8", "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb"
PLATFORM = "--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14"
WHEELS = {
    "numpy==2.6.0": "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
    "python-sat==1.9.dev27": "839eb452b1793d37fa70292297cfec7b8783d04e1bc5ccf06428e4a83b98a0cb",
    "six==1.17.0": "4721f391ed90541fddacab5acf947aa0d3dc7d27b2e1e8eda2be8970586c3274",
    "typing-extensions==4.16.0": "481caa481374e813c1b176ada14e97f1f67a4539ce9cfeb3f350d78d6370c2e8",
}
_NEEDED = "pyodide.mjs pyodide.asm.mjs pyodide.asm.wasm pyodide-lock.json python_stdlib.zip"
_PATIENCE = 600  # seconds for a download


def fetch(folder: Path) -> None:
    npm = shutil.which("npm")
    if npm is None:
        raise InputError(
            "the site's runtime is fetched with npm, which is missing: install Node.js"
        )
    with TemporaryDirectory() as scratch:
        _pyodide(npm, Path(scratch), folder)
        _wheels(Path(scratch), folder)


def _pyodide(npm: str, scratch: Path, folder: Path) -> None:
    package, digest = PYODIDE
    _download("npm", [npm, "pack", package, "--ignore-scripts", "--loglevel=error"], scratch)
    packed = next(scratch.glob("*.tgz"), None)
    if packed is None or hashlib.sha256(packed.read_bytes()).hexdigest() != digest:
        raise InputError(f"what npm fetched is not {package}: its digest differs")
    with tarfile.open(packed) as archive:
        for name in _NEEDED.split():
            member = archive.extractfile(f"package/{name}")
            assert member is not None
            (folder / name).write_bytes(member.read())


def _wheels(scratch: Path, folder: Path) -> None:
    pins = "".join(f"{wheel} --hash=sha256:{digest}\n" for wheel, digest in WHEELS.items())
    (scratch / "pins.txt").write_text(pins, encoding="utf-8")
    pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:"]
    _download("pip", [*pip, *PLATFORM, "-r", "pins.txt", "--dest", str(folder)], scratch)


def _download(tool: str, command: list[str], scratch: Path) -> None:
    """Run a tool so that it leaves nothing if we are stopped: its temporary files lie in
    `scratch`, and its processes form a group of their own."""
    env = os.environ | {"TMPDIR": str(scratch)}
    with Popen(
        command, cwd=scratch, env=env, stdout=DEVNULL, stderr=PIPE, start_new_session=True
    ) as process:
        try:
            _, errors = process.communicate(timeout=_PATIENCE)
        except TimeoutExpired:
            raise InputError(f"{tool} did not finish its download in {_PATIENCE} s") from None
        finally:
            if sys.platform != "win32" and process.returncode is None:
                os.killpg(process.pid, signal.SIGKILL)
            process.kill()
    if process.returncode:
        said = errors.decode(errors="replace").strip().splitlines()[-8:]
        raise InputError("\n  ".join([f"{tool} could not download the site's runtime:", *said]))
