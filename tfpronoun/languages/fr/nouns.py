"""French nouns, and the pronouns that agree with them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar

from tfpronoun.languages.fr import clitics, lists
from tfpronoun.languages.fr import words as fr
from tfpronoun.languages.fr.doubts import Doubts
from tfpronoun.languages.fr.inflection import (
    genders,
    is_infinitive,
    is_known,
)
from tfpronoun.languages.nouns import FEMININE, MASCULINE, PLURAL, Form, Nouns
from tfpronoun.languages.words import Words, skip, word_set

_NO_NOUNS = fr.NOT_ADJECTIVES | fr.CLITICS | fr.ADVERBS - {"bien", "mal"}
_SINGULAR = {
    **dict.fromkeys(word_set("le un ce cet du au"), (MASCULINE,)),
    **dict.fromkeys(word_set("la une cette ma ta sa"), (FEMININE,)),
    **dict.fromkeys(word_set("l' mon ton son notre votre leur chaque"), (MASCULINE, FEMININE)),
}
_MODAL = re.compile(
    r"peu[tx]|peuvent|pou(v|rr)(ons|ez|a|ai[st]?)|doi[st]|doivent|dev(ons|ez)|vais|vas?|faut"
)
_OBJECTS = {MASCULINE: ("le",), FEMININE: ("la",), PLURAL: ("les",)}
_VOWELS = tuple("aàâeéèêhiîoôuy")


class FrenchNouns(Nouns):
    """Subject pronouns show gender in both numbers, and objects only in the singular."""

    default = MASCULINE
    subjects: ClassVar = {"il": MASCULINE, "ils": MASCULINE, "elle": FEMININE, "elles": FEMININE}
    plural_has_gender = True
    genders = (MASCULINE, FEMININE)
    language = "fr"

    def may_be_noun(self, words: Words, index: int) -> bool:
        """Any word outside the closed classes."""
        return words.at(index).isalpha() and words.at(index) not in _NO_NOUNS

    def signs_of_complement(self, words: Words, index: int, is_source_compound: bool) -> int:
        """A phrase's head comes first: `tente dôme`, `tente robuste`, `tente de jardin`.

        The last is how an English compound is turned round, so such a source is a second sign.
        """
        before = words.at(index - 1)
        if before in ("de", "d'", "à", "en"):
            return self.may_be_noun(words, index - 2) * (1 + is_source_compound)
        if not self.may_be_noun(words, index - 1) or fr.BEFORE_NOUN.fullmatch(before):
            return before in clitics.BEFORE_CLITIC  # A verb.
        return is_known(before) and (index == 1 or words.written(index - 1).islower())

    def coordinated(self, words: Words, index: int) -> Iterator[int]:
        """By commas and `et`, `ou`, `ni` or `ainsi que`."""
        return lists.coordinated(words, index)

    def form(self, words: Words, index: int, is_source_plural: bool) -> Form:
        """An ending in `s` or `x` makes a plural, unless all else speaks against it: `le tapis`."""
        noun, before = words.written(index), words.at(index - 1)
        noun = noun.lower() if is_known(words.at(index)) else noun
        may_be_plural = is_source_plural or before.endswith(("es", "aux"))
        if noun.endswith(("s", "x")) and before not in _SINGULAR and may_be_plural:
            own = () if _may_take_ils(words, index) else self.genders
            return Form(re.sub(r"(?<!e)aux$", "alx", noun)[:-1], own, is_plural=True)
        return Form(noun, _SINGULAR.get(before, self.genders), is_plural=False)

    def is_plural(self, words: Words, index: int) -> bool:
        """`ils` and `elles`."""
        return words.at(index).endswith("s")

    def object_forms(self, words: Words, index: int, source: str) -> Mapping[str, Sequence[str]]:
        """`l'` shows no gender, and a possessive agrees with what is owned."""
        if source not in ("it", "them") or words.at(index) not in ("le", "la", "les"):
            return {}
        return {} if clitics.is_article(words, index) else _OBJECTS

    def is_surely_pronoun(self, words: Words, index: int) -> bool:
        """As in `mets-le`, `je le`, `ne la` and `peux le prendre`."""
        if _MODAL.fullmatch(words.at(index - 1)):
            return is_infinitive(words.at(index + 1))
        return fr.is_inverted(words, index) or clitics.follows_clitic(words, index)

    def obstacle(self, words: Words, index: int, new: str) -> str | None:
        """It may have to be elided, or another word may agree, as in `gardez-le ouvert`."""
        is_after = fr.is_inverted(words, index)
        verb = index if is_after else fr.verb_of(words, index)
        after = words.at(skip(words.forms, verb, 1, fr.ADVERBS))
        if not is_after and words.at(index + 1).startswith(_VOWELS):
            return "agreement"
        is_infinitive = after.endswith(("er", "ir", "re")) and not genders(after, plural=False)
        may_agree = after.isalpha() and after not in fr.NOT_ADJECTIVES and not is_infinitive
        is_plural = words.at(index) == "les"
        old = "mf" if is_plural else "m" if words.at(index) == "le" else "f"
        doubts = [k for gender in old for k in Doubts(words, index, gender, is_plural).find()]
        return "agreement" if may_agree or doubts else None


def _may_take_ils(words: Words, index: int) -> bool:
    """Whatever its own gender: `les personnes`, and the last of `des hommes et des femmes`."""
    is_joined = words.at(index - 2) == "et" and words.at(index - 3).endswith(("s", "x"))
    return words.at(index) == "personnes" or is_joined
