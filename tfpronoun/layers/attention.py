"""Additive attention, over the source (eq. 3–5) or over the context (eq. 6)."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import tensorflow as tf

from tfpronoun.graph.recurrence import Named, Products, add
from tfpronoun.layers.base import Layer, Projection, over_time, read


class Memory(NamedTuple):
    """What attention needs of a sentence, computed once."""

    keys: tf.Tensor  # [length, batch, units]
    padding: tf.Tensor  # [batch, length]: 0 at a token, -1e9 elsewhere
    vector: tf.Tensor  # [units, 1]

    def take(self, rows: tf.Tensor) -> "Memory":
        return Memory(
            tf.gather(self.keys, rows, axis=1), tf.gather(self.padding, rows), self.vector
        )


class Attention(Layer):
    """e_j = v · tanh(U h_j + query); α = softmax(e); the summary is Σ α_j h_j."""

    def __init__(self, queries: Mapping[str, int], annotation: int, units: int, name: str) -> None:
        super().__init__(name, queries=dict(queries), annotation=annotation, units=units)
        self.query = Projection(queries, units, name=f"{name}_query")
        self.key = Projection({"annotation": annotation}, units, use_bias=False)
        self.vector = self.add_weight((units, 1), "glorot_uniform", name="vector")

    def remember(self, annotations: tf.Tensor, lengths: tf.Tensor) -> Memory:
        """`annotations` is `[length, batch, annotation]`."""
        keys = over_time(lambda rows: self.key({"annotation": rows}), annotations)
        padding = (tf.sequence_mask(lengths, tf.shape(annotations)[0], tf.float32) - 1) * 1e9
        return Memory(keys, padding, read(self.vector, keys.dtype))

    def step(
        self, products: Products, memory: Memory, inputs: Named
    ) -> tuple[tf.Tensor, tf.Tensor]:
        """The summary and α. The product of this layer's name has the annotations as its kernel."""
        query = self.query.step(products, inputs)
        scores = tf.cast(energies(memory.keys, query, memory.vector), tf.float32)
        weights = tf.nn.softmax(add(scores, tf.stop_gradient(memory.padding)))
        return products[self.name](tf.cast(weights, query.dtype)), weights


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
