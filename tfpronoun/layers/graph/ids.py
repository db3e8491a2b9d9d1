"""The reserved token ids. No text maps to them, so a literal `</s>` or `OTHER` is only a word."""

from collections.abc import Sequence
from typing import NamedTuple

import tensorflow as tf

from tfpronoun.layers.graph import shapes

PAD = 0
END = 1
START_CLASSES = 2
"""Starts a target in which class tokens stand for the pronouns."""
START_PLAIN = 3
"""Starts an ordinary sentence."""
HEAD_ONLY = PAD
"""In place of a start token: the decoder does not learn from this row."""
GAP = START_CLASSES
"""Stands for a placeholder in the previous target sentence, which has no start token."""
FIRST_CLASS = 4
"""Class k is `FIRST_CLASS + k`, and the pieces follow. An unfilled placeholder is class 0."""


class Batch(NamedTuple):
    """Token ids. Every row ends in `END` and is padded on the right."""

    source: tf.Tensor  # [batch, source]
    context: tf.Tensor  # [batch, context]
    target: tf.Tensor  # [batch, target]

    def take(self, rows: tf.Tensor, step: int = 8) -> "Batch":
        """Some of the rows, padded only as far as the next multiple of `step`."""

        def trim(ids: tf.Tensor) -> tf.Tensor:
            longest = tf.reduce_max(lengths(ids))
            return shapes.pad_columns(ids[:, :longest], shapes.to_multiple(longest, step))

        return Batch(*(trim(tf.gather(ids, rows)) for ids in self))


def lengths(ids: tf.Tensor) -> tf.Tensor:
    """Each row's number of tokens."""
    return tf.reduce_sum(tf.cast(tf.not_equal(ids, PAD), tf.int32), axis=1)


def join(parts: Sequence[tf.Tensor]) -> tf.Tensor:
    """Puts each row's parts one after another, with all the padding on the right."""
    wide = tf.concat(parts, axis=1)
    is_real = tf.not_equal(wide, PAD)
    places = tf.where(is_real)
    columns = tf.gather_nd(tf.cumsum(tf.cast(is_real, tf.int64), 1, exclusive=True), places)
    shape = tf.stack([tf.shape(wide)[0], tf.maximum(1, tf.reduce_max(lengths(wide)))])
    slots = tf.cast(tf.stack([places[:, 0], columns], axis=1), tf.int32)
    return tf.scatter_nd(slots, tf.gather_nd(wide, places), shape)


def is_class(ids: tf.Tensor, classes: int) -> tf.Tensor:
    """Which ids stand for a placeholder's class."""
    return (ids >= FIRST_CLASS) & (ids < FIRST_CLASS + classes)


def where(condition: tf.Tensor) -> tf.Tensor:
    """The int32 indices at which a vector is true."""
    return tf.cast(tf.reshape(tf.where(condition), [-1]), tf.int32)
