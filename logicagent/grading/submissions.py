"""Find the students in a folder or a zip file, and their answers, as these really arrive."""

import re
import shutil
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from itertools import filterfalse
from os import PathLike
from os.path import commonpath, realpath, splitext
from pathlib import Path
from tempfile import TemporaryDirectory
from unicodedata import normalize
from warnings import warn

from logicagent.errors import InputError, InputWarning, blamed_on
from logicagent.grading.form import FORM
from logicagent.grading.platforms import Attempt, fields_of, last_attempts, typed_text
from logicagent.grading.scratch import DAMAGED, Scratch, safe_name, unused
from logicagent.teaching.questions.exercise import Mark, held, missing
from logicagent.wording import listing

_CLUTTER = "__macosx", "__pycache__", "desktop.ini", "thumbs.db"
_COPY = r"(?:-\d+| ?\(\d+\))*"  # what a platform or a browser adds to a name that is taken
_TYPED = "typed text"  # the name under which it stands among a student's files


@dataclass(frozen=True, eq=False)
class Submission:
    name: str  # of the row, and fit for a file; students with different ids may share it
    folder: Path  # where it was found
    id: str | None  # the platform's
    files: Mapping[str, Path]  # by the path that the student gave each, such as hw.zip/alarm.txt


@contextmanager
def submissions_in(
    path: str | PathLike[str], answers: Sequence[str], alone: bool = False
) -> Iterator[list[Submission]]:
    """One for each student, in order of name. `answers` are the files that each should have.

    With `alone`, the path is one student's. What is unpacked lasts while this is in use.
    """
    with TemporaryDirectory(prefix="logicagent-") as temporary:
        root, scratch = Path(path).resolve(), Scratch(Path(temporary).resolve())
        try:
            with blamed_on(str(path)):
                if zipped := not root.is_dir():
                    root = scratch.unpack(root, scratch.folder() / root.stem.strip("."))
                entries = [root] if alone else _students(root, answers, zipped)
            submissions = sorted(_submissions(entries, scratch), key=lambda s: s.name.casefold())
        except OSError as error:
            raise InputError(f"cannot read or unpack it: {error.strerror}", str(path)) from None
        yield submissions


def find_answer(submission: Submission, name: str, expected: Sequence[str]) -> Path | Mark:
    """The file, or else the mark: missing or held. `expected` names all the files to hand in."""
    placed = {file: _answer_in(file, expected) for file in submission.files}
    if _TYPED in placed:
        placed[_TYPED] = _typed_answer(placed, expected)
    found = [file for file, answer in placed.items() if answer == name]
    if not found:
        handed_in = f"You handed in {listing(placed, 10)}." if placed else "There are no files."
        # A file that answers nothing else may be this answer, under another name.
        mark = held if None in placed.values() else missing
        return mark(f"There is no file {name}. {handed_in}")
    least = min(map(_depth, found))
    if len(found := [file for file in found if _depth(file) == least]) > 1:
        return held(f"There must be just one {name}, and you handed in {listing(found, 10)}.")
    file, path = found[0], submission.files[found[0]]
    if file.endswith(DAMAGED):
        return held(f"{file.removesuffix(DAMAGED)} could not be unpacked.")
    if path.is_symlink() and not Path(realpath(path)).is_relative_to(submission.folder.resolve()):
        return held(f"{file} is a link to a file that you did not hand in.")
    return path


def _depth(file: str) -> tuple[int, int]:
    """A file in a zip lies below any other, such as the copy that the teacher unpacked."""
    return file.lower().count(".zip/"), file.count("/")


def _typed_answer(placed: Mapping[str, str | None], expected: Sequence[str]) -> str | None:
    """Typed text is the form, or the only answer, unless a file is that answer or may be."""
    name = FORM if FORM in expected else expected[0] if len(expected) == 1 else None
    of_files = [answer for file, answer in placed.items() if file != _TYPED]
    # A web page does not keep a program's indentation.
    return None if name is None or name.endswith(".py") or {name, None} & {*of_files} else name


def _answer_in(file: str, answers: Sequence[str]) -> str | None:
    """The answer that a file is named for. Of q.txt and q-1.txt, the longer name has q-1.txt."""
    file = normalize("NFC", file.removesuffix(DAMAGED)).casefold()
    return max((name for name in answers if _spellings(name).search(file)), key=len, default=None)


@cache
def _spellings(name: str) -> re.Pattern[str]:
    stem, suffix = map(re.escape, splitext(normalize("NFC", name).casefold()))
    return re.compile(rf"(?:^|/){stem}{_COPY}{suffix}(?:{_COPY}\.txt)*$")


def _inside(folder: Path) -> list[Path]:
    entries = sorted(folder.iterdir(), key=lambda entry: entry.name)
    return [e for e in entries if not e.name.startswith(".") and e.name.lower() not in _CLUTTER]


def _folders(folder: Path) -> list[Path]:
    return [entry for entry in _inside(folder) if entry.is_dir()]


def _files(folder: Path, prefix: str = "") -> dict[str, Path]:
    """At any depth, by their paths from the folder."""
    files: dict[str, Path] = {}
    for entry in _inside(folder):
        if entry.is_dir() and not entry.is_symlink():
            files |= _files(entry, f"{prefix}{entry.name}/")
        else:
            files[prefix + entry.name] = entry
    return files


