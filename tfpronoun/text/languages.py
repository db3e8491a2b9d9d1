"""Language codes, and a guess at a text's language from its commonest words."""

import collections
import re
from collections.abc import Iterable

# Frequent in one of these languages, and no common word in the others or in their neighbours.
_COMMON = {
    "en": "the and of that it they is are you this with have what not were there we he she",
    "fr": "les est elle elles ils une dans pour qui pas sont nous vous je avec cette ça ont au qu",
    "de": "der und ist nicht sie ein eine ich wir mit auf für sind dass auch hat von zu dem haben",
    "es": "el los las y pero muy hay cuando qué ellos yo eso están sus lo más esto fue",
}
_LANGUAGE_OF = {word: language for language, words in _COMMON.items() for word in words.split()}
_LONG_CODES = {"eng": "en", "fra": "fr", "fre": "fr", "deu": "de", "ger": "de", "spa": "es"}
_ENOUGH_WORDS = 5_000


def base_language(language: str) -> str:
    """`en` for `en-GB` and for `eng`."""
    code = re.split("[-_]", language.lower())[0]
    return _LONG_CODES.get(code, code)


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def guess(sentences: Iterable[str]) -> str | None:
    """English, French, German or Spanish; None for any other, or if there is too little text."""
    words: list[str] = []
    for sentence in sentences:
        words += re.findall(r"[^\W\d_]+", sentence.lower())
        if len(words) > _ENOUGH_WORDS:
            break
    counts = collections.Counter(_LANGUAGE_OF[word] for word in words if word in _LANGUAGE_OF)
    (best, most), (_, second) = [*counts.most_common(2), ("", 0), ("", 0)][:2]
    return best if most >= max(2, 3 * second, len(words) / 12) else None
