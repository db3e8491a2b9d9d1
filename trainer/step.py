"""The compiled inner step: one update from one global batch, under any strategy.

The batch's rows are dealt into `replicas × accumulate × lanes` parts. Gradients are summed over the
parts, clipped, and applied, so the update does not depend on how the batch was divided.
"""

import contextlib
from typing import NamedTuple

import tensorflow as tf

from tfpronoun.core.config import TrainConfig
from tfpronoun.layers.graph import devices, ids, shapes
from tfpronoun.layers.graph.ids import Batch
from tfpronoun.layers.graph.mode import Mode
from tfpronoun.layers.graph.recurrence import Named
from tfpronoun.models.network import Network
from trainer.batches import BATCH_SPEC, GlobalBatch
from trainer.optimizers import OPTIMIZERS
from trainer.precision import compute_dtype
from trainer.progress import Progress

# XLA compiles once per shape. Its batches have a fixed number of rows, and one length for all three
# sentences that is a multiple of this: at most `train.max_length / 16 + 1` shapes.
_XLA_LENGTH_STEP = 16


class Result(NamedTuple):
    """What one step reports."""

    loss: float
    """The unweighted cross-entropy, summed over the tokens."""
    tokens: float
    gradient_norm: float
    """Before clipping. If it is not finite, no update was made."""


class TrainStep:
    """The traced step, with its optimiser."""

    def __init__(
        self,
        model: Network,
        config: TrainConfig,
        strategy: tf.distribute.Strategy,
        gpu: bool = False,
    ) -> None:
        self._model, self._config, self._strategy = model, config, strategy
        self._weights = model.named_weights()
        self._gpu = gpu
        self._lanes = 1 if gpu else config.lanes
        self._own_parts = config.accumulate * self._lanes
        self._parts = strategy.num_replicas_in_sync * self._own_parts
        self._cudnn = gpu and not config.xla  # XLA cannot compile that kernel.
        self.dtype = compute_dtype(config.precision)
        with strategy.scope():
            self.optimizer = OPTIMIZERS[config.optimizer](self._weights)
        self._differentiate = self._loss_and_gradients
        if config.xla:
            self._differentiate = tf.function(
                self._differentiate, jit_compile=True, autograph=False
            )
        signature = [BATCH_SPEC, tf.TensorSpec([], tf.int64), tf.TensorSpec([3])]
        self._run = tf.function(self._run_everywhere, input_signature=signature, autograph=False)

    def __call__(self, data: GlobalBatch, progress: Progress) -> Result:
        """Makes one update."""
        scale = progress.loss_scale if self.dtype == tf.float16 else 1.0
        numbers = [progress.learning_rate(self._config), progress.updates + 1.0, scale]
        results = self._run(data, tf.constant(progress.step, tf.int64), tf.constant(numbers))
        return Result(*results.numpy().tolist())

    def _run_everywhere(self, data: GlobalBatch, step: tf.Tensor, numbers: tf.Tensor) -> tf.Tensor:
        results = self._strategy.run(self._run_replica, (data, step, numbers))
        return self._strategy.experimental_local_results(results)[0]

    def _run_replica(self, data: GlobalBatch, step: tf.Tensor, numbers: tf.Tensor) -> tf.Tensor:
        rate, count, scale = tf.unstack(numbers)
        counted = self._model.counted(data.batch.target, data.start)
        tokens = tf.maximum(1.0, tf.reduce_sum(tf.cast(counted, tf.float32)))
        replica = tf.distribute.get_replica_context()
        first = tf.cast(replica.replica_id_in_sync_group, tf.int32) * self._own_parts

        def part(index: tf.Tensor) -> tuple[tf.Tensor, Named]:
            seed = dropout_seed(self._config.seed, step, first + index)
            return self._differentiate(*self.take_part(data, first + index), seed, scale / tokens)

        if self._own_parts == 1:
            sums = part(0)
        else:
            zeros = {name: tf.zeros(weight.shape) for name, weight in self._weights.items()}
            _, sums = tf.while_loop(
                lambda index, _: index < self._own_parts,
                lambda index, sums: (index + 1, tf.nest.map_structure(tf.add, sums, part(index))),
                (0, (0.0, zeros)),
                parallel_iterations=self._lanes,  # No more parts than this are in memory at once.
            )
        if replica.num_replicas_in_sync > 1:
            sums = replica.all_reduce("SUM", sums)
        loss, gradients = sums
        norm = tf.linalg.global_norm(list(gradients.values())) / scale
        norm = tf.where(tf.math.is_finite(loss), norm, float("nan"))
        factor = tf.minimum(1.0, self._config.clip_norm / norm) / scale

        def update() -> None:
            self.optimizer.apply({name: g * factor for name, g in gradients.items()}, rate, count)

        tf.cond(tf.math.is_finite(norm), update, lambda: None)
        return tf.stack([loss, tokens, norm])

    def take_part(self, data: GlobalBatch, index: tf.Tensor) -> tuple[Batch, tf.Tensor]:
        """Every n-th row. A missing row is stood in for by one whose target is all padding."""
        size = tf.size(data.start)
        if self._config.xla:
            count = -(-self._config.batch_size // self._parts)
        else:
            count = tf.maximum(1, (size - index + self._parts - 1) // self._parts)
        wanted = index + self._parts * tf.range(count)
        rows = tf.minimum(wanted, size - 1)
        batch = data.batch.take(rows, step=4)
        batch = batch._replace(target=tf.where((wanted < size)[:, None], batch.target, ids.PAD))
        if self._config.xla:
            longest = tf.reduce_max([tf.shape(x)[1] for x in batch])
            length = shapes.to_multiple(longest, _XLA_LENGTH_STEP)
            batch = Batch(*(shapes.pad_columns(x, length) for x in batch))
        return batch, tf.gather(data.start, rows)

    def _loss_and_gradients(
        self, batch: Batch, start: tf.Tensor, seed: tf.Tensor, factor: tf.Tensor
    ) -> tuple[tf.Tensor, Named]:
        config = self._config
        decodes = config.decoder_share > 0
        mode = Mode(self.dtype, self._cudnn, config.dropout, seed, config.sampled_softmax, decodes)
        is_class = ids.is_class(batch.target, self._model.classes)
        weights = tf.where(is_class, self._config.class_weight, 1.0)
        with tf.GradientTape() as tape:
            weighted, loss = self._model.cross_entropy(
                batch, start, weights, mode, self._config.xla
            )
            objective = weighted * factor
        with devices.shapes_taken_late() if self._gpu else contextlib.nullcontext():
            gradients = tape.gradient(objective, self._weights, unconnected_gradients="zero")
        # Making an embedding's sparse gradient dense sums its repeated ids.
        return loss, {name: tf.convert_to_tensor(g) for name, g in gradients.items()}


def dropout_seed(seed: int, step: tf.Tensor, part: tf.Tensor) -> tf.Tensor:
    """Different for every run, step and part; in int32, the only type of seed that XLA takes."""
    key = tf.stack([tf.cast(part, tf.int64) + (seed << 32), step])
    return tf.random.stateless_uniform([2], key, 0, 2**31 - 1, tf.int32)
