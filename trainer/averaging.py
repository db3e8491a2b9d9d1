"""Checkpoint averaging: what is validated, and kept as the best, is a mean of recent weights."""

import contextlib
from collections.abc import Iterator, Mapping

import tensorflow as tf

from tfpronoun.config import TrainConfig
from trainer.progress import Progress


class Average:
    """The mean over the checkpoints of the last `train.average_share` of the run."""

    def __init__(self, weights: Mapping[str, tf.Variable], config: TrainConfig) -> None:
        self._weights, self._config = weights, config
        with tf.device("CPU:0"):
            kept = weights if config.average_share else {}
            self.means = {name: tf.Variable(tf.zeros(x.shape)) for name, x in kept.items()}

    def add(self, progress: Progress) -> None:
        """Call it every `train.save_every` steps."""
        if progress.is_in_last(self._config.average_share, self._config):
            progress.averaged += 1
            for name, mean in self.means.items():
                mean.assign_add((self._weights[name].numpy() - mean) / progress.averaged)

    @contextlib.contextmanager
    def in_place(self, progress: Progress) -> Iterator[None]:
        """Puts the mean into the model, and then the weights back.

        Between two checkpoints, as at the end of a run, the weights count as one more.
        """
        own = {name: self._weights[name].numpy() for name in self.means if progress.averaged}
        share = 1 / (progress.averaged + 1) if progress.step % self._config.save_every else 0.0
        for name, value in own.items():
            self._weights[name].assign(share * value + (1 - share) * self.means[name].numpy())
        try:
            yield
        finally:
            for name, value in own.items():
                self._weights[name].assign(value)
