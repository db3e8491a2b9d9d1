"""What `check` needs of a language to follow a pronoun to its noun, and to tell its gender."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import ClassVar, NamedTuple

from tfpronoun.languages.words import Words

MASCULINE, FEMININE, NEUTER = "masculine", "feminine", "neuter"
PLURAL = "plural"
"""Takes the place of the gender where a plural pronoun shows none."""


class Frame(NamedTuple):
    """A phrase in which a language model's word for a gap shows the gender of the noun at `{}`."""

    before: str
    fillers: Sequence[str]
    """One for each of the language's genders."""
    after: str


class Form(NamedTuple):
    """What a noun's sentence shows of it."""

    singular: str
    genders: Collection[str]
    """Those that its determiner allows. None at all if a pronoun need not agree with it."""
    is_plural: bool


class Nouns:
    """A target language's nouns, and the pronouns that agree with them."""

    default: ClassVar[Mapping[str, float]]
    """How often an `it` that stands for no noun becomes a pronoun of each gender."""
    subjects: ClassVar[Mapping[str, str]]
    """The gender of each subject pronoun that shows one."""
    plural_has_gender: bool
    """Whether a plural subject pronoun shows one."""
    genders: Sequence[str]
    frames: Sequence[Frame]
    """Each has its own bias, so their evidence is added up."""
    endings: Sequence[tuple[str, str, float]]
    """A pattern, a gender and what it adds to that one's log-odds. The first to match counts."""

    def by_ending(self, noun: str) -> list[float]:
        """What a singular's last letters add to each gender's score."""
        found = (one for one in self.endings if re.search(f"(?:{one[0]})$", noun.lower()))
        _, likely, weight = next(found, ("", "", 0.0))
        return [weight * (gender == likely) for gender in self.genders]

    def may_be_noun(self, words: Words, index: int) -> bool:
        """False for the words that surely are none."""
        raise NotImplementedError

    def is_complement(self, words: Words, index: int) -> bool:
        """Whether a noun seems to describe the one before it, as in `couteau à pain`."""
        return False

    def coordinated(self, words: Words, index: int) -> Iterator[int]:
        """The nouns that stand in one list with this one, where that changes a pronoun's gender."""
        return iter(())

    def form(self, words: Words, index: int, is_source_plural: bool) -> Form:
        """Of a noun. The number of the word that it translates is a hint."""
        raise NotImplementedError

    def is_plural(self, words: Words, index: int) -> bool:
        """Of a subject pronoun."""
        raise NotImplementedError

    def is_odd(self, words: Words, index: int) -> bool:
        """Whether a subject pronoun's own clause speaks against it, whatever its noun."""
        raise NotImplementedError

    def object_forms(self, words: Words, index: int, source: str) -> Mapping[str, Sequence[str]]:
        """If the word can translate this object or possessive: by gender, the forms that are right.

        The first of each is the one to suggest.
        """
        raise NotImplementedError

    def is_surely_pronoun(self, words: Words, index: int) -> bool:
        """Of a word that has `object_forms`: whether it cannot be an article."""
        return True

    def obstacle(self, words: Words, index: int, new: str) -> str | None:
        """Why an object pronoun cannot simply become `new`: `agreement`, `verb` or None."""
        raise NotImplementedError
