"""Runs a predictor over a task file."""

import dataclasses
import functools
import json
from collections.abc import Iterable, Iterator
from typing import Literal

from tfpronoun.core.errors import InputError, suggest
from tfpronoun.core.io import files
from tfpronoun.core.io.storage import Path
from tfpronoun.core.tasks import Task
from tfpronoun.data import mismatch, taskfile
from tfpronoun.data.taskfile import Line
from tfpronoun.languages import writing
from tfpronoun.predictors.batching import BATCH_LINES, Lazy, in_batches, loaded, rereadable_input
from tfpronoun.predictors.predictor import Choice, Predictor

Format = Literal["task", "jsonl", "text"]


def predict_file(
    predictor: Lazy,
    input: Path,
    output: Path,
    *,
    doc_ids: Path | None = None,
    format: Format = "task",
) -> None:
    """Writes one line to `output` for each line of the task file `input`.

    The whole input is checked before any of it is predicted. `predictor` may be a function that
    loads one: it is called after that check, so that a bad line does not wait for a model.
    """
    if format not in _FORMATS:
        raise InputError(f"unknown format {format!r}; {suggest(format, _FORMATS)}")
    with rereadable_input(input, doc_ids, output) as (input, doc_ids):
        read = functools.partial(taskfile.read_task_file, input, labels="ignored", doc_ids=doc_ids)
        predictor = loaded(predictor, mismatch.Sample.of(read(), input))
        mismatch.confirm_throughout(read(quiet=True), predictor.task, input)
        with files.write_lines(output) as write:
            for line, choices in _predict_lines(predictor, read(quiet=True), input):
                write(_FORMATS[format](line, choices, predictor.task))


def _predict_lines(
    predictor: Predictor, lines: Iterable[Line], path: Path
) -> Iterator[tuple[Line, list[Choice]]]:
    """Streams each line with its choices. `path` names the file if the model refuses a line."""
    for batch in files.batched(taskfile.with_context(lines), BATCH_LINES):
        examples = {line.number: example for line, example in batch if example.placeholders}
        answers = iter(in_batches(predictor.predict_batch, [*examples.values()], [*examples], path))
        for line, example in batch:
            yield line, next(answers) if example.placeholders else []


def _as_task(line: Line, choices: list[Choice], task: Task) -> str:
    return dataclasses.replace(line, classes=tuple(c.label for c in choices), removed=()).format()


def _as_jsonl(line: Line, choices: list[Choice], task: Task) -> str:
    placeholders = [{"class": c.label, "probabilities": c.probabilities} for c in choices]
    return json.dumps({"line": line.number, "placeholders": placeholders}, ensure_ascii=False)


def _as_text(line: Line, choices: list[Choice], task: Task) -> str:
    return writing.finish(line.target, [c.label for c in choices], task.target_language)


_FORMATS = {"task": _as_task, "jsonl": _as_jsonl, "text": _as_text}
