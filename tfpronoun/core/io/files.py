"""Text in and out: the one way in which every command reads and writes lines.

Compression, encoding, line ends and Unicode composition are recognised from the content, so a file
gives the same lines however it was saved. Only a real line end ends a line: U+2028 and form feeds
do not.
"""

import contextlib
import gzip
import itertools
import os
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import IO, NamedTuple, TypeVar

from tfpronoun.core.errors import InputError
from tfpronoun.core.io import cells, decoding, storage
from tfpronoun.core.io.storage import Path
from tfpronoun.core.limits import MAX_BLANK_CHARACTERS, MAX_LINE_CHARACTERS

T = TypeVar("T")


class Row(NamedTuple):
    """One line of each of several parallel files."""

    number: int
    """Its line in the files, from 1."""
    texts: tuple[str, ...]


def _split(pieces: Iterator[str]) -> Iterator[str]:
    """Cuts text into lines. Ours, since `TextIOWrapper` must know the encoding before it reads."""
    rest = end = ""
    for piece in pieces:
        end = end or decoding.line_end(piece[: decoding.HEAD_BYTES])
        text = rest + piece
        *lines, rest = text.split(end) if end == "\n" else re.split(r"\r\n|\r(?!\Z)|\n", text)
        yield from lines
        if len(rest) > MAX_LINE_CHARACTERS + 1:  # For the caller to refuse.
            yield rest
            rest = ""
    if rest:
        yield rest


def _all_lines(path: Path, encoding: str | None, is_bounded: bool = False) -> Iterator[str]:
    done = blank = 0
    with storage.open_input(path) as stream, decoding.faults(path, lambda: done + 1):
        unpacked = decoding.unpack(stream, path, is_bounded)
        for line in _split(text for text, _ in decoding.decode_stream(unpacked, path, encoding)):
            done += 1
            line = line.rstrip("\r").replace("\r", " ")
            check_line(line, path, done)
            if not line.isascii():
                line = unicodedata.normalize("NFC", line.lstrip("\ufeff"))
            blank = 0 if line.strip() else blank + len(line) + 1
            if blank > MAX_BLANK_CHARACTERS:
                cause = f"over {MAX_BLANK_CHARACTERS:,} characters of blank lines; remove them"
                raise InputError(cause, path, done)
            yield line


def check_line(line: str, path: Path, number: int) -> None:
    """Refuses a line that is too long, or is not text."""
    if len(line) > MAX_LINE_CHARACTERS:
        cause = f"the line is over {MAX_LINE_CHARACTERS:,} characters; split it"
        raise InputError(cause, path, number)
    if "\0" in line:
        raise InputError("a NUL byte: this is not a text file", path, number)


def _is_blank(line: str | None) -> bool:
    return not (line and line.strip())


def _without_blank_end(items: Iterable[T], is_blank: Callable[[T], bool]) -> Iterator[T]:
    held: list[T] = []
    for item in items:
        held.append(item)
        if not is_blank(item):
            yield from held
            held.clear()


def read_lines(path: Path, *, is_bounded: bool = False, blank_end: bool = False) -> Iterator[str]:
    """Streams a file's lines in NFC, without line ends. Only `blank_end` keeps blank last lines.

    `is_bounded` is that of `decoding.unpack`.
    """
    lines = _all_lines(path, decoding.ENCODING.get(), is_bounded)
    return lines if blank_end else _without_blank_end(lines, _is_blank)


def read_text(path: Path, most: int) -> str:
    """A whole file of settings, of at most so many characters. `--encoding` does not apply."""
    lines, size = [], 0
    for line in _without_blank_end(_all_lines(path, None), _is_blank):
        lines.append(line + "\n")
        if (size := size + len(line) + 1) > most:
            cause = f"the file is over {most:,} characters, too long for its kind; check the path"
            raise InputError(cause, path, len(lines))
    return "".join(lines)


def survives_reading(text: str) -> bool:
    """If not, a writer of settings must escape it: a path's accents and spaces may not change."""
    return unicodedata.is_normalized("NFC", text) and "\xa0" not in text


def read_parallel(paths: Sequence[Path], *, blank_end: bool = False) -> Iterator[Row]:
    """Streams a source, its target and any further files. Refuses files of unequal length.

    With `blank_end`, the blank rows that all the files have at their end are given too.
    """

    def is_spare(row: tuple[str | None, ...]) -> bool:
        return all(map(_is_blank, row)) and (None in row or not blank_end)

    rows = itertools.zip_longest(*(_all_lines(path, decoding.ENCODING.get()) for path in paths))
    for number, row in enumerate(_without_blank_end(rows, is_spare), 1):
        if None in row:
            longer = next(p for p, line in zip(paths, row, strict=True) if line is not None)
            cause = f"the file ends after {number - 1} lines but {longer} goes on"
            cause += "; parallel files need one line per sentence each"
            raise InputError(cause, paths[row.index(None)], number)
        texts = tuple(map(cells.sentence, row))
        if number > 1 or not cells.is_header(*texts[:2]):
            yield Row(number, texts)


@contextlib.contextmanager
def open_output(path: Path) -> Iterator[IO[bytes] | gzip.GzipFile]:
    """Gzipped for a name in `.gz`. The file appears whole when the block ends, or not at all."""
    with contextlib.ExitStack() as stack:
        stream: IO[bytes] | gzip.GzipFile = stack.enter_context(storage.open_output(path))
        if os.fspath(path).endswith(".gz"):
            stream = stack.enter_context(gzip.GzipFile("", "wb", 4, stream, mtime=0))
        yield stream


@contextlib.contextmanager
def write_lines(path: Path) -> Iterator[Callable[[str], object]]:
    """Gives a function that writes one line, in UTF-8, to `open_output`."""
    with open_output(path) as stream:
        yield lambda line: stream.write(line.encode() + b"\n")


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    """Cuts a stream into lists of `size`; the last may be shorter. Python 3.11 lacks this."""
    iterator = iter(items)
    while batch := list(itertools.islice(iterator, size)):
        yield batch
