"""Prose whose lines were broken at a fixed width, so that its sentences run over them."""

import itertools
import re
from collections.abc import Iterator, Sequence

from tfpronoun.checking.formats import passage, sentences
from tfpronoun.checking.formats.passage import Passage

_WIDTHS = range(35, 133)
_ITEM = re.compile(r"(?:[-*+|]|#+|\d+[.)]) |```")
_ALONE = re.compile(r"#+ |```|\|")


def is_wrapped(lines: Sequence[Passage]) -> bool:
    """Whether many lines are full and stop in the middle of a sentence."""
    lengths = sorted(len(line.text) for line in lines if line.text)
    if not lengths or (width := lengths[len(lengths) * 9 // 10]) not in _WIDTHS:
        return False
    texts = [line.text for line in lines]
    broken = sum(
        len(text) > 0.7 * width and more[:1].islower() and not sentences.is_complete(text, more)
        for text, more in itertools.pairwise(texts)
    )
    has_stops = any(sentences.is_complete(text, "") for text in texts)
    return has_stops and broken >= max(2, len(lengths) / 5)


def breaks(lines: Sequence[Passage]) -> int:
    """How many lines stop in the middle of a sentence, which the next goes on with."""
    texts = [line.text for line in lines]
    has_stops = any(sentences.is_complete(text, "") for text in texts)
    return has_stops * sum(
        bool(text) and more[:1].islower() and not sentences.is_complete(text, "")
        for text, more in itertools.pairwise(texts)
    )


def unwrapped(lines: Sequence[Passage]) -> Iterator[Passage]:
    """The sentences. None crosses a blank line, or runs into a heading or an item of a list."""
    held: list[Passage] = []
    for line, following in itertools.pairwise([*lines, Passage()]):
        held += [line] if line.text else []
        text, more = line.text, following.text
        ends = not more or _ITEM.match(more) or _ALONE.match(text)
        if held and (ends or (sentences.is_complete(text, more) and not more[0].islower())):
            yield from sentences.split(passage.join(held))
            held = []
