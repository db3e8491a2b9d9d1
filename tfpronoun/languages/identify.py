"""Language codes, and what a text's commonest words show: its language, and if it is lemmas."""

import collections
import itertools
import re
from collections.abc import Iterable, Sequence

from tfpronoun.core.markup import strip_tags
from tfpronoun.languages import base_language as base_language
from tfpronoun.languages import language_of

# Frequent in one of these languages, and no common word in the others or in their neighbours.
_COMMON = {
    "en": "the and of that it they is are you this with have what not were there we he she",
    "fr": "les est elle elles ils une dans pour qui pas sont nous vous je avec cette ça ont au qu",
    "de": "der und ist nicht sie ein eine ich wir mit auf für sind dass auch hat von zu dem haben",
    "es": "el los las pero muy hay cuando qué ellos yo eso están sus lo más esto fue",
}
_LANGUAGE_OF = {word: language for language, words in _COMMON.items() for word in words.split()}
_ENOUGH_WORDS = 5_000


def guess(sentences: Iterable[str]) -> str | None:
    """English, French, German or Spanish; None for any other, or if there is too little text."""
    words = _words(sentences)
    counts = collections.Counter(_LANGUAGE_OF[word] for word in words if word in _LANGUAGE_OF)
    (best, most), (_, second) = [*counts.most_common(2), ("", 0), ("", 0)][:2]
    return best if most >= max(2, 3 * second, len(words) / 12) else None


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
        words += re.findall(r"[^\W\d_]+", strip_tags(sentence).lower())
        if len(words) > _ENOUGH_WORDS:
            break
    return words
