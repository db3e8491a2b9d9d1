"""The pipeline of a recurrent model: it fills by the forced search, and shows its attention."""

import dataclasses

import tensorflow as tf

from tfpronoun.layers.graph import ids
from tfpronoun.layers.graph.ids import Batch
from tfpronoun.layers.graph.loops import in_chunks, put
from tfpronoun.layers.graph.recurrence import Named
from tfpronoun.models.pipeline import Costs, Pipeline, longest_sentence, reading_length
from tfpronoun.recurrent.forced_search import forced_search
from tfpronoun.recurrent.model import Model

BUDGET = 60_000
"""Hypotheses × tokens in one chunk of a batch."""


@dataclasses.dataclass(frozen=True, eq=False)
class RecurrentPipeline(Pipeline):
    """Also scores and translates, if the model was trained with the plain view."""

    model: Model
    has_plain_view: bool = True
    has_decoder: bool = True
    """False if only the class head was trained."""

    signatures = (*Pipeline.signatures, "score", "translate", "n_best")

    def fill(self, batch: Batch) -> tf.Tensor:
        """The weighted mean of the class head's log-probabilities and the forced search's."""
        share = self._head_share
        if share == 0:
            return forced_search(self.model, batch, self.search)
        found, text = self.model.classify(batch)
        found = tf.gather_nd(found, tf.where(text.real))
        if share == 1:
            return found
        searched = forced_search(self.model, batch, self.search)
        return tf.nn.log_softmax(share * found + (1 - share) * searched)

    @property
    def _head_share(self) -> float:
        return 0.0 if self.model.head is None else self.search.head_share

    def costs(self, batch: Batch, counts: tf.Tensor) -> Costs:
        """A row costs its length for each hypothesis."""
        if self._head_share == 1:
            return Costs(longest_sentence(batch), tf.minimum(counts, 1), BUDGET // 8)
        classes = len(self.classes)
        width = tf.maximum(counts, self.search.beam_width or classes)
        return Costs(reading_length(batch), classes * tf.where(counts > 1, width, counts), BUDGET)

    def look_back(self, batch: Batch, probabilities: tf.Tensor) -> Named:
        """What the decoder saw as it read the target with the choices in place."""
        if not self.has_decoder:
            return {}
        model, outputs = self.model, {}
        counts = self.count_placeholders(batch.target)
        size, most, classes = tf.unstack(tf.shape(probabilities), 3)
        chosen = tf.argmax(probabilities, axis=2, output_type=tf.int32)
        filled = tf.tensor_scatter_nd_update(
            batch.target,
            tf.where(ids.is_class(batch.target, classes)),
            ids.FIRST_CLASS + tf.boolean_mask(chosen, tf.sequence_mask(counts, most)),
        )
        batch = batch._replace(target=filled)

        results = {}
        for side in ("source", "context") if model.reads_context else ("source",):
            tokens = getattr(batch, side)
            outputs[f"{side}_tokens"] = self.reader.names(tokens)
            results[f"{side}_attention"] = tf.zeros([size, most, tf.shape(tokens)[1]])
        for gate in model.decoder.gates:
            results |= {gate: tf.zeros([size, most]), f"{gate}_elsewhere": tf.zeros([size])}

        def look(rows: tf.Tensor, results: Named) -> Named:
            found = _inspect(model, batch.take(rows, step=1))
            return {key: put(x, rows, _pad_like(found[key], x)) for key, x in results.items()}

        asked = tf.minimum(counts, 1)
        return outputs | in_chunks(look, results, unrolled_size(batch), asked, BUDGET)


def unrolled_size(batch: Batch) -> tf.Tensor:
    """What a row costs when all its steps are kept: attention at each of them."""
    return longest_sentence(batch) * longest_sentence(batch)


def _inspect(model: Model, batch: Batch) -> Named:
    size, length = tf.unstack(tf.shape(batch.target))
    gates = model.decoder.gates
    attentions = ("source_attention", "context_attention")
    steps = model.follow(batch, tf.fill([size], ids.START_CLASSES), keep=(*attentions, *gates))
    model.decoder.to_readout(steps)  # Adds the readout's gate.
    is_class = ids.is_class(batch.target, model.classes)
    places = tf.where(is_class)
    order = tf.gather_nd(tf.cumsum(tf.cast(is_class, tf.int64), 1, exclusive=True), places)
    slots = tf.stack([places[:, 0], order], axis=1)

    def by_row(x: tf.Tensor) -> tf.Tensor:
        return tf.transpose(tf.reshape(x, [length, size, -1]), [1, 0, 2])

    def at_placeholders(x: tf.Tensor) -> tf.Tensor:
        shape = tf.concat([tf.reduce_max(slots, axis=0) + 1, tf.shape(x, tf.int64)[2:]], axis=0)
        return tf.scatter_nd(slots, tf.gather_nd(x, places), shape)

    found = {key: at_placeholders(by_row(steps[key])) for key in attentions if key in steps}
    others = tf.cast(~is_class & tf.not_equal(batch.target, ids.PAD), tf.float32)
    for gate in gates:
        opening = tf.reduce_mean(by_row(steps[gate]), axis=2)
        found[gate] = at_placeholders(opening)
        found[f"{gate}_elsewhere"] = tf.reduce_sum(opening * others, 1) / tf.reduce_sum(others, 1)
    return found


def _pad_like(chunk: tf.Tensor, whole: tf.Tensor) -> tf.Tensor:
    """Pads every axis but the first to the size that it has in `whole`."""
    missing = tf.concat([[0], (tf.shape(whole) - tf.shape(chunk))[1:]], axis=0)
    return tf.pad(chunk, tf.stack([tf.zeros_like(missing), missing], axis=1))
