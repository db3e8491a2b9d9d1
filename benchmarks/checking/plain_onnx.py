"""The pretrained encoder as ONNX Runtime is usually run: one graph that holds its weights.

It has the fused attention of the runtime's own optimiser and a thread for each core, and reads one
row at a time, so nothing is padded. It has no output layer, which favours it.
"""

import os

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper

from tfpronoun.xlmr.onnx_graph import onnxruntime
from tfpronoun.xlmr.weights import Weights


class Plain:
    """From a row's ids to its top states."""

    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        nodes: list[NodeProto] = []
        arrays: list[TensorProto] = []

        def op(kind: str, *inputs: str | np.ndarray, **attributes: object) -> str:
            names = []
            for x in inputs:
                if not isinstance(x, str):
                    arrays.append(numpy_helper.from_array(x, f"array{len(arrays)}"))
                names.append(x if isinstance(x, str) else arrays[-1].name)
            given: dict = attributes
            nodes.append(helper.make_node(kind, names, [f"node{len(nodes)}"], **given))
            return f"node{len(nodes) - 1}"

        def dense(x: str, own: dict, part: str) -> str:
            return op("Add", op("MatMul", x, own[f"{part}_weight"].T), own[f"{part}_bias"])

        def norm(x: str, own: dict, part: str) -> str:
            return op("LayerNormalization", x, own[f"{part}_weight"], own[f"{part}_bias"])

        x = norm("x", weights.embedded, "embedded")
        for layer in weights.layers:
            weight, bias = (
                np.concatenate([layer[f"{part}_{kind}"] for part in ("query", "key", "value")])
                for kind in ("weight", "bias")
            )
            seen = op(
                "Attention", x, weight.T, bias, domain="com.microsoft", num_heads=weights.heads
            )
            x = norm(op("Add", x, dense(seen, layer, "output")), layer, "attended")
            wide = op("Gelu", dense(x, layer, "expand"))
            x = norm(op("Add", x, dense(wide, layer, "contract")), layer, "finished")
        shape: list[int | str] = [1, "tokens", weights.table.shape[1]]
        ends = [[helper.make_tensor_value_info(n, TensorProto.FLOAT, shape)] for n in ("x", x)]
        model = helper.make_model(
            helper.make_graph(nodes, "plain", ends[0], ends[1], arrays),
            ir_version=9,
            opset_imports=[helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)],
        )
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = len(os.sched_getaffinity(0))
        self._session = onnxruntime.InferenceSession(model.SerializeToString(), options)

    def __call__(self, row: list[int]) -> np.ndarray:
        x = self._weights.table[row] + self._weights.positions[: len(row)]
        return self._session.run(None, {"x": x[None]})[0][0]
