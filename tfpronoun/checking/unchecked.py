"""The pronouns that could have been judged and were not, and why."""

import dataclasses

from tfpronoun.checking.formats.bitext import Mark, Skip
from tfpronoun.core import printable

REASONS = {
    "doubtful": "in a doubtful pair of sentences",
    "unpaired": "with no counterpart in the other text",
    "untranslated": "in untranslated or outdated text",
    "too-long": "in a sentence that is too long",
    "other-language": "in another language",
    "refused": "in a sentence that the model refused",
    "unlinked": "not linked to a source pronoun",
    "ambiguous": "that may or may not address the reader",
    "dialogue": "in dialogue, where either address may be right",
}
"""Each completes `3 pronouns …`."""
ORDINARY = ("unlinked", "ambiguous", "dialogue")
"""The reasons that show no fault of the files, and so get no warning."""
SKIPS = {
    Skip.DOUBTFUL: "doubtful",
    Skip.NO_SOURCE: "unpaired",
    Skip.UNTRANSLATED: "untranslated",
    Skip.STALE: "untranslated",
    Skip.TOO_LONG: "too-long",
    Skip.OTHER_LANGUAGE: "other-language",
}
"""The reason for the pronouns of a pair that is only context."""


@dataclasses.dataclass(frozen=True)
class Unchecked:
    """A pronoun about which `check` says nothing."""

    file: str
    line: int
    column: int
    found: str
    """As written. It is the source's pronoun if its sentence has no translation."""
    reason: str
    """A key of `REASONS`."""
    text: str
    """The words around it."""
    cue: int | None = None
    time: str | None = None
    unit: str | None = None

    def __str__(self) -> str:
        where = str(Mark(self.cue, self.time, self.unit))
        head = f"{self.file}:{self.line}:{self.column}: {self.found} is not checked"
        return printable.line(f"{head}: {REASONS[self.reason]}{where and ', '}{where}")
