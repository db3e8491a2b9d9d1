"""The shared task's scores. Counts come first, and every score is derived from them."""

import dataclasses
import statistics
from collections.abc import Iterable

from tfpronoun.core.tasks import Task


@dataclasses.dataclass(frozen=True)
class Scores:
    """A confusion matrix and its scores, in percent.

    As in the official scorers, a ratio with nothing to divide by is 0, and a macro average runs
    over all the task's classes, whether or not the gold has them.
    """

    task: Task
    confusion: tuple[tuple[int, ...], ...]
    """Gold in rows and predictions in columns, both in the order of `task.classes`."""

    @classmethod
    def count(cls, task: Task, gold: Iterable[str], predicted: Iterable[str]) -> "Scores":
        """Counts equally many gold and predicted labels, in any spelling that the task knows."""
        counts = [[0] * len(task.classes) for _ in task.classes]
        for right, chosen in zip(gold, predicted, strict=True):
            counts[_index(task, right)][_index(task, chosen)] += 1
        return cls(task, tuple(map(tuple, counts)))

    def coarse(self) -> "Scores":
        """The scores after the merges of `task.coarse`; the same scores if there are none."""
        merges = self.task.coarse
        names = [merges.get(name, name) for name in self.task.classes]
        classes = tuple(name for name in self.task.classes if name in names)
        folds = {word: merges.get(name, name) for word, name in self.task.folds.items()}
        task = dataclasses.replace(self.task, classes=classes, folds=folds | merges, coarse={})
        counts = [[0] * len(classes) for _ in classes]
        for right, row in zip(names, self.confusion, strict=True):
            for chosen, count in zip(names, row, strict=True):
                counts[classes.index(right)][classes.index(chosen)] += count
        return Scores(task, tuple(map(tuple, counts)))

    def in_gold(self, name: str) -> int:
        """How often the gold has this class."""
        return sum(self.confusion[_index(self.task, name)])

    def in_predictions(self, name: str) -> int:
        """How often this class was predicted."""
        column = _index(self.task, name)
        return sum(row[column] for row in self.confusion)

    def hits(self, name: str) -> int:
        """How often this class was rightly predicted."""
        index = _index(self.task, name)
        return self.confusion[index][index]

    @property
    def total(self) -> int:
        """The number of placeholders."""
        return sum(map(sum, self.confusion))

    @property
    def correct(self) -> int:
        """The number of right predictions."""
        return sum(map(self.hits, self.task.classes))

    @property
    def absent(self) -> tuple[str, ...]:
        """The classes that the gold lacks."""
        return tuple(name for name in self.task.classes if not self.in_gold(name))

    def precision(self, name: str) -> float:
        """The share of this class's predictions that are right."""
        return _percent(self.hits(name), self.in_predictions(name))

    def recall(self, name: str) -> float:
        """The share of this class's gold placeholders that were found."""
        return _percent(self.hits(name), self.in_gold(name))

    def f1(self, name: str) -> float:
        """The harmonic mean of this class's precision and recall."""
        return _percent(2 * self.hits(name), self.in_gold(name) + self.in_predictions(name))

    @property
    def macro_precision(self) -> float:
        """The mean of the classes' precision."""
        return statistics.fmean(map(self.precision, self.task.classes))

    @property
    def macro_recall(self) -> float:
        """The mean of the classes' recall."""
        return statistics.fmean(map(self.recall, self.task.classes))

    @property
    def macro_f1(self) -> float:
        """The mean of the classes' F1, not the F1 of the two means."""
        return statistics.fmean(map(self.f1, self.task.classes))

    @property
    def accuracy(self) -> float:
        """The share of all predictions that are right."""
        return _percent(self.correct, self.total)

    @property
    def official(self) -> float:
        """The score that the task ranks systems by."""
        return self.macro_f1 if self.task.score == "macro_f1" else self.macro_recall


def _index(task: Task, label: str) -> int:
    name = label if label in task.classes else task.class_of(label)
    if name is None:
        raise ValueError(f"{label!r} is not a class of {task.name}")
    return task.classes.index(name)


def _percent(part: int, whole: int) -> float:
    return 100 * part / whole if whole else 0.0
