"""Turns a contrastive entry into one sentence with placeholders, for a model that only fills them.

All that differs between the reference and its variants is hidden. Otherwise a word that agrees with
a pronoun, such as a possessive or an elided `s'`, would give the answer away.
"""

import difflib
import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tfpronoun.core.markup import disarm
from tfpronoun.core.tasks import OTHER, Task
from tfpronoun.languages import language_of
from tfpronoun.languages.words import Words

_GAP = "..."


class Masked(NamedTuple):
    """What some translations of one sentence have in common."""

    text: str
    classes: list[tuple[str, ...]]
    """For each translation, the class that it has at each placeholder."""

    @property
    def is_decidable(self) -> bool:
        """Whether every variant differs from the reference in a class."""
        return self.classes[0] not in self.classes[1:]


def mask(task: Task, targets: Sequence[str]) -> Masked:
    """A translation that lacks a pronoun where another has one has the class `OTHER` there."""
    texts = [language_of(task.target_language).split(disarm(target)) for target in targets]
    parts, done, first = [], 0, texts[0]
    classes: list[tuple[str, ...]] = [()] * len(texts)
    for stretches in _differences(texts):
        found = [
            [task.class_of(words.forms[k]) or OTHER for k in own]
            for words, own in zip(texts, stretches, strict=True)
        ]
        pronouns = [[name for name in own if name != OTHER] for own in found]
        fullest = max(range(len(texts)), key=lambda n: len(pronouns[n]))
        for n, own in enumerate(pronouns):
            classes[n] += (*own, *[OTHER] * (len(pronouns[fullest]) - len(own)))
        starts = [*(start for start, _ in first.spans), len(first.text)]
        start = starts[stretches[0].start]
        end = first.spans[stretches[0][-1]][1] if stretches[0] else start
        hidden = " ".join(_GAP if name == OTHER else "REPLACE" for name in found[fullest]) or _GAP
        before, after = first.text[start - 1 : start], first.text[end : end + 1]
        parts += [first.text[done:start], " " * before.isalnum(), hidden, " " * after.isalnum()]
        done = end
    return Masked("".join(parts) + first.text[done:], classes)


def _differences(texts: Sequence[Words]) -> Iterator[list[range]]:
    """Between the words that all the texts share: the words that each has there, if any has one."""
    matches = []
    for words in texts:
        matcher = difflib.SequenceMatcher(None, texts[0].forms, words.forms, autojunk=False)
        blocks = matcher.get_matching_blocks()
        matches.append({a + k: b + k for a, b, size in blocks for k in range(size)})
    shared = [[own[k] for own in matches] for k in matches[0] if all(k in own for own in matches)]
    bounds = [[-1] * len(texts), *shared, [len(words.forms) for words in texts]]
    for before, after in itertools.pairwise(bounds):
        stretches = [range(last + 1, first) for last, first in zip(before, after, strict=True)]
        if any(stretches):
            yield stretches
