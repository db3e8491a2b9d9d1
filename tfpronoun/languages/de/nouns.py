"""German nouns, and the pronouns that agree with them."""

import re
from collections.abc import Mapping, Sequence
from typing import ClassVar

import simplemma

from tfpronoun.languages.de import words as de
from tfpronoun.languages.de.doubts import doubts, possessives
from tfpronoun.languages.de.verbs import has_plural_verb
from tfpronoun.languages.nouns import FEMININE, MASCULINE, NEUTER, Form, Nouns
from tfpronoun.languages.words import Words, word_set

_NO_NOUNS = word_set("""aber als das dem den der die dies diese dieser dieses ein eine einem einen
    einer er es ich ihnen ihr ihre im in sie und wenn wir""")
_GENITIVES = word_set("des dieses eines")
_SINGULAR = {
    **dict.fromkeys(word_set("einen jeden"), (MASCULINE,)),
    **dict.fromkeys(word_set("eine einer jede zur"), (FEMININE,)),
    **dict.fromkeys(word_set("das ins"), (NEUTER,)),
    **dict.fromkeys(word_set("am beim dem diesem ein einem im vom zum"), (MASCULINE, NEUTER)),
    **dict.fromkeys(_GENITIVES | word_set("dein kein mein unser"), (MASCULINE, NEUTER)),
}
_EITHER_NUMBER = {
    **dict.fromkeys(word_set("den diesen"), (MASCULINE,)),
    **dict.fromkeys(word_set("die diese deine ihre keine meine seine unsere"), (FEMININE,)),
    **dict.fromkeys(word_set("der dieser"), (MASCULINE, FEMININE)),
}
"""With the genders that they allow in the singular."""
_UNINFLECTED, _STRONG = word_set("dein ein kein mein unser"), {"er": MASCULINE, "es": NEUTER}
"""After these the adjective shows the gender: `ein großer Berg`."""
_BEFORE_OBJECT = word_set("du durch er für gegen ich man ohne um wir")
_SUBJECT_FORMS = {"ihn": "er", "ihm": "er es", "sein": "er es", "ihr": "sie"}
_ACCUSATIVE = {MASCULINE: ("ihn",), FEMININE: ("sie",), NEUTER: ("es",)}
_DATIVE = {MASCULINE: ("ihm",), FEMININE: ("ihr", "ihnen"), NEUTER: ("ihm",)}


class GermanNouns(Nouns):
    """A plural noun counts as feminine, since it takes the same pronouns."""

    default = NEUTER
    subjects: ClassVar = {"er": MASCULINE, "sie": FEMININE, "es": NEUTER}
    plural_has_gender = False
    genders = (MASCULINE, FEMININE, NEUTER)
    language = "de"
    has_compounds = True

    def may_be_noun(self, words: Words, index: int) -> bool:
        """It has a capital. The last part of `Hubble-Bild` has the gender."""
        is_last = words.text[words.spans[index][1] :][:1] != "-"
        return is_last and words.written(index)[0].isupper() and words.at(index) not in _NO_NOUNS

    def form(self, words: Words, index: int, is_source_plural: bool) -> Form:
        """No ending is sure to be a plural's, so the source decides where the article does not."""
        noun, start = words.written(index), index - 1
        while _may_stand_between(words, start) and start > index - 4:
            start -= 1
        before = words.at(start)
        shown = before in _UNINFLECTED and _STRONG.get(words.written(start + 1)[-2:])
        if shown and words.written(start + 1).islower():
            return Form(noun, (shown,), is_plural=False)
        if before in _SINGULAR:
            is_genitive = before in _GENITIVES and noun.endswith("s")
            return Form(noun[:-1] if is_genitive else noun, _SINGULAR[before], is_plural=False)
        is_source_plural |= self._has_plural_ending(noun, before)
        if is_source_plural and noun.endswith(("e", "el", "er", "n", "s")):
            return Form(noun, (FEMININE,), is_plural=True)
        return Form(noun, _EITHER_NUMBER.get(before, self.genders), is_plural=False)

    def _has_plural_ending(self, noun: str, before: str) -> bool:
        """After `den`, a masculine may have one in the singular too: `den Menschen`."""
        lemma = simplemma.lemmatize(noun, lang="de") if noun.endswith("n") else noun
        if lemma == noun:
            return False
        if before not in ("den", "diesen"):
            return noun.endswith("en")
        if lemma == noun[:-1] + "r" or simplemma.is_known(noun[:-2].lower() + "em", "de"):
            return False  # It is declined as an adjective: `den Vorsitzenden`.
        genders = self.dictionary.look_up(noun)
        if noun.startswith(lemma):  # Only a plural changes its vowel: `den Bäumen`.
            genders += self.dictionary.look_up(lemma) or self.genders
        return MASCULINE not in genders

    def is_plural(self, words: Words, index: int) -> bool:
        """`sie`, by its verb."""
        return words.at(index) == "sie" and has_plural_verb(words, index)

    def obstacle(self, words: Words, index: int, new: str) -> str | None:
        """`es` and `sie` may be subjects, which `ihn` cannot replace. Other words may agree."""
        is_object = words.at(index - 1) in _BEFORE_OBJECT or words.at(index + 1) == "zu"
        if new == "ihn" and not is_object:
            return "verb"
        old = re.sub(r"^(sein|ihr)e.?", r"\1", words.at(index))
        genders = _SUBJECT_FORMS.get(old, old).split()
        others = {k for gender in genders for k in doubts(words, index, gender)}
        if (genders == ["sie"]) != (new == "sie" or new.startswith(("ihr", "ihnen"))):
            others.update(possessives(words, "ihr" if genders == ["sie"] else "sein"))
        return "agreement" if others - {index} else None

    def object_forms(self, words: Words, index: int, source: str) -> Mapping[str, Sequence[str]]:
        """The accusative, the dative, and the possessives of `its`."""
        word = words.at(index)
        if de.is_polite(words, index):
            return {}
        if source == "its":
            if not (match := de.POSSESSIVE.fullmatch(word)) or not de.has_noun(words, index):
                return {}
            own, hers = ((stem + (match[1] or ""),) for stem in ("sein", "ihr"))
            return {MASCULINE: own, FEMININE: hers, NEUTER: own}
        if word == "ihr" and not de.is_dative(words, index):
            return {}
        if word in ("ihm", "ihr"):
            return _DATIVE if source == "it" else {**_DATIVE, FEMININE: ("ihnen", "ihr")}
        return _ACCUSATIVE if word in ("ihn", "sie", "es") else {}


def _may_stand_between(words: Words, index: int) -> bool:
    """Between a determiner and its noun: an adjective, or the first part of a compound."""
    word = words.at(index)
    is_determiner = word in _SINGULAR or word in _EITHER_NUMBER
    is_joined = "-" in (word, words.at(index + 1))
    return is_joined or (not is_determiner and de.ADJECTIVE.fullmatch(word) is not None)
