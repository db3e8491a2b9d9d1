"""The pointer as the training loop takes it. A batch holds only the numbers of its examples."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np
import tensorflow as tf

from tfpronoun.core.config import TrainConfig
from tfpronoun.core.io import files
from tfpronoun.layers.base import named_weights
from tfpronoun.layers.graph import ids
from tfpronoun.layers.graph.ids import Batch
from tfpronoun.layers.graph.mode import INFERENCE, Mode
from tfpronoun.models.network import Network
from tfpronoun.pointing.layer import Pointer
from trainer import batches
from trainer.pointer.examples import Example
from trainer.progress import Position
from trainer.summaries import Summaries
from trainer.validation import Report


class PointerNetwork(Network):
    """Its loss is −log Σ p(piece) × weight: the pointer may choose among the words that fit."""

    def __init__(self, units: int, examples: Sequence[Example]) -> None:
        super().__init__(0, name="pointer")
        first = examples[0]
        self.pointer = Pointer(units, len(first.pronoun), first.looks.shape[1], name="pointer")
        self._take = lambda numbers: padded([examples[number - 1] for number in numbers])

    def named_weights(self) -> dict[str, tf.Variable]:
        """The pointer's."""
        return named_weights(self.pointer)

    def counted(self, target: tf.Tensor, start: tf.Tensor) -> tf.Tensor:
        """One for each example."""
        return tf.not_equal(target, ids.PAD)

    def cross_entropy(
        self,
        batch: Batch,
        start: tf.Tensor,
        weights: tf.Tensor,
        mode: Mode = INFERENCE,
        static_shapes: bool = False,
    ) -> tuple[tf.Tensor, tf.Tensor]:
        """The sum over the batch's examples, twice: none weighs more than another."""
        arrays = tf.numpy_function(self._take, [batch.source[:, 0]], [tf.float32] * 6)
        for array, rank in zip(arrays, (2, 3, 3, 3, 2, 2), strict=True):
            array.set_shape([None] * rank)
        pronoun, states, looks, offsets, fits, real = arrays
        shares = tf.exp(self.pointer.point(pronoun, states, looks, offsets, real > 0, mode))
        losses = -tf.math.log(tf.reduce_sum(shares * fits, axis=1) + 1e-9)
        total = tf.reduce_sum(tf.where(batch.target[:, 0] > 0, losses, 0.0))
        return total, total


def padded(examples: Sequence[Example]) -> list[np.ndarray]:
    """Their fields as batches, and last which pieces are real."""
    longest, columns = max(len(one.fits) for one in examples), []
    for rows in zip(*((*one[1:], np.ones(len(one.fits))) for one in examples), strict=True):
        columns.append(np.zeros((len(rows), longest, *rows[0].shape[1:]), np.float32))
        for into, row in zip(columns[-1], rows, strict=True):
            into[: len(row)] = row
    return [np.array([one.pronoun for one in examples], np.float32), *columns]


def stream(
    examples: Sequence[Example], config: TrainConfig, position: Position, _: bool
) -> Iterator[batches.GlobalBatch]:
    """Endless batches from `position` on, in an order that is a function of the seed."""
    for epoch in itertools.count(position[0]):
        order = np.random.default_rng([config.seed, epoch]).permutation(len(examples)) + 1
        cut = list(files.batched(order[:, None], config.batch_size))
        for index in range(position[2] if epoch == position[0] else 0, len(cut)):
            rows = [batches.Row(x, x, np.array([ids.END]), ids.START_PLAIN) for x in cut[index]]
            yield tf.nest.map_structure(tf.constant, batches.to_batch(rows, (epoch, 0, index + 1)))


class PointerValidation:
    """How often the likeliest piece is one that fits."""

    metric = "accuracy"

    def __init__(self, pointer: Pointer, examples: Sequence[Example]) -> None:
        self._pointer, self._examples = pointer, examples

    def run(self, step: int, summaries: Summaries | None) -> Report:
        """The summaries get the loss too."""
        hits, losses = [], []
        for batch in files.batched(self._examples, 64):
            pronoun, states, looks, offsets, fits, real = padded(batch)
            shares = np.exp(self._pointer.call(pronoun, states, looks, offsets, real > 0))
            hits += list(fits[np.arange(len(fits)), shares.argmax(1)] > 0)
            losses += list(-np.log((shares * fits).sum(1) + 1e-9))
        scores = {"accuracy": 100 * float(np.mean(hits)), "loss": float(np.mean(losses))}
        if summaries:
            summaries.dev(step, scores)
        return Report(scores["accuracy"], f"loss {scores['loss']:.3f}", {})
