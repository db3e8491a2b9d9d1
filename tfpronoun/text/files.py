"""Text in and out: the one way in which every command reads and writes lines.

Compression, encoding, line ends and Unicode composition are recognised from the content, so a file
gives the same lines however it was saved. Only a real line end ends a line: U+2028 and form feeds
do not.
"""

import contextlib
import gzip
import io
import itertools
import os
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import IO, TypeVar

from tfpronoun.text import decoding, storage
from tfpronoun.text.errors import InputError
from tfpronoun.text.storage import Path

T = TypeVar("T")

MAX_LINE_CHARACTERS = 1_000_000


def _open_text(stream: IO[bytes], path: Path) -> io.TextIOWrapper:
    peeked = decoding.unpack(stream, path)
    encoding = decoding.unicode_form(peeked.head)
    newline = None if decoding.line_end(peeked.head.decode(encoding, "ignore")) == "\r" else "\n"
    errors = "surrogateescape" if encoding == "utf-8" else "strict"
    return io.TextIOWrapper(io.BufferedReader(peeked), encoding, errors, newline)


def _all_lines(path: Path) -> Iterator[str]:
    done = 0
    fall_back = decoding.Windows1252Fallback(path)
    with storage.open_input(path) as stream, decoding.faults(path, lambda: done + 1):
        text = _open_text(stream, path)
        while line := text.readline(MAX_LINE_CHARACTERS + 2):
            done += 1
            line = line.rstrip("\r\n").replace("\r", " ")
            check_line(line, path, done)
            if not line.isascii():
                line = unicodedata.normalize("NFC", fall_back(line, done).lstrip("\ufeff"))
            yield line


def check_line(line: str, path: Path, number: int) -> None:
    if len(line) > MAX_LINE_CHARACTERS:
        cause = f"the line is over {MAX_LINE_CHARACTERS:,} characters; split it"
        raise InputError(cause, path, number)
    if "\0" in line:
        raise InputError("a NUL byte: this is not a text file", path, number)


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
            raise ends_early(paths[row.index(None)], longer, number - 1)
        yield row


def ends_early(shorter: Path, longer: Path, lines: int) -> InputError:
    cause = f"the file ends after {lines} lines but {longer} goes on"
    return InputError(
        f"{cause}; parallel files need one line per sentence each", shorter, lines + 1
    )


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
    """Cuts a stream into lists of `size`; the last may be shorter."""
    iterator = iter(items)
    while batch := list(itertools.islice(iterator, size)):
        yield batch
