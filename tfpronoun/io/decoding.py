"""Tells from a file's content how it was saved: its compression, encoding and line ends."""

import codecs
import contextlib
import gzip
import io
import re
import zlib
from collections.abc import Callable, Iterator
from typing import IO, Any

from absl import logging

from tfpronoun.core.errors import InputError
from tfpronoun.core.limits import FREE_GZIP_BYTES, MAX_GZIP_RATIO
from tfpronoun.io.storage import Path

HEAD_BYTES = 1 << 16
GZIP = b"\x1f\x8b"
# Windows-1252's `ß“` is valid UTF-8 by chance, for a letter of N'Ko, and so is `é »` for one of
# Chinese. Latin letters, common marks and runs of other letters do not come about that way.
_NOT_UTF8 = re.compile("[\udc80-\udcff]|(?<=[a-zA-Z])[\u07c0-\u07ff]")
_SURELY_UTF8 = re.compile("[\xa0-\xff\u0152\u0153\u2000-\u20ff\ufeff]|[^\x00-\x7f\udc80-\udcff]{2}")
_BYTE_ORDER_MARKS = (  # UTF-32's little-endian mark begins with UTF-16's.
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


class Peeked(io.RawIOBase):
    """A stream whose first bytes can be looked at and are still read, even from a pipe."""

    def __init__(self, stream: IO[bytes] | gzip.GzipFile) -> None:
        self.head = stream.read(HEAD_BYTES)
        self._streams = (io.BytesIO(self.head), stream)
        self.bytes_read = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._streams[0].read(len(buffer)) or self._streams[1].read(len(buffer))
        buffer[: len(data)] = data
        self.bytes_read += len(data)
        return len(data)


class _Gunzipped(Peeked):
    def __init__(self, packed: Peeked, path: Path, is_bounded: bool) -> None:
        super().__init__(gzip.GzipFile(fileobj=io.BufferedReader(packed)))
        self._packed, self._path, self._is_bounded = packed, path, is_bounded

    def readinto(self, buffer: Any) -> int:
        most = max(FREE_GZIP_BYTES, MAX_GZIP_RATIO * self._packed.bytes_read)
        if self.bytes_read > most and not self._is_bounded:
            cause = f"it unpacks to over {MAX_GZIP_RATIO} times its size, as no text does"
            raise InputError(f"{cause}; if you trust it, unpack it first", self._path)
        return super().readinto(buffer)


def unpack(stream: IO[bytes], path: Path, is_bounded: bool = False) -> Peeked:
    """`is_bounded` says that the caller stops reading by itself, however well the file packs."""
    peeked = Peeked(stream)
    if peeked.head.startswith(GZIP):
        peeked = _Gunzipped(peeked, path, is_bounded)
    if peeked.head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF-", b"\xfd7zXZ")):
        raise InputError("this is a workbook, a PDF or an archive; save it as plain text", path)
    return peeked


def unicode_form(head: bytes) -> str:
    """A codec that leaves a byte-order mark in the text."""
    for mark, encoding in _BYTE_ORDER_MARKS:
        if head.startswith(mark):
            return encoding
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if abs(even - odd) > len(head) / 4:  # Latin text in UTF-16: every other byte is zero.
        return "utf-16-be" if even > odd else "utf-16-le"
    return "utf-8"


def line_end(head: str) -> str:
    """CR, or LF with or without one. A stray CR among LFs must not shift the lines."""
    return "\r" if "\r" in head and "\n" not in head.rstrip("\n") else "\n"


class Windows1252Fallback:
    """Reads a file that is not UTF-8 as Windows-1252, and refuses one that mixes the two."""

    def __init__(self, path: Path, head: bytes) -> None:
        self._path = path
        text = head[:HEAD_BYTES].rpartition(b" ")[0].decode("utf-8", "surrogateescape")
        self._is_expected = bool(_NOT_UTF8.search(text)) and not _SURELY_UTF8.search(text)
        self._first_utf8 = self._first_legacy = 0

    @property
    def is_used(self) -> bool:
        return bool(self._first_legacy)

    def __call__(self, line: str, number: int) -> str:
        """`line` was decoded with `surrogateescape`."""
        if line.isascii():
            return line
        is_sure, is_faulty = bool(_SURELY_UTF8.search(line)), bool(_NOT_UTF8.search(line))
        is_legacy = is_faulty or (not is_sure and (self._is_expected or self.is_used))
        if is_sure or not is_legacy:
            self._first_utf8 = self._first_utf8 or number
        if is_legacy and not self.is_used:
            self._first_legacy = number
            if not self._first_utf8:
                logging.log_first_n(
                    logging.WARNING, "%s is not UTF-8: reading it as Windows-1252", 3, self._path
                )
        if not self.is_used:
            return line
        if not self._first_utf8:
            with contextlib.suppress(UnicodeDecodeError):
                return line.encode("utf-8", "surrogateescape").decode("cp1252")
        cause = "bytes that are not valid UTF-8; mend the line and save the file as UTF-8"
        raise InputError(cause, self._path, self._first_legacy if self._first_utf8 else number)


@contextlib.contextmanager
def faults(path: Path, line: Callable[[], int | None] = lambda: None) -> Iterator[None]:
    """Turns what goes wrong in reading into errors that name the file and the line."""
    try:
        yield
    except (EOFError, zlib.error, gzip.BadGzipFile):
        cause = "the gzip data is cut off or damaged; copy the file again"
        raise InputError(cause, path, line()) from None
    except UnicodeError:
        cause = "the UTF-16 or UTF-32 text is cut off or damaged; save the file as UTF-8"
        raise InputError(cause, path, line()) from None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", path, line()) from None
