"""The pipeline of `masked-lm`: the same inputs, limits and answers, with no search."""

import dataclasses

import tensorflow as tf

from tfpronoun.nn import ids
from tfpronoun.nn.ids import Batch
from tfpronoun.nn.pipeline import Costs, Pipeline

_BUDGET = 1_024
"""Tokens in one chunk: enough for large products, and few enough for little padding."""


@dataclasses.dataclass(frozen=True, eq=False)
class MaskedPipeline(Pipeline):
    signatures = ("serving_default",)

    def fill(self, batch: Batch) -> tf.Tensor:
        return self.model.fill(batch)

    def costs(self, batch: Batch, counts: tf.Tensor) -> Costs:
        # A mask's logits, a megabyte, take the memory of several tokens.
        return Costs(sum(map(ids.lengths, batch)) + 4 * counts, tf.minimum(counts, 1), _BUDGET)
