"""French pronouns."""

import re
from collections.abc import Mapping
from typing import ClassVar

from tfpronoun.checking.grammar import french_agreement
from tfpronoun.checking.grammar.base import Dependent, Grammar, Words, word_set
from tfpronoun.checking.grammar.french_agreement import ETRE

_PLURAL = word_set("ils elles")
_AFTER_CE = ETRE | word_set("a aurait devait devrait doit peut pourrait pouvait")
_FIXED = re.compile(
    r"il (n' |ne )?(y (en )?(a|avait|aura|aurait|ait|eut)"
    r"|fa(ut|llait|udra|udrait|ille)|s' agi\w+)\b"
    r"|il (te|vous) pla[iî]t|c' est - à - dire"
)


class French(Grammar):
    word = re.compile(r"\w+(?:['’ʼ](?= ?[\w«\"“]))?|\S")
    genders: ClassVar[Mapping[str, str]] = {
        **dict.fromkeys(("il", "ils", "on", "ce", "cela", "ça"), "m"),
        **dict.fromkeys(("elle", "elles"), "f"),
    }
    families = (word_set("il elle"), _PLURAL)
    synonyms = ("cela", "ça")

    def is_choice(self, words: Words, index: int) -> bool:
        if words.at(index) == "ce":
            return _can_be_ce(words, index)
        is_fixed = _FIXED.match(" ".join(words.forms[index : index + 5]))
        return not is_fixed and super().is_choice(words, index)

    def dependents(self, words: Words, index: int, source: Words) -> list[Dependent]:
        return french_agreement.dependents(words, index)

    def fits_verb(self, words: Words, index: int, new: str, anchor: str) -> bool:
        if new == "ce":
            return _can_be_ce(words, index)
        if new in self.synonyms and french_agreement.is_inverted(words, index):
            return False
        if new in self.family(words.at(index)):
            return True
        return french_agreement.has_plural_verb(words, index) == (new in _PLURAL)


def _can_be_ce(words: Words, index: int) -> bool:
    """Not as in `ce livre`, `ce qui`, `est-ce que` or `n'est-ce pas`."""
    after = words.at(index + 1)
    if french_agreement.is_inverted(words, index):
        return words.at(index - 2) in ETRE and after not in ("que", "qu'", "qui", "pas")
    return (words.at(index + 2) if after in ("ne", "n'") else after) in _AFTER_CE
