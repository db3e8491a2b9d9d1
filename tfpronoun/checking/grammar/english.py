"""English pronouns."""

from collections.abc import Mapping
from typing import ClassVar

from tfpronoun.checking.grammar.base import Anchor, Dependent, Grammar, Words
from tfpronoun.languages.identify import word_set

_REFLEXIVES = {"he": "himself", "she": "herself", "it": "itself", "they": "themselves"}
_POSSESSIVES = {"he": "his", "she": "her", "it": "its", "they": "their"}
_PLURAL = word_set("they you these those")
_SINGULAR_VERBS = word_set("is isn was wasn has hasn does doesn 's")
_PLURAL_VERBS = word_set("are aren were weren have haven do don 're 've")
_EITHER = word_set("'d 'll can cannot could did didn had may might must should will won would")


class English(Grammar):
    genders: ClassVar[Mapping[str, str]] = {
        word: word for word in (*_REFLEXIVES, "you", "this", "these", "there")
    }
    families = (word_set("he she it"),)

    def dependents(self, words: Words, index: int, source: Words) -> list[Dependent]:
        """A possessive may be someone else's, so it is named and never changed."""
        own, found = words.at(index), []
        for later in range(index + 1, len(words.forms)):
            if words.at(later) in _REFLEXIVES:
                break
            if words.at(later) == _REFLEXIVES.get(own):
                found.append(Dependent(later, _REFLEXIVES))
            elif words.at(later) == _POSSESSIVES.get(own):
                found.append(Dependent(later, {}))
        return found

    def fits(self, words: Words, index: int, new: str, anchor: Anchor) -> bool:
        verb = words.at(index + 1)
        if verb in _SINGULAR_VERBS | _PLURAL_VERBS and new != "there":
            is_joinable = not (verb.startswith("'") and new in ("this", "these"))
            return is_joinable and (new in _PLURAL) == (verb in _PLURAL_VERBS)
        same_number = (new in _PLURAL) == (words.at(index) in _PLURAL)
        return same_number or verb in _EITHER or verb.endswith("ed")
