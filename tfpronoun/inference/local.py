"""Runs a job directory's model in this process."""

import functools
from collections.abc import Callable, Mapping
from typing import Any

import tensorflow as tf

from tfpronoun.config import SearchConfig
from tfpronoun.inference.job import WEIGHTS, Job
from tfpronoun.inference.signature import Columns, Outputs, SignaturePredictor
from tfpronoun.nn.layers import named_weights
from tfpronoun.nn.model import Model
from tfpronoun.nn.pipeline import Pipeline
from tfpronoun.nn.signatures import trace
from tfpronoun.nn.tokenizer import Tokenizer
from tfpronoun.nn.variants import VARIANTS
from tfpronoun.text import storage
from tfpronoun.text.errors import InputError
from tfpronoun.text.tasks import Task


def tokenizers(job: Job) -> tuple[Tokenizer, Tokenizer]:
    """The source's and the target's."""

    def build(side: str, classes: int) -> Tokenizer:
        try:
            return Tokenizer(job.vocabularies[side], job.config.text, classes)
        except tf.errors.OpError:
            path = storage.join(job.folder, "vocabulary", side)
            raise InputError("the vocabulary is damaged; restore the file", path) from None

    return build("source", 0), build("target", len(job.task.classes))


def build_pipeline(
    job: Job, search: SearchConfig | None = None, strategy: tf.distribute.Strategy | None = None
) -> Pipeline:
    """The job's model with fresh weights, which are mirrored if there is a strategy."""
    if job.config.model.variant not in VARIANTS:
        cause = f"its variant {job.config.model.variant!r} is unknown here; upgrade tfpronoun"
        raise InputError(cause, job.folder)
    source, target = tokenizers(job)
    with (strategy or tf.distribute.get_strategy()).scope():
        model = Model(job.config.model, source.size, target.size, len(job.task.classes))
    return Pipeline(model, source, target, job.task.classes, search or job.config.search)


def stored_weights(model: Model) -> dict[str, tf.Variable]:
    return {WEIGHTS + name: weight for name, weight in named_weights(model).items()}


class GraphPredictor(SignaturePredictor):
    """Runs signatures that are functions in this process."""

    def __init__(self, task: Task, signature: Callable[[str], Callable[..., Any]]) -> None:
        self.task = task
        self._signature = functools.cache(signature)

    @classmethod
    def of(cls, task: Task, pipeline: Pipeline) -> "GraphPredictor":
        return cls(task, functools.partial(trace, pipeline))

    def run(self, signature: str, inputs: Columns) -> Outputs:
        # A lone surrogate is passed on as the invalid UTF-8 that it is, and refused in the graph.
        tensors = {
            key: tf.constant([text.encode("utf-8", "surrogatepass") for text in column], tf.string)
            for key, column in inputs.items()
        }
        return to_python(self._signature(signature)(**tensors))


def to_python(outputs: Mapping[str, tf.Tensor]) -> dict[str, Any]:
    """Numbers as arrays, and strings as nested lists of `str`."""

    def convert(tensor: tf.Tensor) -> Any:
        if tensor.dtype != tf.string:
            return tensor.numpy()
        return tf.nest.map_structure(bytes.decode, tensor.numpy().tolist())

    return {key: convert(tensor) for key, tensor in outputs.items()}
