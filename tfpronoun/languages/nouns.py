"""What `check` needs of a language to follow a pronoun to its noun, and to tell its gender."""

from collections.abc import Collection, Mapping, Sequence
from typing import ClassVar, NamedTuple

from tfpronoun.languages.words import Words

MASCULINE, FEMININE, NEUTER = "masculine", "feminine", "neuter"
PLURAL = "plural"
"""Takes the place of the gender where a plural pronoun shows none."""


class Form(NamedTuple):
    """What a noun's sentence shows of it."""

    singular: str
    genders: Collection[str]
    """Those that its determiner allows."""
    is_plural: bool


class Nouns:
    """A target language's nouns, and the pronouns that agree with them."""

    default: str
    """The gender of a pronoun that stands for no noun."""
    subjects: ClassVar[Mapping[str, str]]
    """The gender of each subject pronoun that shows one."""
    plural_has_gender: bool
    """Whether a plural subject pronoun shows one."""
    frame: tuple[str, str]
    """The words before an article and after its noun, in a sentence that suits most nouns."""
    articles: ClassVar[Mapping[str, str]]
    """By gender, the one for that sentence. A language model's choice shows a noun's gender."""

    def may_be_noun(self, words: Words, index: int) -> bool:
        """False for the words that surely are none."""
        raise NotImplementedError

    def form(self, words: Words, index: int, is_source_plural: bool) -> Form:
        """Of a noun. The number of the word that it translates is a hint."""
        raise NotImplementedError

    def is_plural(self, words: Words, index: int) -> bool:
        """Of a subject pronoun."""
        raise NotImplementedError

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
