"""Scores a prediction file against the gold file."""

import dataclasses
import itertools
from collections.abc import Iterator

from tfpronoun.core.errors import InputError
from tfpronoun.core.io import storage
from tfpronoun.core.io.storage import Path
from tfpronoun.core.markup import PLACEHOLDER, straightened, unescape
from tfpronoun.core.tasks import Task
from tfpronoun.data import taskfile
from tfpronoun.data.taskfile import Line
from tfpronoun.data.tasks import load_task
from tfpronoun.evaluation.scores import Scores


def evaluate(task: Task | Path, gold: Path, predictions: Path) -> Scores:
    """Scores column 1 of `predictions` as the official scorers do.

    `task` is a task, its name or its file. Placeholders are matched by their source index where
    both files have one. Raises `InputError` for predictions that are for other lines.
    """
    task = load_task(task)
    right: list[str] = []
    chosen: list[str] = []
    for gold_line, predicted_line in paired_lines(task, gold, predictions):
        right += gold_line.classes
        chosen += predicted_line.classes
    if not right:
        raise InputError("there is no placeholder to score; give the gold task file", gold)
    return Scores.count(task, right, chosen)


def paired_lines(task: Task, gold: Path, predictions: Path) -> Iterator[tuple[Line, Line]]:
    """Streams each gold line with its predicted line, whose classes are in the gold's order."""
    storage.refuse_shared_pipe([gold, predictions])
    pairs = itertools.zip_longest(
        taskfile.read_without_ids(gold, task), taskfile.read_predictions(predictions, task)
    )
    last, order = 0, _Order()
    for count, (right, chosen) in enumerate(pairs):
        if right is None and not count:
            raise InputError("the file is empty; give the gold task file", gold)
        if right is None or chosen is None:
            cause = (
                f"the file goes on but {gold} ends after {count} lines"
                if right is None
                else f"the file ends after {count} lines but {gold} goes on"
            )
            raise InputError(f"{cause}; give one line per gold line", predictions, last + 1)
        last = chosen.number
        if not _has_same_source(right, chosen) or order.is_broken(right, chosen):
            cause = f"this is the prediction for another line than line {right.number} of {gold}"
            advice = "check both paths, and keep the gold's lines in their order"
            raise InputError(f"{cause}; {advice}", predictions, last)
        try:
            classes = _matched(right, chosen)
        except InputError as error:
            raise InputError(error.cause, predictions, last) from None
        yield right, dataclasses.replace(chosen, classes=classes)


class _Order:
    """Notices lines of the same source that have changed places, by their targets and ids."""

    def __init__(self) -> None:
        self._missed: set[int] = set()
        self._strays: set[int] = set()

    def is_broken(self, right: Line, chosen: Line) -> bool:
        """Whether a gold line that was not in its place has now been seen in another."""
        if not right.classes and not chosen.classes:
            return False
        has_ids = right.document is not None and chosen.document is not None
        wanted, given = (
            hash((_plain(right.source), _plain(line.target), has_ids and line.document))
            for line in (right, chosen)
        )
        if wanted == given:
            return False
        self._missed.add(wanted)
        self._strays.add(given)
        return wanted in self._strays or given in self._missed


def _has_same_source(right: Line, chosen: Line) -> bool:
    """A file that leaves its sources out is known by its targets."""
    if not chosen.source:
        return _plain(right.target) == _plain(chosen.target)
    return _plain(right.source) == _plain(chosen.source)


def _matched(right: Line, chosen: Line) -> tuple[str, ...]:
    """The predicted class for each of the gold's placeholders."""
    expected, advice = len(right.classes), "give one class per gold placeholder"
    if len(chosen.classes) != expected:
        cause = f"column 1 has {len(chosen.classes)} classes but the gold's has {expected}"
        raise InputError(f"{cause}; {advice}")
    # In lower case a placeholder can look like the word "replace", so equal text is enough.
    is_same = _plain(right.target) == _plain(chosen.target)
    if chosen.placeholders != expected and not is_same:
        cause = f"the target has {chosen.placeholders} placeholders but the gold's has {expected}"
        raise InputError(f"{cause}; {advice}")
    wanted, given = (PLACEHOLDER.findall(line.target) for line in (right, chosen))
    if len(given) != expected or "REPLACE" in wanted + given:
        if expected > 1 and not is_same:
            cause = "the target is not the gold's, and a bare REPLACE does not name its pronoun"
            raise InputError(f"{cause}; keep the gold's target, or write REPLACE_n in both files")
        return chosen.classes
    if sorted(wanted) != sorted(given):
        cause = f"the target has {' '.join(given)} but the gold's has {' '.join(wanted)}"
        raise InputError(f"{cause}; {advice}")
    classes = list(chosen.classes)
    matched = []
    for placeholder in wanted:  # One source word may have two placeholders.
        matched.append(classes.pop(place := given.index(placeholder)))
        del given[place]
    return tuple(matched)


def _plain(text: str) -> str:
    """Without what a system may change on the way: letter case, spacing, escapes and indices."""
    # The organisers' own baseline writes a bare REPLACE where the gold has REPLACE_n.
    text = PLACEHOLDER.sub("REPLACE", unescape(text))
    return "".join(straightened(text).casefold().split())
