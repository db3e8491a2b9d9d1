"""`teach`: spends a slow teacher on the training lines where a student is weakest."""

import heapq
import time
from collections.abc import Iterator

import numpy as np
from absl import logging

from tfpronoun.evaluation.decision import one_hot
from tfpronoun.inference import lessons
from tfpronoun.inference.asking import BATCH_LINES, Lazy, ask, loaded, rereadable_input
from tfpronoun.inference.predictor import Predictor
from tfpronoun.text import files, storage, taskfile
from tfpronoun.text.errors import InputError
from tfpronoun.text.example import Example
from tfpronoun.text.storage import Path
from tfpronoun.text.taskfile import Line

_TEACHER_LINES = 128
_SAVE_SECONDS = 60


def teach(
    teacher: Lazy,
    student: Lazy,
    input: Path,
    output: Path,
    *,
    lines: int,
    doc_ids: Path | None = None,
) -> int:
    """Stores the teacher's probabilities for so many lines, and gives the number in the file.

    They are the lines whose gold classes the student finds least likely, weakest first. Those that
    `output` already has are not asked again, so a stopped run goes on.
    """
    if lines < 1 or output == "-":
        raise InputError("give --lines a number from 1, and --output a file")
    with rereadable_input(input, doc_ids, output) as (input, doc_ids):
        for _ in taskfile.read_task_file(input, doc_ids=doc_ids):
            pass
        student = loaded(student)
        task = student.task
        stored = lessons.Lessons(task.classes)
        if storage.exists(output):
            stored = lessons.Lessons.read(output, task)
        teacher = loaded(teacher)
        if set(teacher.task.classes) != set(task.classes):
            cause = f"the teacher's task, {teacher.task.name}, has other classes than {task.name}"
            raise InputError(f"{cause}; give models of one task")
        rows = taskfile.read_task_file(input, task, doc_ids=doc_ids, quiet=True)
        weakest = heapq.nlargest(lines, _losses(student, rows, input), key=lambda row: row[0])
    missing = [row[1:] for row in weakest if lessons.key(row[2]) not in stored.probabilities]
    order, saved = [teacher.task.classes.index(name) for name in task.classes], time.monotonic()
    try:
        for batch in files.batched(missing, _TEACHER_LINES):
            numbers, examples = zip(*batch, strict=True)
            answers = ask(teacher.log_probabilities, examples, numbers, input)
            for example, answer in zip(examples, answers, strict=True):
                stored.probabilities[lessons.key(example)] = np.exp(answer[:, order])
            if time.monotonic() - saved > _SAVE_SECONDS:
                stored.write(output)
                saved = time.monotonic()
                logging.info("%d of %d lines", len(stored.probabilities), len(weakest))
    finally:
        stored.write(output)
    return len(stored.probabilities)


def _losses(
    student: Predictor, lines: Iterator[Line], path: Path
) -> Iterator[tuple[float, int, Example]]:
    """Each line's mean loss, so that a line with many placeholders is not favoured."""
    rows = (row for row in taskfile.with_context(lines) if row[0].classes)
    for batch in files.batched(rows, BATCH_LINES):
        examples, numbers = [row[1] for row in batch], [row[0].number for row in batch]
        answers = ask(student.log_probabilities, examples, numbers, path)
        for (line, example), answer in zip(batch, answers, strict=True):
            yield -float(answer[one_hot(student.task, line.classes)].mean()), line.number, example
