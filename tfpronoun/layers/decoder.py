"""The decoder in three parts: what is computed once, one recurrent step, and the readout.

Training (`unroll`) and the searches (`advance`) both run the same `step`.
"""

import functools
from collections.abc import Collection
from typing import NamedTuple

import keras
import tensorflow as tf

from tfpronoun.graph import recurrence
from tfpronoun.graph.gru import gru_update
from tfpronoun.graph.mode import INFERENCE, Mode
from tfpronoun.graph.recurrence import Named, Products
from tfpronoun.graph.tiles import Tiles
from tfpronoun.layers.attention import Attention, Memory
from tfpronoun.layers.base import Layer, Projection, over_time
from tfpronoun.layers.variants import VARIANTS


class Annotated(NamedTuple):
    annotations: tf.Tensor  # [length, batch, 2 * units]
    lengths: tf.Tensor  # [batch]


class Prepared(NamedTuple):
    """All that does not change from step to step."""

    state: tf.Tensor  # s₀: [batch, units]
    memories: dict[str, Memory]
    values: Named  # Each attention's annotations: [batch, length, 2 * units]
    kernels: Named


class Decoder(Layer):
    def __init__(
        self,
        variant: str,
        embedding: int,
        encoder: int,
        context_encoder: int,
        units: int,
        name: str | None = None,
    ) -> None:
        sizes = {"embedding": embedding, "encoder": encoder, "context_encoder": context_encoder}
        super().__init__(name, variant=variant, units=units, **sizes)
        widths = {"token": embedding, "previous": units, "state": units}
        widths |= {"source": 2 * encoder, "context": 2 * context_encoder}

        def reading(*keys: str) -> dict[str, int]:
            return {key: widths[key] for key in keys}

        self.variant = VARIANTS[variant](widths)
        self.initial = Projection(reading("source"), units)
        self.source_attention = Attention(
            reading("token", "previous"), 2 * encoder, encoder, "source"
        )
        if self.variant.reads_context:
            self.context_attention = Attention(
                reading("token", "previous", "source"),
                2 * context_encoder,
                context_encoder,
                "context",
            )
        self.fed = Projection(reading("token", *self.variant.feeds), 3 * units, name="fed")
        self.recurrent = Projection(reading("previous"), 3 * units, name="recurrent")
        self.recurrent.previous.assign(keras.initializers.Orthogonal()((units, 3 * units)))
        self.hidden = Projection(reading("token", "state", *self.variant.feeds), embedding)

    @property
    def _attentions(self) -> list[Attention]:
        """In order, since context attention reads c_i."""
        context = [self.context_attention] if self.variant.reads_context else []
        return [self.source_attention, *context]

    @property
    def _step_layers(self) -> list[Projection]:
        queries = [attention.query for attention in self._attentions]
        return [*queries, *self.variant.step_layers(), self.fed, self.recurrent]

    def prepare(self, sentences: dict[str, Annotated]) -> Prepared:
        """`sentences` holds the `source` and, for a variant that reads it, the `context`."""
        values = {key: tf.transpose(s.annotations, [1, 0, 2]) for key, s in sentences.items()}
        source, lengths = values["source"], sentences["source"].lengths
        shares = tf.sequence_mask(lengths, tf.shape(source)[1], source.dtype)
        shares /= tf.cast(lengths[:, None], source.dtype)
        return Prepared(
            state=tf.tanh(self.initial({"source": recurrence.multiply(shares, source)})),
            memories={a.name: a.remember(*sentences[a.name]) for a in self._attentions},
            values=values,
            kernels={layer.name: layer.kernel(source.dtype) for layer in self._step_layers},
        )

    def step(
        self, memories: dict[str, Memory], products: Products, state: tf.Tensor, masks: Named
    ) -> Named:
        """From s_{i-1} to s_i. The token y is in the products' offsets."""
        at = {"previous": state}
        for attention in self._attentions:  # Eq. 3–5, then eq. 6.
            key = attention.name
            at[key], at[f"{key}_attention"] = attention.step(products, memories[key], at)
        fed = self.variant.to_state(products, at)
        fed |= {key: fed[key] * mask for key, mask in masks.items()}
        at["state"] = gru_update(
            self.fed.step(products, fed), self.recurrent.step(products, at), state
        )
        return at

    def readout(self, at: Named, mode: Mode = INFERENCE) -> tf.Tensor:
        """The hidden layer of g, for any number of steps laid out as `[rows, width]`."""
        return mode.drop("readout", tf.tanh(self.hidden(at | self.variant.to_readout(at))))

    def unroll(
        self, prepared: Prepared, tokens: tf.Tensor, mode: Mode, keep: Collection[str] = ()
    ) -> Named:
        """Steps along known tokens, `[time, batch, embedding]`.

        Gives what the readout needs, and whatever else of a step `keep` names.
        """
        tokens = mode.drop("token", tokens)
        steps = tf.shape(tokens)[:2]
        offsets = {layer.name: over_time(layer.offset, tokens) for layer in self._step_layers}
        for key, values in prepared.values.items():
            offsets[key] = tf.zeros([steps[0], steps[1], values.shape[2]], values.dtype)
        masks = {
            key: mode.mask(f"fed {key}", tf.shape(offsets[key]))
            for key in self.variant.feeds
            if mode.dropout
        }
        kept = {"state", *self.variant.readout_reads, *keep}

        def step(products: Products, state: tf.Tensor, masks: Named) -> Named:
            at = self.step(prepared.memories, products, state, masks)
            return {key: value for key, value in at.items() if key in kept}

        # Σ α_j h_j is a product too, whose kernel is the annotations: their gradient also waits.
        kernels = prepared.kernels | prepared.values
        return recurrence.unroll(step, prepared.state, kernels, offsets, {}, constants=masks) | {
            "token": tokens
        }

    def advance(
        self, prepared: Prepared, sentences: tf.Tensor, token: tf.Tensor, state: tf.Tensor
    ) -> Named:
        """One step of a search. `sentences` is sorted, and gives each row its sentence."""
        products = {
            layer.name: functools.partial(
                _affine, layer.offset(token), prepared.kernels[layer.name]
            )
            for layer in self._step_layers
        }
        tiles = Tiles(sentences)
        for key, values in prepared.values.items():
            products[key] = functools.partial(tiles.weighted_sum, values)
        memories = {key: memory.take(sentences) for key, memory in prepared.memories.items()}
        return self.step(memories, products, state, {}) | {"token": token}


def _affine(offset: tf.Tensor, kernel: tf.Tensor, inputs: tf.Tensor) -> tf.Tensor:
    return offset + tf.matmul(inputs, kernel)
