"""Words as the shared task's files have them: Moses tokens, unescaped."""

import functools
import re

from tfpronoun.core.markup import unescape
from tfpronoun.languages import language_of

_APOSTROPHES = re.compile("[’‘ʼ]")
_INVISIBLE = re.compile("[\u00ad\u200b\ufeff]")


class Tokeniser:
    """Splits raw sentences, and leaves tokenised ones as they are.

    sacremoses is slow, so it sees each distinct word once. All that it needs of the rest of the
    sentence is the kind of character that follows a full stop.
    """

    def __init__(self, language: str) -> None:
        from sacremoses import MosesTokenizer  # Half a second, which `--help` must not pay.

        self._moses = MosesTokenizer(language_of(language).code)
        # Moses is not idempotent: it would take the apostrophe off its own `'t` and `qu'`.
        sure, possible = language_of(language).clitics
        self._sure_clitic = re.compile(sure, re.IGNORECASE)
        self._possible_clitic = re.compile(possible)
        self._split = functools.lru_cache(1 << 18)(self._split_word)

    def __call__(self, sentence: str) -> list[str]:
        """The tokens, with straight apostrophes and no invisible character."""
        words = _APOSTROPHES.sub("'", _INVISIBLE.sub("", unescape(sentence))).split()
        tokens: list[str] = []
        is_raw = False
        for index, word in enumerate(words):
            if word.isalpha():
                tokens.append(word)
                continue
            follower = words[index + 1][0] if word[-1] == "." and index + 1 < len(words) else ""
            parts = self._split(word, "a" if follower.islower() else "1" * follower.isdigit())
            is_raw = is_raw or (parts != (word,) and not self._possible_clitic.fullmatch(word))
            tokens += parts
        return tokens if is_raw else words

    def _split_word(self, word: str, follower: str) -> tuple[str, ...]:
        if self._sure_clitic.fullmatch(word):
            return (word,)
        # Moses' rules for commas and apostrophes need a character on either side.
        tokens = self._moses.tokenize(f"A {word} {follower or 'A'}", escape=False)
        return tuple(tokens[1:-1])
