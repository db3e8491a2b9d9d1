"""The signatures that a masked model's export has for the checker."""

import base64
from typing import Any, cast

import tensorflow as tf

from tfpronoun import pointing
from tfpronoun.artifacts.job import Job
from tfpronoun.core.config import MaskedConfig
from tfpronoun.models.pipeline import Pipeline
from tfpronoun.pointing.choice import pointer_of
from tfpronoun.pointing.graph import PointingGraph
from tfpronoun.predictors.tracing import trace_texts
from tfpronoun.xlmr import pretrained
from tfpronoun.xlmr.transformer import Transformer
from tfpronoun.xlmr.weights import Weights

_COPIES = 16


def trace_pointing(job: Job, pipeline: Pipeline) -> tuple[dict[str, Any], list[Any]]:
    """The signatures by name, and the layers that they read. None if the job has no pointer."""
    if not isinstance(job.config, MaskedConfig):
        return {}, []
    size = cast(Any, pipeline.reader.source).vocabulary.size
    weights = Weights(pretrained.find_for(job, job.config.model), size)
    if (pointer := pointer_of(job, weights)) is None:
        return {}, []
    encoder = pipeline.model.encoder
    if pointer.reads_base:
        encoder = Transformer(weights := Weights(pretrained.find_base(), size), 0, None)
    graph = PointingGraph(encoder, weights, pointer.arrays)
    signatures = {
        name: trace_texts(function, pointing.INPUTS[name], graph.parts)
        for name, function in graph.signatures.items()
    }
    stored = base64.b64encode(pretrained.vocabulary_of(job))

    def vocabulary(texts: dict[str, tf.Tensor]) -> dict[str, tf.Tensor]:
        """It is 7 MB, so no more than a few rows of one batch get it."""
        rows = tf.range(tf.size(texts["request"]))
        return {"base64": tf.gather(tf.constant([stored, b""]), tf.cast(rows >= _COPIES, tf.int32))}

    return signatures | {"vocabulary": trace_texts(vocabulary, ["request"], [])}, graph.parts
