"""The functions that a model offers on strings, by the names that an export gives them."""

import functools
import inspect
from collections.abc import Callable, Sequence
from typing import Any

import tensorflow as tf

from tfpronoun.core.example import signature_inputs
from tfpronoun.layers.base import frozen
from tfpronoun.layers.graph.recurrence import Named
from tfpronoun.models.pipeline import Pipeline
from tfpronoun.recurrent.whole_sentences import n_best, score, translate

SIGNATURES: dict[str, Callable[[Any, Named], Named]] = {
    "serving_default": Pipeline.choose,
    "explain": Pipeline.explain,
    "score": score,
    "translate": translate,
    "n_best": n_best,
}


def trace(pipeline: Pipeline, name: str) -> Any:
    """One signature as a concrete function, whose inputs are `[batch]` strings."""
    keys = signature_inputs(name, pipeline.reader.more_inputs)
    return trace_texts(functools.partial(SIGNATURES[name], pipeline), keys, [pipeline.model])


def trace_texts(
    answer: Callable[[Named], Named], keys: Sequence[str], layers: Sequence[Any]
) -> Any:
    """A concrete function of named strings, which reads the weights of these layers."""

    def function(*texts: tf.Tensor) -> Named:
        with frozen(*layers):
            return answer(dict(zip(keys, texts, strict=True)))

    # TensorFlow names a concrete function's keywords by these.
    kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
    vars(function)["__signature__"] = inspect.Signature([inspect.Parameter(k, kind) for k in keys])
    inputs = [tf.TensorSpec([None], tf.string, key) for key in keys]
    return tf.function(function, input_signature=inputs, autograph=False).get_concrete_function()
