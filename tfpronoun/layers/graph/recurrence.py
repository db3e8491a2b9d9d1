"""The time loop of every recurrent layer.

Autodiff would form each weight's gradient a step at a time: a thin product and a pass over the
whole matrix per step. `unroll` leaves the weights out of the backward loop and forms each gradient
afterwards, as one product over all steps.
"""

import functools
from collections.abc import Callable, Mapping
from typing import Any

import tensorflow as tf

from tfpronoun.layers.graph import loops, stacks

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


def unroll(
    step: Step,
    state: tf.Tensor,
    kernels: Named,
    offsets: Named,
    inputs: Named,
    constants: Named | None = None,
) -> Named:
    """Runs `step` along the first axis of the sequences, and stacks its outputs.

    A step gets its slices of `inputs` and of `constants`; the latter have no gradient.
    """
    length = tf.shape(next(iter(offsets.values())))[0]
    operands: Named = {}  # What each kernel multiplied at every step; known after the loop.
    tapped = {name: _tap(offsets[name], kernels[name], operands, name) for name in kernels}
    transposed = {name: tf.linalg.matrix_transpose(kernel) for name, kernel in kernels.items()}
    sequences = (tapped, inputs)
    firsts = tf.nest.map_structure(lambda x: x[0], sequences)  # Only for their shapes and types.

    def run(time: tf.Tensor, state: tf.Tensor, slices: tuple[Named, Named]) -> tuple[Named, Named]:
        seen: Named = {}

        def product(name: str, operand: tf.Tensor) -> tf.Tensor:
            if name in seen:
                raise ValueError(f"a step may use the product {name!r} only once")
            seen[name] = _disguise(operand)
            return add(slices[0][name], _multiply_fixed(operand, kernels[name], transposed[name]))

        given = slices[1] | {key: tf.stop_gradient(x[time]) for key, x in (constants or {}).items()}
        products = {name: functools.partial(product, name) for name in kernels}
        return step(products, state, given), seen

    def body(time: tf.Tensor, previous: tf.Tensor, unread: Any, written: Any) -> tuple[Any, ...]:
        popped = [stacks.pop(*pair) for pair in zip(unread, tf.nest.flatten(firsts), strict=True)]
        results = run(time, previous, tf.nest.pack_sequence_as(sequences, [x for _, x in popped]))
        written = tf.nest.map_structure(stacks.push, written, results)
        following = tf.ensure_shape(results[0]["state"], state.shape)
        return following, [rest for rest, _ in popped], written

    # One step is traced apart to learn what a step gives; it never runs.
    specimen = tf.function(lambda: run(tf.constant(0), state, firsts), autograph=False)
    results = specimen.get_concrete_function().structured_outputs
    unread = [stacks.of(x) for x in tf.nest.flatten(sequences)]
    written = tf.nest.map_structure(lambda x: stacks.empty(x, length), results)
    *_, written = loops.repeat(length, body, (state, unread, written))
    outputs, seen = tf.nest.map_structure(stacks.to_tensor, written, results)
    operands.update({name: tf.bitcast(x, kernels[name].dtype) for name, x in seen.items()})
    return outputs


def _disguise(operand: tf.Tensor) -> tf.Tensor:
    """As integers, for which autodiff makes no zeros; but a GPU would keep those on the host."""
    if tf.config.get_visible_devices("GPU"):
        return tf.stop_gradient(operand)
    return tf.bitcast(operand, tf.int32 if operand.dtype.size == 4 else tf.int16)


def _multiply_fixed(operand: tf.Tensor, kernel: tf.Tensor, transposed: tf.Tensor) -> tf.Tensor:
    """A product with no gradient for its kernel.

    Backwards it uses a kernel transposed once, which is faster than transposing in each product.
    """

    @tf.custom_gradient
    def product(operand: tf.Tensor) -> Any:
        gradient = functools.partial(multiply, kernel=transposed)
        return multiply(operand, tf.stop_gradient(kernel)), gradient

    return product(operand)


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
