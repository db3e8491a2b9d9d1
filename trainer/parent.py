"""`--init-from`: starts a model from as much of another job's weights as fits it."""

from collections.abc import Sequence

import numpy as np
from absl import logging

from tfpronoun.artifacts.job import Job
from tfpronoun.core.errors import InputError
from tfpronoun.models.network import Network
from tfpronoun.predictors.loading import Options, load_pipeline


def start_from(parent: Job, model: Network, classes: Sequence[str]) -> None:
    """Copies the parent's best weights. A new class, or a new head, keeps its random start.

    A context variant that starts from a baseline begins by ignoring its context, so it starts at
    the baseline's score: exactly, but for a variant that has to imitate c_i.
    """
    logging.info("starting from the weights of %s", parent.folder)
    if new := [name for name in classes if name not in parent.task.classes]:
        logging.info("these classes are new to it: %s", ", ".join(new))
    old = load_pipeline(parent, Options()).model
    weights, axes = model.named_weights(), model.class_axes()
    for name, weight in old.named_weights().items():
        if name not in weights and name.startswith("head/"):
            continue
        value = weight.numpy()
        if name in weights and name in axes:
            fresh = weights[name].numpy()
            value = _by_class(value, parent.task.classes, fresh, classes, *axes[name])
        if name not in weights or weights[name].shape != value.shape:
            raise InputError(f"the new variant has no place for its weight {name}", parent.folder)
        weights[name].assign(value)
    if model.reads_context and not old.reads_context:
        model.decoder.imitate_baseline()


def _by_class(
    old: np.ndarray,
    old_classes: Sequence[str],
    fresh: np.ndarray,
    classes: Sequence[str],
    axis: int,
    first: int,
) -> np.ndarray:
    """`old`, with entries along `axis` for `classes`: its own, or else those of `fresh`."""
    old, fresh = np.moveaxis(old, axis, 0), np.moveaxis(fresh, axis, 0)
    known = dict(zip(old_classes, old[first:], strict=False))
    entries = [known.get(name, fresh[first + k]) for k, name in enumerate(classes)]
    return np.stack([*old[:first], *entries, *old[first + len(old_classes) :]], axis)
