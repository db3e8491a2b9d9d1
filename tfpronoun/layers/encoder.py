"""The bidirectional GRU that annotates a sentence."""

import keras
import tensorflow as tf

from tfpronoun.graph.gru import gru_update
from tfpronoun.graph.mode import INFERENCE, Mode
from tfpronoun.graph.recurrence import Named, Products, unroll
from tfpronoun.layers.base import Layer, over_time, read


class Encoder(Layer):
    """h_j: the states of a forward and a backward GRU, concatenated.

    Both GRUs run left to right over right-padded rows, the backward one on the reversed sentence.
    Padding thus never reaches a real token, and cuDNN needs no mask.
    """

    def __init__(self, embedding: int, units: int, name: str | None = None) -> None:
        super().__init__(name, embedding=embedding, units=units)
        self.forward, self.backward = (_gru(embedding, units) for _ in range(2))

    def call(self, embedded: tf.Tensor, lengths: tf.Tensor, mode: Mode = INFERENCE) -> tf.Tensor:
        """`[time, batch, embedding]` to `[time, batch, 2 * units]`, undefined at padding."""
        run = _run_keras if mode.cudnn else _run
        embedded = mode.drop(self.name, embedded)  # Outside the cell, where cuDNN allows it.

        def reverse(sequence: tf.Tensor) -> tf.Tensor:
            return tf.reverse_sequence(sequence, lengths, seq_axis=0, batch_axis=1)

        forward = run(self.forward, embedded)
        return tf.concat([forward, reverse(run(self.backward, reverse(embedded)))], axis=2)


def _gru(embedding: int, units: int) -> keras.layers.GRU:
    gru = keras.layers.GRU(units, return_sequences=True, dtype="float32")
    gru.build((None, None, embedding))
    return gru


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
