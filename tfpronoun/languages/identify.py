"""What a text's words show: its language, and whether it is lemmatised."""

import collections
import functools
import itertools
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

from tfpronoun.core.markup import PLACEHOLDER, strip_tags
from tfpronoun.languages import LANGUAGES, language_of

_FEWEST_WORDS, _FEWEST_CASELESS, _ENOUGH_WORDS = 2, 5, 5_000
_CLEAR, _ODDS = 0.3, 10
"""A language is named from this probability on, and then rules out those so much less probable."""
_LOOKALIKE_ODDS = 100
_LOOKALIKES = ("an", "ca", "ext", "fy", "gcf", "gcr", "gl", "la", "lb", "lij", "oc", "pcm", "wa")
"""These need higher odds, since a line of French may look like Walloon or Occitan."""
_KIN, _FEW_WORDS = 3, 5
"""So many of the likeliest languages all pass, where near twins cannot be told apart."""
_WORD = re.compile(r"[^\W\d_]+")


class Evidence:
    """How probable each of some 140 languages is for a text, by py3langid's letter sequences."""

    def __init__(self, sentences: Iterable[str], counterpart: Iterable[str] = ()) -> None:
        """Names and titles tell nothing: words with a capital that the counterpart has too."""
        shared = set(_WORD.findall(" ".join(counterpart).lower()))
        text = _WORD.sub(
            lambda word: word[0] if word[0].islower() or word[0].lower() not in shared else "",
            " ".join(strip_tags(sentence) for sentence in sentences),
        )
        self._shares: dict[str, float] = dict(_identifier().rank(" ".join(text.split())))
        self._is_short = len(text.split()) < _FEW_WORDS
        best = next(iter(self._shares))
        # `zxx` is no language at all: numbers, or code.
        self.language = best if self._shares[best] >= _CLEAR and best != "zxx" else None

    def instead_of(self, expected: str) -> str | None:
        """The text's language, if that is clearly not the expected one."""
        if self.language is None or expected not in self._shares:
            return None
        # Nothing is known of an expected Croatian, and a few words of French may pass for Walloon.
        is_unsure = expected not in LANGUAGES or (self._is_short and self.language not in LANGUAGES)
        if is_unsure and expected in itertools.islice(self._shares, _KIN):
            return None
        odds = _LOOKALIKE_ODDS if self.language in _LOOKALIKES else _ODDS
        is_ruled_out = self._shares[self.language] > odds * self._shares[expected]
        return self.language if is_ruled_out else None

    def prefers(self, one: str, other: str) -> bool:
        """Whether the text is more likely in one language than in the other."""
        return self._shares.get(one, 0.0) > self._shares.get(other, 1.0)


@functools.cache
def _identifier() -> Any:
    from py3langid import langid

    return langid.LanguageIdentifier.from_model_file(langid.MODEL_FILE, norm_probs=True)


def name(code: str) -> str:
    """What a message calls a language."""
    return LANGUAGES[code][0] if code in LANGUAGES else f"the language {code!r}"


def has_words(sentences: Iterable[str]) -> bool:
    """Whether there is more than one word to go by, and not only letters, numbers or tags."""
    words = {word for word in _words(sentences) if len(word) > 2}
    # Chinese, Japanese and Thai have no spaces, so a whole sentence may be one run of letters.
    caseless = sum(unicodedata.category(letter) == "Lo" for word in words for letter in word)
    return len(words) >= _FEWEST_WORDS or caseless >= _FEWEST_CASELESS


def are_lemmas(sentences: Sequence[str], language: str) -> bool | None:
    """By their `lemma|TAG` tokens, or else by their verbs. None if neither tells."""
    tokens = [token for sentence in sentences for token in sentence.split()]
    if 2 * sum(strip_tags(token) != token for token in tokens) > len(tokens):
        return True
    known, pairs = language_of(language), itertools.pairwise(["", *_words(sentences)])
    counts = collections.Counter(b for a, b in pairs if a not in known.before_infinitive)
    kinds = (known.inflected_forms, known.lemma_forms)
    forms, lemmas = (sum(counts[word] for word in kind.split()) for kind in kinds)
    if lemmas >= max(5, 4 * forms):
        return True
    return False if forms >= max(3, lemmas) else None


def _words(sentences: Iterable[str]) -> list[str]:
    words: list[str] = []
    for sentence in sentences:
        words += _WORD.findall(PLACEHOLDER.sub("", strip_tags(sentence)).lower())
        if len(words) > _ENOUGH_WORDS:
            break
    return words
