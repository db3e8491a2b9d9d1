"""A source and its translation, passage by passage, whatever files they came from."""

import bisect
from collections.abc import Sequence
from typing import NamedTuple

from tfpronoun.formats.original import Original
from tfpronoun.formats.passage import Passage

Pair = tuple[Passage, Passage]
"""A source and a target that the files put side by side: on one line, at one time, in one unit."""


class Mark(NamedTuple):
    """What the translation's file calls a stretch of its text. `time` is a start, as written."""

    cue: int | None = None
    time: str | None = None
    unit: str | None = None

    def __str__(self) -> str:
        cue, time, unit = self
        return f"cue {cue} at {time}" if time else f"unit {unit}" if unit else ""


class Bitext(NamedTuple):
    """What a format reads. Context does not cross from one of its documents to the next."""

    source_name: str
    target: Original
    documents: list[list[Pair]]
    marks: Sequence[tuple[int, Mark]] = ()
    """Each with the offset from which it holds."""
    languages: tuple[str | None, str | None] = (None, None)
    """Where the files state them."""
    locked: Sequence[tuple[int, int]] = ()
    """Stretches of the translation's file that must not be changed."""

    def mark(self, offset: int) -> Mark:
        """The last one at or before the offset."""
        index = bisect.bisect_right(self.marks, offset, key=lambda entry: entry[0])
        return self.marks[index - 1][1] if index else Mark()
