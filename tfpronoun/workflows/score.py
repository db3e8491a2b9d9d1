"""Scores given translations, by the protocol of contrastive test sets such as ContraPro."""

import contextlib
import dataclasses
import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

import numpy as np
from absl import logging

from tfpronoun.core.errors import InputError
from tfpronoun.core.example import Example
from tfpronoun.core.io import files, storage
from tfpronoun.core.io.storage import Path
from tfpronoun.core.markup import has_numbered_placeholder
from tfpronoun.data import mismatch
from tfpronoun.evaluation import variants
from tfpronoun.predictors.batching import BATCH_LINES, Lazy, loaded
from tfpronoun.predictors.predictor import Predictor, Refused, Unable
from tfpronoun.predictors.signature import more_inputs
from tfpronoun.workflows import contrastive
from tfpronoun.workflows.context_files import ContextFile, Extent

T = TypeVar("T")
Blame = Callable[[str, int], InputError]
"""Gives the error for a refused sentence, from the cause and the sentence's index."""

_DECIMALS = 4
"""Further digits are noise, which must not break a tie."""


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

    A file of context has the same number of lines for each row, the oldest first.
    As in `predict_file`, `predictor` may be a function that loads one once the input is checked.
    """
    named = {"source": source, "target": target}
    with _rereadable(named, source_context, target_context, output) as paths:
        sample, extent = mismatch.Sample(source, target), Extent(0, 0)
        marked = None
        for count, (number, example) in enumerate(_read(paths), 1):
            sample.add(example)
            marked = marked or (number if has_numbered_placeholder(example.target) else None)
            filled = count if example.source or example.target else extent.filled
            extent = Extent(count, filled, has_header=number > count)
        contexts = _fit_contexts(paths, extent)
        predictor = _load(predictor, sample, contexts)
        if marked and predictor.task.classes:  # To a translation task it is a word.
            cause = "the target has a placeholder; give whole sentences, or use `predict`"
            raise InputError(cause, target, marked)

        def blame(cause: str, index: int) -> InputError:
            path = source if cause.startswith("source") else target
            return InputError(cause, path, extent.has_header + index + 1)

        examples = (example for _, example in _read(paths))
        _write(_answers(predictor.score, examples, contexts, blame), output)


def score_contrastive(
    predictor: Lazy,
    test_set: Path,
    *,
    source_context: Path | None = None,
    target_context: Path | None = None,
    output: Path | None = None,
) -> contrastive.Accuracy:
    """How often the reference scores better than all its variants, in a set in ContraPro's form.

    The files of context, and the scores in `output`, follow each reference and then its variants.
    A model that cannot score whole sentences gives −log p of the pronouns in which they differ.
    """
    with _rereadable({"set": test_set}, source_context, target_context, output or "-") as paths:
        entries = contrastive.read_set(paths["set"])
        examples = [Example(e.source, target) for e in entries for target in e.targets]
        numbers = [number for number, e in enumerate(entries, 1) for _ in e.targets]
        contexts = _fit_contexts(paths, Extent(len(examples), len(examples)))
        predictor = _load(predictor, mismatch.Sample.of(examples, test_set), contexts)

        def blame(cause: str, index: int) -> InputError:
            return InputError(f"entry {numbers[index]}: {cause}", test_set)

        try:
            scores = list(_answers(predictor.score, examples, contexts, blame))
        except Unable:
            scores = _pronoun_scores(predictor, entries, test_set, contexts, blame)
        if output is not None:
            _write(scores, output)
        return contrastive.measure(entries, (round(score, _DECIMALS) for score in scores))


def _pronoun_scores(
    predictor: Predictor,
    entries: Sequence[contrastive.Entry],
    test_set: Path,
    contexts: dict[str, ContextFile],
    blame: Blame,
) -> list[float]:
    """A variant with the reference's classes ties with it, and so counts as wrong."""
    task = predictor.task
    masked = [variants.mask(task, entry.targets) for entry in entries]
    if undecided := [number for number, one in enumerate(masked, 1) if not one.is_decidable]:
        cause = f"a variant that differs from its reference in no pronoun of the task {task.name}"
        if len(undecided) == sum(len(entry.targets) > 1 for entry in entries):
            advice = "take a recurrent model, which scores whole sentences"
            raise InputError(f"every entry has {cause}; {advice}", test_set)
        message = "%s: entries with %s count as wrong: there are %d, and the first is entry %d"
        logging.warning(message, test_set, cause, len(undecided), undecided[0])
    pairs = zip(entries, masked, strict=True)
    examples = [Example(entry.source, one.text) for entry, one in pairs for _ in one.classes]
    answers = _answers(functools.partial(_fill_once, predictor), examples, contexts, blame)
    return [
        sum(-float(row[task.classes.index(name)]) for row, name in zip(rows, own, strict=True))
        for rows, own in zip(answers, (own for one in masked for own in one.classes), strict=True)
    ]


