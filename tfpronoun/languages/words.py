"""The words of a sentence, as the rules of every language read them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple


class Words(NamedTuple):
    """A sentence's words and marks, as the Moses tokeniser would cut them, but for hyphens."""

    forms: Sequence[str]
    """In lower case, with straight apostrophes."""
    spans: Sequence[tuple[int, int]]
    text: str

    def at(self, index: int) -> str:
        """The form, or nothing beyond the sentence's ends."""
        return self.forms[index] if 0 <= index < len(self.forms) else ""

    def written(self, index: int) -> str:
        """The word as it stands in the text."""
        return self.text[slice(*self.spans[index])]


class Dependent(NamedTuple):
    """A word that agrees with a pronoun."""

    word: int
    forms: Mapping[str, str]
    """By gender. A gender is missing where the form is not sure."""


class SourceWord(NamedTuple):
    """The source word that a pronoun translates."""

    word: str = ""
    is_subject: bool = True


class Address(NamedTuple):
    """A word that addresses someone."""

    word: int
    kind: str | None
    """`formal` or `informal`; None if it may as well be a third person."""
    other: str
    """What the other kind has in its place. A slash parts forms of which one fits."""
    may_be_plural: bool = False
    """Whether it is right in an informal text too, when it speaks to many."""


def word_set(words: str) -> frozenset[str]:
    """The words between the spaces."""
    return frozenset(words.split())


def word_at(words: Sequence[str], i: int) -> str:
    """The word, or nothing for punctuation and beyond the sentence's ends."""
    return words[i] if 0 <= i < len(words) and any(map(str.isalnum, words[i])) else ""


def skip(words: Sequence[str], i: int, step: int, skipped: frozenset[str]) -> int:
    """The nearest index on one side of `i` whose word is not skipped."""
    i += step
    while word_at(words, i) in skipped:
        i += step
    return i
