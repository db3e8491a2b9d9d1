"""`point` and `align` on ONNX Runtime and NumPy, so that `check` starts without TensorFlow."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from tfpronoun.evaluation.decision import normalise
from tfpronoun.pointing import layers_read
from tfpronoun.xlmr.encoder import Encoder, Rows
from tfpronoun.xlmr.settings import ALIGNING_DEPTH

Arrays = Mapping[str, np.ndarray]


class Reading(NamedTuple):
    """What the frozen encoder makes of a window: the pointer's inputs, for all its pronouns."""

    columns: np.ndarray  # [pronouns]
    states: np.ndarray  # [length, width]
    looks: np.ndarray  # [pronouns, length, looks]
    offsets: np.ndarray  # [pronouns, length, 2]


def shapes(units: int, width: int, looks: int) -> dict[str, tuple[int, ...]]:
    """The pointer's arrays."""
    clues = looks + 5  # Two distances in either direction, and the mark of no noun.
    by_state = dict.fromkeys(("query", "key", "pair_query", "pair_key"), (width, units))
    return by_state | {
        "clues": (clues, units),
        "direct": (clues, 1),
        "bias": (units,),
        "output": (units, 1),
    }


def count_looks(depth: int, heads: int) -> int:
    """Two for each head that is read."""
    return 2 * heads * len(layers_read(depth))


def read(encoder: Encoder, pieces: Rows, sentences: Rows, pronouns: Rows) -> Iterator[Reading]:
    """For each window, from one pass through the pretrained layers."""
    layers = layers_read(encoder.depth)
    found = encoder.states_at(pieces, layers, tuned=False)
    attentions = [encoder.attention(rows, layer) for layer, rows in zip(layers, found, strict=True)]
    for states, back, own, *heads in zip(found[-1], sentences, pronouns, *attentions, strict=True):
        columns, attention = np.array(own, int), np.concatenate(heads)
        looks = [attention[:, columns].transpose(1, 2, 0), attention[:, :, columns].T]
        before = columns[:, None] - np.arange(len(states))
        offsets = np.stack([before, np.broadcast_to(back, before.shape)], axis=2)
        yield Reading(columns, states, np.concatenate(looks, axis=2), offsets.astype(np.float32))


def point_at(w: Arrays, reading: Reading) -> np.ndarray:
    """`[pronouns, length]` probabilities, as `layer.Pointer` gives their logarithms."""
    keys = np.tanh(reading.states)
    query, offsets = keys[reading.columns, None], reading.offsets
    is_first = np.zeros_like(offsets[..., :1])
    is_first[:, 0] = 1
    distances = np.log1p(np.maximum(0, np.concatenate([offsets, -offsets], axis=2)))
    clues = [1 + np.log(reading.looks + 1e-4) / 4, distances * (1 - is_first), is_first]
    joined = np.concatenate(clues, axis=2)
    pair = _dot(query, w["pair_query"]) * _dot(keys, w["pair_key"])
    hidden = _dot(joined, w["clues"]) + _dot(keys, w["key"]) + _dot(query, w["query"]) + pair
    scores = _dot(np.tanh(hidden + w["bias"]), w["output"]) + _dot(joined, w["direct"])
    return np.exp(normalise(scores[..., 0]))


def _dot(x: np.ndarray, kernel: np.ndarray) -> np.ndarray:
    """Not through BLAS, whose threads would spin beside ONNX Runtime's."""
    return np.einsum("...w,wu->...u", x, kernel)


def align(encoder: Encoder, *columns: Rows) -> dict[str, list[np.ndarray]]:
    """For each pair of sentences, the cosines `[source words, target words]`.

    `states` compares the words in their sentences, and `meanings` their embeddings alone.
    """
    pieces, words = [*columns[0], *columns[2]], [*columns[1], *columns[3]]
    found = {
        "states": encoder.states(pieces, round(ALIGNING_DEPTH * encoder.depth), tuned=False),
        "meanings": [encoder.weights.rows(np.array(row)) for row in pieces],
    }
    outputs = {}
    for name, rows in found.items():
        units = [_by_word(vectors, own) for vectors, own in zip(rows, words, strict=True)]
        pairs = zip(units[: len(columns[0])], units[len(columns[0]) :], strict=True)
        outputs[name] = [np.einsum("sw,tw->st", source, target) for source, target in pairs]
    return outputs


def _by_word(vectors: np.ndarray, words: Sequence[int]) -> np.ndarray:
    """The sum of each word's pieces, of length 1. Words count from 1, and 0 is none."""
    sums = np.zeros((max(words) + 1, vectors.shape[1]), np.float32)
    np.add.at(sums, list(words), vectors)
    return sums[1:] / np.maximum(np.linalg.norm(sums[1:], axis=1, keepdims=True), 1e-6)
