"""XLM-RoBERTa from KerasHub, with its masked-word head and a layer of our own for tuning."""

import os

import keras
import tensorflow as tf

from tfpronoun.core.config import MASKED_LM, MaskedModelConfig
from tfpronoun.core.errors import InputError
from tfpronoun.core.tasks import Task
from tfpronoun.graph import ids
from tfpronoun.graph.ids import Batch
from tfpronoun.graph.mode import INFERENCE, Mode
from tfpronoun.graph.recurrence import Named
from tfpronoun.layers.base import read
from tfpronoun.models.masked import windows
from tfpronoun.models.masked.spellings import Spellings
from tfpronoun.models.masked.tokenizer import PretrainedTokenizer
from tfpronoun.models.network import Network
from tfpronoun.process import extras

# The model's ids are SentencePiece's plus one, but for these. Its last id is the mask.
_OPEN, _PAD, _CLOSE, _UNKNOWN = range(4)
_HEAD = ("dense.weight", "dense.bias", "layer_norm.weight", "layer_norm.bias", "bias")
_ALIGNING_DEPTH, _SHARPNESS = 2 / 3, 50.0
"""The share of the layers after which states are compared, and the scale of their cosines."""


class MaskedModel(Network):
    """Its tuned weights are those of the top layers and of `adjust`, which starts at zero."""

    def __init__(
        self, config: MaskedModelConfig, folder: str, task: Task, tokenizer: PretrainedTokenizer
    ) -> None:
        super().__init__(len(task.classes), name=MASKED_LM)
        self._first_piece, self._vocabulary = tokenizer.first_piece, tokenizer.size
        self._backbone, head = _load(folder)
        layers, pieces = self._backbone.transformer_layers, tokenizer.pieces()
        if config.tuned_layers > len(layers):
            raise InputError(f"it has {len(layers)} layers; lower model.tuned_layers", folder)
        if self._backbone.vocabulary_size != len(pieces) + 2:
            raise InputError("its weights do not match the model's vocabulary", folder)
        self._first_tuned = len(layers) - config.tuned_layers
        self._head = [self.add_weight(x.shape, "zeros", trainable=False) for x in head]
        for weight, value in zip(self._head, head, strict=True):
            weight.assign(value)
        self._spellings = Spellings(task, {piece: n for n, piece in enumerate(pieces, 1)})
        shape = (self._backbone.hidden_dim + 1, self.classes)  # The last row is the bias.
        self.adjust = self.add_weight(shape, "zeros", name="adjust")
        self.build()

    def call(self, inputs: Named) -> tf.Tensor:
        """`fill`, for the ids of `source`, `context` and `target`, each `[batch, any length]`."""
        return self.fill(Batch(**inputs))

    def named_weights(self) -> dict[str, tf.Variable]:
        """Only the tuned ones."""
        layers = self._backbone.transformer_layers[self._first_tuned :]
        named = {weight.path: weight.value for layer in layers for weight in layer.weights}
        return {"adjust": self.adjust.value} | named

    def fill(self, batch: Batch) -> tf.Tensor:
        """Log-probabilities `[placeholders, classes]`, in reading order."""
        tokens, row, column, _ = windows.lay_out(batch, self.classes, self._vocabulary)
        tokens = self._own_ids(tokens)

        def at(values: tf.Tensor, offset: int = 0) -> tf.Tensor:
            return tf.gather_nd(values, tf.stack([row, column + offset], axis=1))

        hidden = at(self._encode(tokens))  # The output layer sees nothing but the masks.
        found = tf.gather(tf.nn.softmax(self._logits(hidden)), self._spellings.ids, axis=1)
        untuned = self._spellings.log_probabilities(found, at(tokens, -1), at(tokens, 1))
        adjust = read(self.adjust)
        return tf.nn.log_softmax(untuned + tf.matmul(hidden, adjust[:-1]) + adjust[-1])

    def similarity(self, batch: Batch) -> tf.Tensor:
        """`[placeholders, source]` shares: how like each source token's state the mask's is."""
        tokens, row, column, columns = windows.lay_out(batch, self.classes, self._vocabulary)
        depth = round(_ALIGNING_DEPTH * len(self._backbone.transformer_layers))
        states = self._encode(self._own_ids(tokens), depth)
        columns = tf.gather(columns, row)
        masks = tf.gather_nd(states, tf.stack([row, column], axis=1))[:, None]
        source = tf.gather_nd(states, tf.stack([row[:, None] + 0 * columns, columns], axis=2))
        masks, source = (tf.math.l2_normalize(x, axis=2) for x in (masks, source))
        cosines = tf.reduce_sum(masks * source, axis=2)
        shares = tf.nn.softmax(tf.where(columns > 0, _SHARPNESS * cosines, -1e9))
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
        """Over the classes at each placeholder."""
        places = tf.where(self.counted(batch.target))
        labels = tf.one_hot(tf.gather_nd(batch.target, places) - ids.FIRST_CLASS, self.classes)
        losses = -tf.reduce_sum(self.fill(batch) * labels, axis=1)
        return tf.reduce_sum(losses * tf.gather_nd(weights, places)), tf.reduce_sum(losses)

    def _own_ids(self, tokens: tf.Tensor) -> tf.Tensor:
        own = tokens - self._first_piece + 1
        special = {
            self._first_piece: _UNKNOWN,
            ids.PAD: _PAD,
            windows.OPEN: _OPEN,
            windows.CLOSE: _CLOSE,
            windows.MASK: self._backbone.vocabulary_size - 1,
        }
        for ours, theirs in special.items():
            own = tf.where(tf.equal(tokens, ours), theirs, own)
        return own

    def _encode(self, tokens: tf.Tensor, depth: int | None = None) -> tf.Tensor:
        """The backbone's own layers, without dropout, and with no gradient below the tuned ones."""
        backbone, is_real = self._backbone, tf.not_equal(tokens, _PAD)
        # A dense read: a sparse one would make each later dense one a copy of 768 MB.
        states = tf.gather(read(backbone.token_embedding.embeddings), tokens)
        places = read(backbone.embeddings.position_embedding.position_embeddings)
        states = backbone.embeddings_layer_norm(states + places[: tf.shape(tokens)[1]])
        for number, layer in enumerate(backbone.transformer_layers[:depth]):
            states = tf.stop_gradient(states) if number == self._first_tuned else states
            states = layer(states, padding_mask=is_real, training=False)
        return states

    def _logits(self, hidden: tf.Tensor) -> tf.Tensor:
        kernel, bias, scale, shift, output_bias = map(read, self._head)
        hidden = tf.nn.gelu(tf.matmul(hidden, kernel, transpose_b=True) + bias)
        mean, variance = tf.nn.moments(hidden, [1], keepdims=True)
        hidden = tf.nn.batch_normalization(hidden, mean, variance, shift, scale, 1e-5)
        table = read(self._backbone.token_embedding.embeddings)
        return tf.matmul(hidden, table, transpose_b=True) + output_bias


def _load(folder: str) -> tuple[keras.Model, list[tf.Tensor]]:
    """KerasHub converts the backbone, but not the head."""
    import safetensors

    try:
        import keras_hub
    except ImportError as error:
        advice = f"run `{extras.install_command(MASKED_LM)}`"
        raise InputError(f"KerasHub does not work with this Keras ({error}); {advice}") from None
    path = os.path.join(folder, "model.safetensors")
    try:
        with safetensors.safe_open(path, "np") as stored:
            head = [stored.get_tensor(f"lm_head.{name}") for name in _HEAD]
        backbone = keras_hub.models.XLMRobertaBackbone.from_preset(folder, dtype="float32")
    except (safetensors.SafetensorError, KeyError, ValueError) as error:
        detail = " ".join(str(error).split())[:160]
        cause = f"cut off, or without a masked-word head ({detail}); get it again"
        raise InputError(cause, path) from None
    return backbone, head
