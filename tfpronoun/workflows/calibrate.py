"""`calibrate`: tunes the weights and the decision rule of any models on dev data."""

import dataclasses
import functools
import os
from collections.abc import Sequence

import numpy as np

from tfpronoun.artifacts import ensemble_file, names
from tfpronoun.core.errors import InputError
from tfpronoun.core.io import storage
from tfpronoun.core.io.storage import Path
from tfpronoun.core.tasks import Task
from tfpronoun.data import mismatch, taskfile
from tfpronoun.data.tasks import built_in_tasks, load_task
from tfpronoun.evaluation import decision
from tfpronoun.evaluation.scores import Scores
from tfpronoun.predictors import ensemble, loading
from tfpronoun.predictors.batching import in_batches, rereadable_input

_STEPS = 300


@dataclasses.dataclass(frozen=True)
class Calibration:
    """What `calibrate` found. Its scores are on the dev data itself, so they are too high."""

    weights: tuple[float, ...]
    scores: dict[str, Scores]
    """By aim."""
    errors: dict[str, float]
    """The expected calibration error in percent, by aim."""


def calibrate(
    models: Path | Sequence[Path],
    dev: Path,
    output: Path,
    *,
    task: Task | Path | None = None,
    doc_ids: Path | None = None,
) -> Calibration:
    """Fits the models' weights and a decision rule on `dev`, and writes a file for `load`."""
    listed = ensemble_file.members(names.listed(models))
    ensemble.check_weights((), len(listed))
    if not names.is_ensemble_file(os.fspath(output)):
        raise InputError("an ensemble's file must be named NAME.yaml", output)
    if isinstance(task, Task):
        if task.name not in built_in_tasks() or task != load_task(task.name):
            raise InputError("the file must be able to name the task; give the task's own file")
        task = task.name
    inputs = [task, dev, doc_ids, *(one.path for _, one in ensemble_file.files_behind(listed))]
    storage.refuse_overwrite(output, inputs, own="ensemble")
    with rereadable_input(dev, doc_ids) as (dev, doc_ids):
        if not sum(len(line.classes) for line in taskfile.read_task_file(dev, doc_ids=doc_ids)):
            raise InputError("there is no placeholder to calibrate on; give a dev task file", dev)
        members = loading.load_members(listed, task, loading.Options())
        own = members[0].task
        lines = taskfile.read_task_file(dev, own, doc_ids=doc_ids, quiet=True)
        rows = [row for row in taskfile.with_context(lines) if row[0].classes]
    mismatch.Sample.of((line for line, _ in rows), dev).confirm(own, ensemble.common_form(members))
    gold = [name for line, _ in rows for name in line.classes]
    examples, numbers = [row[1] for row in rows], [row[0].number for row in rows]
    answers = np.concatenate(
        in_batches(
            functools.partial(ensemble.stacked_answers, own, members), examples, numbers, dev
        )
    )
    weights = best_weights(own, answers, gold)
    combined = decision.normalise(answers @ weights)
    rule = decision.estimate(own, combined, gold)
    named = None if task is None else os.fspath(task)
    ensemble_file.EnsembleFile(
        task=named, models=tuple(listed), weights=weights, decision=rule
    ).write(output)
    by_aim = {aim: rule.apply(aim, own, combined) for aim in ("none", "macro", "accuracy")}
    classes = np.array(own.classes)
    return Calibration(
        weights,
        {aim: Scores.count(own, gold, classes[x.argmax(1)]) for aim, x in by_aim.items()},
        {aim: decision.calibration_error(own, x, gold) for aim, x in by_aim.items()},
    )


def best_weights(task: Task, answers: np.ndarray, gold: Sequence[str]) -> tuple[float, ...]:
    """Those that make the gold likeliest, scaled to add to 1.

    `answers` is `[placeholders, classes, members]`. The loss is convex, and Newton's method finds
    its least one weight at a time.
    """
    is_gold, weights = decision.one_hot(task, gold), np.zeros(answers.shape[2])
    for step in range(_STEPS):
        own = answers[:, :, step % len(weights)]
        chosen = np.exp(decision.normalise(answers @ weights))
        expected = (chosen * own).sum(1)
        curvature = (chosen * (own - expected[:, None]) ** 2).sum() + 1e-6
        change = np.clip((own[is_gold] - expected).sum() / curvature, -0.25, 0.25)
        weights[step % len(weights)] = max(0.0, weights[step % len(weights)] + change)
    shares = weights if weights.any() else np.ones_like(weights)
    return tuple((shares / shares.sum()).round(3).tolist())