def _fill_once(predictor: Predictor, examples: Sequence[Example]) -> list[np.ndarray]:
    """A reference and its variants are mostly one example, once their pronouns are hidden."""
    unique = [example for example in dict.fromkeys(examples) if example.placeholders]
    try:
        answers = dict(zip(unique, predictor.log_probabilities(unique), strict=True))
    except Refused as refusal:
        raise Refused(refusal.cause, examples.index(unique[refusal.index])) from None
    return [answers.get(example, np.zeros(0)) for example in examples]


@contextlib.contextmanager
def _rereadable(
    texts: dict[str, Path], context: Path | None, target_context: Path | None, output: Path
) -> Iterator[dict[str, Path]]:
    named = {**texts, "context": context, "target_context": target_context}
    paths = {field: path for field, path in named.items() if path is not None}
    storage.refuse_shared_pipe(paths.values())
    storage.refuse_overwrite(output, paths.values())
    with contextlib.ExitStack() as stack:
        yield {field: stack.enter_context(storage.rereadable(p)) for field, p in paths.items()}


def _read(paths: dict[str, Path]) -> Iterator[tuple[int, Example]]:
    for number, row in files.read_parallel([paths["source"], paths["target"]], blank_end=True):
        source, target = (text.replace("\t", " ") for text in row)
        yield number, Example(source, target)


def _fit_contexts(paths: dict[str, Path], text: Extent) -> dict[str, ContextFile]:
    """By the fields of `Example` that they fill."""
    return {field: ContextFile.fit(p, text) for field, p in paths.items() if "context" in field}


def _load(predictor: Lazy, sample: mismatch.Sample, contexts: dict[str, ContextFile]) -> Predictor:
    if "context" not in contexts:
        logging.warning("no --source-context: each sentence is scored as a document's first")
    predictor = loaded(predictor, sample)
    if "target_context" in more_inputs(predictor) and list(contexts) == ["context"]:
        logging.warning("no --target-context, though this model reads the earlier translations")
    return predictor


def _answers(
    method: Callable[[Sequence[Example]], list[T]],
    examples: Iterable[Example],
    contexts: dict[str, ContextFile],
    blame: Blame,
) -> Iterator[T]:
    for field, file in contexts.items():
        examples = _with_context(examples, field, file)
    for turn, batch in enumerate(files.batched(examples, BATCH_LINES)):
        try:
            yield from method(batch)
        except Refused as refusal:
            cause, index = refusal.cause, turn * BATCH_LINES + refusal.index
            # The cause begins with the name of the input that is at fault, if one is.
            if faulty := contexts.get(cause.split()[0].removeprefix("earlier_")):
                raise InputError(cause, faulty.path, faulty.line_of(index)) from None
            raise blame(cause, index) from None


def _with_context(examples: Iterable[Example], field: str, file: ContextFile) -> Iterator[Example]:
    for example, (previous, earlier) in zip(examples, file.contexts(), strict=False):
        yield dataclasses.replace(example, **{field: previous, f"earlier_{field}": earlier})


def _write(scores: Iterable[float], output: Path) -> None:
    with files.write_lines(output) as write:
        for score in scores:
            write(f"{score:.{_DECIMALS}f}")
