"""A source and its translation, passage by passage, whatever files they came from."""

import bisect
import dataclasses
import enum
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tfpronoun.checking.formats.original import Original
from tfpronoun.checking.formats.passage import Passage


class Skip(enum.StrEnum):
    """Why a pair is not judged. It is still the context of the next."""

    DOUBTFUL = "doubtful"
    NO_SOURCE = "no-source"
    UNTRANSLATED = "untranslated"
    STALE = "stale"
    TOO_LONG = "too-long"
    OTHER_LANGUAGE = "other-language"


@dataclasses.dataclass(frozen=True)
class Pair:
    """A source and its translation. It unpacks to those two."""

    source: Passage
    target: Passage
    skip: Skip | None = None
    confidence: float = 1.0
    """From 0 to 1, that they belong together. It is 1 where the file itself says so."""
    is_aside: bool = False
    """The next sentence's id is made as if it were not there. Untranslated, it is no context."""
    is_unrelated: bool = False
    """What comes before it in the document is not its context."""
    is_in_order: bool = True
    """Whether it is known to follow the pair before it, as a line of a text does."""

    def __iter__(self) -> Iterator[Passage]:
        return iter((self.source, self.target))

    def continued(self) -> "Pair":
        """As a later part of its line or unit, which follows the part before."""
        return dataclasses.replace(self, is_unrelated=False, is_in_order=True)


class Note(NamedTuple):
    """Something that was done to read or pair the files, which the user should know."""

    kind: str
    """Such as `offset`, `drift`, `cut`, `slip`, `cue` or `encoding`."""
    text: str
    """A whole clause, without the place."""
    file: str | None = None
    line: int | None = None

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line) if part)
        return f"{place}: {self.text}" if place else self.text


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
    notes: Sequence[Note] = ()
    repeats: Sequence[tuple[Passage, Passage]] = ()
    """A line of rolling captions, and the same line where a later cue shows it again."""
    is_reversible: bool = False
    """Whether the file has both languages and does not say which is the original."""
    part: str = "line"
    """What its user calls a passage: `line`, `cue`, `row`, `unit` or `message`."""
    judged_from: int = 0
    """What stands before this offset in the translation is only context."""

    def mark(self, offset: int) -> Mark:
        """The last one at or before the offset."""
        index = bisect.bisect_right(self.marks, offset, key=lambda entry: entry[0])
        return self.marks[index - 1][1] if index else Mark()
