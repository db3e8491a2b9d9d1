"""Cuts a line into the rows that the model reads. `windows` does the same in the graph."""

from collections.abc import Iterator
from typing import NamedTuple

from tfpronoun.xlmr.lines import Line
from tfpronoun.xlmr.vocabulary import CLOSE, OPEN

SENTENCE, CONTEXT = 192, 60
"""The most tokens that are read of each. With the four marks they fill 508 of 512 positions."""
STRETCH = SENTENCE // 3
"""A window is its stretch and one more on either side, so no placeholder is near a cut."""


class Window(NamedTuple):
    """One row: `<s> context source </s></s> target context, target </s>`."""

    tokens: list[int]
    masks: list[int]
    """The columns of the placeholders that this row answers for."""
    source: slice
    """Which of the source's tokens it has."""
    source_columns: slice


def lay_out(line: Line, mask: int) -> Iterator[Window]:
    """A row for each stretch of the target that holds a placeholder, or one if all of it fits."""
    places: dict[int, list[int]] = {}
    room = max(0, len(line.target) - SENTENCE)
    for place, token in enumerate(line.target):
        if token == mask:
            places.setdefault(min(max(0, place // STRETCH - 1) * STRETCH, room), []).append(place)
    for start, own in places.items():
        # The source is cut at the same share of its length.
        middle = (start + min(len(line.target), SENTENCE) // 2) * len(line.source)
        first = middle // len(line.target) - SENTENCE // 2
        first = max(0, min(first, len(line.source) - SENTENCE))
        source = slice(first, min(first + SENTENCE, len(line.source)))
        tokens = [OPEN, *line.context[-CONTEXT:]]
        columns = slice(len(tokens), len(tokens) + source.stop - first)
        tokens += [*line.source[source], CLOSE, CLOSE, *line.target_context[-CONTEXT:]]
        masks = [len(tokens) + place - start for place in own]
        yield Window(
            [*tokens, *line.target[start : start + SENTENCE], CLOSE], masks, source, columns
        )
