"""The bidirectional GRU that annotates a sentence."""

from typing import Any

import keras
import tensorflow as tf

from tfpronoun.layers.base import Layer, Shape, over_time, read, serializable
from tfpronoun.layers.graph.gru import gru_update
from tfpronoun.layers.graph.recurrence import Named, Products, unroll


@serializable
class Encoder(Layer):
    """h_j: the states of a forward and a backward GRU of `units` each, concatenated.

    Both GRUs run left to right over right-padded rows, the backward one on the reversed sentence.
    Padding thus never reaches a real token, and cuDNN needs no mask.
    """

    def __init__(self, units: int, **kwargs: Any) -> None:
        super().__init__(units, **kwargs)
        self.supports_masking = True
        self.forward, self.backward = (
            keras.layers.GRU(units, return_sequences=True, dtype=self.dtype_policy, name=name)
            for name in ("forward", "backward")
        )

    def build(self, inputs_shape: Shape) -> None:
        """Makes both GRUs' weights."""
        self.forward.build(inputs_shape)
        self.backward.build(inputs_shape)

    def call(self, inputs: tf.Tensor, mask: tf.Tensor | None = None) -> tf.Tensor:
        """Annotates embedded sentences.

        Args:
            inputs: `[batch, length, width]`.
            mask: `[batch, length]`, false at padding, which may stand anywhere.

        Returns:
            `[batch, length, 2 * units]`, with zeros at padding.
        """
        real = tf.ones(tf.shape(inputs)[:2], tf.bool) if mask is None else mask
        length, halves = tf.shape(inputs)[1], []
        for gru, places in ((self.forward, tf.range(length)), (self.backward, -tf.range(length))):
            order = tf.argsort(tf.where(real, places, length), stable=True)  # Padding goes last.
            states = gru(tf.gather(inputs, order, batch_dims=1))
            halves.append(tf.gather(states, tf.argsort(order), batch_dims=1))
        return tf.concat(halves, axis=2) * tf.cast(real[:, :, None], inputs.dtype)

    def compute_output_shape(self, inputs_shape: Shape) -> Shape:
        """That of the input, with `2 * units` as the last size."""
        return (*inputs_shape[:-1], 2 * self.units)


def annotate(encoder: Encoder, inputs: tf.Tensor, lengths: tf.Tensor, cudnn: bool) -> tf.Tensor:
    """The fast path: as `call`, but time-major, padded on the right and undefined there."""
    run = _run_keras if cudnn else _run

    def reverse(sequence: tf.Tensor) -> tf.Tensor:
        return tf.reverse_sequence(sequence, lengths, seq_axis=0, batch_axis=1)

    forward = run(encoder.forward, inputs)
    return tf.concat([forward, reverse(run(encoder.backward, reverse(inputs)))], axis=2)


def _run_keras(gru: keras.layers.GRU, inputs: tf.Tensor) -> tf.Tensor:
    """Keras' own loop, which is one cuDNN kernel on a GPU. It runs in float32."""
    outputs = gru(tf.cast(tf.transpose(inputs, [1, 0, 2]), tf.float32))
    return tf.cast(tf.transpose(outputs, [1, 0, 2]), inputs.dtype)


def _run(gru: keras.layers.GRU, inputs: tf.Tensor) -> tf.Tensor:
    """The same weights and result, faster on a CPU and made of ops that every server has."""
    cell, dtype, shape = gru.cell, inputs.dtype, tf.shape(inputs)
    bias, recurrent_bias = tf.unstack(read(cell.bias, dtype))
    fed = over_time(lambda x: tf.nn.bias_add(tf.matmul(x, read(cell.kernel, dtype)), bias), inputs)

    def step(products: Products, state: tf.Tensor, inputs: Named) -> Named:
        return {"state": gru_update(inputs["fed"], products["recurrent"](state), state)}

    return unroll(
        step,
        tf.zeros([shape[1], cell.units], dtype),
        kernels={"recurrent": read(cell.recurrent_kernel, dtype)},
        offsets={"recurrent": tf.nn.bias_add(tf.zeros_like(fed), recurrent_bias)},
        inputs={"fed": fed},
    )["state"]
