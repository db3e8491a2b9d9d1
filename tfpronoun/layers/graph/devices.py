"""Keeps a loop's bookkeeping on the host and its arithmetic on the GPU, with few copies between.

Left alone, TensorFlow computes with int32 on the host, but gathers, selects and casts it on the
GPU, and copies at every change. With no GPU, all that is here costs next to nothing.
"""

import contextlib
from collections.abc import Iterator

import tensorflow as tf


@contextlib.contextmanager
def on_host() -> Iterator[None]:
    """Pins ops to the CPU. Start no loop in it: the whole body would be pinned too."""
    with tf.device("/CPU:0"):
        yield


def send(*vectors: tf.Tensor) -> list[tf.Tensor]:
    """The host's int32 vectors on the device, by one copy. They arrive as int64, which stays."""
    whole, start, parts = tf.cast(tf.concat(vectors, axis=0), tf.int64), 0, []
    for vector in vectors:
        end = start + tf.size(vector)
        parts.append(whole[start:end])
        start = end
    return parts


@on_host()
def to_bits(values: tf.Tensor) -> tf.Tensor:
    """The host's floats as int32, the only numbers that a loop carries in host memory."""
    return tf.bitcast(values, tf.int32)


@on_host()
def from_bits(bits: tf.Tensor) -> tf.Tensor:
    """The floats again."""
    return tf.bitcast(bits, tf.float32)


@contextlib.contextmanager
def shapes_taken_late() -> Iterator[None]:
    """A loop that is differentiated in this scope takes the shapes that it needs on the way back.

    Otherwise the forward loop stacks them, and a stack lies on the GPU: a copy for each shape.
    """
    tf.compat.v1.experimental.output_all_intermediates(True)
    try:
        yield
    finally:
        tf.compat.v1.experimental.output_all_intermediates(None)
