"""What `check` needs of a language to follow a pronoun to its noun, and to tell that one's gender."""

from collections.abc import Mapping, Sequence
from typing import ClassVar, NamedTuple

from tfpronoun.languages.words import Words

MASCULINE, FEMININE, NEUTER = "masculine", "feminine", "neuter"
PLURAL = "plural"
"""Takes the place of the gender where a plural pronoun shows none."""


class Frame(NamedTuple):
    """A phrase with a gap, which a language model fills with a word that shows a noun's gender."""

    before: str
    after: str
    fillers: Mapping[str, str]
    """By gender."""


class Nouns:
    """A target language's nouns, and the pronouns that agree with them."""

    default: str
    """The gender of a pronoun that stands for no noun."""
    subjects: ClassVar[Mapping[str, str]]
    """The gender of each subject pronoun that shows one."""
    determiners: ClassVar[Mapping[str, str]]
    """The gender of each that has only one."""

    def may_be_noun(self, words: Words, index: int) -> bool:
        """False for the words that surely are none."""
        raise NotImplementedError

    def frame(self, noun: str) -> Frame:
        """For a noun whose determiner does not show its gender."""
        raise NotImplementedError

    def is_plural(self, words: Words, index: int) -> bool | None:
        """Of a noun. None if its form does not show it."""
        return None

    def agrees(self, subject: str, is_plural: bool | None) -> bool:
        """Whether a subject pronoun can stand for a noun of this number."""
        return True

    def object_forms(self, words: Words, index: int, source: str) -> Mapping[str, Sequence[str]]:
        """If the word can translate this object or possessive: by gender, the forms that are right.

        The first of each is the one to suggest.
        """
        raise NotImplementedError

    def is_surely_pronoun(self, words: Words, index: int) -> bool:
        """Of a word that has `object_forms`: whether it cannot be an article."""
        return True

    def has_complement(self, words: Words, index: int) -> bool:
        """Whether an adjective may agree with this object pronoun."""
        return False
