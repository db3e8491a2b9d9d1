"""What the commands need of a language, with the defaults for one that nothing is known of."""

import functools
import re
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar

from tfpronoun.languages.nouns import Nouns
from tfpronoun.languages.words import Address, Dependent, SourceWord, Words

if TYPE_CHECKING:
    from spacy.tokens import Token

Rules = tuple[tuple[str, str], ...]
"""Pairs of a pattern, matched in any letter case, and its replacement. They apply in order."""

PRONOUN = "\0"
"""Marks the start of the chosen pronoun in the text that `hyphens` and `elisions` rewrite."""
DECIMAL_COMMA: Rules = ((r"(?<!\d{4})(?<=\d) , (?=\d{1,3}\b)", ","),)


class Language:
    """A language overrides what it knows. The rules for subjects and verbs get lower-case words."""

    # Writing: how tokens become text again.
    joins: Rules = ()
    """Closes the gaps that a tokeniser opens at an apostrophe."""
    numbers: Rules = ()
    """Puts together the numbers that a split at every punctuation mark took apart."""
    hyphens: Rules = ()
    """Joins an inverted pronoun to its verb again."""
    elisions: Rules = ()
    """Adapts a chosen pronoun and its neighbours to each other."""
    spaced = ""
    """The marks that are set off from their word by a space."""
    opening = "([{«“‘„¿¡"
    closing = ")]}»”"
    capitalised: tuple[str, ...] = ()
    """Words that always have a capital."""

    # `prepare`: tokens, subjects and lemmas.
    clitics = (r"(?!)", r"(?!)")
    """Patterns of tokens with an apostrophe: the sure ones, and those that may be quoted words."""
    always_subjects: frozenset[str] = frozenset()
    sometimes_subjects: frozenset[str] = frozenset()
    """The pronouns that `is_subject` judges."""
    never_subjects: frozenset[str] = frozenset()
    dropped_subjects: Callable[[Sequence[str]], dict[int, tuple[int, ...]]] | None = None
    """Finds the verbs without a subject, each with the words that make one verb with it."""
    inflected_forms = ""
    """Words that abound in inflected text, such as the forms of *be* and *have*."""
    lemma_forms = ""
    """The lemmas that take their place."""
    before_infinitive: frozenset[str] = frozenset()
    """After these words, such a lemma is at home in inflected text too."""

    # `check`: gender and agreement.
    word = re.compile(r"(?:(?<=\w)['’ʼ]|(?<= )'(?=(?:s|t|d|m|re|ve|ll)\b))?\w+|\S")
    genders: ClassVar[Mapping[str, str]] = {}
    """Each pronoun's. Two with the same one take the same dependents."""
    families: Sequence[frozenset[str]] = ()
    """Pronouns that differ in gender alone, so that at most one is right. Each is in `genders`."""
    synonyms: Sequence[str] = ()
    """Pronouns that differ only in style."""
    singular: frozenset[str] = frozenset()
    plural: frozenset[str] = frozenset()
    """The pronouns whose number is sure."""
    also_translates: ClassVar[Mapping[str, Mapping[str, str]]] = {}
    """By source language and pronoun: the words outside the tasks that it may rightly translate."""
    nouns: Nouns | None = None
    """Lets `check` follow an English pronoun to a noun of this language."""

    def __init__(self, code: str) -> None:
        self.code = code
        self.lemma = functools.lru_cache(1 << 18)(self._look_up)

    def may_be_subject(self, words: Sequence[str], i: int) -> bool:
        """True also where no rule knows the word."""
        if words[i] in self.sometimes_subjects:
            return self.is_subject(words, i)
        return words[i] not in self.never_subjects

    def is_subject(self, words: Sequence[str], i: int) -> bool:
        """Judges one of `sometimes_subjects` by the words around it."""
        return True

    def parser_name(self, size: str = "sm") -> str:
        """spaCy's own pipeline. Only its English and Chinese ones are not named for news."""
        return f"{self.code}_core_{'web' if self.code in ('en', 'zh') else 'news'}_{size}"

    def parser_words(self, words: Sequence[str]) -> list[str]:
        """Moses' tokens, one for one, as the parser's treebank spells them."""
        return list(words)

    def is_misparsed(self, words: Sequence[str], verb: "Token", head: "Token") -> bool:
        """Whether the parser is wrong that this verb is a third person with no noun as subject."""
        return False

    def lemmatise(self, words: Sequence[str]) -> list[str]:
        """One lemma for each word, from simplemma's dictionary, which sees one word at a time."""
        return [self.lemma(word) for word in words]

    def _look_up(self, word: str) -> str:
        import simplemma

        lemma = simplemma.lemmatize(word, self.code) if any(map(str.isalpha, word)) else word
        return lemma if lemma.split() == [lemma] else word

    def family(self, label: str) -> frozenset[str]:
        """Empty for a pronoun that has no gender."""
        return next((family for family in self.families if label in family), frozenset())

    def split(self, text: str) -> Words:
        """Cuts raw or tokenised text into words and marks."""
        found = list(self.word.finditer(re.sub("[\u2010\u2011]", "-", text)))
        forms = [re.sub("[’ʼ]", "'", match[0].lower()) for match in found]
        return Words(forms, [match.span() for match in found], text)

    def is_choice(self, words: Words, index: int) -> bool:
        """Whether a word that is spelt like one of the task's pronouns could be another of them."""
        return self.may_be_subject(words.forms, index)

    def may_translate(self, words: Words, index: int, source_word: str) -> bool:
        """False if the sentence shows that the pronoun cannot translate this word."""
        return True

    def dependents(self, words: Words, index: int, source: Words) -> list[Dependent]:
        """The words that agree with the pronoun."""
        return []

    def doubts(self, words: Words, index: int, source: Words) -> list[int]:
        """The other words that could agree with the pronoun, and that no rule accounts for."""
        return []

    def addresses(self, words: Words, source: Words) -> list[Address]:
        """The words that address someone formally or informally. The source is English."""
        return []

    def synonym(self, words: Words, index: int, usual: str) -> str:
        """Which of the synonyms to write here, given the one that the document prefers."""
        return usual

    def can_replace(self, words: Words, index: int, new: str, source: SourceWord) -> bool:
        """Whether the verb and the sentence's build can stay if `new` takes the pronoun's place.

        Never in a language whose agreement is not known.
        """
        return False

    def other_sources(self, source: "Language", pronoun: str) -> set[str]:
        """`he` for `il`: the source words that take the pronoun out of the task."""
        return set(self.also_translates.get(source.code, {}).get(pronoun, "").split())

    def differs_in_number(self, pronoun: str, source: "Language", word: str) -> bool:
        """Whether one of the pronoun and the source word is singular and the other plural."""
        numbers = ((self.singular, source.plural), (self.plural, source.singular))
        return any(pronoun in ours and word in theirs for ours, theirs in numbers)