def _is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def _students(root: Path, answers: Sequence[str], zipped: bool = False) -> list[Path]:
    """The entries that hold the students' work.

    They are the folders, or a platform's entries, in the root or in a lone folder that wraps the
    class. But a root with answers of its own, which its folders do not repeat, is one student's.
    """
    entries, folders = _inside(root), _folders(root)
    if _is_download(root, answers):
        students = [entry for entry in entries if entry.is_dir() or fields_of(entry)]
        entries = [entry for entry in entries if entry.name != "index.html"]  # Brightspace's
    elif _is_one_student(root, answers):
        return [root]
    elif len(folders) == 1 and _wraps(folders[0], answers, zipped):
        students = _students(folders[0], answers)
    else:
        students = folders or [entry for entry in entries if _is_zip(entry.name)]
        _refuse_groups(folders, answers)
    if not students:
        cause = f"there must be a folder for each student, with {listing(answers, 5)} in it"
        raise InputError(cause)
    if strays := sorted(entry.name for entry in {*entries} - {*students, *folders}):
        names = listing(strays, 10)
        warn(f"in no student's folder, and so not marked: {names}", InputWarning, stacklevel=1)
    return students


def _at_top(folder: Path, answers: Sequence[str]) -> set[str]:
    names = [entry.name for entry in _inside(folder)]
    return {a for a in answers if any(_answer_in(name, a.split("/")[:1]) for name in names)}


def _within(folder: Path, answers: Sequence[str]) -> set[str]:
    """The answers at any depth. A zip file may hold them all."""
    files = _files(folder)
    found = answers if any(map(_is_zip, files)) else (_answer_in(file, answers) for file in files)
    return set(filter(None, found))


def _is_download(folder: Path, answers: Sequence[str]) -> bool:
    """A file of the teacher's or a student's may happen to be named as a platform would name it."""
    named = sum(bool(fields_of(entry)) for entry in _inside(folder))
    others = (f for f in _folders(folder) if not fields_of(f) and _within(f, answers))
    return named > 0 and named > len([*others, *_at_top(folder, answers)])


def _is_class(folder: Path, answers: Sequence[str]) -> bool:
    """Whether it is a download, or two of its folders answer one question, or it wraps such."""
    if _is_download(folder, answers):
        return True
    if len(folders := _folders(folder)) == 1:
        return not _at_top(folder, answers) and _is_class(folders[0], answers)
    counts = Counter(answer for inner in folders for answer in _within(inner, answers))
    return any(count > 1 for count in counts.values())


def _is_one_student(folder: Path, answers: Sequence[str]) -> bool:
    own = _at_top(folder, answers)
    repeated = (own & _within(inner, answers) for inner in _folders(folder))
    return bool(own) and not any(repeated) and not _is_class(folder, answers)


def _wraps(folder: Path, answers: Sequence[str], zipped: bool) -> bool:
    """A zip file is mostly made from one folder, so there it takes less to show it."""
    least = 1 if folder.name == folder.parent.name else 2  # class/ann in class.zip is Ann's
    if zipped and len(_folders(folder)) >= least and not _at_top(folder, answers):
        return True
    return _is_class(folder, answers)


def _refuse_groups(folders: Sequence[Path], answers: Sequence[str]) -> None:
    """Sections of a class look just like students who each handed in several drafts."""
    if any(_at_top(folder, answers) for folder in folders):
        return
    groups = [folder.name for folder in folders if _is_class(folder, answers)]
    if groups and 2 * len(groups) >= sum(bool(_within(folder, answers)) for folder in folders):
        cause = f"there seem to be several students in {listing(groups, 5)}"
        raise InputError(f"{cause}; give a folder whose own folders are the students")


def _submissions(entries: Sequence[Path], scratch: Scratch) -> Iterator[Submission]:
    for (name, id), attempt in last_attempts(entries).items():
        folder = Path(commonpath([entry if entry.is_dir() else entry.parent for entry in attempt]))
        files = _attempt_files(attempt, scratch)
        yield Submission(safe_name(name), folder, id, _unzipped(name, files, scratch))
    for entry in filterfalse(fields_of, entries):
        if entry.is_dir():
            name, folder, files = entry.name, entry, _files(entry)
        else:
            name, folder, files = entry.stem, entry.parent, {entry.name: entry}
        yield Submission(name, folder, None, _unzipped(name, files, scratch))


def _attempt_files(attempt: Attempt, scratch: Scratch) -> dict[str, Path]:
    """Loose files are copied to one folder under their own names, where an agent finds them."""
    folder, files = scratch.folder(), {}
    for entry, fields in attempt.items():
        # Python could not import the helper-1.py that Canvas makes of a second helper.py.
        own_name = re.sub(r"-\d+\.py$", ".py", fields["file"] or entry.name)
        for name, path in (_files(entry) if entry.is_dir() else {own_name: entry}).items():
            if fields.get("typed") and path.suffix in (".html", ".txt"):
                if text := typed_text(path):
                    files[_TYPED] = folder / _TYPED
                    files[_TYPED].write_text(text, "utf-8")
            elif path == entry or name in files:
                copy = unused(folder / safe_name(Path(name).name))
                files[copy.name] = shutil.copyfile(path, copy, follow_symlinks=False)
            else:
                files[name] = path
    return files


def _unzipped(
    student: str, files: Mapping[str, Path], scratch: Scratch, depth: int = 2
) -> dict[str, Path]:
    """A student's own zip file counts as a folder. One that cannot be opened stays a file."""
    result = dict(files)
    for name, path in files.items():
        if depth and _is_zip(name) and not path.is_symlink():
            try:
                inner = _files(scratch.unpack(path, scratch.folder()), f"{name}/")
            except InputError as error:
                warn(f"{student}'s {name}: {error.cause}", InputWarning, stacklevel=1)
            else:
                del result[name]
                result |= _unzipped(student, inner, scratch, depth - 1)
    return result
