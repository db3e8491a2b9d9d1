"""The whole network, p(Y | X, X₋₁), on token ids."""

import dataclasses
from collections.abc import Collection
from typing import Any

import tensorflow as tf

from tfpronoun.core.config import ModelConfig
from tfpronoun.graph import ids, shapes, softmax
from tfpronoun.graph.ids import Batch
from tfpronoun.graph.mode import INFERENCE, Mode
from tfpronoun.graph.recurrence import Named
from tfpronoun.layers.base import Embedding, Layer, read
from tfpronoun.layers.decoder import Annotated, Decoder, Prepared
from tfpronoun.layers.encoder import Encoder


class Model(Layer):
    def __init__(
        self,
        config: ModelConfig,
        source_vocabulary: int,
        target_vocabulary: int,
        classes: int,
        name: str | None = None,
    ) -> None:
        sizes = {"source_vocabulary": source_vocabulary, "target_vocabulary": target_vocabulary}
        super().__init__(name, config=dataclasses.asdict(config), classes=classes, **sizes)
        self.classes, self._reads_target_context = classes, config.target_context
        width = config.embedding
        self.decoder = Decoder(
            config.variant, width, config.encoder, config.context_encoder, config.decoder
        )
        self.source_embedding = Embedding(source_vocabulary, width)  # For the context too.
        self.target_embedding = Embedding(target_vocabulary, width)
        self.source_encoder = Encoder(width, config.encoder, "source")
        if self.reads_context:
            self.context_encoder = Encoder(width, config.context_encoder, "context")
        self.output_embedding = None if config.tie_output else Embedding(target_vocabulary, width)
        self.output_bias = self.add_weight((target_vocabulary,), "zeros", name="output_bias")

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> "Model":
        arguments = dict(config)
        return cls(ModelConfig(**arguments.pop("config")), **arguments)

    @property
    def reads_context(self) -> bool:
        return bool(self.decoder.variant.reads_context)

    def encode(self, batch: Batch, mode: Mode = INFERENCE) -> Prepared:
        def annotate(encoder: Encoder, tokens: tf.Tensor, table: tf.Tensor) -> Annotated:
            embedded = tf.cast(tf.gather(table, tf.transpose(tokens)), mode.dtype)
            lengths = ids.lengths(tokens)
            return Annotated(encoder(embedded, lengths, mode=mode), lengths)

        table = read(self.source_embedding.table)
        sentences = {"source": annotate(self.source_encoder, batch.source, table)}
        if self.reads_context:
            if self._reads_target_context:  # Its ids follow the source's: see `Reader`.
                table = tf.concat([table, read(self.target_embedding.table)], axis=0)
            sentences["context"] = annotate(self.context_encoder, batch.context, table)
        return self.decoder.prepare(sentences)

    def follow(
        self, batch: Batch, start: tf.Tensor, mode: Mode = INFERENCE, keep: Collection[str] = ()
    ) -> Named:
        """Runs the decoder along the target. Gives its steps as `[target * batch, width]`."""
        previous = tf.concat([start[None], tf.transpose(batch.target)[:-1]], axis=0)
        tokens = tf.cast(self.target_embedding(previous), mode.dtype)
        steps = self.decoder.unroll(self.encode(batch, mode), tokens, mode, keep)
        rows = tf.size(previous)
        return {key: tf.reshape(x, [rows, x.shape[2] or -1]) for key, x in steps.items()}

    def advance(
        self, prepared: Prepared, sentences: tf.Tensor, tokens: tf.Tensor, states: tf.Tensor
    ) -> Named:
        """One step of a search, after `tokens`."""
        return self.decoder.advance(prepared, sentences, self.target_embedding(tokens), states)

    def output_layer(self, dtype: tf.DType = tf.float32) -> tuple[tf.Tensor, tf.Tensor]:
        table = (self.output_embedding or self.target_embedding).table
        return read(table, dtype), read(self.output_bias, dtype)

    def logits(self, steps: Named, plain: bool = False) -> tf.Tensor:
        """`[rows, vocabulary]`. In the plain view, `END` is the only reserved token left.

        Training teaches the model to avoid the others there; this makes sure of it.
        """
        table, bias = self.output_layer()
        if plain:
            token = tf.range(tf.size(bias))
            allowed = (token >= ids.FIRST_CLASS + self.classes) | tf.equal(token, ids.END)
            bias = tf.where(allowed, bias, -1e9)
        return softmax.logits(self.decoder.readout(steps), table, bias)

    def counted(self, target: tf.Tensor) -> tf.Tensor:
        """The tokens that the loss is over."""
        return tf.not_equal(target, ids.PAD)

    def loss(
        self,
        batch: Batch,
        start: tf.Tensor,
        weights: tf.Tensor,
        mode: Mode = INFERENCE,
        static_shapes: bool = False,
    ) -> tuple[tf.Tensor, tf.Tensor]:
        """The cross-entropy summed with `[batch, target]` weights, and summed without.

        Padding never reaches the readout, unless XLA needs `static_shapes`.
        """
        steps = self.follow(batch, start, mode)
        labels, weights = (tf.reshape(tf.transpose(x), [-1]) for x in (batch.target, weights))
        if not static_shapes:
            real = ids.where(tf.not_equal(labels, ids.PAD))
            filler = [[0, shapes.to_multiple(tf.size(real), 32) - tf.size(real)]]
            labels = tf.pad(tf.gather(labels, real), filler, constant_values=ids.PAD)
            real = tf.pad(real, filler)
            steps, weights = tf.nest.map_structure(lambda x: tf.gather(x, real), (steps, weights))
        counted = tf.cast(tf.not_equal(labels, ids.PAD), tf.float32)
        hidden = self.decoder.readout(steps, mode)
        total, losses = softmax.cross_entropy(
            hidden, *self.output_layer(mode.dtype), labels, weights * counted
        )
        return total, tf.reduce_sum(losses * counted)
