"""A gold file's placeholders, each with its sentences and the unit that it is resampled with."""

import dataclasses
import functools
from collections.abc import Sequence
from typing import Literal

import numpy as np
from absl import logging

from tfpronoun.core.errors import InputError
from tfpronoun.core.example import Example
from tfpronoun.core.io import document_ids
from tfpronoun.core.io.storage import Path
from tfpronoun.core.tasks import Task
from tfpronoun.data import taskfile
from tfpronoun.data.taskfile import Line
from tfpronoun.evaluation import significance


@dataclasses.dataclass(frozen=True)
class Case:
    """One placeholder."""

    line: Line
    example: Example
    position: int
    """Among the line's placeholders, from 0."""

    @property
    def gold(self) -> str:
        """The right class."""
        return self.line.classes[self.position]

    @property
    def document(self) -> str:
        """The id of its whole document; empty if there are no ids."""
        return document_ids.whole_document(self.line.document or "")


@dataclasses.dataclass(frozen=True)
class GoldSet:
    """The placeholders of a gold file, in order."""

    task: Task
    cases: tuple[Case, ...]
    path: Path | None = None

    @classmethod
    def read(cls, task: Task, path: Path, doc_ids: Path | None = None) -> "GoldSet":
        """Refuses a file with no placeholder, and warns if it has no documents to resample."""
        lines = taskfile.read_task_file(path, task, doc_ids=doc_ids, quiet=True)
        cases = tuple(
            Case(line, example, position)
            for line, example in taskfile.with_context(lines)
            for position in range(len(line.classes))
        )
        if not cases:
            raise InputError("there is no placeholder to score; give the gold task file", path)
        gold = cls(task, cases, path)
        if gold.unit == "line":
            logging.warning(
                "%s has one document or no ids, so lines are resampled; lines of one document "
                "are alike, which makes the intervals too narrow",
                path,
            )
        return gold

    @functools.cached_property
    def labels(self) -> list[str]:
        """Each case's right class."""
        return [case.gold for case in self.cases]

    @functools.cached_property
    def unit(self) -> Literal["document", "line"]:
        """What is resampled: documents, if there are several."""
        return "document" if len({case.document for case in self.cases}) > 1 else "line"

    @functools.cached_property
    def unit_numbers(self) -> list[int]:
        """Each case's unit, numbered from 0."""
        keys = (c.document if self.unit == "document" else c.line.number for c in self.cases)
        numbers: dict[object, int] = {}
        return [numbers.setdefault(key, len(numbers)) for key in keys]

    @property
    def units(self) -> int:
        """How many units have a placeholder."""
        return max(self.unit_numbers) + 1

    def tally(self, chosen: Sequence[str]) -> np.ndarray:
        """The counts `[units, 3, classes]` of a system that chose these classes."""
        return significance.tally(self.task, self.unit_numbers, self.labels, chosen)
