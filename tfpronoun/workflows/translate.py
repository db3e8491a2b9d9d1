"""Translates a file freely, each sentence with the one before it in view."""

import dataclasses
from collections.abc import Iterator

from tfpronoun.data import mismatch, taskfile
from tfpronoun.data.taskfile import Line
from tfpronoun.io import cells, document_ids, files
from tfpronoun.io.storage import Path
from tfpronoun.predictors.batching import Lazy, in_batches, loaded, rereadable_input

_BATCH_LINES = 256


def translate_file(
    predictor: Lazy, input: Path, output: Path, *, doc_ids: Path | None = None
) -> None:
    """Writes one line for each of `input`: plain text, or a task file, whose sources are read.

    As in `predict_file`, `predictor` may be a function that loads one once the input is checked.
    """
    with (
        rereadable_input(input, doc_ids, output) as (input, doc_ids),
        files.write_lines(output) as write,
    ):
        predictor = loaded(predictor, mismatch.Sample.of(_read(input, doc_ids), input))
        for batch in files.batched(taskfile.with_context(_read(input, doc_ids)), _BATCH_LINES):
            examples, lines = [pair[1] for pair in batch], [pair[0].number for pair in batch]
            for translation in in_batches(predictor.translate, examples, lines, input):
                write(translation)


def _read(path: Path, doc_ids: Path | None) -> Iterator[Line]:
    if next(files.read_lines(path), "").rstrip().count("\t") >= 3:
        read = taskfile.read_task_file(path, labels="ignored", doc_ids=doc_ids, quiet=True)
        return (dataclasses.replace(line, target="") for line in read)  # It is the answer.
    numbered = enumerate(files.read_lines(path), 1)
    lines = (Line((), (), cells.sentence(text), "", number=number) for number, text in numbered)
    doc_ids = doc_ids or document_ids.beside(path)
    return lines if doc_ids is None else taskfile.with_ids(lines, path, doc_ids)
