"""Saves and restores a run, and starts one from another's weights."""

import dataclasses
import functools

import numpy as np
from absl import logging

from tfpronoun.artifacts.checkpoint_file import read_checkpoint, write_checkpoint
from tfpronoun.artifacts.job import checkpoint_path
from tfpronoun.core.errors import InputError, RunError
from tfpronoun.core.io import storage
from tfpronoun.models.network import Network
from tfpronoun.predictors.local import stored_weights
from trainer.optimizers import Optimizer
from trainer.progress import Progress


class Checkpoints:
    """A job's `best` weights, and its `last` with the optimiser's."""

    def __init__(self, folder: str, model: Network, optimizer: Optimizer) -> None:
        self._path = functools.partial(checkpoint_path, folder)
        weights = stored_weights(model)
        slots = {f"optimizer/{name}": slot for name, slot in optimizer.slots.items()}
        self._variables = {"best": weights, "last": weights | slots}

    def save(self, which: str, progress: Progress) -> None:
        """The checkpoint that was there stays until the new one is whole."""
        arrays = {name: variable.numpy() for name, variable in self._variables[which].items()}
        if not all(np.isfinite(array).all() for array in arrays.values()):
            raise diverged(progress.step)
        write_checkpoint(self._path(which), arrays, dataclasses.asdict(progress))

    def restore(self) -> Progress | None:
        """Reads the last checkpoint into the variables, if there is one."""
        path = self._path("last")
        if not storage.exists(path):
            return None
        stored = read_checkpoint(path, self._variables["last"])
        try:
            return Progress(position=tuple(stored.pop("position")), **stored)
        except (KeyError, TypeError):
            raise InputError("its header is damaged; copy it again", path) from None

    def recover_best(self, progress: Progress) -> None:
        """After `restore`, sees to it that the best checkpoint is whole, or is chosen anew."""
        path = self._path("best")
        if progress.best_score is None or self._holds_best(path, progress):
            return
        if progress.best_step == progress.step:
            self.save("best", progress)
            logging.warning("%s was damaged or missing, and is restored from last.npz", path)
            return
        lost = f"the best weights, of step {progress.best_step}"
        if storage.exists(path):
            raise InputError(
                f"this is damaged, or does not hold {lost}; copy it again, or delete it to have "
                f"the best chosen from step {progress.step} on",
                path,
            )
        logging.warning("%s is missing: %s, are lost, and the best is chosen anew", path, lost)
        progress.forget_scores()
        self.save("last", progress)

    def _holds_best(self, path: str, progress: Progress) -> bool:
        """A run that was killed in a validation has a best that is ahead of its `progress`."""
        shapes = {name: _Shape(tuple(v.shape)) for name, v in self._variables["best"].items()}
        try:
            stored = read_checkpoint(path, shapes)
        except InputError:
            return False
        if stored["step"] == progress.best_step:
            return bool(stored["best_score"] == progress.best_score)
        return bool(stored["step"] > progress.best_step)


@dataclasses.dataclass(frozen=True)
class _Shape:
    """Takes a variable's place, to check a stored array without keeping it."""

    shape: tuple[int, ...]

    def assign(self, array: np.ndarray) -> None:
        if array.shape != self.shape:
            raise ValueError(f"an array has the shape {array.shape}")


def diverged(step: int) -> RunError:
    """The error for a run whose numbers are no longer finite."""
    return RunError(
        f"the loss or a weight is not finite at step {step}, and the checkpoints are unchanged; "
        "try a lower train.learning_rate in a new job directory, with --init-from"
    )
