"""A task is data: its languages, classes, folds, source words and official score."""

import dataclasses
import functools
import unicodedata
from typing import Literal

from tfpronoun.core.errors import InputError
from tfpronoun.core.markup import NONE, straightened, strip_tags

OTHER = "OTHER"
TRANSLATE = "translate:"
"""Begins the name of a task with no classes, such as `translate:en-it`."""
NO_CLASSES = (
    "has no pronoun classes: it serves only to translate and to score sentences; "
    "give a pronoun task such as en-fr, or a model trained for one"
)
FORMAT_VERSION = 1


@dataclasses.dataclass(frozen=True)
class Task:
    """One pronoun prediction task or, with no classes, translation between two languages.

    docs/reference/data.md describes the file that it is read from.
    """

    name: str
    source_language: str
    target_language: str
    classes: tuple[str, ...]
    source_words: tuple[str, ...] = ()
    folds: dict[str, str] = dataclasses.field(default_factory=dict, hash=False)
    score: Literal["macro_recall", "macro_f1"] = "macro_recall"
    coarse: dict[str, str] = dataclasses.field(default_factory=dict, hash=False)
    subjects_only: bool = False
    dropped_subjects: bool = False
    format_version: int = FORMAT_VERSION

    @functools.cached_property
    def _spellings(self) -> dict[str, str]:
        spellings = {NONE: OTHER} | self.folds | {name: name for name in self.classes}
        return {spelling_key(spelling): name for spelling, name in spellings.items()}

    def class_of(self, word: str) -> str | None:
        """The class that a label or a word spells, in any letter case; None if there is none."""
        return self._spellings.get(spelling_key(word))


def require_classes(task: Task) -> None:
    """Refuses a translation task, for work that chooses or scores pronouns."""
    if not task.classes:
        raise InputError(f"{task.name} {NO_CLASSES}")


def spelling_key(word: str) -> str:
    """Equal for words that differ only in tag, case, apostrophe or Unicode form."""
    return straightened(unicodedata.normalize("NFC", strip_tags(word))).lower()
