"""Saves and restores a run, and starts one from another's weights."""

import dataclasses

import numpy as np
from absl import logging

from tfpronoun.artifacts.checkpoint_file import read_checkpoint, write_checkpoint
from tfpronoun.artifacts.job import Job
from tfpronoun.core.errors import InputError, RunError
from tfpronoun.io import storage
from tfpronoun.models.network import Network
from tfpronoun.predictors.loading import Options, load_pipeline
from tfpronoun.predictors.local import stored_weights
from trainer.optimizers import Optimizer
from trainer.progress import Progress


class Checkpoints:
    """A job's `best` weights, and its `last` with the optimiser's."""

    def __init__(self, job: Job, model: Network, optimizer: Optimizer) -> None:
        self._job = job
        weights = stored_weights(model)
        slots = {f"optimizer/{name}": slot for name, slot in optimizer.slots.items()}
        self._variables = {"best": weights, "last": weights | slots}

    def save(self, which: str, progress: Progress) -> None:
        """The checkpoint that was there stays until the new one is whole."""
        arrays = {name: variable.numpy() for name, variable in self._variables[which].items()}
        if not all(np.isfinite(array).all() for array in arrays.values()):
            raise diverged(progress.step)
        write_checkpoint(self._job.checkpoint(which), arrays, dataclasses.asdict(progress))

    def restore(self) -> Progress | None:
        """Reads the last checkpoint into the variables, if there is one."""
        path = self._job.checkpoint("last")
        if not storage.exists(path):
            return None
        stored = read_checkpoint(path, self._variables["last"])
        try:
            return Progress(position=tuple(stored.pop("position")), **stored)
        except (KeyError, TypeError):
            raise InputError("its header is damaged; copy it again", path) from None


def diverged(step: int) -> RunError:
    """The error for a run whose numbers are no longer finite."""
    return RunError(
        f"the loss or a weight is not finite at step {step}, and the checkpoints are unchanged; "
        "try a lower train.learning_rate in a new job directory, with --init-from"
    )


def start_from(parent: Job, model: Network) -> None:
    """Copies the parent's best weights.

    A context variant that starts from a baseline begins by ignoring its context, so it starts at
    the baseline's score: exactly, but for a variant that has to imitate c_i.
    """
    logging.info("starting from the weights of %s", parent.folder)
    old = load_pipeline(parent, Options()).model
    weights = model.named_weights()
    for name, weight in old.named_weights().items():
        if name not in weights or weights[name].shape != weight.shape:
            raise InputError(f"the new variant has no place for its weight {name}", parent.folder)
        weights[name].assign(weight.numpy())
    if model.reads_context and not old.reads_context:
        model.decoder.imitate_baseline()
