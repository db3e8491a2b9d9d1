"""Runs a SavedModel as TensorFlow Serving does: one session, fed by the signatures' tensor names.

A call costs less this way than through `tf.saved_model.load`.
"""

import functools
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import tensorflow as tf
import tensorflow_text  # noqa: F401  It registers the text ops.
from google.protobuf.json_format import MessageToDict
from google.protobuf.message import DecodeError
from tensorflow_serving.apis import prediction_log_pb2

from tfpronoun.text import storage
from tfpronoun.text.errors import InputError

if TYPE_CHECKING:
    from tfpronoun.serving.model import Arrays, Function

_WARMUP = "assets.extra/tf_serving_warmup_requests"


def open_session(folder: str) -> tuple[dict[str, "Function"], dict[str, Any]]:
    """Each signature as a function that is warmed up, and the JSON of its definition."""
    config = tf.compat.v1.ConfigProto(allow_soft_placement=True)
    session = tf.compat.v1.Session(graph=tf.Graph(), config=config)
    try:
        with session.graph.as_default():
            definitions = tf.compat.v1.saved_model.load(session, ["serve"], folder).signature_def
        functions: dict[str, Function] = {
            name: functools.partial(_call, session, definition)
            for name, definition in definitions.items()
            if not name.startswith("__")
        }
        _warm_up(storage.join(folder, _WARMUP), functions)
    except (OSError, ValueError, RuntimeError, DecodeError, tf.errors.OpError) as error:
        cause = f"the SavedModel is cut off or damaged ({str(error)[:200]}); copy it again"
        raise InputError(" ".join(cause.split()), folder) from None
    # With default values and the proto's own names. By position: protobuf has renamed the first.
    return functions, {n: MessageToDict(definitions[n], True, True) for n in sorted(definitions)}


def _call(session: Any, definition: Any, columns: Mapping[str, list[bytes]]) -> "Arrays":
    fetches = {key: definition.outputs[key].name for key in sorted(definition.outputs)}
    return session.run(fetches, {definition.inputs[key].name: x for key, x in columns.items()})


def _warm_up(path: str, functions: Mapping[str, "Function"]) -> None:
    if not storage.exists(path):
        return
    for record in tf.data.TFRecordDataset(path).as_numpy_iterator():
        request = prediction_log_pb2.PredictionLog.FromString(record).predict_log.request
        columns = {key: list(tensor.string_val) for key, tensor in request.inputs.items()}
        functions[request.model_spec.signature_name](columns)
