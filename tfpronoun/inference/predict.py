"""Runs a predictor over a task file."""

import contextlib
import dataclasses
import json
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Literal, TypeVar

from tfpronoun.inference.predictor import Choice, Predictor, Refused
from tfpronoun.text import files, storage, taskfile, writing
from tfpronoun.text.errors import InputError, suggest
from tfpronoun.text.example import Example
from tfpronoun.text.storage import Path
from tfpronoun.text.taskfile import Line
from tfpronoun.text.tasks import Task

T = TypeVar("T")
Format = Literal["task", "jsonl", "text"]

BATCH_LINES = 1024
"""Enough for a predictor to group by length, and few enough to keep memory flat."""


def predict_file(
    predictor: Predictor | Callable[[], Predictor],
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
        for _ in taskfile.read_task_file(input, labels="ignored", doc_ids=doc_ids):
            pass
        if not isinstance(predictor, Predictor):
            predictor = predictor()
        lines = taskfile.read_task_file(input, labels="ignored", doc_ids=doc_ids, quiet=True)
        with files.write_lines(output) as write:
            for line, choices in predict_lines(predictor, lines, input):
                write(_FORMATS[format](line, choices, predictor.task))


@contextlib.contextmanager
def rereadable_input(
    input: Path, doc_ids: Path | None, output: Path
) -> Iterator[tuple[Path, Path | None]]:
    """A command's input and its ids, which it can check first and then read again."""
    if doc_ids is not None and os.fspath(input) == os.fspath(doc_ids) == "-":
        raise InputError("only one file can be standard input; name the other")
    storage.refuse_overwrite(output, [input, doc_ids, taskfile.ids_beside(input)])
    with contextlib.ExitStack() as stack:
        input = stack.enter_context(storage.rereadable(input))
        yield input, None if doc_ids is None else stack.enter_context(storage.rereadable(doc_ids))


def predict_lines(
    predictor: Predictor, lines: Iterable[Line], path: Path
) -> Iterator[tuple[Line, list[Choice]]]:
    """Streams each line with its choices. `path` names the file if the model refuses a line."""
    for batch in files.batched(taskfile.with_context(lines), BATCH_LINES):
        asked = {line.number: example for line, example in batch if example.placeholders}
        answers = iter(ask(predictor.predict_batch, list(asked.values()), list(asked), path))
        for line, example in batch:
            yield line, next(answers) if example.placeholders else []


def ask(
    method: Callable[[Sequence[Example]], list[T]],
    examples: Sequence[Example],
    lines: Sequence[int],
    path: Path | None,
) -> list[T]:
    """Calls a predictor's method in batches, and names the file and line of a refused example."""
    answers: list[T] = []
    for batch in files.batched(examples, BATCH_LINES):
        try:
            answers += method(batch)
        except Refused as refusal:
            raise InputError(refusal.cause, path, lines[len(answers) + refusal.index]) from None
    return answers


def _as_task(line: Line, choices: list[Choice], task: Task) -> str:
    return dataclasses.replace(line, classes=tuple(c.label for c in choices), removed=()).format()


def _as_jsonl(line: Line, choices: list[Choice], task: Task) -> str:
    placeholders = [{"class": c.label, "probabilities": c.probabilities} for c in choices]
    return json.dumps({"line": line.number, "placeholders": placeholders}, ensure_ascii=False)


def _as_text(line: Line, choices: list[Choice], task: Task) -> str:
    return writing.finish(line.target, [c.label for c in choices], task.target_language)


_FORMATS = {"task": _as_task, "jsonl": _as_jsonl, "text": _as_text}
