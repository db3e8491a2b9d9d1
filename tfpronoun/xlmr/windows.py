"""Lays a line out as the pretrained model reads it: `<s> source side </s></s> target side </s>`.

Each side is its context and then its sentence. A line that fits is one row, with a mask for every
placeholder. A longer one has a row for each stretch of the target that holds a placeholder.
"""

from typing import NamedTuple

import tensorflow as tf

from tfpronoun.layers.graph import ids
from tfpronoun.layers.graph.ids import Batch
from tfpronoun.xlmr.layout import CONTEXT, SENTENCE, STRETCH

OPEN, CLOSE, MASK = -1, -2, -3
"""Stand for the model's own marks. Other ids are the reader's."""


class Windows(NamedTuple):
    """The model's input rows, and where the masks stand in them."""

    tokens: tf.Tensor  # [rows, length], padded on the right
    row: tf.Tensor  # [placeholders], in reading order
    column: tf.Tensor
    source_columns: tf.Tensor  # [rows, source]: where each source token went, or 0 if nowhere


def lay_out(batch: Batch, classes: int, vocabulary: int) -> Windows:
    """`vocabulary` is the reader's size, from which the ids of the target's context start."""
    is_class = ids.is_class(batch.target, classes)
    line, position = tf.unstack(tf.cast(tf.where(is_class), tf.int32), 2, axis=1)
    source_length, target_length = (ids.lengths(x) - 1 for x in (batch.source, batch.target))
    room = tf.gather(tf.maximum(0, target_length - SENTENCE), line)
    start = tf.minimum(tf.maximum(0, position // STRETCH - 1) * STRETCH, room)
    width = tf.shape(batch.target)[1]
    keys, row = tf.unique(line * width + start)
    lines, starts = keys // width, keys % width

    source, context, target = (tf.gather(x, lines) for x in batch)
    source_length, target_length = tf.gather(source_length, lines), tf.gather(target_length, lines)
    # The source is cut at the same share of its length.
    middle = (starts + tf.minimum(target_length, SENTENCE) // 2) * source_length
    source_start = middle // tf.maximum(target_length, 1) - SENTENCE // 2
    source_start = tf.maximum(0, tf.minimum(source_start, source_length - SENTENCE))
    target_context = tf.where(context >= vocabulary, context - vocabulary, ids.PAD)

    def marks(*tokens: int) -> tf.Tensor:
        return tf.tile([list(tokens)], [tf.size(lines), 1])

    before = [
        marks(OPEN),
        _last(_words(tf.where(context < vocabulary, context, ids.PAD))),
        _stretch(_words(source), source_start),
        marks(CLOSE, CLOSE),
        _last(tf.where(tf.equal(target_context, ids.GAP), MASK, _words(target_context))),
    ]
    target = tf.where(tf.gather(is_class, lines), MASK, _words(target))
    tokens = ids.join([*before, _stretch(target, starts), marks(CLOSE)])
    offset = tf.gather(ids.lengths(tf.concat(before, axis=1)), row)
    is_read = tf.cast(tf.not_equal(before[2], ids.PAD), tf.int32)
    columns = tf.cumsum(is_read, axis=1) + ids.lengths(before[1])[:, None]
    return Windows(tokens, row, offset + position - start, is_read * columns)


def _words(tokens: tf.Tensor) -> tf.Tensor:
    return tf.where(tokens < ids.FIRST_CLASS, ids.PAD, tokens)


def _last(tokens: tf.Tensor) -> tf.Tensor:
    to_end = tf.cumsum(tf.cast(tf.not_equal(tokens, ids.PAD), tf.int32), axis=1, reverse=True)
    return tf.where(to_end <= CONTEXT, tokens, ids.PAD)


def _stretch(tokens: tf.Tensor, starts: tf.Tensor) -> tf.Tensor:
    columns = tf.range(tf.shape(tokens)[1]) - starts[:, None]
    return tf.where((columns >= 0) & (columns < SENTENCE), tokens, ids.PAD)
