"""Load a user's own world or agent, named as `module:Class` or `folder/file.py:Class`."""

import os
import sys
from contextlib import redirect_stdout
from functools import cache
from importlib import import_module, invalidate_caches
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from traceback import FrameSummary, extract_tb, format_exception_only, format_list
from types import ModuleType
from typing import Any

from logicagent.errors import InputError

_PACKAGES = "logicagent", "kb", "worlds"
_folders: set[Path] = set()  # that own code has come from
_added: set[str] = set()  # those that were not on sys.path before
_STANDARD = os.path.dirname(os.__file__)


def _file_of(path: str) -> Path:
    return Path(path.rpartition(":")[0].removesuffix(".py") + ".py")


def load(path: str) -> Any:
    name, _, attribute = path.rpartition(":")
    file = _file_of(path)
    if name.endswith(".py") and not file.is_file():
        raise InputError("there is no such file", name)
    dotted = all(part.isidentifier() for part in name.split("."))
    if not (file.is_file() or dotted):
        raise InputError(f"cannot load {path}: write module:Class, or the path of a file.py:Class")
    _search(file.resolve().parent if file.is_file() else Path.cwd())
    try:
        with redirect_stdout(sys.stderr):  # its prints must not mix with the results
            module = _from_file(file.resolve()) if file.is_file() else import_module(name)
    except ModuleNotFoundError as error:
        raise InputError(f"cannot load {path}: {error}") from None
    except SyntaxError as error:
        raise InputError(error.msg, error.filename, error.lineno, error.offset) from None
    if not hasattr(module, attribute):
        raise InputError(f"there is no {attribute} in it", module.__file__)
    return getattr(module, attribute)


@cache
def _from_file(file: Path) -> ModuleType:
    """By its path, since two students' files, or a library, may have the same name."""
    if getattr(sys.modules.get(file.stem), "__file__", None) == str(file):
        return sys.modules[file.stem]
    taken = file.stem in sys.modules or file.stem in sys.stdlib_module_names
    name = f"{file.stem}_{len(sys.modules)}" if taken else file.stem
    spec = spec_from_file_location(name, file)
    assert spec is not None and spec.loader is not None
    module = sys.modules[name] = module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except BaseException:
        del sys.modules[name]
        raise
    return module


def _search(folder: Path) -> None:
    _folders.add(folder)
    if str(folder) not in sys.path:
        _added.add(str(folder))
        sys.path.append(str(folder))  # last, so that no file there hides an installed library


def library_path() -> list[str]:
    """Where another process should look for modules: as here, but in no user's folder."""
    return [_STANDARD, *(folder for folder in sys.path if folder not in _added)]


def prefer_folder_of(path: str, keep: str) -> None:
    """Let the modules beside an agent's file hide all others but Python's own, and `keep`."""
    file = _file_of(path)
    folder = file.resolve().parent if file.is_file() else Path.cwd()
    sys.path.insert(sys.path.index(_STANDARD) + 1, str(folder))
    for name, module in list(sys.modules.items()):  # the helpers of a user's world
        beside, loaded = folder / f"{name}.py", getattr(module, "__file__", None)
        if name != keep and beside.is_file() and loaded != str(beside) and _is_own(loaded):
            del sys.modules[name]


def _is_own(file: str | None) -> bool:
    """A virtual environment, or logicagent itself, may lie in the same folder."""
    path = Path(file or "/")
    ours = Path(__file__).resolve().parents[1]
    installed = "site-packages" in path.parts or path.is_relative_to(_STANDARD)
    if installed or any(path.is_relative_to(ours / package) for package in _PACKAGES):
        return False
    return path.suffix == ".py" and any(map(path.is_relative_to, _folders))


def forget() -> None:
    """Make the next `load` read the files again, in a worker that outlives one evaluation."""
    for name, module in list(sys.modules.items()):
        if not name.startswith("__") and _is_own(getattr(module, "__file__", None)):
            del sys.modules[name]
    sys.path[:] = [folder for folder in sys.path if folder not in _added]
    _added.clear()
    _folders.clear()
    _from_file.cache_clear()
    invalidate_caches()


def own_frames(error: BaseException) -> list[FrameSummary]:
    return [frame for frame in extract_tb(error.__traceback__) if _is_own(frame.filename)]


def blame(error: BaseException) -> str | None:
    """A traceback of only the user's own lines, or None if it passes through none."""
    frames = own_frames(error)
    return "".join(format_list(frames) + format_exception_only(error)).rstrip() if frames else None


def caller(error: BaseException) -> str:
    """The user's line whose call was refused, for the end of the message. Empty if none was."""
    frames = own_frames(error)
    if not frames or frames[-1] == extract_tb(error.__traceback__)[-1]:
        return ""
    return f"\nThe call is in your code:\n{format_list(frames[-1:])[0].rstrip()}"
