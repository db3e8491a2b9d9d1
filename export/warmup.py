"""Requests that the server runs before it takes a version live, so that no user waits for that."""

from collections.abc import Iterator, Mapping
from typing import Any

import tensorflow as tf
from tensorflow_serving.apis import prediction_log_pb2

from tfpronoun.core.errors import InputError
from tfpronoun.core.io import storage
from tfpronoun.predictors.signature import Texts

_FILE = "assets.extra/tf_serving_warmup_requests"

# No placeholder, one, and several: together they reach every loop of the search.
_COLUMNS = {
    "source": ["a b", "a b c", "a b É ﬁ"],
    "context": ["", "a", "a b"],
    "target": ["a b", "a REPLACE b", "REPLACE a REPLACE b"],
    "earlier_context": ["", "a", "a\nb"],
    "target_context": ["", "a", "a REPLACE"],
    "earlier_target_context": ["", "a", "REPLACE a\nb"],
    "beam_width": ["1", "2", "5"],
    "request": [""],
    **dict.fromkeys(("pieces", "source_pieces", "target_pieces"), ("0 4 2", "0 4 5 2")),
    **dict.fromkeys(("sentences", "source_words", "target_words"), ("0 1 0", "0 1 2 0")),
    "pronouns": ("1", "1 2"),
}


def write_warmup_requests(folder: str, signatures: Mapping[str, Any]) -> None:
    """Stores one request for each signature, where TensorFlow Serving looks for them."""
    with tf.io.TFRecordWriter(storage.join(folder, _FILE)) as writer:
        for name, function in signatures.items():
            log = prediction_log_pb2.PredictionLog()
            request = log.predict_log.request
            request.model_spec.signature_name = name
            for spec in function.structured_input_signature[0]:
                request.inputs[spec.name].CopyFrom(tf.make_tensor_proto([*_COLUMNS[spec.name]]))
            writer.write(log.SerializeToString())


def read_warmup_requests(folder: str) -> Iterator[tuple[str, Texts]]:
    """Each request's signature and inputs."""
    path = storage.join(folder, _FILE)
    try:
        records = (
            list(tf.data.TFRecordDataset(path).as_numpy_iterator()) if storage.exists(path) else []
        )
    except tf.errors.OpError:
        raise InputError("the file is cut off or damaged; copy the export again", path) from None
    for record in records:
        request = prediction_log_pb2.PredictionLog.FromString(record).predict_log.request
        texts = {key: list(tensor.string_val) for key, tensor in request.inputs.items()}
        yield request.model_spec.signature_name, texts
