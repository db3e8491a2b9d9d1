"""The errors that a user can act on. Commands print them without a traceback."""

import difflib
import os
from collections.abc import Iterable

from tfpronoun.core import printable


class InputError(ValueError):
    """Bad input or flags, as `FILE:LINE: what is wrong; what to do`. Exit status 2.

    The message is one printable line. The attributes are as they were given.
    """

    cause: str
    path: str | None
    line: int | None

    def __init__(
        self, cause: str, path: str | os.PathLike[str] | None = None, line: int | None = None
    ) -> None:
        self.cause, self.line = cause, line
        self.path = None if path is None else os.fspath(path)
        name = "standard input" if self.path == "-" else self.path
        place = ":".join(str(part) for part in (name, line) if part is not None)
        super().__init__(printable.line(f"{place}: {cause}" if place else cause))


class RunError(RuntimeError):
    """The input was good but the work failed: a full disk, a diverged loss. Exit status 3."""

    def __str__(self) -> str:
        return printable.line(super().__str__())


class TemporaryError(RunError):
    """The same command may succeed if it is run again: a worker or a service went away."""


def suggest(wrong: str, known: Iterable[str]) -> str:
    """The `what to do` for a misspelt name: the nearest right one, or else all of them."""
    names = list(known)
    nearest = difflib.get_close_matches(wrong, names, n=1)
    return f"did you mean {nearest[0]!r}?" if nearest else f"choose from {', '.join(names)}"
