"""The arithmetic of one GRU step, for the encoders and the decoder."""

from typing import Any

import tensorflow as tf


@tf.custom_gradient
def gru_update(fed: tf.Tensor, recurrent: tf.Tensor, state: tf.Tensor) -> Any:
    """A GRU's next state from W x + b and U s + b', both `[batch, 3 * units]`.

    The order (update, reset, candidate) and the reset after the product are Keras' and cuDNN's.
    """
    fed_update, fed_reset, fed_candidate = tf.split(fed, 3, axis=1)
    own_update, own_reset, own_candidate = tf.split(recurrent, 3, axis=1)
    update = tf.sigmoid(fed_update + own_update)
    reset = tf.sigmoid(fed_reset + own_reset)
    candidate = tf.tanh(fed_candidate + reset * own_candidate)
    change = state - candidate

    def gradient(d_next: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
        d_state = d_next * update
        d_candidate = tf.raw_ops.TanhGrad(y=candidate, dy=d_next - d_state)
        d_update = tf.raw_ops.SigmoidGrad(y=update, dy=d_next * change)
        d_reset = tf.raw_ops.SigmoidGrad(y=reset, dy=d_candidate * own_candidate)
        d_fed = tf.concat([d_update, d_reset, d_candidate], axis=1)
        return d_fed, tf.concat([d_update, d_reset, d_candidate * reset], axis=1), d_state

    return candidate + update * change, gradient
