"""What the rows of a table and the units of a catalogue show: their order, and whether they fit."""

import dataclasses
import itertools
import re
from collections.abc import Sequence

from tfpronoun.checking.formats.bitext import Pair, Skip
from tfpronoun.checking.pairing import content

_SENTENCE = re.compile(r"[.?!…。]\W*$")
_FEWEST_SORTED, _SORTED = 5, 0.9
"""So many units may be in alphabetical order by design, and so many must: collations differ."""
_DOUBTFUL = 0.2
"""The file itself pairs them, so their content must speak clearly against it."""


def is_running_text(pairs: Sequence[Pair]) -> bool:
    """Whether most are whole sentences, and neither side is sorted."""
    sides = [
        [side.text.casefold() for side in own if side.text] for own in zip(*pairs, strict=True)
    ]
    sentences = sum(bool(_SENTENCE.search(pair.source.text[-8:])) for pair in pairs)
    return 2 * sentences >= len(pairs) and not any(map(_is_sorted, sides))


def unordered(pairs: Sequence[Pair]) -> list[Pair]:
    """The same pairs, of which none is known to follow the one before."""
    return [dataclasses.replace(pair, is_in_order=False) for pair in pairs]


def with_doubts(documents: Sequence[Sequence[Pair]]) -> list[list[Pair]]:
    """A unit is doubtful if its target does not translate its source, as after a slip."""
    pairs = [p for p in itertools.chain(*documents) if p.source.text and not p.skip]
    sources, targets = [p.source.text for p in pairs], [p.target.text for p in pairs]
    doubtful = {
        id(pairs[n])
        for link in (content.align(sources, targets, content.LINES) if len(pairs) > 1 else ())
        for n in link.targets
        if link.confidence < _DOUBTFUL or sources[n] not in (sources[k] for k in link.sources)
    }
    return [
        [dataclasses.replace(p, skip=Skip.DOUBTFUL) if id(p) in doubtful else p for p in document]
        for document in documents
    ]


def _is_sorted(texts: Sequence[str]) -> bool:
    rises = [one < other for one, other in itertools.pairwise(texts) if one != other]
    most = max(rises.count(True), rises.count(False))
    return len(rises) + 1 >= _FEWEST_SORTED and most >= _SORTED * len(rises)
