"""German nouns, and the pronouns that agree with them."""

import re
from collections.abc import Mapping, Sequence
from typing import ClassVar

from tfpronoun.languages.nouns import FEMININE, MASCULINE, NEUTER, Frame, Nouns
from tfpronoun.languages.words import Words, word_set

POSSESSIVE = re.compile(r"(?:sein|ihr)(e[mnrs]?)?")
_NO_NOUNS = word_set("""aber als das dem den der die dies diese dieser dieses ein eine einem einen
    einer er es ich ihnen ihr ihre im in sie und wenn wir""")
_ACCUSATIVE = {MASCULINE: ("ihn",), FEMININE: ("sie",), NEUTER: ("es",)}
_DATIVE = {MASCULINE: ("ihm",), FEMININE: ("ihr", "ihnen"), NEUTER: ("ihm",)}


class GermanNouns(Nouns):
    """A plural noun counts as feminine, since it takes the same pronouns."""

    default = NEUTER
    subjects: ClassVar = {"er": MASCULINE, "sie": FEMININE, "es": NEUTER}
    determiners: ClassVar = {
        **dict.fromkeys(word_set("einen jeden"), MASCULINE),
        **dict.fromkeys(word_set("die eine einer diese jede zur"), FEMININE),
        **dict.fromkeys(word_set("das ins"), NEUTER),
    }

    def may_be_noun(self, words: Words, index: int) -> bool:
        """It has a capital. The last part of `Hubble-Bild` has the gender."""
        is_last = words.text[words.spans[index][1] :][:1] != "-"
        return is_last and words.written(index)[0].isupper() and words.at(index) not in _NO_NOUNS

    def frame(self, noun: str) -> Frame:
        """Only in the accusative do all three articles differ."""
        fillers = {MASCULINE: "den", FEMININE: "die", NEUTER: "das"}
        return Frame("Das gilt auch für", f"{noun}.", fillers)

    def object_forms(self, words: Words, index: int, source: str) -> Mapping[str, Sequence[str]]:
        """The accusative, the dative, and the possessives of `its`."""
        word = words.at(index)
        if source == "its":
            if not (match := POSSESSIVE.fullmatch(word)):
                return {}
            own, hers = ((stem + (match[1] or ""),) for stem in ("sein", "ihr"))
            return {MASCULINE: own, FEMININE: hers, NEUTER: own}
        if word in ("ihm", "ihr"):
            return _DATIVE if source == "it" else {**_DATIVE, FEMININE: ("ihnen", "ihr")}
        return _ACCUSATIVE if word in ("ihn", "sie", "es") else {}
