"""Strings in, answers out, all inside the graph.

Validation, `predict` and the SavedModel all run these methods, so they cannot differ.
"""

import abc
import dataclasses
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import tensorflow as tf

from tfpronoun.core import limits
from tfpronoun.core.config import SearchConfig
from tfpronoun.core.limits import MAX_BYTES, MAX_PLACEHOLDERS, MAX_TOKENS, MAX_WORK, OK
from tfpronoun.core.tasks import NO_CLASSES
from tfpronoun.layers.graph import ids
from tfpronoun.layers.graph.ids import Batch
from tfpronoun.layers.graph.loops import in_chunks
from tfpronoun.layers.graph.recurrence import Named

if TYPE_CHECKING:
    from tfpronoun.recurrent.text.reader import Reader


class Costs(NamedTuple):
    """What `in_chunks` cuts a batch by."""

    lengths: tf.Tensor
    hypotheses: tf.Tensor
    budget: int


@dataclasses.dataclass(frozen=True, eq=False)
class Pipeline(abc.ABC):
    """What the two families of models share: limits, chunks and the decision rule."""

    model: Any
    reader: "Reader"
    classes: tuple[str, ...]
    search: SearchConfig
    bias: tuple[float, ...] = (0.0,)
    temperature: float = 1.0
    """With `bias`, the terms of the decision rule."""

    signatures: ClassVar[tuple[str, ...]] = ("serving_default", "explain")

    @abc.abstractmethod
    def fill(self, batch: Batch) -> tf.Tensor:
        """Log-probabilities `[placeholders, classes]`, in reading order."""

    @abc.abstractmethod
    def costs(self, batch: Batch, counts: tf.Tensor) -> Costs:
        """For `fill`. `counts` are the rows' placeholders."""

    @abc.abstractmethod
    def look_back(self, batch: Batch, probabilities: tf.Tensor) -> Named:
        """What lies behind the choices: tokens, attention and gates, as far as a model has them."""

    def read(self, texts: Named, placeholders: bool = True) -> tuple[Batch, tf.Tensor]:
        """Token ids, and a status for each row. A refused row is read as three empty sentences.

        Nothing here asserts: a server merges requests' rows, and one must not fail the others.
        """
        if not self.model.reads_context:
            texts = texts | {"context": tf.fill(tf.shape(texts["context"]), "")}
        status = tf.fill(tf.shape(texts["source"]), OK)

        def refuse(bad: tf.Tensor, cause: str) -> tf.Tensor:
            return tf.where(bad & tf.equal(status, OK), cause, status)

        parts = []
        for name in ("source", *self.reader.context_inputs, "target"):
            text = texts[name]
            status = refuse(tf.strings.length(text) > MAX_BYTES, f"{name} {limits.TOO_MANY_BYTES}")
            text = tf.where(tf.equal(status, OK), text, "")
            valid = tf.strings.unicode_transcode(text, "UTF-8", "UTF-8", errors="ignore")
            status = refuse(tf.not_equal(valid, text), f"{name} {limits.NOT_UTF8}")
            encoded = self.reader.encode(name, valid, placeholders)
            counts = encoded.row_lengths()
            status = refuse(counts > MAX_TOKENS + 1, f"{name} {limits.TOO_MANY_TOKENS}")
            longest = tf.clip_by_value(tf.reduce_max(counts), 1, MAX_TOKENS + 1)
            parts.append(encoded.to_tensor(shape=tf.stack([encoded.nrows(), longest])))
        tokens = (parts[0], ids.join(parts[1:-1]) if len(parts) > 3 else parts[1], parts[-1])
        count = self.count_placeholders(tokens[2])
        too_many = count > MAX_PLACEHOLDERS
        status = refuse(too_many, limits.TOO_MANY_PLACEHOLDERS)
        too_large = count * longest_sentence(Batch(*tokens)) > MAX_WORK
        status = refuse(too_large, limits.TOO_MUCH_WORK)
        accepted = tf.equal(status, OK)[:, None]
        empty = (tf.one_hot(0, tf.shape(x)[1], ids.END, ids.PAD) for x in tokens)
        return Batch(
            *(tf.where(accepted, x, e) for x, e in zip(tokens, empty, strict=True))
        ), status

    def count_placeholders(self, target: tf.Tensor) -> tf.Tensor:
        """For each row."""
        return tf.reduce_sum(tf.cast(ids.is_class(target, len(self.classes)), tf.int32), axis=1)

    def choose(self, texts: Named) -> Named:
        """The choices. Rows are padded to the most placeholders with "" and with zeros."""
        if not self.classes:
            return _no_choices(texts)
        batch, status = self.read(texts)
        return self.answer(batch) | {"status": status}

    def explain(self, texts: Named) -> Named:
        """The choices, and what lies behind them."""
        if not self.classes:
            return _no_choices(texts)
        batch, status = self.read(texts)
        outputs = self.answer(batch) | {"status": status}
        return outputs | self.look_back(batch, outputs["probabilities"])

    def answer(self, batch: Batch) -> Named:
        """The classes and their probabilities under the decision rule."""
        counts, classes = self.count_placeholders(batch.target), len(self.classes)
        most = tf.maximum(0, tf.reduce_max(counts))

        def search(rows: tf.Tensor, results: tf.Tensor) -> tf.Tensor:
            places = placeholders_of(rows, counts)
            return tf.tensor_scatter_nd_update(results, places, self.fill(batch.take(rows)))

        results = tf.zeros([tf.size(counts), most, classes])
        results = in_chunks(search, results, *self.costs(batch, counts))
        if any(self.bias) or self.temperature != 1:
            scores = (results + tf.constant(self.bias)) / self.temperature
            results = tf.reshape(
                tf.nn.log_softmax(tf.reshape(scores, [-1, classes])), tf.shape(scores)
            )
        real = tf.sequence_mask(counts, most)
        probabilities = tf.maximum(tf.exp(results), 1e-37)  # Never 0, even by underflow.
        return {
            "classes": tf.where(real, tf.gather(self.classes, tf.argmax(results, axis=2)), ""),
            "probabilities": tf.where(real[:, :, None], probabilities, 0.0),
        }


def _no_choices(texts: Named) -> Named:
    """Each row is refused. The signature is still there, so that a server's client learns why."""
    rows = tf.size(texts["source"])
    return {
        "classes": tf.fill([rows, 0], ""),
        "probabilities": tf.zeros([rows, 0, 0]),
        "status": tf.fill([rows], f"the model {NO_CLASSES}"),
    }


def placeholders_of(rows: tf.Tensor, counts: tf.Tensor) -> tf.Tensor:
    """`[placeholders, 2]`: for each in these rows, its row and its place among the row's."""
    row, index = tf.unstack(tf.where(tf.sequence_mask(tf.gather(counts, rows))), 2, axis=1)
    return tf.stack([tf.gather(rows, row), tf.cast(index, tf.int32)], axis=1)


def reading_length(batch: Batch) -> tf.Tensor:
    """What a row's cost grows with. The floor stands for the softmax, which every row pays."""
    return tf.maximum(tf.maximum(ids.lengths(batch.source), ids.lengths(batch.context)), 16)


def longest_sentence(batch: Batch) -> tf.Tensor:
    """For each row, in tokens."""
    return tf.maximum(reading_length(batch), ids.lengths(batch.target))
