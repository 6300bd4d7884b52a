"""Find the students in a folder or a zip file, and their answers, as these really arrive."""

import os
import shutil
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import NamedTuple
from warnings import warn
from zipfile import BadZipFile, ZipFile, ZipInfo

from logicagent import limits
from logicagent.errors import InputError, InputWarning
from logicagent.teaching.questions.exercise import Mark, held, missing
from logicagent.wording import listing

_CLUTTER = "__macosx", "__pycache__", "desktop.ini", "thumbs.db"
_UTF8_NAME = 0x800  # a flag of a zip entry


class Submission(NamedTuple):
    name: str  # of the row
    folder: Path
    id: str | None = None  # the platform's


@contextmanager
def submissions_in(
    path: str | PathLike[str], answers: Sequence[str], alone: bool = False
) -> Iterator[list[Submission]]:
    """A folder for each student, in order of name. `answers` are the files that each should have.

    With `alone`, the path must be one student's. A zip file is unpacked while this is in use.
    """
    with TemporaryDirectory(prefix="logicagent-") as scratch:
        root = Path(path).resolve()
        try:
            if zipped := not root.is_dir():
                root = _unpack(root, Path(scratch, root.stem).resolve())
            folders = _alone(root, answers) if alone else _students(root, answers, zipped)
        except InputError as error:
            error.file = str(path)
            raise
        except OSError as error:
            raise InputError(f"cannot read it: {error.strerror}", str(path)) from None
        yield [Submission(folder.name, folder) for folder in folders]


def find_answer(submission: Submission, name: str, expected: Sequence[str]) -> Path | Mark:
    """The file, or else the mark: missing or held. `expected` names all the files to hand in."""
    try:
        return _answer_file(submission.folder, name)
    except InputError as error:
        return (missing if "There is no" in error.cause else held)(error.cause)


def _answer_file(folder: Path, name: str) -> Path:
    """The file of that name in any letter case, at the least depth, in a student's folder."""
    found = _named(folder, name)
    if not found:
        others = [file.relative_to(folder).as_posix() for file in _files(folder)]
        handed_in = f"You handed in {listing(others, 10)}." if others else "There are no files."
        raise InputError(f"There is no file {name}. {handed_in}")
    least = min(len(file.parts) for file in found)
    found = [file for file in found if len(file.parts) == least]
    if len(found) > 1:
        names = [file.relative_to(folder).as_posix() for file in found]
        raise InputError(f"There must be just one {name}, and you handed in {listing(names, 10)}.")
    if not found[0].resolve().is_relative_to(folder.resolve()):
        raise InputError(f"{name} is a link to a file that you did not hand in.")
    return found[0]


def _wanted(name: str) -> bool:
    return not name.startswith(".") and name.lower() not in _CLUTTER


def _files(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(filter(_wanted, folders))
        yield from (Path(parent, name) for name in sorted(files) if _wanted(name))


def _named(folder: Path, name: str) -> list[Path]:
    ending = f"/{name}".casefold()
    return [file for file in _files(folder) if file.as_posix().casefold().endswith(ending)]


def _inside(folder: Path) -> tuple[list[Path], list[Path]]:
    """Its folders and its files."""
    entries = [entry for entry in folder.iterdir() if _wanted(entry.name)]
    entries.sort(key=lambda entry: (entry.name.casefold(), entry.name))
    return [e for e in entries if e.is_dir()], [e for e in entries if not e.is_dir()]


def _has_answers(folder: Path, answers: Sequence[str]) -> bool:
    """At its top."""
    tops = {name.split("/")[0].casefold() for name in answers}
    return any(entry.name.casefold() in tops for entry in folder.iterdir())


def _is_class(folder: Path, answers: Sequence[str]) -> bool:
    """Whether two of its folders answer the same question."""
    folders = _inside(folder)[0]
    return any(sum(bool(_named(inner, name)) for inner in folders) > 1 for name in answers)


def _alone(root: Path, answers: Sequence[str]) -> list[Path]:
    top = root
    while not _has_answers(top, answers):
        if _is_class(top, answers):
            raise InputError("several folders here answer one question; give one student's folder")
        if len(folders := _inside(top)[0]) != 1:
            break
        top = folders[0]
    return [root]


def _students(root: Path, answers: Sequence[str], zipped: bool = False) -> list[Path]:
    folders, files = _inside(root)
    nested = any(_has_answers(inner, answers) for inner in folders) or _is_class(root, answers)
    if _has_answers(root, answers) and not nested:
        return [root]
    if len(folders) == 1 and _wraps(folders[0], answers, zipped):
        _passed_over(files)
        return _students(folders[0], answers)
    if not folders:
        cause = f"there must be a folder for each student, with {listing(answers, 5)} in it"
        raise InputError(cause)
    _passed_over(files)
    return folders


def _wraps(folder: Path, answers: Sequence[str], zipped: bool) -> bool:
    """Whether a lone folder holds the class, as it mostly does in a zip, or is its only student."""
    if _is_class(folder, answers):
        return True
    return zipped and bool(_inside(folder)[0]) and not _has_answers(folder, answers)


def _passed_over(files: Sequence[Path]) -> None:
    if files:
        names = listing([file.name for file in files], 10)
        warn(f"in no student's folder, and so not marked: {names}", InputWarning, stacklevel=1)


def _unpack(archive: Path, folder: Path) -> Path:
    try:
        with ZipFile(archive) as zipped:
            entries = zipped.infolist()
            limits.require(len(entries), limits.ZIP_ENTRIES, "entries")
            # zipfile reads no more of an entry than its stated size.
            limits.require(sum(e.file_size for e in entries), limits.ZIP_BYTES, "bytes unpacked")
            folder.mkdir()
            for entry in entries:
                _extract(zipped, entry, folder)
    except BadZipFile:
        raise InputError("this is neither a folder nor a zip file") from None
    return folder


def _extract(zipped: ZipFile, entry: ZipInfo, folder: Path) -> None:
    name = entry.filename
    if not entry.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):  # macOS writes UTF-8, and does not say so
            name = name.encode("cp437").decode()
    path = PureWindowsPath(name)  # which takes either slash
    if path.anchor or ".." in path.parts or any(PureWindowsPath(p).drive for p in path.parts):
        warn(f"left out {name}, which points outside its folder", InputWarning, stacklevel=1)
        return
    target = folder.joinpath(*path.parts)
    try:
        if name.endswith(("/", "\\")):
            target.mkdir(parents=True, exist_ok=True)
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        with zipped.open(entry) as packed, target.open("wb") as unpacked:
            shutil.copyfileobj(packed, unpacked)
    except (OSError, BadZipFile, EOFError, RuntimeError, zlib.error) as error:
        raise InputError(f"cannot unpack {name}: {error}") from None
