"""The functions that a model offers on strings, by the names that an export gives them."""

import functools
import inspect
from collections.abc import Callable
from typing import Any

import tensorflow as tf

from tfpronoun.nn.explanation import explain
from tfpronoun.nn.free_search import score, translate
from tfpronoun.nn.layers import frozen
from tfpronoun.nn.pipeline import Pipeline
from tfpronoun.nn.recurrence import Named

SIGNATURES: dict[str, Callable[..., Named]] = {
    "serving_default": Pipeline.choose,
    "explain": explain,
    "score": score,
    "translate": translate,
}


def trace(pipeline: Pipeline, name: str) -> Any:
    """One signature as a concrete function, whose inputs are `[batch]` strings."""

    @functools.wraps(bound := functools.partial(SIGNATURES[name], pipeline))
    def function(*texts: tf.Tensor) -> Named:
        with frozen(pipeline.model):
            return bound(*texts)

    keys = inspect.signature(bound).parameters
    inputs = [tf.TensorSpec([None], tf.string, key) for key in keys]
    return tf.function(function, input_signature=inputs, autograph=False).get_concrete_function()
