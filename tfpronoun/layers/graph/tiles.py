"""Lets the hypotheses of a search share their sentence's annotations.

Rows are laid out in tiles of a few slots, each tile within one sentence. Σ α_j h_j is then one
batched product, which reads the annotations once a tile, and nothing of a sentence that has ended.
"""

import tensorflow as tf

from tfpronoun.layers.graph import devices, ids, shapes

_SLOTS = 9


class Tiles:
    """Where each row of one step stands. `sentences` is on the device, for others to gather by."""

    def __init__(self, sentences: tf.Tensor) -> None:
        """`sentences` is sorted, and gives each row its sentence."""
        with devices.on_host():
            every = tf.range(tf.size(sentences))
            slot = (every - tf.searchsorted(sentences, sentences)) % _SLOTS
            opens = tf.equal(slot, 0)
            self._slots = tf.maximum(0, tf.reduce_max(slot)) + 1
            places = (tf.cumsum(tf.cast(opens, tf.int32)) - 1) * self._slots + slot
            owners = tf.gather(sentences, ids.where(opens))
            self._count = shapes.to_scale(tf.size(owners))
            owners = tf.pad(owners, [[0, self._count - tf.size(owners)]])
            # The row in each slot. An empty slot takes row 0, and its sum is not read.
            rows = tf.scatter_nd(places[:, None], every, [self._count * self._slots])
        sent = devices.send(sentences, places, owners, rows)
        self.sentences, self._places, self._owners, self._rows = sent

    def weighted_sum(self, values: tf.Tensor, weights: tf.Tensor) -> tf.Tensor:
        """`[sentences, length, width]` and `[rows, length]` to `[rows, width]`."""
        shape = [self._count, self._slots, tf.shape(values)[1]]
        tiled = tf.reshape(tf.gather(weights, self._rows), shape)
        sums = tf.matmul(tiled, tf.gather(values, self._owners))
        return tf.gather(tf.reshape(sums, [-1, values.shape[2]]), self._places)
