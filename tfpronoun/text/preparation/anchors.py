"""Which source words get a placeholder."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tfpronoun.text.tasks import Task


class Anchor(NamedTuple):
    """The source token that a placeholder belongs to."""

    index: int
    clause: tuple[int, ...] = ()
    """For a verb whose subject is dropped: itself, and the words that make one verb with it."""


Finder = Callable[[Sequence[Sequence[str]]], list[list[Anchor]]]
"""Gives the anchors of each tokenised sentence."""

ALWAYS_SUBJECTS = {"en": {"they"}, "de": {"er"}, "fr": {"il", "ils"}}
"""Forms on which a parser could only go wrong."""


def source_words(task: Task, sentence: Sequence[str]) -> list[int]:
    wanted = {word.lower() for word in task.source_words}
    return [i for i, word in enumerate(sentence) if word.lower() in wanted]


def every_source_word(task: Task) -> Finder:
    return lambda sentences: [list(map(Anchor, source_words(task, s))) for s in sentences]
