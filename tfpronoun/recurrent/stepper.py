"""What a search needs of a model."""

from typing import Protocol

import tensorflow as tf

from tfpronoun.layers.fast import Prepared
from tfpronoun.layers.graph.ids import Batch
from tfpronoun.layers.graph.recurrence import Named


class Stepper(Protocol):
    """A model that decodes one token at a time."""

    classes: int

    def encode(self, batch: Batch) -> Prepared:
        """All that does not change from step to step."""

    def advance(
        self, prepared: Prepared, sentences: tf.Tensor, tokens: tf.Tensor, states: tf.Tensor
    ) -> Named:
        """One step for each row, after its token. `sentences` gives each row its sentence."""

    def readout(self, steps: Named) -> tf.Tensor:
        """What the output layer reads after those steps: `[rows, width]`."""

    def output_layer(self) -> tuple[tf.Tensor, tf.Tensor]:
        """The `[vocabulary, width]` table, and the bias."""

    def logits(self, steps: Named, plain: bool = False) -> tf.Tensor:
        """`[rows, vocabulary]`, for the token that follows those steps."""
