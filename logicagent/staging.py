"""Write a file so that it appears whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def staged(path: Path) -> Iterator[Path]:
    """Give a scratch file that takes the place of `path` if the block ends well.

    It lies beside `path`. One from `tempfile` would stay readable by its owner alone.
    """
    if path.exists() and not path.is_file():  # a device or a pipe: nothing to lose
        yield path
        return
    target = path.resolve()
    scratch = target.with_name(f".logicagent-{os.urandom(8).hex()}{path.suffix}")
    mode = target.stat().st_mode if target.exists() else None
    try:
        scratch.touch(0o666 if mode is None else 0o600, exist_ok=False)
        yield scratch
        if mode is not None and os.name != "nt":  # where a read-only file could not be removed
            scratch.chmod(mode)
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)
