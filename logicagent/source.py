"""A user's file as clean, numbered lines. Every reader starts here."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from io import BufferedReader, TextIOWrapper
from json import detect_encoding
from os import PathLike
from typing import Any, BinaryIO, cast

from logicagent import limits
from logicagent.errors import InputError

# What slides and word processors put for plain characters. One for one, so columns stay true.
_PASTED = str.maketrans(
    dict.fromkeys(
        "\xa0\u1680\u202f\u205f\u3000\f\v" + "".join(map(chr, range(0x2000, 0x200B))), " "
    )
    | dict.fromkeys("‐‑‒–—−", "-")
    | dict.fromkeys("‘’′", "'")
    | dict.fromkeys("“”„", '"')
    | {chr(wide): chr(wide - 0xFEE0) for wide in range(0xFF01, 0xFF5F)}
    | dict.fromkeys("\ufeff\u200b\u200c\u200d\u200e\u200f\u2060\xad")  # invisible: dropped
)


def regex(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """`re.compile`, put off until first use. Most runs read no text, and should not wait for it."""
    return cast("re.Pattern[str]", _LazyRegex(pattern, flags))


class _LazyRegex:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self.flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        """Python asks only once for each method, as it is then an attribute."""
        method = getattr(re.compile(self.pattern, self.flags), name)
        setattr(self, name, method)
        return method


def plain(text: str) -> str:
    """`text` with Unix line ends, and plain spaces, dashes and quotes."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text if text.isascii() else text.translate(_PASTED)


def decoded(stream: BinaryIO, errors: str) -> TextIOWrapper:
    """Text that is read a line at a time: UTF-8, unless a byte order mark says otherwise."""
    buffer = stream if isinstance(stream, BufferedReader) else BufferedReader(stream)  # type: ignore[type-var]
    return TextIOWrapper(buffer, detect_encoding(buffer.peek(4)), errors)


@dataclass(frozen=True, slots=True)
class Line:
    """One line of a source, which knows where it stands."""

    text: str
    number: int = 1
    file: str | None = None

    def error(self, cause: str, column: int | None = None) -> InputError:
        return InputError(cause, self.file, self.number, column, self.text)

    def error_at(self, offset: int, cause: str) -> InputError:
        """An error at `text[offset]`, where the text may run over several rows."""
        begin = self.text.rfind("\n", 0, offset) + 1
        row, number = self.text[begin:].partition("\n")[0], self.text.count("\n", 0, begin)
        return Line(row, self.number + number, self.file).error(cause, offset - begin + 1)


class Source:
    """Text, and the name that errors give it."""

    def __init__(self, text: str, name: str | None = None) -> None:
        self.text, self.name = plain(text), name

    @classmethod
    def read(cls, path: str | PathLike[str]) -> "Source":
        try:
            with open(path, "rb") as stream:
                return cls.from_stream(stream, str(path))
        except OSError as error:
            raise InputError(f"cannot read it: {error.strerror}", str(path)) from None

    @classmethod
    def from_stream(cls, stream: BinaryIO, name: str) -> "Source":
        data = stream.read(limits.FILE_BYTES + 1)
        limits.require(len(data), limits.FILE_BYTES, f"bytes or more in {name}")
        try:
            return cls(data.decode(detect_encoding(data)), name)
        except UnicodeDecodeError as error:
            line = error.object[: error.start].decode(error.encoding, "replace").count("\n") + 1
            raise InputError("this is not UTF-8 text; save the file as UTF-8", name, line) from None

    def lines(self) -> Iterator[Line]:
        """The lines that are not blank."""
        for number, text in enumerate(self.text.split("\n"), 1):
            if text.strip():
                yield Line(text, number, self.name)

    def error(self, cause: str) -> InputError:
        """An error of the whole text, at no one line."""
        return InputError(cause, self.name)

    def error_at(self, offset: int, cause: str) -> InputError:
        """An error at this character of the whole text."""
        return Line(self.text, 1, self.name).error_at(offset, cause)
