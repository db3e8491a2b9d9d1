"""Lays out a batch as the class head reads it: each language whole, with the classes hidden."""

from typing import NamedTuple

import tensorflow as tf

from tfpronoun.layers.graph import ids, shapes
from tfpronoun.layers.graph.ids import Batch


class Gapped(NamedTuple):
    """A row with fewer gaps than the widest is filled up with places that are not `real`."""

    target: tf.Tensor  # [batch, length]: the previous translation, and then this one
    source: tf.Tensor  # [batch, length]: the previous source, and then this one
    gaps: tf.Tensor  # [batch, gaps]: positions in `target`
    pronouns: tf.Tensor  # [batch, gaps]: the positions that are as far through the source sentence
    columns: tf.Tensor  # [batch, gaps]: positions in the batch's own target
    real: tf.Tensor  # [batch, gaps]


def lay_out(batch: Batch, classes: int, source_size: int, static_shapes: bool = False) -> Gapped:
    """Context ids from `source_size` up are the target language's, as `Reader` makes them."""
    is_gap = ids.is_class(batch.target, classes)
    is_translation = batch.context >= source_size
    contexts = (
        tf.where(is_translation, batch.context - source_size, ids.PAD),
        tf.where(is_translation, ids.PAD, batch.context),
    )
    sentences = (tf.where(is_gap, ids.GAP, batch.target), batch.source)
    target, source = (_join(*pair, static_shapes) for pair in zip(contexts, sentences, strict=True))

    columns = tf.argsort(tf.cast(~is_gap, tf.float32), stable=True)
    if not static_shapes:
        most = tf.reduce_max(tf.reduce_sum(tf.cast(is_gap, tf.int32), axis=1))
        columns = columns[:, : tf.maximum(1, most)]
    starts = [ids.lengths(context)[:, None] for context in contexts]
    lengths = [tf.cast(tf.maximum(1, ids.lengths(x)), tf.float32)[:, None] for x in sentences]
    pronouns = tf.cast(columns, tf.float32) * lengths[1] / lengths[0]
    return Gapped(
        target,
        source,
        gaps=tf.minimum(starts[0] + columns, tf.shape(target)[1] - 1),
        pronouns=tf.cast(starts[1], tf.float32) + pronouns,
        columns=columns,
        real=tf.gather(is_gap, columns, batch_dims=1),
    )


def _join(context: tf.Tensor, sentence: tf.Tensor, static_shapes: bool) -> tf.Tensor:
    """As `ids.join`, in ops that XLA can compile."""
    wide = tf.concat([context, sentence], axis=1)
    order = tf.argsort(tf.cast(tf.equal(wide, ids.PAD), tf.float32), stable=True)
    if not static_shapes:
        order = order[:, : shapes.to_multiple(tf.maximum(1, tf.reduce_max(ids.lengths(wide))), 4)]
    return tf.gather(wide, order, batch_dims=1)
