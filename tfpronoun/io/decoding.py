"""Turns a file's bytes into text: gzip unpacks them, and charset-normalizer names the encoding."""

import codecs
import contextlib
import contextvars
import gzip
import io
import math
import re
import zlib
from collections.abc import Callable, Iterator
from typing import IO

from absl import logging

from tfpronoun.core.errors import InputError
from tfpronoun.core.limits import FREE_GZIP_BYTES, MAX_GZIP_RATIO
from tfpronoun.io.storage import Path, Reader

HEAD_BYTES = 1 << 16
GZIP = b"\x1f\x8b"
ENCODING: contextvars.ContextVar[str | None] = contextvars.ContextVar("encoding", default=None)
"""What `--encoding` names, for all the readers that a command calls."""

# UTF-8 that other encodings do not make by chance: a Western letter or mark, or two of any kind.
_UTF8 = re.compile(
    rb"(?=[\xc2-\xef][\x80-\xbf])(?:\xc2[\xa0-\xbf]|\xc3|\xc5[\x92\x93]|\xe2[\x80-\x83][\x80-\xbf]"
    rb"|\xef\xbb\xbf|(?:[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}){2})"
)
# The longest start of some bytes that cuts no character in two: in UTF-16 or UTF-32, else in UTF-8.
_WHOLE_CHARACTERS = re.compile(rb"(?=.*\0)(?:....)*..[^\xd8-\xdb]{2}|.*[\0-\x7f]", re.DOTALL)


@contextlib.contextmanager
def text_encoding(name: str | None) -> Iterator[None]:
    """Within the block, a text file that is not plainly Unicode is read in this encoding."""
    try:
        "".encode(name or "utf-8")
    except (LookupError, ValueError):
        cause = f"unknown encoding {name!r}; give one such as utf-8, cp1250 or mac-roman"
        raise InputError(cause) from None
    token = ENCODING.set(name and codecs.lookup(name).name)
    try:
        yield
    finally:
        ENCODING.reset(token)


def _codec(sample: bytes, path: Path, named: str | None) -> str:
    """The codec that reads `sample`, leaves its byte-order mark in, and writes the same bytes."""
    import charset_normalizer

    # Left free, the library takes `Ça.` for UTF-16, and UTF-8 with one bad byte for cp1252.
    has_utf8, is_wide = bool(_UTF8.search(sample)), sample.count(0) > len(sample) / 4
    allowed = ["utf_16_le", "utf_16_be"] if is_wide else ["utf_8"]
    if not (is_wide or has_utf8):  # cp1252's `weiß…` is valid UTF-8 too, for a letter of N'Ko.
        allowed = ["cp1252"] if re.search(rb"[a-zA-Z]\xdf", sample) else ["utf_8", "cp1252"]
    matches = charset_normalizer.from_bytes(
        sample[: len(sample) & ~1] if is_wide else sample,
        threshold=math.inf,
        cp_isolation=[*allowed, "utf_16", "utf_32"],
        preemptive_behaviour=False,
    )
    match = min(matches, key=lambda m: len(str(m).encode()), default=None)  # Garble is longer.
    codec = codecs.lookup(match.encoding if match else "utf-8").name
    if named and not (match and (match.bom or (codec == "utf-8" and has_utf8))):
        codec = named.removesuffix("-sig")
    elif named and codec != named and match and not match.bom:
        logging.log_first_n(logging.WARNING, "%s is UTF-8, and is not read as %s", 3, path, named)
    elif codec == "cp1252":
        warning = "%s is not UTF-8: reading it as Windows-1252; if it is not, give --encoding"
        logging.log_first_n(logging.WARNING, warning, 3, path)
    if codec in ("utf-16", "utf-32"):
        codec += "-be" if sample.startswith((b"\xfe", b"\0")) else "-le"
    return codec


def _undecodable(codec: str, path: Path, line: int | None) -> InputError:
    cause = f"bytes that are not valid {codec.upper()}: the text is damaged or in another encoding"
    return InputError(f"{cause}; correct the line, or give --encoding", path, line)


def decode(data: bytes, path: Path, declared: str | None = None) -> tuple[str, str]:
    """A whole file's text, with its byte-order mark, and the codec that writes it back.

    `declared` is the encoding that the file names for itself. `--encoding` goes before it.
    """
    codec = _codec(data, path, ENCODING.get() or declared)
    try:
        return data.decode(codec), codec
    except UnicodeDecodeError as error:
        before = data[: error.start].decode(codec, "replace")
        raise _undecodable(codec, path, before.count(line_end(before)) + 1) from None


def decode_stream(stream: IO[bytes], path: Path, named: str | None) -> Iterator[str]:
    """A file's text in pieces. The first that is more than plain ASCII settles the encoding."""
    while (block := stream.read(HEAD_BYTES)).isascii() and not re.search(rb"[\0\x1b]", block):
        if not block:
            return
        yield block.decode()
    block += stream.read(HEAD_BYTES)
    whole = len(block) == 2 * HEAD_BYTES and _WHOLE_CHARACTERS.match(block)
    codec = _codec(whole[0] if whole else block, path, named)
    decoder = codecs.getincrementaldecoder(codec)()
    try:
        while block:
            if codec == "cp1252" and not named and (found := _UTF8.search(block)):
                raise UnicodeDecodeError(codec, block, *found.span(), "UTF-8")
            yield decoder.decode(block)
            block = stream.read(HEAD_BYTES)
        yield decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        yield error.object[: error.end].decode(codec, "replace")  # So that the lines are counted.
        raise UnicodeError(codec) from None


def line_end(head: str) -> str:
    """CR, or LF with or without one. A stray CR among LFs must not shift the lines."""
    return "\r" if "\r" in head and "\n" not in head.rstrip("\n") else "\n"


def unpack(stream: IO[bytes], path: Path, is_bounded: bool = False) -> "io.BufferedReader[Reader]":
    """A file's bytes, gunzipped if need be. Ours, since no library refuses a gzip bomb.

    `is_bounded` says that the caller stops reading by itself, however well the file packs.
    """

    def gunzip(size: int) -> bytes:
        if unpacked.count > max(FREE_GZIP_BYTES, MAX_GZIP_RATIO * packed.count) and not is_bounded:
            cause = f"it unpacks to over {MAX_GZIP_RATIO} times its size, as no text does"
            raise InputError(f"{cause}; if you trust it, unpack it first", path)
        return unpacking.read(size)

    reader = io.BufferedReader(packed := Reader(stream.read), HEAD_BYTES)
    if reader.peek().startswith(GZIP):
        unpacking = gzip.GzipFile(fileobj=reader)
        reader = io.BufferedReader(unpacked := Reader(gunzip), HEAD_BYTES)
    if reader.peek().startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF-", b"\xfd7zXZ")):
        raise InputError("this is a workbook, a PDF or an archive; save it as plain text", path)
    return reader


@contextlib.contextmanager
def faults(path: Path, line: Callable[[], int | None] = lambda: None) -> Iterator[None]:
    """Turns what goes wrong in reading into errors that name the file and the line."""
    try:
        yield
    except (EOFError, zlib.error, gzip.BadGzipFile):
        cause = "the gzip data is cut off or damaged; copy the file again"
        raise InputError(cause, path, line()) from None
    except UnicodeError as error:
        raise _undecodable(getattr(error, "encoding", str(error)), path, line()) from None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", path, line()) from None
