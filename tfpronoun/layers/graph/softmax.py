"""The output layer's arithmetic, which is most of a small model's work.

Logits are made a block of rows at a time and never kept, so they stay in the processor's cache and
a long batch with a large vocabulary needs little memory.
"""

from typing import Any

import tensorflow as tf

from tfpronoun.layers.graph import loops, shapes

_BLOCK_ROWS = 512
_LARGEST_EXPONENT = 60.0
"""A float32 ends near e to the ±88, which leaves room for all the terms that count in a sum."""


def logits(hidden: tf.Tensor, table: tf.Tensor, bias: tf.Tensor) -> tf.Tensor:
    """`[rows, width]` and `[vocabulary, width]` to float32 `[rows, vocabulary]`."""
    return tf.cast(tf.nn.bias_add(tf.matmul(hidden, table, transpose_b=True), bias), tf.float32)


def log_probabilities(scores: tf.Tensor, labels: tf.Tensor) -> tf.Tensor:
    """The log-softmax of `[rows, vocabulary]` at `[rows, k]` labels.

    The fused softmax kernel is three times as fast as log-softmax, but its result can underflow.
    """
    chosen = tf.gather(tf.nn.softmax(scores), labels, batch_dims=1)
    return tf.cond(
        tf.reduce_all(chosen > 1e-30),
        lambda: tf.math.log(chosen),
        lambda: tf.gather(tf.nn.log_softmax(scores), labels, batch_dims=1),
    )


def sample(
    table: tf.Tensor, bias: tf.Tensor, labels: tf.Tensor, size: int, always: int, seed: tf.Tensor
) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
    """An output layer of about `size` tokens, and the labels' places in it (Jean et al. 2015).

    It has the labels, the first `always` tokens, and others drawn at random. Each of those stands
    for its share of all that are left out, so the softmax's denominator is right on average.
    """
    vocabulary = table.shape[0]
    counts = tf.math.unsorted_segment_sum(tf.ones_like(labels, tf.float32), labels, vocabulary)
    is_sure = (counts > 0) | (tf.range(vocabulary) < always)
    sure = tf.reduce_sum(tf.cast(is_sure, tf.int32))
    kept = tf.minimum(vocabulary, tf.maximum(size, shapes.to_multiple(2 * sure, 256)))
    luck = tf.random.stateless_uniform([vocabulary], seed) + tf.cast(is_sure, tf.float32)
    tokens = tf.math.top_k(luck, kept, sorted=False).indices
    share = tf.cast(tf.maximum(1, vocabulary - sure) / tf.maximum(1, kept - sure), tf.float32)
    bias += tf.cast(tf.where(is_sure, 0.0, tf.math.log(share)), bias.dtype)
    places = tf.scatter_nd(tokens[:, None], tf.range(kept), [vocabulary])
    return tf.gather(table, tokens), tf.gather(bias, tokens), tf.gather(places, labels)


class Scorer:
    """The output layer, laid out once for a loop that asks it about a few labels at every turn.

    A product with a table that is already transposed starts in half the time, and with the bias as
    the table's last row, only the exponential and its sum pass over `[rows, vocabulary]`.
    """

    def __init__(self, table: tf.Tensor, bias: tf.Tensor) -> None:
        self._rows = tf.concat([table, bias[:, None]], axis=1)
        self._columns = tf.transpose(self._rows)

    def log_probabilities(self, hidden: tf.Tensor, labels: tf.Tensor) -> tf.Tensor:
        """Of `[rows, k]` labels, after `[rows, width]`."""
        hidden = tf.concat([hidden, tf.ones([tf.shape(hidden)[0], 1])], axis=1)
        chosen = tf.reduce_sum(tf.gather(self._rows, labels) * hidden[:, None], axis=2)
        total = tf.reduce_sum(tf.exp(tf.matmul(hidden, self._columns)), axis=1, keepdims=True)
        log_total = tf.math.log(total)

        def out_of_range() -> tf.Tensor:
            every = tf.nn.log_softmax(tf.matmul(hidden, self._columns))
            return tf.gather(every, labels, batch_dims=1)

        in_range = tf.reduce_all(tf.square(log_total) < _LARGEST_EXPONENT**2)
        return tf.cond(in_range, lambda: chosen - log_total, out_of_range)


@tf.custom_gradient
def cross_entropy(
    hidden: tf.Tensor, table: tf.Tensor, bias: tf.Tensor, labels: tf.Tensor, weights: tf.Tensor
) -> Any:
    """Σ weight × loss, and each row's loss for reporting. Only the sum has a gradient.

    That gradient, weight × (p − one-hot), is formed while each block of p is at hand. Its two terms
    are taken apart, so that nothing but the softmax passes over `[rows, vocabulary]`.
    """
    rows, dtype = tf.shape(hidden)[0], hidden.dtype
    count = rows // _BLOCK_ROWS + 1
    size = rows // count + 1
    # Rows of weight 0 fill the last block. The last column of `weighted` gives the bias's gradient.
    scale = tf.cast(weights[:, None], dtype)
    weighted = tf.concat([hidden * scale, scale], axis=1)
    blocks = [
        tf.reshape(tf.pad(x, [[0, count * size - rows], [0, 0]]), [count, size, x.shape[1]])
        for x in (hidden, weighted, labels[:, None])
    ]
    blocks[2] = tf.cast(blocks[2], tf.int64)  # A GPU would slice int32 on the host.

    def block(i: tf.Tensor, chosen: Any, expected: Any, d_output: tf.Tensor) -> tuple[Any, ...]:
        hidden, weighted, labels = (x[i] for x in blocks)
        p = tf.nn.softmax(logits(hidden, table, bias))
        chosen = chosen.write(i, tf.gather(p, labels, batch_dims=1))
        p = tf.cast(p, dtype)
        d_output += tf.cast(tf.matmul(weighted, p, transpose_a=True), tf.float32)
        return chosen, expected.write(i, tf.matmul(p, table)), d_output

    lists = tf.TensorArray(tf.float32, count), tf.TensorArray(dtype, count)
    zeros = tf.zeros([table.shape[1] + 1, tf.shape(table)[0]])
    chosen, expected, d_output = loops.repeat(count, block, (*lists, zeros), at_once=1)
    losses = -tf.math.log(tf.reshape(chosen.stack(), [-1])[:rows] + 1e-37)

    def gradient(d_sum: tf.Tensor, _: tf.Tensor) -> tuple[tf.Tensor | None, ...]:
        d_hidden = tf.reshape(expected.stack(), [-1, table.shape[1]])[:rows]
        d_hidden = (d_hidden - tf.gather(table, labels)) * scale * tf.cast(d_sum, dtype)
        d_both = tf.tensor_scatter_nd_sub(
            tf.transpose(d_output), labels[:, None], tf.cast(weighted, tf.float32)
        )
        d_both = tf.cast(d_both * d_sum, dtype)
        return d_hidden, d_both[:, :-1], d_both[:, -1], None, None

    return (tf.reduce_sum(losses * weights), losses), gradient
