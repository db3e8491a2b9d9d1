"""What a text's commonest words show: its language, and whether it is lemmatised."""

import collections
import itertools
import re
from collections.abc import Iterable, Sequence

from tfpronoun.core.markup import PLACEHOLDER, strip_tags
from tfpronoun.languages import LANGUAGES, language_of

_FEWEST_WORDS, _ENOUGH_WORDS = 2, 5_000
_SHARE, _LEAD = 0.8, 0.2
"""A language's dictionary must have this share of the words, and so much more than any other."""


def guess(sentences: Iterable[str], expected: str | None = None) -> str | None:
    """A language of the table; None for any other, or if there is too little text.

    Dictionaries are slow to load, so no other is read if that of `expected` has the words.
    """
    from simplemma import langdetect
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    words = [word for word in _words(sentences) if len(word) > 2]  # simplemma reads no shorter one.
    if len(set(words)) < _FEWEST_WORDS:
        return None
    lead = max(_LEAD, 1 / len(words))  # Of very few words, one alone decides nothing.
    text, codes = " ".join(words), tuple(code for code in LANGUAGES if code in SUPPORTED_LANGUAGES)
    if expected in codes and langdetect(text, expected, low_memory=True)[0][1] >= _SHARE:
        return expected
    (best, share), (_, second), *_ = langdetect(text, codes, low_memory=True)
    return best if share >= max(_SHARE, second + lead) else None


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
        words += re.findall(r"[^\W\d_]+", PLACEHOLDER.sub("", strip_tags(sentence)).lower())
        if len(words) > _ENOUGH_WORDS:
            break
    return words
