"""What `check` needs of a language to follow a pronoun to its noun, and to tell its gender."""

import functools
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import ClassVar, NamedTuple

from tfpronoun.languages.genders import Dictionary
from tfpronoun.languages.words import Words

MASCULINE, FEMININE, NEUTER = "masculine", "feminine", "neuter"
PLURAL = "plural"
"""Takes the place of the gender where a plural pronoun shows none."""


class Form(NamedTuple):
    """What a noun's sentence shows of it."""

    singular: str
    genders: Collection[str]
    """Those that its determiner allows. None at all if a pronoun need not agree with it."""
    is_plural: bool


class Nouns:
    """A target language's nouns, and the pronouns that agree with them."""

    default: ClassVar[str]
    """The gender of a pronoun that stands for no noun."""
    subjects: ClassVar[Mapping[str, str]]
    """The gender of each subject pronoun that shows one."""
    plural_has_gender: bool
    """Whether a plural subject pronoun shows one."""
    genders: Sequence[str]
    language: ClassVar[str]
    """The package that holds its dictionary."""
    has_compounds = False
    """Whether a noun that ends in another has that one's gender."""

    @functools.cached_property
    def dictionary(self) -> Dictionary:
        """It is read at its first use."""
        return Dictionary.of(self.language, self.genders, self.has_compounds)

    def genders_of(self, form: Form, trust: float) -> dict[str, float]:
        """The probability of each gender that a noun's determiner allows.

        A guess for a noun that the dictionary lacks counts for `trust`, and chance for the rest.
        """
        if len(form.genders) <= 1:
            return dict.fromkeys(form.genders, 1.0)
        if known := [one for one in self.dictionary.look_up(form.singular) if one in form.genders]:
            return dict.fromkeys(known, 1 / len(known))
        guessed, count = self.dictionary.guess(form.singular), len(form.genders)
        total = sum(guessed[gender] for gender in form.genders)
        return {g: trust * guessed[g] / total + (1 - trust) / count for g in form.genders}

    def may_be_noun(self, words: Words, index: int) -> bool:
        """False for the words that surely are none."""
        raise NotImplementedError

    def signs_of_complement(self, words: Words, index: int, is_source_compound: bool) -> int:
        """How many things show that a noun describes the one before it, as in `couteau à pain`."""
        return 0

    def coordinated(self, words: Words, index: int) -> Iterator[int]:
        """The nouns that stand in one list with this one, where that changes a pronoun's gender."""
        return iter(())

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

    def obstacle(self, words: Words, index: int, new: str) -> str | None:
        """Why an object pronoun cannot simply become `new`: `agreement`, `verb` or None."""
        raise NotImplementedError
