"""Runs signatures that are TensorFlow functions in this process: a job's, or a SavedModel's."""

import functools
from collections.abc import Callable, Mapping
from typing import Any

import tensorflow as tf
import tensorflow_text  # noqa: F401  It registers the text ops.
from google.protobuf.message import DecodeError

from tfpronoun.inference.exports import Export
from tfpronoun.inference.signature import Columns, Outputs, SignaturePredictor
from tfpronoun.text.errors import InputError
from tfpronoun.text.tasks import Task


class GraphPredictor(SignaturePredictor):
    def __init__(self, task: Task, signature: Callable[[str], Any]) -> None:
        self.task = task
        self.signature = functools.cache(signature)
        """Gives the concrete function of that name."""

    @classmethod
    def from_export(cls, export: Export) -> "GraphPredictor":
        try:
            loaded = tf.saved_model.load(export.folder)
        except (OSError, ValueError, IndexError, DecodeError, tf.errors.OpError) as error:
            cause = f"the SavedModel is cut off or damaged ({str(error)[:200]}); copy it again"
            raise InputError(" ".join(cause.split()), export.folder) from None
        return cls(export.task, lambda name: loaded.signatures[name])

    def run(self, signature: str, inputs: Columns) -> Outputs:
        # A lone surrogate is passed on as the invalid UTF-8 that it is, and refused in the graph.
        tensors = {
            key: tf.constant([text.encode("utf-8", "surrogatepass") for text in column], tf.string)
            for key, column in inputs.items()
        }
        return to_python(self.signature(signature)(**tensors))


def to_python(outputs: Mapping[str, tf.Tensor]) -> dict[str, Any]:
    """Numbers as arrays, and strings as nested lists of `str`."""

    def convert(tensor: tf.Tensor) -> Any:
        if tensor.dtype != tf.string:
            return tensor.numpy()
        return tf.nest.map_structure(bytes.decode, tensor.numpy().tolist())

    return {key: convert(tensor) for key, tensor in outputs.items()}
