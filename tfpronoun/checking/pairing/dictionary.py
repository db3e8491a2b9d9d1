"""Which word stems of two texts translate each other, by a short list of everyday words."""

import collections
import functools
import pathlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tfpronoun.checking.pairing.stems import STEM, stems
from tfpronoun.languages import identify

_FILE = pathlib.Path(__file__).parent / "dictionaries" / "everyday.txt"
_RATES = (0.03, 0.005, 0.0007)
"""Roughly the share of a text's words that one meaning has, in each part of the file."""
_LANGUAGES = ("en", "fr", "de", "es")
_GRAMMAR, _CONTENT = 0.4, 0.7
"""The reliability of the commonest words, which translators recast most, and of the others."""
_SAMPLE, _CHARACTERS = 40, 300
_COVERAGE = 0.25
"""The list must know this share of the words of each side, in one language."""


class Entry(NamedTuple):
    """What a stem of the translation says of its source sentence."""

    reliability: float
    """The chance that the source has one of `partners`, beyond luck."""
    rate: float
    """The share of all source stems that are usually one of them."""
    partners: frozenset[str]


class _Meaning(NamedTuple):
    line: str
    rate: float


UNKNOWN = Entry(0.0, 0.0, frozenset())


def languages(sources: Sequence[str], targets: Sequence[str]) -> tuple[str | None, str | None]:
    """Of each side, if it is one that the list has."""
    one, other = (
        [text[:_CHARACTERS] for text in side[:: 1 + len(side) // _SAMPLE]]
        for side in (sources, targets)
    )
    return _language(one, other), _language(other, one)


def entries(
    sources: Iterable[str], targets: Iterable[str], source: str | None, target: str | None
) -> dict[str, Entry]:
    """For those of the stems in `targets` that the list knows, given the language of each side."""
    if source is None or target is None or source == target:
        return {}
    partners = collections.defaultdict(set)
    for stem in sources:
        for meaning in _meanings(stem, source):
            partners[meaning].add(stem)
    return {
        stem: Entry(
            _GRAMMAR if any(meaning.rate == _RATES[0] for meaning in own) else _CONTENT,
            sum(meaning.rate for meaning in own),
            frozenset().union(*(partners[meaning] for meaning in own)),
        )
        for stem in targets
        if (own := _meanings(stem, target))
    }


def _language(texts: Sequence[str], counterpart: Sequence[str]) -> str | None:
    """The one that has most of the words, unless they are clearly in another, such as Italian."""
    words = [stem for text in texts for stem in stems(text) if stem.isalpha()]
    known = {code: sum(bool(_meanings(word, code)) for word in words) for code in _LANGUAGES}
    best = max(known, key=known.__getitem__)
    if known[best] <= _COVERAGE * len(words):
        return None
    return None if identify.Evidence(texts, counterpart).instead_of(best) else best


def _meanings(stem: str, language: str) -> list[_Meaning]:
    column = _columns()[language]
    starts = (f"{stem[:n]}-" for n in range(2, len(stem) + 1))
    return sorted({meaning for key in (stem, *starts) for meaning in column.get(key, ())})


@functools.cache
def _columns() -> dict[str, dict[str, list[_Meaning]]]:
    """For each language, the meanings of each stem, and of each start of one."""
    columns: dict[str, dict[str, list[_Meaning]]] = collections.defaultdict(dict)
    for rate, part in zip(_RATES, _FILE.read_text("utf-8").split("\n\n"), strict=True):
        for line in (line for line in part.splitlines() if not line.startswith("#")):
            for language, words in zip(_LANGUAGES, line.split("|"), strict=True):
                for word in words.split():
                    stem = stems(word)[0]
                    key = f"{stem}-" if word.endswith("-") and len(stem) < STEM else stem
                    columns[language].setdefault(key, []).append(_Meaning(line, rate))
    return columns
