"""The whole network, p(Y | X, X₋₁), on token ids."""

import contextlib
import dataclasses
from collections.abc import Collection, Iterator
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from tfpronoun.core.config import ModelConfig
from tfpronoun.layers import ClassHead, Encoder, fast
from tfpronoun.layers.base import Layer, Shape, read, serializable
from tfpronoun.layers.encoder import annotate
from tfpronoun.layers.fast import Annotated, Prepared
from tfpronoun.layers.graph import ids, shapes, softmax
from tfpronoun.layers.graph.ids import Batch
from tfpronoun.layers.graph.mode import INFERENCE, Mode
from tfpronoun.layers.graph.recurrence import Named
from tfpronoun.layers.head import classify
from tfpronoun.layers.registry import find_variant
from tfpronoun.models.network import Network
from tfpronoun.recurrent.gaps import Gapped, lay_out


class Embedding(Layer):
    """Ours, as Keras' reads its table sparsely, and would store it under another name."""

    def __init__(self, vocabulary: int, units: int, name: str) -> None:
        super().__init__(units, name=name)
        # Rows of length 3. With length 1 a small model needs four times the steps to use context.
        initializer = keras.initializers.RandomNormal(stddev=3 * units**-0.5)
        self.table = self.add_weight((vocabulary, units), initializer, name="table")
        self.build((None, None))

    def call(self, inputs: tf.Tensor) -> tf.Tensor:
        """Ids of any shape to `[..., units]`."""
        return tf.gather(read(self.table), inputs)

    def compute_output_shape(self, input_shape: Shape) -> Shape:
        """That of the ids, and `units`."""
        return (*input_shape, self.units)


@contextlib.contextmanager
def _in_float32() -> Iterator[None]:
    """Keeps the caller's own dtype policy from the layers made here: `Mode` chooses their type."""
    policy = keras.config.dtype_policy()
    keras.config.set_dtype_policy("float32")
    try:
        yield
    finally:
        keras.config.set_dtype_policy(policy)


