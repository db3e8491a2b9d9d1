"""The time loop of every recurrent layer, and the GRU's arithmetic.

Autodiff would form each weight's gradient a step at a time: a thin product and a pass over the
whole matrix per step. `unroll` leaves the weights out of the backward loop and forms each gradient
afterwards, as one product over all steps.
"""

from collections.abc import Callable, Mapping
from typing import Any

import tensorflow as tf

Products = Mapping[str, Callable[[tf.Tensor], tf.Tensor]]
"""One step's affine maps by name: x ↦ offset + x · kernel. A step calls each of them once."""

Named = dict[str, tf.Tensor]
Step = Callable[[Products, tf.Tensor, Named], Named]
"""(products, previous state, this step's inputs) to outputs, among which is the new `state`."""


def multiply(inputs: tf.Tensor, kernel: tf.Tensor) -> tf.Tensor:
    """`[batch, in]` times `[in, out]`, or times a kernel for each row: `[batch, in, out]`."""
    if kernel.shape.rank == 2:
        return tf.matmul(inputs, kernel)
    return tf.squeeze(tf.matmul(tf.expand_dims(inputs, 1), kernel), 1)


def unroll(step: Step, state: tf.Tensor, kernels: Named, offsets: Named, inputs: Named) -> Named:
    """Runs `step` along the first axis of `offsets` and `inputs`, and stacks its outputs."""
    length = tf.shape(next(iter(offsets.values())))[0]
    operands: Named = {}  # What each kernel multiplied at every step; known after the loop.
    tapped = {name: _tap(offsets[name], kernels[name], operands, name) for name in kernels}
    sequences = tf.nest.map_structure(_unstack, (tapped, inputs))

    def run(time: tf.Tensor, state: tf.Tensor) -> tuple[Named, Named]:
        offsets, inputs = tf.nest.map_structure(lambda array: array.read(time), sequences)
        seen: Named = {}

        def product(name: str) -> Callable[[tf.Tensor], tf.Tensor]:
            def apply(operand: tf.Tensor) -> tf.Tensor:
                if name in seen:
                    raise ValueError(f"a step may use the product {name!r} only once")
                seen[name] = tf.stop_gradient(operand)
                return add(offsets[name], multiply(operand, tf.stop_gradient(kernels[name])))

            return apply

        return step({name: product(name) for name in kernels}, state, inputs), seen

    def body(time: tf.Tensor, previous: tf.Tensor, arrays: Any) -> tuple[tf.Tensor, tf.Tensor, Any]:
        results = run(time, previous)
        arrays = tf.nest.map_structure(lambda array, x: array.write(time, x), arrays, results)
        return time + 1, tf.ensure_shape(results[0]["state"], state.shape), arrays

    # One step is traced apart to learn what a step gives; it never runs.
    specimen = tf.function(lambda: run(tf.constant(0), state), autograph=False)
    arrays = tf.nest.map_structure(
        lambda x: tf.TensorArray(x.dtype, length, element_shape=x.shape),
        specimen.get_concrete_function().structured_outputs,
    )
    _, _, arrays = tf.while_loop(
        lambda time, *_: time < length, body, (0, state, arrays), maximum_iterations=length
    )
    outputs, seen = tf.nest.map_structure(lambda array: array.stack(), arrays)
    operands.update(seen)
    return outputs


def _unstack(sequence: tf.Tensor) -> tf.TensorArray:
    array = tf.TensorArray(sequence.dtype, tf.shape(sequence)[0], element_shape=sequence.shape[1:])
    return array.unstack(sequence)


def _tap(offsets: tf.Tensor, kernel: tf.Tensor, operands: Named, name: str) -> tf.Tensor:
    """Passes `offsets` on. Their gradient δ is that of the products, so the kernel's is Σ xᵀ δ."""

    @tf.custom_gradient
    def tap(offsets: tf.Tensor, kernel: tf.Tensor) -> Any:
        def gradient(delta: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
            pair = (operands[name], delta)  # [time, batch, in] and [time, batch, out]
            if kernel.shape.rank == 2:
                left, right = (tf.reshape(x, [-1, tf.shape(x)[2]]) for x in pair)
            else:
                left, right = (tf.transpose(x, [1, 0, 2]) for x in pair)
            return delta, tf.matmul(left, right, transpose_a=True)

        return tf.identity(offsets), gradient

    return tap(offsets, kernel)


def add(*terms: tf.Tensor) -> tf.Tensor:
    """Adds tensors of one shape. Unlike `+`, its gradient does not test for broadcasting."""
    return tf.raw_ops.AddN(inputs=terms)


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
