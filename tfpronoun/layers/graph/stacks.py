"""Stacks of tensors that a loop pops its inputs from and pushes its outputs onto.

With `tf.TensorArray`, autodiff fills every array of the loop with zeros and adds arrays at each
step. The gradient of a pop is a push, and that of a push a pop, which move no data.
"""

import tensorflow as tf


def of(sequence: tf.Tensor) -> tf.Tensor:
    """A stack from which the slices of `[time, ...]` pop in order."""
    shape = tf.shape(sequence)
    rows = tf.reverse(tf.reshape(sequence, [1, shape[0], -1]), [1])  # The form with a fast kernel.
    reversed_sequence = tf.ensure_shape(tf.reshape(rows, shape), sequence.shape)
    return tf.raw_ops.TensorListFromTensor(
        tensor=reversed_sequence, element_shape=_sizes(sequence.shape[1:])
    )


def empty(like: tf.Tensor, capacity: tf.Tensor) -> tf.Tensor:
    """A stack for tensors of the shape and type of `like`."""
    return tf.raw_ops.EmptyTensorList(
        element_shape=_sizes(like.shape), max_num_elements=capacity, element_dtype=like.dtype
    )


def push(stack: tf.Tensor, item: tf.Tensor) -> tf.Tensor:
    """The stack with one more item."""
    return tf.raw_ops.TensorListPushBack(input_handle=stack, tensor=item)


def pop(stack: tf.Tensor, like: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """The rest, and the item."""
    rest, item = tf.raw_ops.TensorListPopBack(**_reading(stack, like))
    item.set_shape(like.shape)
    return rest, item


def to_tensor(stack: tf.Tensor, like: tf.Tensor) -> tf.Tensor:
    """All that was pushed, in order, as `[time, ...]`."""
    sequence = tf.raw_ops.TensorListStack(**_reading(stack, like))
    sequence.set_shape([None, *like.shape])
    return sequence


def _reading(stack: tf.Tensor, like: tf.Tensor) -> dict[str, object]:
    return {"input_handle": stack, "element_shape": _sizes(like.shape), "element_dtype": like.dtype}


def _sizes(shape: tf.TensorShape) -> tf.Tensor:
    """In int32, the only type for which the server has these kernels."""
    return tf.constant([-1 if size is None else size for size in shape], tf.int32)
