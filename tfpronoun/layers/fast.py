"""A decoder's fast path, in three parts: what is computed once, one step, and the readout.

Training (`unroll`) and the searches (`advance`) run the step of `Decoder.call`, on its weights. But
they are time-major, and take every product that does not depend on the state out of the loop.
"""

import functools
from collections.abc import Collection
from typing import NamedTuple

import tensorflow as tf

from tfpronoun.layers.attention import Memory
from tfpronoun.layers.base import over_time, walk
from tfpronoun.layers.decoder import Decoder
from tfpronoun.layers.graph import recurrence
from tfpronoun.layers.graph.mode import INFERENCE, Mode
from tfpronoun.layers.graph.recurrence import Named, Products
from tfpronoun.layers.graph.tiles import Tiles
from tfpronoun.layers.projection import Projection, Step


class Annotated(NamedTuple):
    """Sentences as an encoder's fast path gives them."""

    annotations: tf.Tensor  # [length, batch, 2 * units]
    lengths: tf.Tensor  # [batch]


class Prepared(NamedTuple):
    """All that does not change from step to step."""

    state: tf.Tensor  # s₀: [batch, units]
    memories: dict[str, Memory]
    values: Named  # Each attention's annotations: [batch, length, 2 * units]
    kernels: Named


def prepare(decoder: Decoder, sentences: dict[str, Annotated]) -> Prepared:
    """`sentences` holds the `source` and, for a variant that reads it, the `context`."""
    values = {key: tf.transpose(s.annotations, [1, 0, 2]) for key, s in sentences.items()}
    source, lengths = values["source"], sentences["source"].lengths
    shares = tf.sequence_mask(lengths, tf.shape(source)[1], source.dtype)
    shares /= tf.cast(lengths[:, None], source.dtype)
    return Prepared(
        state=decoder.initial({"source": recurrence.multiply(shares, source)}),
        memories={k: a._remember(*sentences[k]) for k, a in decoder._attentions().items()},
        values=values,
        kernels={key: layer._kernel(source.dtype) for key, layer in _projections(decoder).items()},
    )


def unroll(
    decoder: Decoder, prepared: Prepared, tokens: tf.Tensor, mode: Mode, keep: Collection[str] = ()
) -> Named:
    """Steps along known tokens, `[time, batch, embedding]`.

    Gives what the readout needs, and whatever else of a step `keep` names.
    """
    tokens = mode.drop("token", tokens)
    time, batch = tf.shape(tokens)[0], tf.shape(tokens)[1]
    offsets = {k: over_time(layer._offset, tokens) for k, layer in _projections(decoder).items()}
    for key, values in prepared.values.items():
        offsets[key] = tf.zeros([time, batch, values.shape[2]], values.dtype)
    masks = {
        key: mode.mask(f"fed {key}", [time, batch, decoder.fed.kernels[key].shape[0]])
        for key in decoder.fed.reads
        if mode.dropout and key != "token"
    }

    def step(products: Products, state: tf.Tensor, given: Named) -> Named:
        tensors = {"previous": state} | {key: given[key] for key in inputs}
        found = _step(decoder, prepared.memories, products, tensors, {k: given[k] for k in masks})
        return {key: x for key, x in found.items() if key in decoder._kept or key in keep}

    inputs = {"token": tokens} if decoder._step_reads_token else {}
    # Σ α_j h_j is a product too, whose kernel is the annotations: their gradient also waits.
    kernels = prepared.kernels | prepared.values
    steps = recurrence.unroll(step, prepared.state, kernels, offsets, inputs, constants=masks)
    return steps | {"token": tokens}


def advance(
    decoder: Decoder, prepared: Prepared, sentences: tf.Tensor, token: tf.Tensor, state: tf.Tensor
) -> Named:
    """One step of a search. `sentences` is sorted, and gives each row its sentence."""
    products = {
        key: functools.partial(_affine, layer._offset(token), prepared.kernels[key])
        for key, layer in _projections(decoder).items()
    }
    tiles = Tiles(sentences)
    for key, values in prepared.values.items():
        products[key] = functools.partial(tiles.weighted_sum, values)
    memories = {key: memory.take(tiles.sentences) for key, memory in prepared.memories.items()}
    return _step(decoder, memories, products, {"previous": state, "token": token}, {})


def readout(decoder: Decoder, steps: Named, mode: Mode = INFERENCE) -> tf.Tensor:
    """The hidden layer of g, for any number of steps laid out as `[rows, width]`."""
    return mode.drop("readout", decoder._readout(steps))


def _projections(decoder: Decoder) -> dict[str, Projection]:
    """Those that run once in every step, by their paths."""
    wanted = {"source_attention/query", "context_attention/query", "fed", "recurrent"}
    found = {part: path for path, part in walk(decoder) if path in {*wanted, *decoder._projected}}
    return {path: layer for layer, path in found.items()}  # A layer with two paths stands once.


def _step(
    decoder: Decoder, memories: dict[str, Memory], products: Products, tensors: Named, masks: Named
) -> Named:
    def attend(side: str, step: Step) -> tuple[tf.Tensor, tf.Tensor]:
        return decoder._attentions()[side]._recall(step, memories[side], products[side])

    own = {layer: products[key] for key, layer in _projections(decoder).items()}
    return decoder._step(Step(tensors, own), attend, masks)


def _affine(offset: tf.Tensor, kernel: tf.Tensor, inputs: tf.Tensor) -> tf.Tensor:
    return offset + tf.matmul(inputs, kernel)
