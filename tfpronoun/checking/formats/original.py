"""A file as it was saved, so that a copy can differ from it in a few words and nothing else."""

import bisect
import codecs
import dataclasses
import functools
import io
import os
import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from tfpronoun.checking.formats import po_comments, unread
from tfpronoun.core.errors import InputError
from tfpronoun.core.io import decoding, files, storage
from tfpronoun.core.io.storage import Path
from tfpronoun.core.limits import MAX_DOCUMENT_BYTES, MAX_DOCUMENT_LINES

# chardet reads no PO header, and only the declarations of the encodings that it may also guess.
_DECLARATION = re.compile(
    rb"""(?:\A\s*<\?xml[^>]{,200}?encoding\s*=\s*["']"""
    rb'|msgid\s*""\s*msgstr\s*"(?s:.){,4000}?charset=)([\w.:-]+)'
)
_ACCENTED = re.compile("[^\u0300-\u036f][\u0300-\u036f]+")


class Edit(NamedTuple):
    """`text` takes the place of `start:end`."""

    start: int
    end: int
    text: str


def apply(edits: Iterable[Edit], text: str) -> str:
    """The text with the edits made. They do not overlap."""
    parts, done = [], 0
    for edit in sorted(edits):
        parts += [text[done : edit.start], edit.text]
        done = edit.end
    return "".join(parts) + text[done:]


@dataclasses.dataclass(frozen=True)
class Original:
    """A file's name and text, and how to save that text again."""

    name: str
    text: str
    """With its byte-order mark, its line ends and its accents as they were."""
    encoding: str = "utf-8"
    is_guessed: bool = False
    """Whether the encoding is only the usual one: it is not Unicode, and nothing names it."""

    @classmethod
    def read(cls, path: Path) -> "Original":
        """Reads a whole file, which may be gzipped."""
        with storage.open_input(path) as stream, decoding.faults(path):
            stored = stream.read(MAX_DOCUMENT_BYTES + 1)
        return cls.of(path, stored)

    @classmethod
    def of(cls, path: Path, stored: bytes) -> "Original":
        """From the bytes of a file of this name."""
        unread.refuse_binary(os.fspath(path), data := stored)
        with decoding.faults(path):
            unpacked = decoding.unpack(io.BytesIO(stored), path)
            if len(stored) <= MAX_DOCUMENT_BYTES:
                data = unpacked.read(MAX_DOCUMENT_BYTES + 1)
        if len(data) > MAX_DOCUMENT_BYTES:
            raise InputError(f"the file is over {MAX_DOCUMENT_BYTES >> 20} MiB; split it", path)
        declared = decoding.ENCODING.get() or _declared_encoding(data)
        if declared == "utf-8" and po_comments.have_stray_bytes(data):
            text, encoding = data.decode(po_comments.CODEC), po_comments.CODEC
        else:
            if declared and declared.startswith(("utf", "ascii")):
                declared = decoding.ENCODING.get()  # An editor may have saved it again.
            text, encoding = decoding.decode(data, path, declared)
        original = cls(os.fspath(path), text, encoding, encoding == "cp1252" and not declared)
        if "\0" in text:
            raise original.error("a NUL byte: this is not a text file", text.index("\0"))
        return original

    @property
    def head(self) -> str:
        """How the text starts, which tells its format."""
        return self.text[: decoding.HEAD_BYTES].lstrip("\ufeff").strip()

    @property
    def suffix(self) -> str:
        """That of the name, in small letters and without `.gz`."""
        return os.path.splitext(self.name.lower().removesuffix(".gz"))[1]

    @functools.cached_property
    def lines(self) -> list[tuple[int, int]]:
        """Where each line starts and ends, without its line end."""
        end = decoding.line_end(self.text[: decoding.HEAD_BYTES])
        if self.text.count(end) > MAX_DOCUMENT_LINES:
            raise InputError(f"the file has over {MAX_DOCUMENT_LINES:,} lines; split it", self.name)
        breaks = re.finditer(r"\r\n?|\n" if end == "\r" else r"\r?\n", self.text)
        bounds = [0, *(at for found in breaks for at in found.span()), len(self.text)]
        spans = list(zip(bounds[0::2], bounds[1::2], strict=True))
        return spans[:-1] if spans[-1][0] == len(self.text) else spans

    def line(self, offset: int) -> int:
        """From 1."""
        return max(1, bisect.bisect_right(self.lines, offset, key=lambda span: span[0]))

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column, as an editor would count them."""
        line = self.line(offset)
        start, merged = self.lines[line - 1][0], self._merged
        hidden = bisect.bisect_left(merged, offset) - bisect.bisect_left(merged, start)
        return line, offset - start - hidden + 1

    @functools.cached_property
    def _merged(self) -> list[int]:
        """The characters that take no column, found once: a line may be the whole file."""
        marks = [
            at for found in re.finditer("(?m)^\ufeff+", self.text) for at in range(*found.span())
        ]
        for found in _ACCENTED.finditer(self.text):
            marks += range(found.start() + len(unicodedata.normalize("NFC", found[0])), found.end())
        return sorted(marks)

    def error(self, cause: str, offset: int) -> InputError:
        """One that names this file and the offset's line."""
        return InputError(cause, self.name, self.line(offset))

    def can_hold(self, text: str) -> bool:
        """Whether the file's encoding has all these characters, and is sure enough for them."""
        if self.is_guessed and not text.isascii() and not re.search("[à-ü]", self.text):
            return False
        return text.encode(self.encoding, "replace").decode(self.encoding) == text

    def byte_table(self, extra: str = "") -> dict[str, list[int]] | None:
        """The bytes of its characters and of `extra`, for a browser, which writes only UTF-8."""
        if self.encoding == "utf-8":
            return None
        return {c: list(c.encode(self.encoding)) for c in sorted({*self.text, *extra})}

    def write(self, path: Path, edits: Iterable[Edit]) -> None:
        """A copy with the edits made."""
        with files.open_output(path) as stream:
            stream.write(apply(edits, self.text).encode(self.encoding))


def _declared_encoding(data: bytes) -> str | None:
    """The encoding that an XML declaration or a PO header names."""
    if not (declaration := _DECLARATION.search(data[: decoding.HEAD_BYTES])):
        return None
    try:
        "".encode(encoding := codecs.lookup(declaration[1].decode()).name)
    except (LookupError, ValueError):  # Such as a template's `CHARSET`.
        return None
    return "cp1252" if encoding == "iso8859-1" else encoding  # As browsers read it.
