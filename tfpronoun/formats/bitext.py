"""A source and its translation, sentence by sentence, whatever files they came from."""

import bisect
import dataclasses
import itertools
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tfpronoun.formats.original import Original
from tfpronoun.formats.passage import Passage

_BREAK = re.compile(r"""[.?!…](?: ?[»"”“’')\]])* (?=(?:[-–—«"“„(\[¿¡] ?)*(\w))""")
_ABBREVIATION = re.compile(r"(?:\b(?:\w|\d\d|Mr|Mrs|Ms|Dr|Prof|St|Mme|Mlle|Hr|Fr|Sra?|bzw|vs))\.$")


class Pair(NamedTuple):
    source: str
    target: Passage


class Mark(NamedTuple):
    """What the translation's file calls the text from `offset` on."""

    offset: int
    cue: int | None = None
    time: str | None = None
    unit: str | None = None


@dataclasses.dataclass(frozen=True)
class Bitext:
    source_name: str
    target: Original
    documents: list[list[Pair]]
    marks: list[Mark] = dataclasses.field(default_factory=list)
    languages: tuple[str | None, str | None] = (None, None)
    """Where the files state them."""
    locked: list[tuple[int, int]] = dataclasses.field(default_factory=list)
    """Stretches of the translation's file that must not be changed."""

    def is_locked(self, offset: int) -> bool:
        return any(start <= offset < end for start, end in self.locked)

    def mark(self, offset: int) -> Mark:
        index = bisect.bisect_right(self.marks, offset, key=lambda mark: mark.offset)
        return self.marks[index - 1] if index else Mark(0)


def sentence_pairs(passages: Iterable[tuple[Passage, Passage]]) -> list[Pair]:
    """Splits a passage and its translation into sentences, if they match in number and length."""
    pairs = []
    for source, target in passages:
        sources, targets = list(_sentences(source)), list(_sentences(target))
        if not _match(sources, targets):
            sources, targets = [source], [target]
        for one, other in zip(sources, targets, strict=True):
            if one.text or other.text:
                pairs.append(Pair(one.text, other))
    return pairs


def _match(sources: list[Passage], targets: list[Passage]) -> bool:
    if len(sources) != len(targets):
        return False
    ends = [
        list(itertools.accumulate(len(s.text) + 1 for s in side)) for side in (sources, targets)
    ]
    shares = zip(*([end / side[-1] for end in side] for side in ends), strict=True)
    return all(abs(one - other) < 0.15 for one, other in shares)


def _sentences(passage: Passage) -> Iterator[Passage]:
    text = passage.text
    starts = [
        found.end()
        for found in _BREAK.finditer(text)
        if found[1].isupper() and not is_abbreviation(text, found.start() + 1)
    ]
    for start, following in itertools.pairwise([0, *starts, len(text) + 1]):
        yield passage[start : following - 1]


def is_abbreviation(text: str, end: int) -> bool:
    """Whether the full stop before `end` is that of an initial, a title or a German date."""
    return _ABBREVIATION.search(text, max(0, end - 6), end) is not None
