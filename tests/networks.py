"""Tiny networks with random weights. Tracing takes seconds, so all that is traced is cached."""

import dataclasses
import functools
from typing import NamedTuple

import numpy as np
import tensorflow as tf

from tests.reference import Reference
from tfpronoun.core.config import ModelConfig, SearchConfig, TextConfig
from tfpronoun.layers.base import named_weights
from tfpronoun.layers.graph import ids
from tfpronoun.layers.graph.ids import Batch
from tfpronoun.layers.graph.mode import INFERENCE
from tfpronoun.predictors import tracing as signatures
from tfpronoun.recurrent.model import Model
from tfpronoun.recurrent.pipeline import RecurrentPipeline
from tfpronoun.recurrent.text.reader import Reader
from tfpronoun.recurrent.text.tokenizer import Tokenizer

VARIANTS = ("baseline", "scm", "dgcm", "ccm")
CLASSES = ("il", "elle", "OTHER")
SOURCE_WORDS = ("<unk>", "the", "cow", "dog", "it", "ran", "sees", "and", "far", ".")
TARGET_WORDS = ("<unk>", "la", "vache", "chien", "court", "voit", "et", "loin", ".")
FIRST_WORD = ids.FIRST_CLASS + len(CLASSES)
SOURCE_SIZE = ids.FIRST_CLASS + len(SOURCE_WORDS)
TARGET_SIZE = FIRST_WORD + len(TARGET_WORDS)

BATCH = Batch(*[tf.TensorSpec([None, None], tf.int32)] * 3)
STARTS = tf.TensorSpec([None], tf.int32)


class Line(NamedTuple):
    """Lists of ids, without padding."""

    source: list
    context: list
    target: list


def model(variant, tied=True, head=None):
    """Shared between tests: put back any weight that you change."""
    return _model(variant, tied, head)


@functools.cache
def _model(variant, tied, head):
    # No two widths are equal, so that nothing fits in the wrong place.
    config = ModelConfig(
        variant=variant, embedding=5, encoder=4, context_encoder=3, decoder=7, tie_output=tied
    )
    config = dataclasses.replace(config, head=head, target_context=bool(head))
    made = Model(config, SOURCE_SIZE, TARGET_SIZE, len(CLASSES))
    random = np.random.default_rng(0)
    for name, weight in named_weights(made).items():  # Biases too, so that every term matters.
        weight.assign(random.normal(0, 1.2 if "embedding" in name else 0.5, weight.shape))
    return made


def weights(network):
    return {name: np.float64(weight.numpy()) for name, weight in named_weights(network).items()}


def reference(variant, tied=True):
    return Reference(variant, weights(model(variant, tied)), len(CLASSES))


def lines(*shapes, seed=0):
    """Random lines. A shape such as `w?ww` gives the target's words and placeholders."""
    random = np.random.default_rng(seed)

    def sentence(least):
        words = random.integers(ids.FIRST_CLASS, SOURCE_SIZE, random.integers(least, 7))
        return [*words.tolist(), ids.END]

    def token(mark):
        return ids.FIRST_CLASS if mark == "?" else int(random.integers(FIRST_WORD, TARGET_SIZE))

    return [Line(sentence(1), sentence(0), [*map(token, shape), ids.END]) for shape in shapes]


def pad(rows, extra=0, dtype=np.int32):
    padded = np.full((len(rows), max(map(len, rows)) + extra), ids.PAD, dtype)
    for into, row in zip(padded, rows, strict=True):
        into[: len(row)] = row
    return tf.constant(padded)


def batch(lines, extra=0):
    """`extra` columns hold nothing but padding."""
    return Batch(*(pad(rows, extra) for rows in zip(*lines, strict=True)))


def starts(plain):
    return tf.constant([ids.START_PLAIN if each else ids.START_CLASSES for each in plain])


def traced(*signature):
    return tf.function(input_signature=signature, autograph=False)


@functools.cache
def loss_and_gradients(network, mode=INFERENCE, static_shapes=False):
    """(batch, starts, token weights) to the weighted loss, the plain one, and gradients by name."""
    variables = named_weights(network)

    @traced(BATCH, STARTS, tf.TensorSpec([None, None]))
    def run(batch, start, token_weights):
        with tf.GradientTape() as tape:
            total, unweighted = network.cross_entropy(
                batch, start, token_weights, mode, static_shapes
            )
            halved = total / 2  # So that a gradient that ignores the incoming one is caught.
        gradients = tape.gradient(halved, variables)
        return total, unweighted, {k: 2 * tf.convert_to_tensor(g) for k, g in gradients.items()}

    return run


@functools.cache
def signature(variant, name="serving_default"):
    """A function from (source, context, target) rows of text to NumPy outputs."""
    config = TextConfig(units="words", vocabulary_size=16)
    source = Tokenizer("\n".join(SOURCE_WORDS).encode(), config)
    target = Tokenizer("\n".join(TARGET_WORDS).encode(), config, len(CLASSES))
    pipeline = RecurrentPipeline(model(variant), Reader(source, target), CLASSES, SearchConfig())
    function = signatures.trace(pipeline, name)

    def run(rows):
        columns = (tf.constant([row[i] for row in rows], tf.string) for i in range(3))
        return {key: value.numpy() for key, value in function(*columns).items()}

    run.pipeline = pipeline  # A concrete function does not keep its lookup tables alive.
    return run


def text(line):
    """The row of text that `signature`'s tokenizers read as this line."""
    source, context = (
        " ".join(SOURCE_WORDS[token - ids.FIRST_CLASS] for token in side[:-1]) for side in line[:2]
    )
    target = " ".join(
        TARGET_WORDS[token - FIRST_WORD] if token >= FIRST_WORD else "REPLACE_0"
        for token in line.target[:-1]
    )
    return tuple(side.replace("<unk>", "zebra") for side in (source, context, target))
