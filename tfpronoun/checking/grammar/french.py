"""French pronouns."""

import re
from collections.abc import Mapping
from typing import ClassVar

from tfpronoun.checking.grammar import french_agreement
from tfpronoun.checking.grammar import french_words as fr
from tfpronoun.checking.grammar.base import Anchor, Dependent, Grammar, Words
from tfpronoun.checking.grammar.french_inflection import is_surely_verb
from tfpronoun.languages.identify import word_set

_PLURAL = word_set("ils elles")
_NEUTER = word_set("ce c' cela ça ç' ca")
_AFTER_CE = fr.ETRE | fr.AVOIR | fr.REFLEXIVES | word_set("doit peut va me m' nous vous")
_AFTER_CE_ONLY = word_set("moi toi lui elle nous vous eux elles ça ce pourquoi parce que qu' comme")
_FALLOIR = r"fa(ut|llait|udra|udrait|ille)"
_FIXED = re.compile(
    rf"il (n' |ne )?(((va|peut|doit) )?y (en )?(a|av[ao]i[rt]|aura|aurait|ait|eut)"
    rf"|(\w+ )?{_FALLOIR}|s' agi\w+|(te|vous) pla[iî]t)\b|c' est - à - dire"
)
_FIXED_INVERTED = re.compile(rf"(\by (en )?a\w*( - t)?|\b{_FALLOIR}|s' agi\w+( - t)?) -$")


class French(Grammar):
    word = re.compile(r"\w+(?:['’ʼ](?= ?[\w«\"“]))?|\S")
    genders: ClassVar[Mapping[str, str]] = {
        **dict.fromkeys(("il", "ils", "on", "ce", "cela", "ça"), "m"),
        **dict.fromkeys(("elle", "elles"), "f"),
    }
    families = (word_set("il elle"), _PLURAL)
    synonyms = ("cela", "ça")

    def is_choice(self, words: Words, index: int) -> bool:
        word = words.at(index)
        if word == "ce":
            return _is_pronoun_ce(words, index)
        before, on = words.forms[max(0, index - 6) : index], words.forms[index : index + 6]
        is_fixed = _FIXED.match(" ".join(on)) or (
            word == "il" and _FIXED_INVERTED.search(" ".join(before))
        )
        is_stressed = word.startswith("elle") and words.at(index + 1) in ("aussi", "non")
        return not (is_fixed or is_stressed) and super().is_choice(words, index)

    def dependents(self, words: Words, index: int, source: Words) -> list[Dependent]:
        return french_agreement.dependents(words, index)

    def synonym(self, words: Words, index: int, usual: str) -> str:
        return "cela" if words.at(index + 1).startswith(("est", "ét")) else usual

    def fits(self, words: Words, index: int, new: str, anchor: Anchor) -> bool:
        if new in self.family(words.at(index)):
            return True
        verb, plural = fr.verb_of(words, index), fr.has_plural_verb(words, index)
        later = (words.at(k) for k in range(max(verb, index) + 1, len(words.forms)))
        predicate = next((word for word in later if word not in fr.ADVERBS), "")
        if new == "ce":  # `c'est beau` and `ce sont des chats`, but not `ce sont beaux`.
            is_bare = words.at(verb - 1) not in fr.CLITICS and not predicate.endswith(("é", "ée"))
            agrees = not plural or predicate in fr.DETERMINERS
            return words.at(verb) in fr.ETRE and is_bare and agrees
        if new in self.synonyms:
            return not plural and not fr.is_inverted(words, index)
        needs_neuter = words.at(index - 1) == "tout" or predicate in _AFTER_CE_ONLY
        return plural == (new in _PLURAL) and not (words.at(index) in _NEUTER and needs_neuter)


def _is_pronoun_ce(words: Words, index: int) -> bool:
    """Not as in `ce livre`, `ce qui`, `est-ce que` or `n'est-ce pas`."""
    after = words.at(index + 1)
    if fr.is_inverted(words, index):
        return words.at(index - 2) in fr.ETRE and after not in ("que", "qu'", "qui", "pas")
    verb = words.at(index + 2) if after in ("ne", "n'") else after
    return verb in _AFTER_CE or is_surely_verb(verb)
