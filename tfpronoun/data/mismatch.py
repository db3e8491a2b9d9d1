"""Notices text that is wrong for a task or a model: swapped sides, another language, lemmas."""

import dataclasses
from collections.abc import Iterable, Sequence
from typing import Protocol

from absl import logging

from tfpronoun.core.errors import InputError
from tfpronoun.core.tasks import Task
from tfpronoun.io.storage import Path
from tfpronoun.languages import base_language, identify

Pair = tuple[str | None, str | None]

FORMS = {True: "lemmatised", False: "inflected"}
_LINES, _CHARACTERS = 300, 2_000


class Row(Protocol):
    """A sentence and its translation."""

    @property
    def source(self) -> str:
        """The sentence."""

    @property
    def target(self) -> str:
        """Its translation."""


@dataclasses.dataclass
class Sample:
    """The first sentences of a text, and the files that its two sides are in."""

    source_path: Path
    target_path: Path
    sources: list[str] = dataclasses.field(default_factory=list)
    targets: list[str] = dataclasses.field(default_factory=list)

    @classmethod
    def of(cls, rows: Iterable[Row], path: Path, target_path: Path | None = None) -> "Sample":
        """Reads all the rows, so that a reader checks every line."""
        sample = cls(path, target_path or path)
        for row in rows:
            sample.add(row)
        return sample

    def add(self, row: Row) -> None:
        """Keeps the row, until there are enough."""
        if len(self.sources) < _LINES and row.source:
            self.sources.append(row.source[:_CHARACTERS])
            self.targets.append(row.target[:_CHARACTERS])

    def languages(self, expected: Pair = (None, None)) -> Pair:
        """As the words suggest."""
        return identify.guess(self.sources, expected[0]), identify.guess(self.targets, expected[1])

    def is_lemmatized(self, task: Task) -> bool | None:
        """Of the translation. None if its words do not tell."""
        return identify.are_lemmas(self.targets, task.target_language)

    def confirm(self, task: Task, lemmatized: bool | None = None) -> None:
        """Refuses a swap, and warns of another language or form.

        `lemmatized` tells what a model was trained on, if that is known.
        """
        wanted = (base_language(task.source_language), base_language(task.target_language))
        found = self.languages(wanted)
        if found == wanted[::-1] != wanted:
            cause = f"the source is in {found[0]} and the translation in {found[1]}"
            advice = "swap the two, or take a task for that direction"
            raise InputError(f"{cause}, but the task is {task.name}; {advice}", self.source_path)
        sides = {"source": self.source_path, "translation": self.target_path}
        for side, (role, path) in enumerate(sides.items()):
            if found[side] not in (None, wanted[side]):
                cause = f"in {found[side]}, but the task {task.name} wants {wanted[side]}"
                is_swap = found[side] == wanted[1 - side]
                question = "; are the sides swapped?" if is_swap else ""
                logging.warning("%s: the %s seems to be %s%s", path, role, cause, question)
        if doubt := other_form(self.targets, task, lemmatized):
            logging.warning("%s: %s", self.target_path, doubt)


def other_form(targets: Sequence[str], task: Task, lemmatized: bool | None) -> str | None:
    """What to say if a model that was trained on lemmas gets inflected text, or the reverse."""
    if lemmatized is None or identify.are_lemmas(targets, task.target_language) != (not lemmatized):
        return None
    cause = f"is {FORMS[not lemmatized]}, but the model was trained on {FORMS[lemmatized]} text"
    return f"the translation {cause}; its answers will be poor"
