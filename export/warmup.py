"""Requests that the server runs before it takes a version live, so that no user waits for that."""

from collections.abc import Mapping
from typing import Any

import tensorflow as tf
from tensorflow_serving.apis import prediction_log_pb2

from tfpronoun.text import storage

# No placeholder, one, and several: together they reach every loop of the search.
_COLUMNS = {
    "source": ["a b", "a b c", "a b c d"],
    "context": ["", "a", "a b"],
    "target": ["a b", "a REPLACE b", "REPLACE a REPLACE b"],
    "request": [""],
}


def write_warmup_requests(folder: str, signatures: Mapping[str, Any]) -> None:
    extra = storage.join(folder, "assets.extra")
    storage.make_folder(extra)
    with tf.io.TFRecordWriter(storage.join(extra, "tf_serving_warmup_requests")) as writer:
        for name, function in signatures.items():
            log = prediction_log_pb2.PredictionLog()
            request = log.predict_log.request
            request.model_spec.signature_name = name
            for spec in function.structured_input_signature[0]:
                request.inputs[spec.name].CopyFrom(tf.make_tensor_proto(_COLUMNS[spec.name]))
            writer.write(log.SerializeToString())
