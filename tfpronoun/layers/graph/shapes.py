"""Rounds sizes up, so that ops see few shapes.

oneDNN, which TensorFlow uses on most servers' processors, compiles and keeps a kernel for each
shape. That takes longer than most of our ops run, so a little padding is much cheaper.
"""

import tensorflow as tf

from tfpronoun.layers.graph.devices import on_host


def to_multiple(size: tf.Tensor, step: int) -> tf.Tensor:
    """Rounds up."""
    return (size + step - 1) // step * step


@on_host()
def to_scale(size: tf.Tensor) -> tf.Tensor:
    """0, 4, 8 … 32, then four sizes for each doubling: 40, 48, 56, 64, 80 …"""
    steps = tf.constant([4 * 2**power for power in range(24)])
    step = tf.gather(steps, tf.reduce_sum(tf.cast(size > 8 * steps, tf.int32)))
    return to_multiple(size, step)


def pad_columns(ids: tf.Tensor, length: tf.Tensor) -> tf.Tensor:
    """Pads with zeros on the right, to `length`."""
    return tf.pad(ids, [[0, 0], [0, length - tf.shape(ids)[1]]])
