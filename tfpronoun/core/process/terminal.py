"""Data stays exact in a file or a pipe. On a terminal it is shown, and never obeyed."""

import codecs
import io
from typing import IO, Any, cast

from tfpronoun.core import printable


def guarded(stream: IO[bytes]) -> IO[bytes]:
    """The stream itself or, for a terminal, one that escapes control characters on their way."""
    return cast(IO[bytes], _Escaping(stream)) if stream.isatty() else stream


class _Escaping(io.BufferedIOBase):
    """Closing it leaves the terminal open."""

    def __init__(self, terminal: IO[bytes]) -> None:
        self._terminal = terminal
        self._decoder = codecs.getincrementaldecoder("utf-8")("backslashreplace")

    def writable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._terminal.fileno()

    def write(self, data: Any) -> int:
        self._terminal.write(printable.lines(self._decoder.decode(bytes(data))).encode())
        self._terminal.flush()
        return len(data)
