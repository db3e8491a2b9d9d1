"""Graph loops over a changing number of rows."""

from collections.abc import Callable
from typing import Any

import tensorflow as tf

from tfpronoun.layers.graph import ids

_CHUNKS_AT_ONCE = 4
"""Chunks do not wait for each other, which keeps the cores busier than their small ops could."""


def loop(
    condition: Callable[..., tf.Tensor], body: Callable[..., Any], values: Any, at_once: int = 1
) -> Any:
    """`tf.while_loop`, where the first axis of each value may change in length.

    Trace it with unknown batch sizes: the graph optimiser wrongly folds known ones into the body.
    """
    values = tf.nest.map_structure(tf.convert_to_tensor, values)

    def free(value: tf.Tensor) -> tf.TensorShape:
        return tf.TensorShape([None, *value.shape[1:]]) if value.shape.rank else value.shape

    shapes = tf.nest.map_structure(free, values)

    def checked(*values: Any) -> Any:
        return tf.nest.map_structure(tf.ensure_shape, body(*values), shapes)

    return tf.while_loop(
        condition, checked, values, shape_invariants=shapes, parallel_iterations=at_once
    )


def repeat(count: tf.Tensor, body: Callable[..., Any], values: Any, at_once: int = 10) -> Any:
    """`values = body(index, *values)`, `count` times.

    Only XLA is given `maximum_iterations`, by which it sizes its lists. That adds a `LogicalAnd` to
    the condition, which runs on a GPU, so the host would wait for the GPU at every turn.
    """
    return tf.while_loop(
        lambda index, *_: index < count,
        lambda index, *values: (index + 1, *body(index, *values)),
        (0, *values),
        parallel_iterations=at_once,
        maximum_iterations=count if tf.__internal__.get_enclosing_xla_context() else None,
    )[1:]


def put(tensor: tf.Tensor, rows: tf.Tensor, values: tf.Tensor) -> tf.Tensor:
    """`tensor` with some rows replaced."""
    return tf.tensor_scatter_nd_update(tensor, rows[:, None], values)


def rank_in_group(score: tf.Tensor, group: tf.Tensor) -> tf.Tensor:
    """Each row's place among those of its group, from 0 for the best. `group` is sorted."""
    order = tf.argsort(score, direction="DESCENDING", stable=True)
    order = tf.gather(order, tf.argsort(tf.gather(group, order), stable=True))
    return tf.math.invert_permutation(order) - tf.searchsorted(group, group)


def in_chunks(
    body: Callable[[tf.Tensor, Any], Any],
    results: Any,
    lengths: tf.Tensor,
    hypotheses: tf.Tensor,
    budget: int,
) -> Any:
    """Folds `results = body(rows, results)` over chunks of rows of similar length.

    A chunk is as large as it can be while its hypotheses times its longest length stay within
    `budget`, so memory does not grow with the batch. Rows with no hypotheses are left out.
    """
    rows = ids.where(hypotheses > 0)
    rows = tf.gather(rows, tf.argsort(tf.gather(lengths, rows), stable=True))

    def next_chunk(rows: tf.Tensor, results: Any) -> tuple[tf.Tensor, Any]:
        cost = tf.cumsum(tf.cast(tf.gather(hypotheses, rows), tf.int64))
        cost *= tf.cast(tf.gather(lengths, rows), tf.int64)
        size = tf.maximum(1, tf.reduce_sum(tf.cast(cost <= budget, tf.int32)))
        return rows[size:], body(rows[:size], results)

    return loop(lambda rows, _: tf.size(rows) > 0, next_chunk, (rows, results), _CHUNKS_AT_ONCE)[1]
