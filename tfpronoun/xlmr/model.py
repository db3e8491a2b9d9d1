"""XLM-RoBERTa as it chooses among a task's classes, with a layer of our own for tuning."""

import math
from collections.abc import Mapping

import tensorflow as tf

from tfpronoun.core.config import MASKED_LM, MaskedModelConfig
from tfpronoun.core.errors import InputError
from tfpronoun.core.tasks import Task
from tfpronoun.layers.base import read
from tfpronoun.layers.graph import ids
from tfpronoun.layers.graph.ids import Batch
from tfpronoun.layers.graph.mode import INFERENCE, Mode
from tfpronoun.layers.graph.recurrence import Named
from tfpronoun.models.network import Network
from tfpronoun.xlmr import windows
from tfpronoun.xlmr.settings import ALIGNING_DEPTH, COMMON_PIECES, SHARPNESS
from tfpronoun.xlmr.spellings import Spellings
from tfpronoun.xlmr.tokenizer import PretrainedTokenizer
from tfpronoun.xlmr.transformer import Transformer
from tfpronoun.xlmr.vocabulary import CLOSE, OPEN, PAD, UNKNOWN
from tfpronoun.xlmr.weights import Weights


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
        rates = class_rates if config.rank else {}
        self._log_rates = [math.log(rates.get(name, 1)) for name in task.classes]
        self._first_piece, self._vocabulary = tokenizer.first_piece, tokenizer.size
        pieces = tokenizer.pieces()
        weights, self._mask = Weights(folder), len(pieces) + 1
        if config.tuned_layers > (depth := len(weights.layers)):
            raise InputError(f"it has {depth} layers; lower model.tuned_layers", folder)
        if len(weights.table) != self._mask + 1:
            raise InputError("its weights do not match the model's vocabulary", folder)
        self._spellings = Spellings(task, {piece: n for n, piece in enumerate(pieces, 1)})
        self._common = min(COMMON_PIECES, self._mask + 1) if config.rank else self._mask + 1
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

    def fill(self, batch: Batch) -> tf.Tensor:
        """Log-probabilities `[placeholders, classes]`, in reading order."""
        tokens, row, column, _ = windows.lay_out(batch, self.classes, self._vocabulary)
        tokens = self._own_ids(tokens)

        def at(values: tf.Tensor, offset: int = 0) -> tf.Tensor:
            return tf.gather_nd(values, tf.stack([row, column + offset], axis=1))

        hidden = self.encoder(tokens, tf.not_equal(tokens, PAD), tf.stack([row, column], axis=1))
        rare = [n for n in self._spellings.ids if n >= self._common]
        columns = [self._common + rare.index(n) if n in rare else n for n in self._spellings.ids]
        shares = tf.nn.softmax(self.encoder.logits(hidden, self._common, rare))
        found = tf.gather(shares, columns, axis=1)
        untuned = self._spellings.log_probabilities(found, at(tokens, -1), at(tokens, 1))
        adjust = read(self.adjust)
        return tf.nn.log_softmax(untuned + tf.matmul(hidden, adjust[:-1]) + adjust[-1])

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

    def counted(self, target: tf.Tensor) -> tf.Tensor:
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
        places = tf.where(self.counted(batch.target))
        labels = tf.one_hot(tf.gather_nd(batch.target, places) - ids.FIRST_CLASS, self.classes)
        drawn = tf.nn.log_softmax(self.fill(batch) + tf.constant(self._log_rates))
        losses = -tf.reduce_sum(drawn * labels, axis=1)
        return tf.reduce_sum(losses * tf.gather_nd(weights, places)), tf.reduce_sum(losses)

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
