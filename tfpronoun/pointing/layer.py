"""The pointer: a small Keras layer that chooses a pronoun's antecedent among a window's pieces."""

from typing import Any

import keras
import tensorflow as tf

from tfpronoun.layers.base import Layer, read, serializable
from tfpronoun.layers.graph.mode import INFERENCE, Mode
from tfpronoun.pointing import runtime


@serializable
class Pointer(Layer):
    """Scores each piece by how the frozen encoder's heads link it to the pronoun, and by states.

    `runtime.point_at` is the same in NumPy.
    """

    def __init__(self, units: int, width: int, looks: int, **kwargs: Any) -> None:
        super().__init__(units, **kwargs)
        self.width, self.looks = width, looks
        self.arrays = {
            name: self.add_weight(shape, "zeros" if len(shape) == 1 else _small(), name=name)
            for name, shape in runtime.shapes(units, width, looks).items()
        }
        self.built = True

    def call(
        self,
        pronoun: tf.Tensor,
        states: tf.Tensor,
        looks: tf.Tensor,
        offsets: tf.Tensor,
        real: tf.Tensor,
    ) -> tf.Tensor:
        """The log-probability of each piece, `[batch, length]`. The first stands for no noun.

        Args:
            pronoun: `[batch, width]`, the pronoun's state.
            states: `[batch, length, width]`.
            looks: `[batch, length, looks]`: each head's attention from the pronoun, and to it.
            offsets: `[batch, length, 2]`: how many pieces and sentences before the pronoun it is.
            real: `[batch, length]`, false at padding.
        """
        return self.point(pronoun, states, looks, offsets, real, INFERENCE)

    def point(
        self,
        pronoun: tf.Tensor,
        states: tf.Tensor,
        looks: tf.Tensor,
        offsets: tf.Tensor,
        real: tf.Tensor,
        mode: Mode,
    ) -> tf.Tensor:
        """As `call`, with the trainer's dropout."""
        w = {name: read(array) for name, array in self.arrays.items()}
        query = mode.drop("pronoun", tf.tanh(pronoun))[:, None]
        keys = mode.drop("states", tf.tanh(states))
        is_first = tf.one_hot(tf.zeros(tf.shape(real)[:1], tf.int32), tf.shape(real)[1])[..., None]
        distances = tf.math.log(1 + tf.maximum(0.0, tf.concat([offsets, -offsets], axis=2)))
        clues = tf.concat(
            [1 + tf.math.log(looks + 1e-4) / 4, distances * (1 - is_first), is_first], 2
        )
        pair = _dot(query, w["pair_query"]) * _dot(keys, w["pair_key"])
        hidden = _dot(clues, w["clues"]) + _dot(keys, w["key"]) + _dot(query, w["query"]) + pair
        scores = _dot(tf.tanh(hidden + w["bias"]), w["output"]) + _dot(clues, w["direct"])
        return tf.nn.log_softmax(tf.where(real, scores[..., 0], -1e9))

    def stored_parts(self) -> dict[str, keras.Variable]:
        """A checkpoint has the arrays under their own names."""
        return dict(self.arrays)

    def get_config(self) -> dict[str, Any]:
        """The arguments that make this layer again."""
        return super().get_config() | {"width": self.width, "looks": self.looks}


def _small() -> keras.initializers.Initializer:
    return keras.initializers.RandomNormal(stddev=0.02)


def _dot(x: tf.Tensor, kernel: tf.Tensor) -> tf.Tensor:
    return tf.einsum("blw,wu->blu", x, kernel)
