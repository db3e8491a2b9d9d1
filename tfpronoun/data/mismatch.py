"""Notices text that is wrong for a task or a model: swapped sides, another language, lemmas."""

import dataclasses
from collections.abc import Iterable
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
    stated: Pair = (None, None)
    """The languages that the files themselves name."""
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
        """As stated, or else as the words suggest."""
        sides = zip(self.stated, (self.sources, self.targets), expected, strict=True)
        source, target = (
            base_language(stated) if stated else identify.guess(sentences, code)
            for stated, sentences, code in sides
        )
        return source, target

    def is_lemmatized(self, task: Task) -> bool | None:
        """Of the translation. None if its words do not tell."""
        return identify.are_lemmas(self.targets, task.target_language)

    def confirm(self, task: Task, lemmatized: bool | None = None) -> None:
        """A stated language must be the task's. A guess stops nothing but a swap.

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
                if self.stated[side]:
                    raise InputError(f"its {role} is {cause}; give a model for its languages", path)
                is_swap = found[side] == wanted[1 - side]
                question = "; are the sides swapped?" if is_swap else ""
                logging.warning("%s: the %s seems to be %s%s", path, role, cause, question)
        if lemmatized is not None and self.is_lemmatized(task) == (not lemmatized):
            logging.warning(
                "%s: the translation is %s, but the model was trained on %s text; "
                "its answers will be poor",
                *(self.target_path, FORMS[not lemmatized], FORMS[lemmatized]),
            )
