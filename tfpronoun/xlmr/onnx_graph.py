"""Builds a small ONNX graph, and runs it."""

import importlib.util
import os
import runpy
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # Or it reports to its makers as it starts.
import onnxruntime

# `import onnx` would add 0.8 s to every `check`, nearly all of it for ml_dtypes, which we do not
# need. So only the package's message classes are loaded, from their module.
_PACKAGE: Any = importlib.util.find_spec("onnx")
_ONNX = runpy.run_path(os.path.join(os.path.dirname(_PACKAGE.origin), "onnx_ml_pb2.py"))
_ATTRIBUTES = {float: ("f", "FLOAT"), int: ("i", "INT"), list: ("ints", "INTS")}
_FLOATS = {"tensor_type": {"elem_type": _ONNX["TensorProto"].FLOAT}}

Node = Any
"""An `onnx.NodeProto`."""


def node(output: str, op: str, *inputs: str, **attributes: float | list[int]) -> Node:
    """`output = op(*inputs)`."""
    made = _ONNX["NodeProto"](op_type=op, input=inputs, output=[output])
    for name, value in attributes.items():
        field, kind = _ATTRIBUTES[type(value)]
        made.attribute.add(name=name, type=kind, **{field: value})
    return made


class Graph:
    """Its inputs are the float32 arrays that no node makes, and its output is the last node's.

    It runs on the thread that calls it, and several may at once.
    """

    def __init__(self, nodes: Sequence[Node]) -> None:
        made = [one.output[0] for one in nodes]
        self._inputs = sorted({name for one in nodes for name in one.input}.difference(made))
        graph = _ONNX["GraphProto"](
            name="step",
            node=nodes,
            input=[{"name": name, "type": _FLOATS} for name in self._inputs],
            output=[{"name": made[-1], "type": _FLOATS}],
        )
        model = _ONNX["ModelProto"](ir_version=9, opset_import=[{"version": 20}], graph=graph)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # No shape comes twice.
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(
            model.SerializeToString(), options, ["CPUExecutionProvider"]
        )

    def __call__(self, weights: Mapping[str, np.ndarray], **inputs: np.ndarray) -> np.ndarray:
        """Takes what it needs of `weights`, and copies none."""
        given = {**weights, **inputs}
        return self._session.run(None, {name: given[name] for name in self._inputs})[0]
