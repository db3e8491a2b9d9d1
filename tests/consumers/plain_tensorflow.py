"""Runs an export's `serving_default` on JSON from standard input, without importing tfpronoun."""

import json
import sys

import tensorflow as tf
import tensorflow_text  # noqa: F401

model = tf.saved_model.load(sys.argv[1])
inputs = {key: tf.constant(column) for key, column in json.load(sys.stdin).items()}
outputs = model.signatures["serving_default"](**inputs)
assert "tfpronoun" not in sys.modules
json.dump({key: x.numpy().tolist() for key, x in outputs.items()}, sys.stdout, default=bytes.decode)
