"""Writes one SavedModel: signatures, weights, metadata and warm-up requests."""

import dataclasses
import json
from typing import Any

import tensorflow as tf

from export.pointing import trace_pointing
from export.warmup import write_warmup_requests
from tfpronoun.artifacts import exports, ops
from tfpronoun.artifacts.job import Job
from tfpronoun.artifacts.judge_files import weighing_of
from tfpronoun.core.errors import RunError
from tfpronoun.core.io import storage
from tfpronoun.core.io.manifests import write_json
from tfpronoun.core.version import __version__
from tfpronoun.layers.base import weights_of
from tfpronoun.layers.graph.recurrence import Named
from tfpronoun.models.pipeline import Pipeline
from tfpronoun.predictors.session import SavedGraph
from tfpronoun.predictors.tracing import trace


def write_saved_model(job: Job, pipeline: Pipeline, source: dict[str, Any], folder: str) -> None:
    """The graph is traced in inference mode, which has no cuDNN op even on a GPU machine."""
    pointing, parts = trace_pointing(job, pipeline)
    metadata = {
        "format_version": exports.FORMAT_VERSION,
        "tfpronoun_version": __version__,
        "task": dataclasses.asdict(job.task),
        "variant": job.config.model.variant,
        "source": source,
        "search": dataclasses.asdict(pipeline.search),
        "decision": {"bias": pipeline.bias, "temperature": pipeline.temperature},
        "more_inputs": pipeline.reader.more_inputs,
        "lemmatized": job.lemmatized,
        "whole_text": job.whole_text,
        "points": bool(pointing),
        "weighing": dataclasses.asdict(weighing_of(job)),
    }
    signatures = {name: trace(pipeline, name) for name in pipeline.signatures} | pointing
    signatures["metadata"] = _trace_metadata(metadata)
    # Tracking the variables, and not the Keras model, stores each weight once.
    root = tf.Module()
    root.weights = [weight.value for weight in weights_of(pipeline.model, *parts)]
    root.tokenizers = [pipeline.reader.source, pipeline.reader.target]
    options = tf.saved_model.SaveOptions(experimental_custom_gradients=False)
    try:
        tf.saved_model.save(root, folder, signatures, options)
    except tf.errors.ResourceExhaustedError as error:
        raise RunError(f"{folder}: cannot be written: {error.message}") from error
    check_ops(folder)
    write_json(storage.join(folder, exports.METADATA), metadata, own="export")
    write_warmup_requests(folder, signatures)


def check_ops(folder: str) -> None:
    """Refuses a graph that the stock server could not run, before it is ever published."""
    if unknown := ops.outside_table(SavedGraph(folder).nodes()):
        cause = "the graph has ops that TensorFlow Serving is not known to run"
        raise RunError(f"{cause}: {', '.join(unknown)}")


def _trace_metadata(metadata: dict[str, Any]) -> Any:
    """A server wants an input and one answer per row, so the facts repeat for each `request`."""
    facts = {
        "task": metadata["task"]["name"],
        "classes": metadata["task"]["classes"],
        "variant": metadata["variant"],
        "format_version": metadata["format_version"],
        "json": json.dumps(metadata),
    }

    def answer(request: tf.Tensor) -> Named:
        rows = tf.zeros(tf.shape(request), tf.int32)
        return {
            key: tf.gather(tf.constant([value], None if value else tf.string), rows)
            for key, value in facts.items()
        }

    request = tf.TensorSpec([None], tf.string, "request")
    return tf.function(answer, input_signature=[request], autograph=False).get_concrete_function()
