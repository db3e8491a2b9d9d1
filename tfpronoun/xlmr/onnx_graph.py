"""Writes a small ONNX graph, and runs it.

The package `onnx` takes seconds to import, so the few messages are encoded here, by the field
numbers of onnx.proto.
"""

import os
import struct
from collections.abc import Mapping, Sequence

import numpy as np

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # Or it reports to its makers as it starts.
import onnxruntime

_IR_VERSION, _OPSET, _FLOAT = 9, 20, 1
_ATTRIBUTES = {float: (2, 1), int: (3, 2), list: (8, 7)}
"""The field and the type number of each kind of value."""


class Node:
    """`output = op(*inputs)`."""

    def __init__(self, output: str, op: str, *inputs: str, **attributes: float | list[int]) -> None:
        self.output, self.inputs = output, inputs
        self.message = _field(1, *inputs) + _field(2, output) + _field(4, op)
        for name, value in attributes.items():
            number, kind = _ATTRIBUTES[type(value)]
            values = value if isinstance(value, list) else [value]
            self.message += _field(5, _field(1, name) + _field(number, *values) + _field(20, kind))


class Graph:
    """Its inputs are the float32 arrays that no node makes, and its output is the last node's.

    It runs on the thread that calls it, and several may at once.
    """

    def __init__(self, nodes: Sequence[Node]) -> None:
        made = {node.output for node in nodes}
        self._inputs = sorted({name for node in nodes for name in node.inputs} - made)
        graph = _field(1, *(node.message for node in nodes)) + _field(2, "step")
        graph += _field(11, *map(_floats, self._inputs)) + _field(12, _floats(nodes[-1].output))
        model = _field(1, _IR_VERSION) + _field(7, graph) + _field(8, _field(2, _OPSET))
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # No shape comes twice.
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])

    def __call__(self, weights: Mapping[str, np.ndarray], **inputs: np.ndarray) -> np.ndarray:
        """Takes what it needs of `weights`, and copies none."""
        given = {**weights, **inputs}
        return self._session.run(None, {name: given[name] for name in self._inputs})[0]


def _floats(name: str) -> bytes:
    return _field(1, name) + _field(2, _field(1, _field(1, _FLOAT)))


def _field(number: int, *values: float | str | bytes) -> bytes:
    encoded = b""
    for value in values:
        if isinstance(value, int):
            encoded += _varint(number << 3) + _varint(value)
        elif isinstance(value, float):
            encoded += _varint(number << 3 | 5) + struct.pack("<f", value)
        else:
            data = value.encode() if isinstance(value, str) else value
            encoded += _varint(number << 3 | 2) + _varint(len(data)) + data
    return encoded


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number % 128 + 128]) + _varint(number >> 7)
