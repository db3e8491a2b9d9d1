"""Does a model use its context? It predicts with the true one, with none and with a wrong one."""

import dataclasses
from collections.abc import Sequence

import numpy as np

from tfpronoun.core.errors import InputError
from tfpronoun.core.example import Example
from tfpronoun.core.io.storage import Path
from tfpronoun.data import mismatch, taskfile
from tfpronoun.evaluation import effects, significance
from tfpronoun.evaluation.cases import Case, GoldSet
from tfpronoun.evaluation.comparison import check_sampling
from tfpronoun.predictors.batching import Lazy, in_batches, loaded, rereadable_input


def probe(
    predictor: Lazy,
    input: Path,
    *,
    doc_ids: Path | None = None,
    samples: int = significance.SAMPLES,
    seed: int = 1,
) -> effects.Probe:
    """Scores a model with the true context, with none, and with a random one.

    `input` is a task file with its classes, and with at least two documents.

    As in `predict_file`, `predictor` may be a function that loads one once the input is checked.
    """
    check_sampling(samples, seed)
    with rereadable_input(input, doc_ids) as (input, doc_ids):
        rows = taskfile.read_task_file(input, doc_ids=doc_ids, quiet=True)
        predictor = loaded(predictor, mismatch.Sample.of(rows, input))
        gold = GoldSet.read(predictor.task, input, doc_ids)
    lines = [case for case in gold.cases if not case.position]
    conditions = {
        effects.TRUE: [case.example for case in lines],
        "none": [Example(case.example.source, case.example.target) for case in lines],
        "random": with_foreign_context(lines, seed, input),
    }
    numbers = [case.line.number for case in lines]
    answers = {
        name: np.concatenate(in_batches(predictor.log_probabilities, examples, numbers, input))
        for name, examples in conditions.items()
    }
    return effects.measure(gold, answers, samples, seed)


def with_foreign_context(lines: Sequence[Case], seed: int, path: Path) -> list[Example]:
    """Each line gets the whole context of a line with a placeholder in another document."""
    donors = [case for case in lines if case.example.context]
    if len({case.document for case in donors}) < 2:
        cause = "a random context must come from another document; give ids of at least two"
        raise InputError(cause, path)
    random, examples = np.random.default_rng(seed), []
    for case in lines:
        while (donor := donors[random.integers(len(donors))]).document == case.document:
            pass
        own = case.example
        examples.append(dataclasses.replace(donor.example, source=own.source, target=own.target))
    return examples
