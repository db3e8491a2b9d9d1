"""XLM-RoBERTa's encoder and masked-word head as Keras layers, for tuning and export.

Nothing has dropout. Only attention sees padding: all other states are `[tokens, width]`, with
`places`, `[tokens, 2]`, giving each one's row and column.
"""

from collections.abc import Sequence
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from tfpronoun.layers.base import read
from tfpronoun.xlmr.weights import MATRICES, Arrays, Weights, stored_names

Variables = dict[str, keras.Variable]

_EPSILON = 1e-5


def _variable(value: np.ndarray, trainable: bool = False) -> keras.Variable:
    return keras.Variable(value, dtype="float32", trainable=trainable, autocast=False)


class _Parts(keras.layers.Layer):
    """Dense layers and normalisations, whose arrays are named `PART_weight` and `PART_bias`."""

    def __init__(self, name: str, fixed: Arrays) -> None:
        super().__init__(name=name, dtype="float32", autocast=False)
        self.arrays = {key: _variable(value) for key, value in fixed.items()}

    def build(self, *_: Any) -> None:
        """It has its weights as soon as it is made."""

    def dense(self, part: str, states: tf.Tensor) -> tf.Tensor:
        matrix, bias = self.arrays[f"{part}_weight"], read(self.arrays[f"{part}_bias"])
        if matrix.trainable:  # Checkpoints have it as `[in, out]`, with an axis for the heads.
            kernel = tf.reshape(read(matrix), [states.shape[1], -1])
            return tf.matmul(states, kernel) + tf.reshape(bias, [-1])
        outputs = tf.nn.bias_add(tf.matmul(states, read(matrix), transpose_b=True), bias)
        if f"{part}_up" not in self.arrays:
            return outputs
        low = tf.matmul(states, read(self.arrays[f"{part}_down"]), transpose_b=True)
        return outputs + tf.matmul(low, read(self.arrays[f"{part}_up"]), transpose_b=True)

    def norm(self, part: str, states: tf.Tensor) -> tf.Tensor:
        states -= tf.reduce_mean(states, axis=1, keepdims=True)
        states *= tf.math.rsqrt(tf.reduce_mean(tf.square(states), 1, keepdims=True) + _EPSILON)
        return states * read(self.arrays[f"{part}_weight"]) + read(self.arrays[f"{part}_bias"])


