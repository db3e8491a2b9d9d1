"""`teach`: spends a slow teacher on the training lines where a student is weakest."""

import functools
import heapq
import time
from collections.abc import Iterator, Sequence

import numpy as np
from absl import logging

from tfpronoun.artifacts import teacher_scores
from tfpronoun.core.errors import InputError
from tfpronoun.core.example import Example
from tfpronoun.core.io import files, places, storage
from tfpronoun.core.io.storage import Path
from tfpronoun.data import mismatch, taskfile
from tfpronoun.data.taskfile import Line
from tfpronoun.evaluation.decision import one_hot
from tfpronoun.predictors import ensemble
from tfpronoun.predictors.batching import BATCH_LINES, Lazy, in_batches, loaded, rereadable_input
from tfpronoun.predictors.predictor import Predictor

_TEACHER_LINES = 128
_CHECKED_LINES = 8
_SAVE_SECONDS = 60
_MOST_WORDS = 50
"""Training would drop most longer lines."""


def teach(
    teacher: Lazy,
    student: Lazy,
    input: Path,
    output: Path,
    *,
    lines: int,
    doc_ids: Path | None = None,
) -> int:
    """Stores the teacher's probabilities for `lines` lines, and gives how many the file holds.

    They are the lines whose gold classes the student finds least likely, weakest first. Those that
    `output` already has are not asked again, so a stopped run goes on.
    """
    if lines < 1 or output == "-" or places.is_descriptor(places.canonical(output)):
        raise InputError("give --lines a number from 1, and --output a file")
    with rereadable_input(input, doc_ids, output) as (input, doc_ids):
        sample = mismatch.Sample.of(taskfile.read_task_file(input, doc_ids=doc_ids), input)
        student = loaded(student, sample)
        task = student.task
        stored = teacher_scores.TeacherScores(task.classes)
        if storage.exists(output):
            stored = teacher_scores.TeacherScores.read(output, task)
        teacher = loaded(teacher, sample)
        ensemble.common_task([student, teacher])
        rows = taskfile.read_task_file(input, task, doc_ids=doc_ids, quiet=True)
        weakest = heapq.nlargest(lines, _losses(student, rows, input), key=lambda row: row[0])

    def answers(rows: Sequence[tuple[float, int, Example]]) -> dict[str, np.ndarray]:
        examples, numbers = [row[2] for row in rows], [row[1] for row in rows]
        found = in_batches(
            functools.partial(ensemble.stacked_answers, task, [teacher]), examples, numbers, input
        )
        return {
            teacher_scores.key(e): np.exp(x[:, :, 0]) for e, x in zip(examples, found, strict=True)
        }

    known = [row for row in weakest if teacher_scores.key(row[2]) in stored.probabilities]
    for key, again in answers(known[:_CHECKED_LINES]).items():
        if not np.allclose(again, stored.probabilities[key], atol=0.01):
            raise InputError("this file is from another teacher; name a new --output", output)
    missing = [row for row in weakest if teacher_scores.key(row[2]) not in stored.probabilities]
    saved = time.monotonic()
    try:
        for batch in files.batched(missing, _TEACHER_LINES):
            stored.probabilities.update(answers(batch))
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
    rows = (
        (line, example)
        for line, example in taskfile.with_context(lines)
        if line.classes and max(line.source.count(" "), line.target.count(" ")) < _MOST_WORDS
    )
    for batch in files.batched(rows, BATCH_LINES):
        examples, numbers = [row[1] for row in batch], [row[0].number for row in batch]
        answers = in_batches(student.log_probabilities, examples, numbers, path)
        for (line, example), answer in zip(batch, answers, strict=True):
            yield -float(answer[one_hot(student.task, line.classes)].mean()), line.number, example
