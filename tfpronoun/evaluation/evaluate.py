"""Scores a prediction file against the gold file."""

import itertools
from collections.abc import Iterator

from absl import logging

from tfpronoun.core.errors import InputError
from tfpronoun.core.markup import PLACEHOLDER, straightened
from tfpronoun.core.tasks import Task
from tfpronoun.data import taskfile
from tfpronoun.data.taskfile import Line
from tfpronoun.data.tasks import load_task
from tfpronoun.evaluation.scores import Scores
from tfpronoun.io import storage
from tfpronoun.io.storage import Path


def evaluate(task: Task | Path, gold: Path, predictions: Path) -> Scores:
    """Scores column 1 of `predictions` as the official scorers do.

    `task` is a task, its name or its file. Raises `InputError` if the two files differ in their
    numbers of lines or placeholders, and logs one warning if they differ in their text.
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
    """Streams each gold line with its predicted line, having checked that they belong together."""
    storage.refuse_shared_pipe([gold, predictions])
    pairs = itertools.zip_longest(
        taskfile.read_without_ids(gold, task), taskfile.read_predictions(predictions, task)
    )
    last = first_difference = differences = 0

    def refusal(cause: str, line: int, compared: int) -> InputError:
        if 2 * differences > compared:
            cause = (
                f"these seem to be the predictions for another file than {gold}: the text differs "
                f"from line {first_difference} on, and {cause.partition(';')[0]}; check both paths"
            )
        return InputError(cause, predictions, line)

    for count, (right, chosen) in enumerate(pairs):
        if right is None and not count:
            raise InputError("the file is empty; give the gold task file", gold)
        if right is None or chosen is None:
            cause = (
                f"the file goes on but {gold} ends after {count} lines"
                if right is None
                else f"the file ends after {count} lines but {gold} goes on"
            )
            raise refusal(f"{cause}; give one line per gold line", last + 1, count)
        last = chosen.number
        if _text(right) != _text(chosen):
            first_difference, differences = first_difference or last, differences + 1
        if cause := _mismatch(right, chosen):
            raise refusal(f"{cause}; give one class per gold placeholder", last, count + 1)
        yield right, chosen
    if differences:
        logging.warning(
            "%s:%d: the text differs from that of %s (lines that differ: %d); "
            "column 1 is scored all the same, so check that these are the right files",
            *(predictions, first_difference, gold, differences),
        )


def _mismatch(right: Line, chosen: Line) -> str:
    expected = len(right.classes)
    if len(chosen.classes) != expected:
        return f"column 1 has {len(chosen.classes)} classes but the gold's has {expected}"
    # In lower case a placeholder can look like the word "replace", so equal text is enough.
    if chosen.placeholders != expected and _text(right) != _text(chosen):
        return f"the target has {chosen.placeholders} placeholders but the gold's has {expected}"
    return ""


def _text(line: Line) -> tuple[str, str]:
    # The organisers' own baseline writes a bare REPLACE where the gold has REPLACE_n.
    source, target = line.source, PLACEHOLDER.sub("REPLACE", line.target)
    return straightened(source).casefold(), straightened(target).casefold()