class _Block(_Parts):
    """Self-attention and a feed-forward network, each added to its input and then normalised."""

    def __init__(
        self, weights: Weights, number: int, shapes: dict[str, tuple[int, ...]], shared: Variables
    ) -> None:
        """Those of its arrays that `shapes` names, as a checkpoint does, are to be tuned."""
        layer = {key: x for key, x in weights.layers[number].items() if key not in shared}
        whole = {key: name for key, name in stored_names(number).items() if name in shapes}
        super().__init__(f"layer_{number}", {k: x for k, x in layer.items() if k not in whole})
        self._heads, self._number, self.stored_as = weights.heads, number, dict(whole)
        self.arrays.update(shared)
        for key, name in whole.items():
            self.arrays[key] = _variable(layer[key].T.reshape(shapes[name]), trainable=True)
        for part in MATRICES:
            down, up = (f"layer.{number}.{part}.{factor}" for factor in ("down", "up"))
            if down in shapes:
                start = keras.initializers.RandomNormal(stddev=shapes[down][1] ** -0.5)
                self.arrays[f"{part}_down"] = self.add_weight(shapes[down], start)
                self.arrays[f"{part}_up"] = self.add_weight(shapes[up], "zeros")
                self.stored_as.update({f"{part}_down": down, f"{part}_up": up})

    def pretrained(self, weights: Weights) -> "_Block":
        """The block as it was before any tuning. It shares the arrays that are not tuned."""
        fixed = {key: x for key, x in self.arrays.items() if key not in self.stored_as}
        return _Block(weights, self._number, {}, fixed) if self.stored_as else self

    def attention(self, states: tf.Tensor, places: tf.Tensor, padding: tf.Tensor) -> tf.Tensor:
        """Each head's shares, `[rows, heads, from, to]`."""
        keys = self._by_head(self.dense("key", states), places, padding)
        return self._shares(states, places, keys, padding)

    def _by_head(self, values: tf.Tensor, places: tf.Tensor, padding: tf.Tensor) -> tf.Tensor:
        rows, length = tf.unstack(tf.shape(padding))
        in_rows = tf.scatter_nd(places, values, [rows, length, values.shape[1]])
        shape = [rows, length, self._heads, values.shape[1] // self._heads]
        return tf.transpose(tf.reshape(in_rows, shape), [0, 2, 1, 3])

    def _shares(
        self, states: tf.Tensor, places: tf.Tensor, keys: tf.Tensor, padding: tf.Tensor
    ) -> tf.Tensor:
        scaled = self.dense("query", states) * (states.shape[1] / self._heads) ** -0.5
        scores = tf.matmul(self._by_head(scaled, places, padding), keys, transpose_b=True)
        return tf.nn.softmax(scores + padding[:, None, None])

    def call(
        self,
        states: tf.Tensor,
        places: tf.Tensor,
        padding: tf.Tensor,
        wanted: tf.Tensor | None = None,
    ) -> tf.Tensor:
        """The next states, at the `wanted` places or at all. `padding` is added to the scores."""
        shape = [*tf.unstack(tf.shape(padding)), states.shape[1]]
        keys, values = (
            self._by_head(self.dense(part, states), places, padding) for part in ("key", "value")
        )
        if wanted is not None:
            states, places = tf.gather_nd(tf.scatter_nd(places, states, shape), wanted), wanted
        seen = tf.matmul(self._shares(states, places, keys, padding), values)
        seen = tf.gather_nd(tf.reshape(tf.transpose(seen, [0, 2, 1, 3]), shape), places)
        states = self.norm("attended", states + self.dense("output", seen))
        wide = tf.nn.gelu(self.dense("expand", states))
        return self.norm("finished", states + self.dense("contract", wide))


class Transformer(_Parts):
    """Only its top `tuned_layers` can be trained: whole, or by products of that `rank`."""

    def __init__(self, weights: Weights, tuned_layers: int, rank: int | None) -> None:
        tables = {"words": weights.table, "positions": weights.positions}
        fixed = tables | weights.embedded | weights.head | {"word_bias": weights.output_bias}
        super().__init__("transformer", fixed)
        weights.release_table()
        self.width, self.depth = weights.table.shape[1], len(weights.layers)
        shapes = weights.tuned_shapes(tuned_layers, rank)
        self.blocks = [_Block(weights, number, shapes, {}) for number in range(self.depth)]

    def call(
        self, tokens: tf.Tensor, is_real: tf.Tensor, wanted: tf.Tensor, depth: int | None = None
    ) -> tf.Tensor:
        """`[rows, length]` ids to the states, after `depth` layers, at `[n, 2]` distinct places."""
        states, places, padding = self.embed(tokens, is_real)
        *lower, last = self.blocks[:depth]
        for block in lower:
            states = block(states, places, padding)
        return last(states, places, padding, wanted)

    def embed(self, tokens: tf.Tensor, is_real: tf.Tensor) -> tuple[tf.Tensor, ...]:
        """What the first block takes: the states, their places, and the padding."""
        places = tf.cast(tf.where(is_real), tf.int32)
        states = self.meanings(tf.gather_nd(tokens, places))
        states += tf.gather(read(self.arrays["positions"]), places[:, 1])
        return self.norm("embedded", states), places, tf.where(is_real, 0.0, -1e9)

    def meanings(self, tokens: tf.Tensor) -> tf.Tensor:
        """Their rows of the embedding table."""
        # A dense read: a sparse one would make each later dense one a copy of 768 MB.
        return tf.gather(read(self.arrays["words"]), tokens)

    def logits(self, states: tf.Tensor, first: int, more: Sequence[int] = ()) -> tf.Tensor:
        """Those of the `first` ids, and after them those of `more`."""
        states = self.norm("norm", tf.nn.gelu(self.dense("dense", states)))
        table, bias = read(self.arrays["words"]), read(self.arrays["word_bias"])
        parts = [(table[:first], bias[:first])]
        parts += [(tf.gather(table, more), tf.gather(bias, more))] if more else []
        return tf.concat([tf.matmul(states, x, transpose_b=True) + y for x, y in parts], axis=1)

    def tuned(self) -> Variables:
        """The weights that training changes, by their names in a checkpoint."""
        return {name: x.arrays[key] for x in self.blocks for key, name in x.stored_as.items()}
