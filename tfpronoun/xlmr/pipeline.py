"""The pipeline of `masked-lm`: the same inputs, limits and answers, with no search."""

import dataclasses

import tensorflow as tf

from tfpronoun.layers.graph import ids, shapes
from tfpronoun.layers.graph.ids import Batch
from tfpronoun.layers.graph.loops import in_chunks
from tfpronoun.layers.graph.recurrence import Named
from tfpronoun.models.pipeline import Costs, Pipeline, placeholders_of

_BUDGET = 1_024
"""Tokens in one chunk: enough for large products, and few enough for little padding."""


@dataclasses.dataclass(frozen=True, eq=False)
class MaskedPipeline(Pipeline):
    """Fills all placeholders of a row in one pass."""

    def fill(self, batch: Batch) -> tf.Tensor:
        """By the masked-word head."""
        return self.model.fill(batch)

    def look_back(self, batch: Batch, probabilities: tf.Tensor) -> Named:
        """Its many heads make no one attention, so the likeness of its states stands for that."""
        counts, width = self.count_placeholders(batch.target), tf.shape(batch.source)[1]

        def look(rows: tf.Tensor, shares: tf.Tensor) -> tf.Tensor:
            found = shapes.pad_columns(self.model.similarity(batch.take(rows, step=1)), width)
            return tf.tensor_scatter_nd_update(shares, placeholders_of(rows, counts), found)

        shares = tf.zeros([tf.size(counts), tf.shape(probabilities)[1], width])
        return {
            "source_tokens": tf.gather(tf.constant(self.reader.source.names), batch.source),
            "source_attention": in_chunks(look, shares, *self.costs(batch, counts)),
        }

    def costs(self, batch: Batch, counts: tf.Tensor) -> Costs:
        """A row costs its tokens, once."""
        # A mask's logits, a megabyte, take the memory of several tokens.
        return Costs(sum(map(ids.lengths, batch)) + 4 * counts, tf.minimum(counts, 1), _BUDGET)
