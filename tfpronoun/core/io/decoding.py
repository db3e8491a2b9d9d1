"""Turns a file's bytes into text: gzip unpacks them, and chardet names the encoding."""

import codecs
import contextlib
import contextvars
import gzip
import io
import itertools
import os
import re
import zlib
from collections.abc import Callable, Iterator
from typing import IO

from absl import logging

from tfpronoun.core.errors import InputError
from tfpronoun.core.io.storage import Path, Reader
from tfpronoun.core.limits import FREE_GZIP_BYTES, MAX_GZIP_RATIO

HEAD_BYTES = 1 << 16
GZIP = b"\x1f\x8b"
ENCODING: contextvars.ContextVar[str | None] = contextvars.ContextVar("encoding", default=None)
"""What `--encoding` names, for all the readers that a command calls."""

_READ = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_WESTERN = ("mac-roman", "cp850", "iso8859-15")
_OTHERS = ("cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp932", "cp949", "gb18030")
_REFUSED = _WESTERN + _OTHERS

# chardet alone gets two things wrong, and charset-normalizer gets more wrong.
# 1. It refuses short Windows-1252: `Ça.` is Mac Roman to it, `Je trouve ça cool.` DOS and
#    `cassé… !` UTF-8. So it must be this sure of a rival, and the file must have an unusual byte.
_LEAST_CONFIDENCE = 0.04
_UNUSUAL = re.compile(r"(?!— )[^\0-\x7fß-ü…\xa0]|[à-ü]{3}".encode("cp1252"))
# 2. It takes UTF-8 with one bad byte for Windows-1252, which garbles every accent. So a sequence
#    of UTF-8 proves UTF-8, unless it is also an accent before punctuation: `weiß…`, `IRMÃ…`.
_MARK = r"[…‘’“”«»–—®\xa0]"
_BY_CHANCE = re.compile(
    rf"(?!Ê»|á»|â)(?:[Ç-ËÍÒ-ß]{_MARK}|[à-ô]{_MARK}{{2,3}})".encode("cp1252")
    + r"|(?<=[A-ZÇ]{2})Ã[…”»\xa0](?![A-Za-z])".encode("cp1252")
)


class _Unreadable(Exception):
    """Why decoding stops. The text has been given up to that place."""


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


def _before_utf8(data: bytes) -> str | None:
    """The text up to the first character that only UTF-8 explains, if there is one."""
    text = _BY_CHANCE.sub(b"?", data).decode("utf-8", "surrogateescape")
    found = re.search("[^\0-\x7f\udc80-\udcff]", text)
    return text[: found.start()] if found else None


def _codec(head: bytes, named: str | None) -> tuple[str, str | None]:
    """The codec for `head`, which leaves its byte-order mark in, and a rival that may be meant."""
    import chardet  # Late, since a file in ASCII does not need it.

    found = chardet.detect(head, include_encodings=_READ + _REFUSED, compat_names=False)
    codec = found["encoding"] or "utf-8"
    if codec in ("utf-16", "utf-32"):
        codec += "-be" if head.startswith((b"\xfe", b"\0")) else "-le"
    if codec.startswith(("utf-16", "utf-32", "utf-8-sig")):
        return codec.removesuffix("-sig"), None
    if (codec == "utf-8" or not named) and _before_utf8(head) is not None:
        return "utf-8", None
    if named or head.isascii():
        return named or "utf-8", None
    is_sure = found["confidence"] >= _LEAST_CONFIDENCE and _UNUSUAL.search(head)
    return "cp1252", codec if is_sure else None


def decode_stream(stream: IO[bytes], path: Path, named: str | None) -> Iterator[tuple[str, str]]:
    """A file's text in pieces, each with its codec. The first that is not ASCII settles that."""
    blocks = iter(lambda: stream.read(HEAD_BYTES), b"")
    for head in blocks:
        if not head.isascii() or b"\0" in head or b"\x1b" in head:
            break
        yield head.decode(), named if named and not named.startswith("utf") else "utf-8"
    else:
        return
    codec, rival = _codec(head := head + next(blocks, b""), named)
    if rival and len(readings := {head.decode(one, "replace") for one in (codec, rival)}) > 1:
        yield os.path.commonprefix(list(readings)) + "\ufffd", codec  # noqa: RUF071
        cause = f"it may be in {rival} and not in Windows-1252"
        raise _Unreadable(f"{cause}; save it as UTF-8 with a byte-order mark, or give --encoding")
    if is_guessed := codec == "cp1252" and not named:
        warning = "%s is not UTF-8: reading it as Windows-1252; if it is not, give --encoding"
        logging.log_first_n(logging.WARNING, warning, 3, path)
    decoder = codecs.getincrementaldecoder(codec)()
    try:
        for block in itertools.chain([head], blocks, [b""]):
            if is_guessed and (before := _before_utf8(block)) is not None:
                break
            yield decoder.decode(block, final=not block), codec
        else:
            return
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode(codec, "replace")
    yield before + "\ufffd", codec  # So that the lines are counted.
    cause = f"bytes that are not valid {codec.upper()}: the text is damaged or in another encoding"
    raise _Unreadable(f"{cause}; correct the line, or give --encoding")


def decode(data: bytes, path: Path, declared: str | None = None) -> tuple[str, str]:
    """A whole file's text, with its byte-order mark, and the codec that writes it back.

    `declared` is the encoding that the file names for itself. `--encoding` goes before it.
    """
    text, codec = io.StringIO(), "utf-8"
    with faults(path, lambda: text.getvalue().count(line_end(text.getvalue())) + 1):
        for piece, codec in decode_stream(io.BytesIO(data), path, ENCODING.get() or declared):  # noqa: B007
            text.write(piece)
    return text.getvalue(), codec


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
    except _Unreadable as fault:
        raise InputError(str(fault), path, line()) from None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", path, line()) from None
