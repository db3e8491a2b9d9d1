"""What the trainer needs of a model, whatever its family."""

import abc
from typing import Any

import keras
import tensorflow as tf

from tfpronoun.layers.base import named_weights
from tfpronoun.layers.graph.ids import Batch
from tfpronoun.layers.graph.mode import INFERENCE, Mode


class Network(keras.Model):
    """A Keras model on token ids, which has its weights as soon as it is made."""

    reads_context = True

    def __init__(self, classes: int, name: str) -> None:
        super().__init__(name=name, dtype="float32", autocast=False)
        self.classes = classes

    def build(self, *_: Any) -> None:
        """There is nothing left to build."""

    def named_weights(self) -> dict[str, tf.Variable]:
        """Those that training changes, under the names that checkpoints store."""
        return named_weights(self)

    def class_axes(self) -> dict[str, tuple[int, int]]:
        """For each named weight that has an entry per class: the axis, and the first's index."""
        return {}

    @abc.abstractmethod
    def counted(self, target: tf.Tensor, start: tf.Tensor) -> tf.Tensor:
        """Which tokens of `[batch, target]` the loss is over."""

    @abc.abstractmethod
    def cross_entropy(
        self,
        batch: Batch,
        start: tf.Tensor,
        weights: tf.Tensor,
        mode: Mode = INFERENCE,
        static_shapes: bool = False,
    ) -> tuple[tf.Tensor, tf.Tensor]:
        """The loss summed with `[batch, target]` weights, and summed without."""
