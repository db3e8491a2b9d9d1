"""Which source words get a placeholder."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tfpronoun.core.tasks import Task


class Anchor(NamedTuple):
    """The source token that a placeholder belongs to."""

    position: int
    clause: tuple[int, ...] = ()
    """For a verb whose subject is dropped: itself, and the words that make one verb with it."""


Finder = Callable[[Sequence[Sequence[str]]], list[list[Anchor]]]
"""Gives the anchors of each tokenised sentence."""

_PIECE = 1024
"""More tokens than any sentence has, or than eflomal aligns."""


def source_words(task: Task, sentence: Sequence[str]) -> list[int]:
    """Where the task's source words stand, in any letter case."""
    wanted = {word.lower() for word in task.source_words}
    return [i for i, word in enumerate(sentence) if word.lower() in wanted]


def every_source_word(task: Task) -> Finder:
    """Finds subjects and objects alike."""
    return lambda sentences: [list(map(Anchor, source_words(task, s))) for s in sentences]


def in_pieces(find: Finder) -> Finder:
    """Cuts up overlong lines, on which a parser's time grows far faster than their length."""

    def find_in_pieces(sentences: Sequence[Sequence[str]]) -> list[list[Anchor]]:
        starts = [(n, i) for n, words in enumerate(sentences) for i in range(0, len(words), _PIECE)]
        found = find([sentences[n][i : i + _PIECE] for n, i in starts])
        joined: list[list[Anchor]] = [[] for _ in sentences]
        for (n, i), anchors in zip(starts, found, strict=True):
            joined[n] += (Anchor(i + a.position, tuple(i + k for k in a.clause)) for a in anchors)
        return joined

    return find_in_pieces
