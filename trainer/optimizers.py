"""Adam and Adadelta, as one fused kernel per weight.

Each replica applies the same reduced and clipped gradient to its own copy of the weights. Keras'
optimisers would all-reduce a second time, and make a dozen passes over each weight where these
kernels make one. The tests hold the two to the same results.
"""

import abc
from collections.abc import Mapping

import tensorflow as tf


class Optimizer(abc.ABC):
    """Keeps two slots for each weight, under the names that checkpoints store."""

    slot_names: tuple[str, str]

    def __init__(self, weights: Mapping[str, tf.Variable]) -> None:
        """Call it in the strategy's scope."""
        self._weights = weights
        self.slots = {
            f"{slot}/{name}": tf.Variable(tf.zeros(weight.shape), trainable=False)
            for slot in self.slot_names
            for name, weight in weights.items()
        }

    def apply(self, gradients: Mapping[str, tf.Tensor], rate: tf.Tensor, count: tf.Tensor) -> None:
        """Makes update number `count`, from 1. The gradients must be dense."""
        for name, weight in self._weights.items():
            first, second = (self.slots[f"{slot}/{name}"].handle for slot in self.slot_names)
            self._update(weight.handle, first, second, gradients[name], rate, count)

    @abc.abstractmethod
    def _update(self, *tensors: tf.Tensor) -> None: ...


class Adam(Optimizer):
    """Kingma and Ba's."""

    slot_names = ("momentum", "velocity")

    def _update(self, *tensors: tf.Tensor) -> None:
        weight, momentum, velocity, gradient, rate, count = tensors
        beta1, beta2 = 0.9, 0.98
        tf.raw_ops.ResourceApplyAdam(
            var=weight,
            m=momentum,
            v=velocity,
            beta1_power=beta1**count,
            beta2_power=beta2**count,
            lr=rate,
            beta1=beta1,
            beta2=beta2,
            epsilon=1e-8,
            grad=gradient,
        )


class Adadelta(Optimizer):
    """Zeiler's, which the paper uses."""

    slot_names = ("squared_gradient", "squared_update")

    def _update(self, *tensors: tf.Tensor) -> None:
        weight, squared_gradient, squared_update, gradient, rate, _ = tensors
        tf.raw_ops.ResourceApplyAdadelta(
            var=weight,
            accum=squared_gradient,
            accum_update=squared_update,
            lr=rate,
            rho=0.95,
            epsilon=1e-6,
            grad=gradient,
        )


OPTIMIZERS: dict[str, type[Optimizer]] = {"adam": Adam, "adadelta": Adadelta}
