"""What the commands share that put a file's examples to a predictor."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from tfpronoun.core.errors import InputError
from tfpronoun.core.example import Example
from tfpronoun.core.io import document_ids, files, storage
from tfpronoun.core.io.storage import Path
from tfpronoun.data import mismatch
from tfpronoun.predictors.predictor import Predictor, Refused

T = TypeVar("T")

Lazy = Predictor | Callable[[], Predictor]
"""A predictor, or a function that loads one: it is called once the input has been checked."""

BATCH_LINES = 1024
"""Enough for a predictor to group by length, and few enough to keep memory flat."""


def loaded(predictor: Lazy, sample: mismatch.Sample) -> Predictor:
    """Loads it if need be, and says so if the sample's text does not suit it."""
    predictor = predictor if isinstance(predictor, Predictor) else predictor()
    sample.confirm(predictor.task, predictor.lemmatized)
    return predictor


@contextlib.contextmanager
def rereadable_input(
    input: Path, doc_ids: Path | None, output: Path = "-"
) -> Iterator[tuple[Path, Path | None]]:
    """A command's input and its ids, which it can check first and then read again."""
    storage.refuse_shared_pipe([input, doc_ids])
    storage.refuse_overwrite(output, [input, doc_ids, document_ids.beside(input)])
    with contextlib.ExitStack() as stack:
        input = stack.enter_context(storage.rereadable(input))
        yield input, None if doc_ids is None else stack.enter_context(storage.rereadable(doc_ids))


def in_batches(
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
