"""Lemmatised targets, in which agreement no longer gives the pronoun away."""

import functools
import re
from collections.abc import Sequence

from tfpronoun.core.errors import InputError
from tfpronoun.languages.identify import base_language

_BEFORE_IS = {"he", "she", "it", "that", "this", "there", "here", "what", "who", "where", "how"}
_ADVERBS = {"actually", "already", "also", "always", "just", "never", "not", "only", "really"}
_BEFORE_NOT = {"ain": "be", "don": "do", "shan": "shall", "won": "will"}
_BEFORE_NOT |= dict.fromkeys(("hadn", "hasn", "haven"), "have")
_ENGLISH_REPAIRS = {"means": "mean", "remains": "remain", "singe": "sing"}
_ENGLISH_REPAIRS |= {
    f"{verb}e": verb
    for verb in ("craft", "develop", "fix", "grow", "guard", "mix", "play", "think", "unfold")
}
"""simplemma's lemmas that keep a verb's -s, or have an -e too many, as `playe` for `playing`."""
_FRENCH_ENDING = re.compile(r"(?<=\w[éiust])es?$|(?<=\w[éit])s$")


class Lemmatiser:
    """simplemma's dictionaries, which see one word at a time, and a few rules that see more."""

    def __init__(self, language: str) -> None:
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
            if self._language == "en":
                before = words[i - 1].lower()
                if word.lower() == "'s" and before in _BEFORE_IS:
                    # Else `'s` would tell *it* from *they*, as would `be been` from `have been`.
                    lemmas[i] = "have" if _is_perfect(words[i + 1 : i + 3]) else "be"
                elif word.lower() == "'t":
                    lemmas[i - 1] = _BEFORE_NOT.get(before, lemmas[i - 1])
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
        if self._language == "en":
            lemma = _ENGLISH_REPAIRS.get(lemma, lemma)
        return lemma if lemma.split() == [lemma] else word


def _is_perfect(following: Sequence[str]) -> bool:
    """Whether the words after `'s` show that it is *has*."""
    verb = next((word for word in map(str.lower, following) if word not in _ADVERBS), "")
    return verb in ("been", "got", "had")
