"""Lets the hypotheses of a search share their sentence's annotations.

Rows are laid out in tiles of a few slots, each tile within one sentence. Σ α_j h_j is then one
batched product, which reads the annotations once a tile, and nothing of a sentence that has ended.
"""

import tensorflow as tf

from tfpronoun.graph import shapes

_SLOTS = 9


class Tiles:
    """Where each row of one step stands."""

    def __init__(self, sentences: tf.Tensor) -> None:
        """`sentences` is sorted, and gives each row its sentence."""
        slot = (tf.range(tf.size(sentences)) - tf.searchsorted(sentences, sentences)) % _SLOTS
        opens = tf.equal(slot, 0)
        self._places = tf.stack([tf.cumsum(tf.cast(opens, tf.int32)) - 1, slot], axis=1)
        owners = tf.boolean_mask(sentences, opens)
        self._owners = tf.pad(owners, [[0, shapes.to_scale(tf.size(owners)) - tf.size(owners)]])
        self._slots = tf.maximum(0, tf.reduce_max(slot)) + 1

    def weighted_sum(self, values: tf.Tensor, weights: tf.Tensor) -> tf.Tensor:
        """`[sentences, length, width]` and `[rows, length]` to `[rows, width]`."""
        shape = [tf.size(self._owners), self._slots, tf.shape(values)[1]]
        tiled = tf.scatter_nd(self._places, weights, shape)
        return tf.gather_nd(tf.matmul(tiled, tf.gather(values, self._owners)), self._places)
