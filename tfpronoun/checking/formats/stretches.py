"""Stretches of a file that a correction must leave alone, or must be made in as well."""

import bisect
import collections
import itertools
from collections.abc import Iterable, Iterator

from tfpronoun.checking.formats.original import Edit
from tfpronoun.checking.formats.passage import Passage


class Stretches:
    """The offsets within some stretches, which may overlap."""

    def __init__(self, spans: Iterable[tuple[int, int]]) -> None:
        ordered = sorted(spans)
        self._starts = [start for start, _ in ordered]
        self._ends = list(itertools.accumulate((end for _, end in ordered), max))

    def __contains__(self, offset: int) -> bool:
        index = bisect.bisect_right(self._starts, offset)
        return index > 0 and offset < self._ends[index - 1]


class Repeats:
    """The lines that a file shows again. Each is given as its first showing and a later one."""

    def __init__(self, pairs: Iterable[tuple[Passage, Passage]]) -> None:
        self._shown = collections.defaultdict(list)
        for first, again in pairs:
            self._shown[first.starts[0]].append((first, again))
        self._starts = sorted(self._shown)

    def of(self, passage: Passage, edit: Edit) -> Iterator[tuple[Passage, Edit]]:
        """An edit of a passage, as an edit of each later showing of its line."""
        offset = passage.starts[edit.start]
        if index := bisect.bisect_right(self._starts, offset):
            for first, again in self._shown[self._starts[index - 1]]:
                if offset < first.ends[-1]:
                    start = bisect.bisect_left(first.starts, offset)
                    yield again, Edit(start, start + edit.end - edit.start, edit.text)
