"""Text in and out: the one way in which every command reads and writes lines.

Compression, encoding, line ends and Unicode composition are recognised from the content, so a file
gives the same lines however it was saved. Only a real line end ends a line: U+2028 and form feeds
do not.
"""

import codecs
import contextlib
import gzip
import io
import itertools
import os
import re
import unicodedata
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import IO, Any, TypeVar

from absl import logging

from tfpronoun.text import storage
from tfpronoun.text.errors import InputError
from tfpronoun.text.storage import Path

T = TypeVar("T")

MAX_LINE_CHARACTERS = 1_000_000
_HEAD_BYTES = 1 << 16
_UNDECODED = re.compile("[\udc80-\udcff]")
_DECODED = re.compile("[^\x00-\x7f\udc80-\udcff]")
_BYTE_ORDER_MARKS = (  # UTF-32's little-endian mark begins with UTF-16's.
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


class _Peeked(io.RawIOBase):
    """A stream whose first bytes can be looked at and are still read, even from a pipe."""

    def __init__(self, stream: IO[bytes] | gzip.GzipFile) -> None:
        self.head = stream.read(_HEAD_BYTES)
        self._streams = (io.BytesIO(self.head), stream)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._streams[0].read(len(buffer)) or self._streams[1].read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


def _encoding(head: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if head.startswith(mark):
            return encoding
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if abs(even - odd) > len(head) / 4:  # Latin text in UTF-16: every other byte is zero.
        return "utf-16-be" if even > odd else "utf-16-le"
    return "utf-8"


def _open_text(stream: IO[bytes], path: Path) -> io.TextIOWrapper:
    peeked = _Peeked(stream)
    if peeked.head.startswith(b"\x1f\x8b"):
        peeked = _Peeked(gzip.GzipFile(fileobj=io.BufferedReader(peeked)))
    if peeked.head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF-", b"\xfd7zXZ")):
        raise InputError("this is a workbook, a PDF or an archive; save it as plain text", path)
    encoding = _encoding(peeked.head)
    head = peeked.head.decode(encoding, "ignore")
    # A stray CR in a file whose lines end in LF must not shift the lines.
    newline = None if "\r" in head and "\n" not in head.rstrip("\n") else "\n"
    errors = "surrogateescape" if encoding == "utf-8" else "strict"
    return io.TextIOWrapper(io.BufferedReader(peeked), encoding, errors, newline)


class _Windows1252Fallback:
    """Reads a file that is not UTF-8 as Windows-1252, and refuses one that mixes the two."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._first_utf8 = self._first_legacy = 0

    def __call__(self, line: str, number: int) -> str:
        if not self._first_utf8 and _DECODED.search(line):
            self._first_utf8 = number
        if not self._first_legacy and _UNDECODED.search(line):
            self._first_legacy = number
            if not self._first_utf8:
                logging.log_first_n(
                    logging.WARNING, "%s is not UTF-8: reading it as Windows-1252", 3, self._path
                )
        if not self._first_legacy:
            return line
        if not self._first_utf8:
            with contextlib.suppress(UnicodeDecodeError):
                return line.encode("utf-8", "surrogateescape").decode("cp1252")
        cause = "bytes that are not valid UTF-8; mend the line and save the file as UTF-8"
        raise InputError(cause, self._path, self._first_legacy if self._first_utf8 else number)


def _all_lines(path: Path) -> Iterator[str]:
    number = 0
    fall_back = _Windows1252Fallback(path)
    with storage.open_input(path) as stream:
        try:
            text = _open_text(stream, path)
            while line := text.readline(MAX_LINE_CHARACTERS + 2):
                number += 1
                line = line.rstrip("\r\n").replace("\r", " ")
                if len(line) > MAX_LINE_CHARACTERS:
                    cause = f"the line is over {MAX_LINE_CHARACTERS:,} characters; split it"
                    raise InputError(cause, path, number)
                if "\0" in line:
                    raise InputError("a NUL byte: this is not a text file", path, number)
                if not line.isascii():
                    line = unicodedata.normalize("NFC", fall_back(line, number).lstrip("\ufeff"))
                yield line
        except (EOFError, zlib.error, gzip.BadGzipFile):
            cause = "the gzip data is cut off or damaged; copy the file again"
            raise InputError(cause, path, number + 1) from None
        except UnicodeError:
            cause = "the UTF-16 or UTF-32 text is cut off or damaged; save the file as UTF-8"
            raise InputError(cause, path, number + 1) from None
        except OSError as error:
            raise InputError(f"cannot be read: {error.strerror}", path, number + 1) from None


def _without_blank_end(items: Iterable[T], is_blank: Callable[[T], bool]) -> Iterator[T]:
    held: list[tuple[T, int]] = []  # Runs of equal blanks, so that a flood of them stays small.
    for item in items:
        if not is_blank(item):
            for blank, count in held:
                yield from itertools.repeat(blank, count)
            held.clear()
            yield item
        elif held and held[-1][0] == item:
            held[-1] = (item, held[-1][1] + 1)
        else:
            held.append((item, 1))


def read_lines(path: Path) -> Iterator[str]:
    """Streams a file's lines in NFC, without line ends and without blank lines at the end."""
    return _without_blank_end(_all_lines(path), lambda line: not line.strip())


def read_text(path: Path) -> str:
    return "".join(line + "\n" for line in read_lines(path))


def read_parallel(paths: Sequence[Path]) -> Iterator[tuple[str, ...]]:
    """Streams the rows of line-parallel files, and refuses files of unequal length."""
    rows = itertools.zip_longest(*map(_all_lines, paths))
    filled = _without_blank_end(rows, lambda row: not any(line and line.strip() for line in row))
    for number, row in enumerate(filled, 1):
        if None in row:
            longer = next(p for p, line in zip(paths, row, strict=True) if line is not None)
            cause = (
                f"the file ends after {number - 1} lines but {longer} goes on; "
                "parallel files need one line per sentence each"
            )
            raise InputError(cause, paths[row.index(None)], number)
        yield row


@contextlib.contextmanager
def write_lines(path: Path) -> Iterator[Callable[[str], object]]:
    """Gives a function that writes one line: in UTF-8, and gzipped for a name in `.gz`.

    The file appears whole when the block ends, or not at all.
    """
    with contextlib.ExitStack() as stack:
        stream: IO[bytes] | gzip.GzipFile = stack.enter_context(storage.open_output(path))
        if os.fspath(path).endswith(".gz"):
            stream = stack.enter_context(gzip.GzipFile("", "wb", 4, stream, mtime=0))
        yield lambda line: stream.write(line.encode() + b"\n")


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    """Cuts a stream into lists of `size`; the last may be shorter."""
    iterator = iter(items)
    while batch := list(itertools.islice(iterator, size)):
        yield batch
