"""Starts the other scripts here, each in a process that knows nothing of tfpronoun."""

import json
import os
import pathlib
import subprocess
import sys

from tensorflow.core.protobuf.saved_model_pb2 import SavedModel


def consume(script, folder, request, python=sys.executable):
    command = [python, pathlib.Path(__file__).with_name(script), folder]
    result = subprocess.run(command, input=json.dumps(request), capture_output=True, text=True)
    if result.returncode:
        raise RuntimeError(result.stderr)
    return json.loads(result.stdout)


def meta_graph(folder):
    stored = pathlib.Path(folder, "saved_model.pb").read_bytes()
    return SavedModel.FromString(stored).meta_graphs[0]


def through_c_api(folder, calls):
    """Each (signature, columns) call's outputs, as flat lists.

    `C_API_PYTHON` may name the Python of another TensorFlow, such as the server's version.
    """
    signatures = meta_graph(folder).signature_def
    requests = [
        {
            "feeds": {x.name: columns[key] for key, x in signatures[name].inputs.items()},
            "fetches": {key: x.name for key, x in signatures[name].outputs.items()},
        }
        for name, columns in calls
    ]
    return consume("c_api.py", folder, requests, os.getenv("C_API_PYTHON", sys.executable))
