"""Scores given translations, by the protocol of contrastive test sets such as ContraPro."""

import contextlib
from collections.abc import Iterator

from absl import logging

from tfpronoun.core.errors import InputError
from tfpronoun.core.example import Example
from tfpronoun.core.markup import has_numbered_placeholder
from tfpronoun.data import mismatch
from tfpronoun.io import files, storage
from tfpronoun.io.storage import Path
from tfpronoun.predictors.batching import BATCH_LINES, Lazy, loaded
from tfpronoun.predictors.predictor import Refused


def score_file(
    predictor: Lazy,
    source: Path,
    target: Path,
    output: Path,
    *,
    source_context: Path | None = None,
    target_context: Path | None = None,
) -> None:
    """Writes −log p(target) for each row of the line-parallel files. Lower is better.

    As in `predict_file`, `predictor` may be a function that loads one once the input is checked.
    """
    named = {
        "source": source,
        "target": target,
        "context": source_context,
        "target_context": target_context,
    }
    paths = {field: path for field, path in named.items() if path is not None}
    storage.refuse_shared_pipe(paths.values())
    storage.refuse_overwrite(output, paths.values())
    with contextlib.ExitStack() as stack:
        paths = {field: stack.enter_context(storage.rereadable(p)) for field, p in paths.items()}
        sample = mismatch.Sample.of((example for _, example in _read(paths)), source, target)
        if source_context is None:
            logging.warning("no --source-context: each sentence is scored as a document's first")
        predictor = loaded(predictor, sample)
        write = stack.enter_context(files.write_lines(output))
        for batch in files.batched(_read(paths), BATCH_LINES):
            try:
                scores = predictor.score([example for _, example in batch])
            except Refused as refusal:
                # The cause begins with the name of the input that is at fault, if one is.
                path = paths.get(refusal.cause.split()[0], target)
                raise InputError(refusal.cause, path, batch[refusal.index][0]) from None
            for score in scores:
                write(f"{score:.4f}")  # Further digits are noise, which must not break a tie.


def _read(paths: dict[str, Path]) -> Iterator[tuple[int, Example]]:
    for number, row in files.read_parallel(list(paths.values())):
        example = Example(**dict(zip(paths, row, strict=True)))
        if has_numbered_placeholder(example.target):
            cause = "the target has a placeholder; give whole sentences, or use `predict`"
            raise InputError(cause, paths["target"], number)
        yield number, example
