"""The pronouns that could have been judged and were not, and why."""

import dataclasses

from tfpronoun.checking.formats.bitext import Mark, Skip
from tfpronoun.core import printable

REASONS = {
    "doubtful": "in a sentence whose source is uncertain",
    "unpaired": "in a sentence that the other text lacks",
    "untranslated": "in untranslated or outdated text",
    "too-long": "in a sentence that is too long",
    "other-language": "in another language",
    "refused": "in a sentence that the model refused",
    "unlinked": "with no matching source pronoun",
    "ambiguous": "that may or may not address the reader",
    "dialogue": "in dialogue, where the formal and the informal “you” may both be right",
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
    """A pronoun that could not be checked, with its place and the reason."""

    file: str
    line: int
    column: int
    found: str
    """The pronoun as written. It is the source's if the sentence has no translation."""
    reason: str
    """Why it was not checked, such as `untranslated`."""
    text: str
    """The words around the pronoun."""
    cue: int | None = None
    time: str | None = None
    unit: str | None = None

    def __str__(self) -> str:
        where = str(Mark(self.cue, self.time, self.unit))
        head = f"{self.file}:{self.line}:{self.column}: {self.found} is not checked"
        return printable.line(f"{head}: {REASONS[self.reason]}{where and ', '}{where}")
