"""XLM-RoBERTa as it chooses among a task's classes, with a layer of our own for tuning."""

import dataclasses
import json
import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import tensorflow as tf

from tfpronoun.core.config import MASKED_LM, MaskedModelConfig
from tfpronoun.core.io import schema
from tfpronoun.core.tasks import Task
from tfpronoun.data.tasks import build_task
from tfpronoun.layers.base import read, serializable
from tfpronoun.layers.graph import ids
from tfpronoun.layers.graph.ids import Batch
from tfpronoun.layers.graph.mode import INFERENCE, Mode
from tfpronoun.layers.graph.recurrence import Named
from tfpronoun.models.network import Network
from tfpronoun.xlmr import pretrained, windows
from tfpronoun.xlmr.settings import ALIGNING_DEPTH, COMMON_PIECES, SHARPNESS
from tfpronoun.xlmr.spellings import Spellings
from tfpronoun.xlmr.tokenizer import PretrainedTokenizer
from tfpronoun.xlmr.transformer import Transformer
from tfpronoun.xlmr.vocabulary import CLOSE, OPEN, PAD, UNKNOWN
from tfpronoun.xlmr.weights import Weights


@serializable
class MaskedModel(Network):
    """Its tuned weights are those of the top layers and of `adjust`, which starts at zero."""

    def __init__(
        self,
        config: MaskedModelConfig,
        folder: str,
        task: Task,
        tokenizer: PretrainedTokenizer,
        class_rates: Mapping[str, float],
    ) -> None:
        super().__init__(len(task.classes), name=MASKED_LM)
        described = {"config": dataclasses.asdict(config), "task": dataclasses.asdict(task)}
        self._arguments = json.dumps(described | {"class_rates": dict(class_rates)})
        rates = class_rates if config.rank else {}
        self._log_rates = [math.log(rates.get(name, 1)) for name in task.classes]
        self._first_piece, self._vocabulary = tokenizer.first_piece, tokenizer.size
        size, self._mask = tokenizer.vocabulary.size, tokenizer.vocabulary.mask
        weights = Weights(folder, size)
        self._spellings = Spellings(task, tokenizer.vocabulary)
        self._elides = np.array([self._spellings.elides(token) for token in range(size)])
        self._common = min(COMMON_PIECES, size) if config.rank else size
        self.encoder = Transformer(weights, config.tuned_layers, config.rank)
        shape = (self.encoder.width + 1, self.classes)  # The last row is the bias.
        self.adjust = self.add_weight(shape, "zeros", name="adjust")
        self.build()

    def call(self, inputs: Named) -> tf.Tensor:
        """`fill`, for the ids of `source`, `context` and `target`, each `[batch, any length]`."""
        return self.fill(Batch(**inputs))

    def named_weights(self) -> dict[str, tf.Variable]:
        """Only the tuned ones."""
        named = {name: weight.value for name, weight in self.encoder.tuned().items()}
        return {"adjust": self.adjust.value} | named

    def get_config(self) -> dict[str, Any]:
        """What makes this model again, together with the pretrained model's files."""
        return json.loads(self._arguments)

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> "MaskedModel":
        """The model that `get_config` describes."""
        model, task = (
            MaskedModelConfig(**config["config"]),
            build_task(schema.Document(config["task"])),
        )
        tokenizer = PretrainedTokenizer(pretrained.vocabularies(model)["source"], len(task.classes))
        return cls(model, pretrained.find(model), task, tokenizer, config["class_rates"])

    def class_axes(self) -> dict[str, tuple[int, int]]:
        """The pretrained layers know nothing of classes."""
        return {"adjust": (1, 0)}

    def fill(self, batch: Batch) -> tf.Tensor:
        """Log-probabilities `[placeholders, classes]`, in reading order."""
        spellings, found = self._spellings, []
        hidden, before, after = self._read(batch)
        for length, spelt in spellings.ids.items():
            states = hidden if length == 1 else self._read(self._widened(batch, length))[0]
            found.append(self._shares(states, spelt))
        is_joined = tf.reduce_any(tf.equal(before[:, None], spellings.joiners), axis=1)
        elides = tf.gather(self._elides, after)
        is_joined, elides = (tf.cast(x[:, None], tf.float32) for x in (is_joined, elides))
        untuned = spellings.by_class(tf.concat(found, axis=1), is_joined, elides, tf.maximum)
        adjust = read(self.adjust)
        return tf.nn.log_softmax(tf.math.log(untuned) + tf.matmul(hidden, adjust[:-1]) + adjust[-1])

    def similarity(self, batch: Batch) -> tf.Tensor:
        """`[placeholders, source]` shares: how like each source token's state the mask's is."""
        tokens, row, column, columns = windows.lay_out(batch, self.classes, self._vocabulary)
        is_real = tf.not_equal(tokens, ids.PAD)
        places = tf.cast(tf.where(is_real), tf.int32)
        depth = round(ALIGNING_DEPTH * self.encoder.depth)
        states = self.encoder(self._own_ids(tokens), is_real, places, depth=depth)
        states = tf.scatter_nd(places, states, [*tf.unstack(tf.shape(tokens)), self.encoder.width])
        columns = tf.gather(columns, row)
        masks = tf.gather_nd(states, tf.stack([row, column], axis=1))[:, None]
        source = tf.gather_nd(states, tf.stack([row[:, None] + 0 * columns, columns], axis=2))
        masks, source = (tf.math.l2_normalize(x, axis=2) for x in (masks, source))
        cosines = tf.reduce_sum(masks * source, axis=2)
        shares = tf.nn.softmax(tf.where(columns > 0, SHARPNESS * cosines, -1e9))
        return tf.where(columns > 0, shares, 0.0)

    def counted(self, target: tf.Tensor, start: tf.Tensor) -> tf.Tensor:
        """The placeholders."""
        return ids.is_class(target, self.classes)

    def cross_entropy(
        self,
        batch: Batch,
        start: tf.Tensor,
        weights: tf.Tensor,
        mode: Mode = INFERENCE,
        static_shapes: bool = False,
    ) -> tuple[tf.Tensor, tf.Tensor]:
        """Over the classes at each placeholder.

        With a rank, the rates at which the classes are drawn are part of the loss, so the model
        does not learn them and keeps the priors of the whole data.
        """
        places = tf.where(ids.is_class(batch.target, self.classes))
        labels = tf.one_hot(tf.gather_nd(batch.target, places) - ids.FIRST_CLASS, self.classes)
        drawn = tf.nn.log_softmax(self.fill(batch) + tf.constant(self._log_rates))
        losses = -tf.reduce_sum(drawn * labels, axis=1)
        return tf.reduce_sum(losses * tf.gather_nd(weights, places)), tf.reduce_sum(losses)

    def _read(self, batch: Batch) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
        """Each mask's top state, and the tokens before and after it."""
        tokens, row, column, _ = windows.lay_out(batch, self.classes, self._vocabulary)
        tokens = self._own_ids(tokens)
        at, before, after = (tf.stack([row, column + n], axis=1) for n in (0, -1, 1))
        hidden = self.encoder(tokens, tf.not_equal(tokens, PAD), at)
        return hidden, tf.gather_nd(tokens, before), tf.gather_nd(tokens, after)

    def _widened(self, batch: Batch, length: int) -> Batch:
        """With so many masks at each placeholder."""
        more = tf.where(ids.is_class(batch.target, self.classes), batch.target, ids.PAD)
        wide = tf.stack([batch.target] + [more] * (length - 1), axis=2)
        wide = tf.reshape(wide, tf.shape(batch.target) * [1, length])
        return batch._replace(target=ids.join([wide]))

    def _shares(self, hidden: tf.Tensor, spelt: np.ndarray) -> tf.Tensor:
        """`[placeholders, spellings]`, from the states of as many masks as each has pieces."""
        rare, length = np.unique(spelt[spelt >= self._common]), spelt.shape[1]
        found = tf.nn.log_softmax(self.encoder.logits(hidden, self._common, rare.tolist()))
        columns = np.where(spelt < self._common, spelt, self._common + np.searchsorted(rare, spelt))
        pieces = [tf.gather(found[n::length], columns[:, n], axis=1) for n in range(length)]
        return tf.exp(tf.add_n(pieces) / length)

    def _own_ids(self, tokens: tf.Tensor) -> tf.Tensor:
        own = tokens - self._first_piece + 1
        special = {
            self._first_piece: UNKNOWN,
            ids.PAD: PAD,
            windows.OPEN: OPEN,
            windows.CLOSE: CLOSE,
            windows.MASK: self._mask,
        }
        for ours, theirs in special.items():
            own = tf.where(tf.equal(tokens, ours), theirs, own)
        return own
