"""German pronouns."""

import re
from collections.abc import Mapping
from typing import ClassVar

from tfpronoun.checking.grammar.base import Dependent, Grammar, Words, word_set
from tfpronoun.text.writing import starts_sentence

_POSSESSIVE = re.compile(r"(?:sein|ihr)(e[mnrs]?)?")


class German(Grammar):
    genders: ClassVar[Mapping[str, str]] = {"er": "sein", "es": "sein", "man": "sein", "sie": "ihr"}
    families = (word_set("er sie es"),)

    def is_choice(self, words: Words, index: int) -> bool:
        is_polite = words.written(index) == "Sie" and not (
            starts_sentence(words.text, words.spans[index][0]) or words.at(index - 1) == ":"
        )
        is_fixed = words.at(index) == "es" and "gibt" in (words.at(index - 1), words.at(index + 1))
        return not (is_polite or is_fixed) and super().is_choice(words, index)

    def dependents(self, words: Words, index: int, source: Words) -> list[Dependent]:
        """The possessives that translate `its`. If there are more than that, none is sure."""
        found = [
            (later, match[1] or "")
            for later in range(index + 1, len(words.forms) - 1)
            if (match := _POSSESSIVE.fullmatch(words.at(later)))
            and any(words.written(k).istitle() for k in _next_words(words, later))
        ]
        if not (wanted := source.forms.count("its")):
            return []
        return [
            Dependent(later, {s: s + ending for s in ("sein", "ihr") if len(found) <= wanted})
            for later, ending in found
        ]

    def fits_verb(self, words: Words, index: int, new: str, anchor: str) -> bool:
        """`sie` goes with either number, and has the number of the word that it translates."""
        return not (words.at(index) == "sie" and anchor == "they")


def _next_words(words: Words, index: int) -> list[int]:
    """Where a possessive's noun may stand."""
    return [index + 1, index + 2][: sum(words.at(index + k).isalpha() for k in (1, 2))]
