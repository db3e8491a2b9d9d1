"""Additive attention, over the source (eq. 3–5) or over the context (eq. 6)."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import tensorflow as tf

from tfpronoun.layers.base import Layer, Shape, over_time, read, serializable
from tfpronoun.layers.graph.recurrence import add
from tfpronoun.layers.projection import Product, Projection, Step


class Memory(NamedTuple):
    """What the decoder's fast path needs of a sentence to attend to it, computed once."""

    keys: tf.Tensor  # [length, batch, units]
    padding: tf.Tensor  # [batch, length]: 0 at a token, -1e9 elsewhere
    vector: tf.Tensor  # [units, 1]

    def take(self, rows: tf.Tensor) -> "Memory":
        """That of some sentences."""
        return Memory(
            tf.gather(self.keys, rows, axis=1), tf.gather(self.padding, rows), self.vector
        )


@serializable
class Attention(Layer):
    """e_j = v · tanh(U h_j + W query + b); α = softmax(e); the summary is Σ α_j h_j."""

    def build(self, query_shape: Any, values_shape: Shape) -> None:
        """Makes U, W, b and v, for a hidden layer of `units`."""
        self.query = Projection(self.units, name="query")
        self.query.build(_named(query_shape))
        self.key = Projection(self.units, use_bias=False, name="key")
        self.key.build({"annotation": values_shape})
        self.vector = self.add_weight((self.units, 1), "glorot_uniform", name="vector")

    def call(
        self, query: Any, values: tf.Tensor, values_mask: tf.Tensor | None = None
    ) -> tuple[tf.Tensor, tf.Tensor]:
        """Attends to `values`.

        Args:
            query: `[batch, any width]`, or a dict of such tensors.
            values: `[batch, length, width]`.
            values_mask: `[batch, length]`, false at padding. Keras passes on that of `values`.

        Returns:
            The summary, `[batch, width]`, and α, `[batch, length]`.
        """
        if any(len(part.shape) != 2 for part in _named(query).values()):
            raise ValueError("a query is [batch, width]: one step's, and not a sequence")
        return self._attend(query, self.key({"annotation": values}), values, values_mask)

    def compute_output_shape(self, query_shape: Any, values_shape: Shape) -> tuple[Shape, Shape]:
        """Those of the summary and of α."""
        return (values_shape[0], values_shape[2]), tuple(values_shape[:2])

    def compute_mask(self, inputs: Any, previous_mask: Any) -> None:
        """A summary has no padding."""

    def _attend(
        self, query: Any, keys: tf.Tensor, values: tf.Tensor, mask: tf.Tensor | None
    ) -> tuple[tf.Tensor, tf.Tensor]:
        hidden = tf.tanh(keys + self.query(_named(query))[:, None])
        scores = tf.cast(tf.matmul(hidden, read(self.vector, hidden.dtype))[:, :, 0], tf.float32)
        weights = tf.nn.softmax(scores if mask is None else tf.where(mask, scores, -1e9))
        weights = tf.cast(weights, values.dtype)
        return tf.matmul(weights[:, None], values)[:, 0], weights

    # The fast path, which is time-major.

    def _remember(self, annotations: tf.Tensor, lengths: tf.Tensor) -> Memory:
        keys = over_time(lambda rows: self.key({"annotation": rows}), annotations)
        padding = (tf.sequence_mask(lengths, tf.shape(annotations)[0], tf.float32) - 1) * 1e9
        return Memory(keys, padding, read(self.vector, keys.dtype))

    def _recall(
        self, step: Step, memory: Memory, summarise: Product
    ) -> tuple[tf.Tensor, tf.Tensor]:
        query = self.query(step)
        scores = tf.cast(energies(memory.keys, query, memory.vector), tf.float32)
        weights = tf.nn.softmax(add(scores, tf.stop_gradient(memory.padding)))
        return summarise(tf.cast(weights, query.dtype)), weights


def _named(query: Any) -> Any:
    return query if isinstance(query, Mapping) else {"query": query}


@tf.custom_gradient
def energies(keys: tf.Tensor, query: tf.Tensor, vector: tf.Tensor) -> Any:
    """e, as `[batch, length]`.

    With the length axis first, the query is a bias on `[length, batch * units]`, and the bias
    kernels are much faster than general broadcasting and reduction.
    """
    length, units = tf.shape(keys)[0], keys.shape[2]
    summed = tf.nn.bias_add(tf.reshape(keys, [length, -1]), tf.reshape(query, [-1]))
    hidden = tf.tanh(tf.reshape(summed, [-1, units]))

    def gradient(d_scores: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
        length = tf.shape(d_scores)[1]  # XLA cannot take a shape from the forward loop.
        d_scores = tf.transpose(d_scores)
        d_hidden = tf.matmul(tf.reshape(d_scores, [-1, 1]), vector, transpose_b=True)
        d_summed = tf.raw_ops.TanhGrad(y=hidden, dy=d_hidden)
        d_query = tf.raw_ops.BiasAddGrad(out_backprop=tf.reshape(d_summed, [length, -1]))
        d_vector = tf.matmul(tf.reshape(d_scores, [1, -1]), hidden)
        return (
            tf.reshape(d_summed, [length, -1, units]),
            tf.reshape(d_query, [-1, units]),
            tf.reshape(d_vector, [units, 1]),
        )

    return tf.transpose(tf.reshape(tf.matmul(hidden, vector), tf.shape(keys)[:2])), gradient
