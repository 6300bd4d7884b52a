"""A folder of our own, where zip files are unpacked, so that the teacher's files never change."""

import errno
import re
import shutil
from contextlib import suppress
from itertools import count
from os.path import isdir, lexists
from pathlib import Path, PureWindowsPath
from unicodedata import normalize
from warnings import warn
from zipfile import ZipFile, ZipInfo

from logicagent import limits
from logicagent.errors import InputError, InputWarning

DAMAGED = " (damaged)"  # ends the name of what is left of an entry that could not be unpacked
_UTF8_NAME = 0x800  # a flag of a zip entry
_NAME_BYTES, _DEPTH = 220, 15  # longer names and deeper folders are cut, to fit any file system
# Any other OSError, such as a full disk, is the machine's fault and not the entry's.
_BAD_ENTRY = None, errno.EEXIST, errno.EINVAL, errno.ENAMETOOLONG, errno.ENOENT, errno.ENOTDIR


class Scratch:
    """The limits on a zip file hold for all that are unpacked here, together."""

    def __init__(self, root: Path) -> None:
        self.root, self.numbers = root, count()
        self.entries = self.bytes = 0

    def folder(self) -> Path:
        (folder := self.root / str(next(self.numbers))).mkdir()
        return folder

    def unpack(self, archive: Path, folder: Path) -> Path:
        with archive.open("rb") as stream:
            try:
                zipped = ZipFile(stream)
            except Exception:  # bad data raises errors of many types
                raise InputError("this is neither a folder nor a zip file") from None
            entries = zipped.infolist()
            # zipfile reads no more of an entry than its stated size.
            size = self.bytes + sum(entry.file_size for entry in entries)
            limits.require(self.entries + len(entries), limits.ZIP_ENTRIES, "entries")
            limits.require(size, limits.ZIP_BYTES, "bytes unpacked")
            self.entries, self.bytes = self.entries + len(entries), size
            folder.mkdir(exist_ok=True)
            for entry in entries:
                _extract(zipped, entry, folder)
        return folder


def safe_name(name: str) -> str:
    """One that a file may have on any system."""
    name = re.sub(r'[\0-\x1f<>:"|?*\\]', "_", normalize("NFC", name))
    if len(encoded := name.encode(errors="replace")) <= _NAME_BYTES:
        return name
    # The start may name the student, and the end the question.
    return (encoded[: _NAME_BYTES - 60] + encoded[-60:]).decode(errors="ignore")


def unused(path: Path) -> Path:
    """A second file of one name is numbered, so that it does not replace the first."""
    while lexists(path):
        path = path.with_stem(f"{path.stem} (1)")
    return path


def _extract(zipped: ZipFile, entry: ZipInfo, folder: Path) -> None:
    name = entry.filename
    if not entry.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):  # macOS writes UTF-8, and does not say so
            name = name.encode("cp437").decode()
    path = PureWindowsPath(name)  # which takes either slash
    if path.anchor or ".." in path.parts:
        warn(f"left out {name}, which points outside its folder", InputWarning, stacklevel=1)
        return
    parts = *path.parts[:-1][:_DEPTH], path.name
    target = folder.joinpath(*map(safe_name, parts))
    try:
        if name.endswith(("/", "\\")) or not path.name:
            target.mkdir(parents=True, exist_ok=True)
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        with zipped.open(entry) as packed, (target := unused(target)).open("wb") as unpacked:
            shutil.copyfileobj(packed, unpacked)
    except Exception as error:
        if getattr(error, "errno", None) not in _BAD_ENTRY:
            raise
        cause = "it has a password" if entry.flag_bits & 1 else getattr(error, "strerror", error)
        warn(f"cannot unpack {name}: {cause or error}", InputWarning, stacklevel=1)
        with suppress(OSError):  # there may be no part of it to remove
            target.unlink()
        home = next(parent for parent in target.parents if isdir(parent))
        (home / (safe_name(path.name) + DAMAGED)).touch()
