"""French nouns, and the pronouns that agree with them."""

import re
from collections.abc import Mapping, Sequence
from typing import ClassVar

from tfpronoun.languages.fr import words as fr
from tfpronoun.languages.nouns import FEMININE, MASCULINE, PLURAL, Frame, Nouns
from tfpronoun.languages.words import Words, word_set

_NO_NOUNS = fr.NOT_ADJECTIVES | fr.CLITICS | fr.ADVERBS - {"bien", "mal"}
_SINGULAR = word_set("le la l' un une ce cet cette du au mon ton son ma ta sa notre votre chaque")
_BEFORE_CLITIC = word_set("je tu il elle on nous vous ils elles ne me te se")
_OBJECTS = {MASCULINE: ("le",), FEMININE: ("la",), PLURAL: ("les",)}
_WITH_COMPLEMENT = re.compile(r"rend|trouv|gard|maint[ie]|laiss|t[ie]e?n|cro[iy]|jug|consid|préf")


class FrenchNouns(Nouns):
    """`mon`, `ton` and `son` also go before a feminine noun, so they show nothing."""

    default = MASCULINE
    subjects: ClassVar = {"il": MASCULINE, "ils": MASCULINE, "elle": FEMININE, "elles": FEMININE}
    determiners: ClassVar = {
        **dict.fromkeys(word_set("le un ce cet du au"), MASCULINE),
        **dict.fromkeys(word_set("la une cette ma ta sa"), FEMININE),
    }

    def may_be_noun(self, words: Words, index: int) -> bool:
        """Any word outside the closed classes."""
        return words.at(index).isalpha() and words.at(index) not in _NO_NOUNS

    def frame(self, noun: str) -> Frame:
        """`Tous les` also suits a singular such as `tapis`."""
        if noun.endswith(("s", "x")):
            return Frame("", f"les {noun} sont là.", {MASCULINE: "Tous", FEMININE: "Toutes"})
        return Frame("C'est", f"{noun}.", {MASCULINE: "un", FEMININE: "une"})

    def is_plural(self, words: Words, index: int) -> bool:
        """By its ending, unless its determiner says otherwise."""
        return words.at(index).endswith(("s", "x")) and words.at(index - 1) not in _SINGULAR

    def agrees(self, subject: str, is_plural: bool | None) -> bool:
        """`ils` for `l'équipe` takes no gender from it."""
        return subject.endswith("s") == is_plural

    def object_forms(self, words: Words, index: int, source: str) -> Mapping[str, Sequence[str]]:
        """`l'` shows no gender, and a possessive agrees with what is owned."""
        if source not in ("it", "them") or words.at(index) not in ("le", "la", "les"):
            return {}
        return _OBJECTS

    def is_surely_pronoun(self, words: Words, index: int) -> bool:
        """As in `mets-le`, `je le` and `ne la`."""
        return fr.is_inverted(words, index) or words.at(index - 1) in _BEFORE_CLITIC

    def has_complement(self, words: Words, index: int) -> bool:
        """As in `le rend idéal` and `gardez-le ouvert`."""
        verb = words.at(index - 2 if fr.is_inverted(words, index) else index + 1)
        return _WITH_COMPLEMENT.match(verb) is not None
