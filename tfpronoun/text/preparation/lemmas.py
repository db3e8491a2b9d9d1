"""Lemmatised targets, in which agreement no longer gives the pronoun away."""

import functools
import re
from collections.abc import Sequence

from tfpronoun.text import extras
from tfpronoun.text.errors import InputError
from tfpronoun.text.preparation.tokenise import base_language

_BEFORE_IS = {"he", "she", "it", "that", "this", "there", "here", "what", "who", "where", "how"}
_FRENCH_ENDING = re.compile(r"(?<=\w[éiust])es?$|(?<=\w[éit])s$")


class Lemmatiser:
    """simplemma's dictionaries, which see one word at a time, and two rules that see more."""

    def __init__(self, language: str) -> None:
        extras.require("simplemma", "languages", "--lemmatize needs simplemma")
        import simplemma

        self._language = base_language(language)
        self._is_known = functools.partial(simplemma.is_known, lang=self._language)
        self._look_up = functools.partial(simplemma.lemmatize, lang=self._language)
        self._lemma = functools.lru_cache(1 << 18)(self._lemma_of)
        try:
            self._look_up("a")
        except ValueError:
            cause = f"simplemma has no dictionary for {language!r}; leave out --lemmatize"
            raise InputError(cause) from None

    def __call__(self, words: Sequence[str]) -> list[str]:
        """One lemma for each word."""
        lemmas = [self._lemma(word) for word in words]
        for i, word in enumerate(words[1:], 1):
            if self._language == "en" and word == "'s" and words[i - 1].lower() in _BEFORE_IS:
                lemmas[i] = "be"  # Else `'s` would tell *it* from *they*.
            elif self._language == "fr" and "être" in lemmas[max(0, i - 3) : i]:
                # After *être*, `parties` is a participle, though the dictionary says it is a noun.
                masculine = _FRENCH_ENDING.sub("", word)
                if word.islower() and masculine != word and self._is_known(masculine):
                    lemmas[i] = self._lemma(masculine)
        return lemmas

    def _lemma_of(self, word: str) -> str:
        if not any(map(str.isalpha, word)):
            return word
        lemma = self._look_up(word)
        return lemma if lemma.split() == [lemma] else word
