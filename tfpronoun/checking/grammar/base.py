"""The questions that `check` asks about a target language, with the answers for an unknown one."""

import re
from collections.abc import Mapping, Sequence
from typing import ClassVar, NamedTuple

from tfpronoun.data.preparation import rules

_WORD = re.compile(r"(?:(?<=\w)['’ʼ]|(?<= )'(?=(?:s|t|d|m|re|ve|ll)\b))?\w+|\S")


class Words(NamedTuple):
    """A sentence's words and marks, as the Moses tokeniser would cut them, but for hyphens."""

    forms: Sequence[str]
    """In lower case, with straight apostrophes."""
    spans: Sequence[tuple[int, int]]
    text: str

    def at(self, index: int) -> str:
        return self.forms[index] if 0 <= index < len(self.forms) else ""

    def written(self, index: int) -> str:
        return self.text[slice(*self.spans[index])]


class Dependent(NamedTuple):
    """A word that agrees with a pronoun."""

    word: int
    forms: Mapping[str, str]
    """By gender. A gender is missing where the form is not sure."""


class Anchor(NamedTuple):
    """The source word that a pronoun translates."""

    word: str = ""
    is_subject: bool = True


class Grammar:
    word: ClassVar[re.Pattern[str]] = _WORD
    genders: ClassVar[Mapping[str, str]] = {}
    """Each pronoun's. Two with the same one ask for the same dependents."""
    families: ClassVar[Sequence[frozenset[str]]] = ()
    """Pronouns that differ in gender alone, so that at most one of them is right."""
    synonyms: ClassVar[Sequence[str]] = ()
    """Pronouns that differ only in style."""

    def __init__(self, language: str) -> None:
        self.language = language

    def family(self, label: str) -> frozenset[str]:
        """Empty for a pronoun that has no gender."""
        return next((family for family in self.families if label in family), frozenset())

    def split(self, text: str) -> Words:
        found = list(self.word.finditer(text))
        forms = [re.sub("[’ʼ]", "'", match[0].lower()) for match in found]
        return Words(forms, [match.span() for match in found], text)

    def is_choice(self, words: Words, index: int) -> bool:
        """Whether a word that is spelt like one of the task's pronouns could be another of them."""
        return rules.may_be_subject(self.language, words.forms, index)

    def may_translate(self, words: Words, index: int, source_word: str) -> bool:
        return True

    def dependents(self, words: Words, index: int, source: Words) -> list[Dependent]:
        return []

    def synonym(self, words: Words, index: int, usual: str) -> str:
        """Which of the synonyms to write here, given the one that the document prefers."""
        return usual

    def fits(self, words: Words, index: int, new: str, anchor: Anchor) -> bool:
        """Whether the verb and the sentence's build can stay if `new` takes the pronoun's place."""
        return True