@serializable
class Model(Network):
    """Embeddings, the encoders of the source and the context, a variant, and the output layer."""

    @_in_float32()
    def __init__(
        self, config: ModelConfig, source_vocabulary: int, target_vocabulary: int, classes: int
    ) -> None:
        super().__init__(classes, name=config.variant.replace("/", "_"))
        self._config = config
        variant, width = find_variant(config.variant), config.embedding
        self.reads_context = variant.reads_context
        # The source's table serves the context too.
        self.source_embedding = Embedding(source_vocabulary, width, "source_embedding")
        self.target_embedding = Embedding(target_vocabulary, width, "target_embedding")
        self.source_encoder = Encoder(config.encoder, name="source_encoder")
        if self.reads_context:
            self.context_encoder = Encoder(config.context_encoder, name="context_encoder")
        for encoder in self._encoders().values():
            encoder.build((None, None, width))
        self.decoder = variant(config.decoder, name="decoder")
        widths = (width, 2 * config.encoder, 2 * config.context_encoder)
        self.decoder.build(*((None, None, each) for each in widths))
        self.output_embedding = (
            None if config.tie_output else Embedding(target_vocabulary, width, "output_embedding")
        )
        self.output_bias = self.add_weight((target_vocabulary,), "zeros", name="output_bias")
        self.head = None
        if config.head and classes:
            self.head = ClassHead(config.head, classes, name="head")
            self.head.build((None, None, width), (None, None, width))
        self.build()

    def call(self, inputs: Named) -> tf.Tensor:
        """The logits, through the layers' own `call`; the methods below are the fast path.

        `inputs` holds ids, padded with 0 on the right: `source`, `context` (unless the variant
        reads none), and `previous`, the token before each target token, all `[batch, any length]`.
        Gives `[batch, target, vocabulary]`.
        """
        sentences = {}
        for side, encoder in self._encoders().items():
            mask = sentences[f"{side}_mask"] = tf.not_equal(inputs[side], ids.PAD)
            sentences[side] = encoder(tf.gather(self._table(side), inputs[side]), mask=mask)
        hidden = self.decoder(self.target_embedding(inputs["previous"]), **sentences)
        return softmax.logits(hidden, *self.output_layer())

    def compute_loss(
        self, x: Named, y: tf.Tensor, y_pred: tf.Tensor, *args: Any, **kwargs: Any
    ) -> tf.Tensor:
        """For `fit`: the compiled loss, and the head's mean cross-entropy at the classes in `y`."""
        loss = super().compute_loss(x, y, y_pred, *args, **kwargs)
        if self.head is None:
            return loss
        context = x.get("context", x["source"][:, :0])
        losses, text = self._head_losses(
            Batch(*(tf.cast(tokens, tf.int32) for tokens in (x["source"], context, y)))
        )
        count = tf.reduce_sum(tf.cast(text.real, tf.float32))
        return loss + tf.math.divide_no_nan(tf.reduce_sum(losses), count)

    def get_config(self) -> dict[str, Any]:
        """The arguments that make this model again."""
        return {
            "config": dataclasses.asdict(self._config),
            "source_vocabulary": self.source_embedding.table.shape[0],
            "target_vocabulary": self.target_embedding.table.shape[0],
            "classes": self.classes,
        }

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> "Model":
        """The model that `get_config` describes."""
        sizes = (config[key] for key in ("source_vocabulary", "target_vocabulary", "classes"))
        return cls(ModelConfig(**config["config"]), *sizes)

    def class_axes(self) -> dict[str, tuple[int, int]]:
        """The target's tokens begin with the classes."""
        tables = ("target_embedding/table", "output_embedding/table", "output_bias")
        head = {"head/logits/hidden": (1, 0), "head/logits/bias": (0, 0)}
        return dict.fromkeys(tables, (0, ids.FIRST_CLASS)) | head

    def summary(self, *args: Any, **kwargs: Any) -> None:
        """As Keras prints it, with the decoder's attentions and gates."""
        super().summary(*args, **{"expand_nested": True} | kwargs)

    def _encoders(self) -> dict[str, Encoder]:
        context = {"context": self.context_encoder} if self.reads_context else {}
        return {"source": self.source_encoder} | context

    def _table(self, side: str) -> tf.Tensor:
        table = read(self.source_embedding.table)
        if side == "context" and self._config.target_context:  # See `Reader` for its ids.
            return tf.concat([table, read(self.target_embedding.table)], axis=0)
        return table

    def encode(self, batch: Batch, mode: Mode = INFERENCE) -> Prepared:
        """All that does not change from step to step."""
        sentences = {}
        for side, encoder in self._encoders().items():
            tokens = getattr(batch, side)
            embedded = tf.cast(tf.gather(self._table(side), tf.transpose(tokens)), mode.dtype)
            embedded = mode.drop(side, embedded)  # Outside the cell, where cuDNN allows it.
            lengths = ids.lengths(tokens)
            sentences[side] = Annotated(annotate(encoder, embedded, lengths, mode.cudnn), lengths)
        return fast.prepare(self.decoder, sentences)

    def follow(
        self, batch: Batch, start: tf.Tensor, mode: Mode = INFERENCE, keep: Collection[str] = ()
    ) -> Named:
        """Runs the decoder along the target. Gives its steps as `[target * batch, width]`."""
        previous = tf.concat([start[None], tf.transpose(batch.target)[:-1]], axis=0)
        tokens = tf.cast(self.target_embedding(previous), mode.dtype)
        steps = fast.unroll(self.decoder, self.encode(batch, mode), tokens, mode, keep)
        rows = tf.size(previous)
        return {key: tf.reshape(x, [rows, x.shape[2] or -1]) for key, x in steps.items()}

    def advance(
        self, prepared: Prepared, sentences: tf.Tensor, tokens: tf.Tensor, states: tf.Tensor
    ) -> Named:
        """One step of a search, after `tokens`."""
        return fast.advance(
            self.decoder, prepared, sentences, self.target_embedding(tokens), states
        )

    def output_layer(self, dtype: tf.DType = tf.float32) -> tuple[tf.Tensor, tf.Tensor]:
        """The `[vocabulary, embedding]` table, and the bias."""
        table = (self.output_embedding or self.target_embedding).table
        return read(table, dtype), read(self.output_bias, dtype)

    def readout(self, steps: Named) -> tf.Tensor:
        """What the output layer reads: `[rows, embedding]`."""
        return fast.readout(self.decoder, steps)

    def logits(self, steps: Named, plain: bool = False) -> tf.Tensor:
        """`[rows, vocabulary]`. In the plain view, `END` is the only reserved token left.

        Training teaches the model to avoid the others there; this makes sure of it.
        """
        table, bias = self.output_layer()
        if plain:
            token = np.arange(bias.shape[0])
            allowed = (token >= ids.FIRST_CLASS + self.classes) | (token == ids.END)
            bias = tf.where(allowed, bias, -1e9)
        return softmax.logits(self.readout(steps), table, bias)

    def classify(
        self, batch: Batch, mode: Mode = INFERENCE, static_shapes: bool = False
    ) -> tuple[tf.Tensor, Gapped]:
        """The head's log-probabilities, `[batch, gaps, classes]`, and their gaps."""
        assert self.head is not None
        text = self._gapped(batch, static_shapes)
        target, source = (
            (tf.cast(embed(tf.transpose(tokens)), mode.dtype), tf.not_equal(tokens, ids.PAD))
            for embed, tokens in (
                (self.target_embedding, text.target),
                (self.source_embedding, text.source),
            )
        )
        logits = classify(self.head, target, source, text.gaps, text.pronouns, mode)
        return tf.nn.log_softmax(logits), text

    def _gapped(self, batch: Batch, static_shapes: bool) -> Gapped:
        if not self.reads_context:
            batch = batch._replace(context=batch.context[:, :0])
        return lay_out(batch, self.classes, self.source_embedding.table.shape[0], static_shapes)

    def counted(self, target: tf.Tensor, start: tf.Tensor) -> tf.Tensor:
        """The tokens that the loss is over."""
        is_decoded = tf.not_equal(target, ids.PAD) & tf.not_equal(start, ids.HEAD_ONLY)[:, None]
        return is_decoded | ids.is_class(target, self.classes)

    def cross_entropy(
        self,
        batch: Batch,
        start: tf.Tensor,
        weights: tf.Tensor,
        mode: Mode = INFERENCE,
        static_shapes: bool = False,
    ) -> tuple[tf.Tensor, tf.Tensor]:
        """The cross-entropy summed with `[batch, target]` weights, and summed without.

        It is the decoder's at every token, and the head's at every placeholder.
        """
        if self.head is None:
            return self._decoder_loss(batch, start, weights, mode, static_shapes)
        losses, text = self._head_losses(batch, mode, static_shapes)
        own = tf.gather(weights, text.columns, batch_dims=1)
        sums = tf.reduce_sum(losses * own), tf.reduce_sum(losses)
        if not mode.decodes:
            return sums
        is_decoded = tf.not_equal(start, ids.HEAD_ONLY)
        batch = batch._replace(target=tf.where(is_decoded[:, None], batch.target, ids.PAD))
        if not static_shapes:  # If there is no such row, one that is all padding stands in.
            count = tf.maximum(1, tf.reduce_sum(tf.cast(is_decoded, tf.int32)))
            rows = tf.argsort(tf.cast(~is_decoded, tf.float32), stable=True)[:count]
            batch = Batch(*(tf.gather(x, rows) for x in batch))
            start, weights = tf.gather(start, rows), tf.gather(weights, rows)
        decoded = self._decoder_loss(batch, start, weights, mode, static_shapes)
        return sums[0] + decoded[0], sums[1] + decoded[1]

    def _head_losses(
        self, batch: Batch, mode: Mode = INFERENCE, static_shapes: bool = False
    ) -> tuple[tf.Tensor, Gapped]:
        """`[batch, gaps]`, with 0 where a gap is not real, as its token is then no class."""
        found, text = self.classify(batch, mode, static_shapes)
        labels = tf.gather(batch.target, text.columns, batch_dims=1) - ids.FIRST_CLASS
        return -tf.reduce_sum(found * tf.one_hot(labels, self.classes), axis=2), text

    def _decoder_loss(
        self, batch: Batch, start: tf.Tensor, weights: tf.Tensor, mode: Mode, static_shapes: bool
    ) -> tuple[tf.Tensor, tf.Tensor]:
        """Padding never reaches the readout, unless XLA needs `static_shapes`."""
        steps = self.follow(batch, start, mode)
        labels, weights = (tf.reshape(tf.transpose(x), [-1]) for x in (batch.target, weights))
        if not static_shapes:
            real = ids.where(tf.not_equal(labels, ids.PAD))
            filler = [[0, shapes.to_multiple(tf.size(real), 32) - tf.size(real)]]
            labels = tf.pad(tf.gather(labels, real), filler, constant_values=ids.PAD)
            real = tf.pad(real, filler)
            steps, weights = tf.nest.map_structure(lambda x: tf.gather(x, real), (steps, weights))
        counted = tf.cast(tf.not_equal(labels, ids.PAD), tf.float32)
        hidden = fast.readout(self.decoder, steps, mode)
        output = (*self.output_layer(mode.dtype), labels)
        if mode.sampled_softmax:
            reserved = ids.FIRST_CLASS + self.classes
            output = softmax.sample(*output, mode.sampled_softmax, reserved, mode.seed)
        total, losses = softmax.cross_entropy(hidden, *output, weights * counted)
        return total, tf.reduce_sum(losses * counted)
