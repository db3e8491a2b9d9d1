"""The steps of XLM-RoBERTa as ONNX graphs. Weights are inputs, so no graph holds a copy of any."""

import functools
import os
import re
from collections.abc import Mapping

import numpy as np
import onnx.parser

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # Or it reports to its makers as it starts.
import onnxruntime

_HEADER = '<ir_version: 9, opset_import: ["": 20]>'
_INPUT = re.compile(r"\b\w+_(?:weight|bias|down|up)\b")


class Step:
    """A graph in ONNX's text form, from the named `[tokens, width]` inputs to `y`.

    It runs on the thread that calls it, and several may at once.
    """

    def __init__(self, inputs: str, *lines: str) -> None:
        body = "\n".join(lines)
        self._weights = list(dict.fromkeys(_INPUT.findall(body)))
        names = [*inputs.split(), *self._weights]
        declared = ", ".join(f"float[] {name}" for name in names)
        model = onnx.parser.parse_model(f"{_HEADER} step ({declared}) => (float[] y) {{ {body} }}")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False  # No shape comes twice.
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(
            model.SerializeToString(), options, ["CPUExecutionProvider"]
        )

    def __call__(self, weights: Mapping[str, np.ndarray], **inputs: np.ndarray) -> np.ndarray:
        """Takes what it needs of `weights`."""
        return self._session.run(None, inputs | {name: weights[name] for name in self._weights})[0]


@functools.cache
def embed() -> Step:
    """Normalises the sums of embeddings and positions."""
    return Step("x", _norm("y", "embedded", "x"))


@functools.cache
def project(part: str, low_rank: bool) -> Step:
    """A layer's `query`, `key` or `value`."""
    return Step("x", _dense("y", part, "x", low_rank))


@functools.cache
def attend(heads: int, width: int) -> Step:
    """The attention within one row."""
    size = width // heads
    return Step(
        "q k v",
        f"split = Constant <value_ints = [0, {heads}, {size}]> ()",
        f"joined = Constant <value_ints = [0, {width}]> ()",
        f"scale = Constant <value_float = {size**-0.5:.9f}> ()",
        *(
            f"{x}1 = Reshape ({x}, split) {x}2 = Transpose <perm = {order}> ({x}1)"
            for x, order in (("q", [1, 0, 2]), ("k", [1, 2, 0]), ("v", [1, 0, 2]))
        ),
        "products = MatMul (q2, k2) scores = Mul (products, scale) shares = Softmax (scores)",
        "seen = MatMul (shares, v2) turned = Transpose <perm = [1, 0, 2]> (seen)",
        "y = Reshape (turned, joined)",
    )


@functools.cache
def finish(low_rank: bool) -> Step:
    """The rest of a layer, from its input `x` and what the attention has `seen`."""
    return Step(
        "x seen",
        _dense("mixed", "output", "seen", low_rank),
        "first = Add (x, mixed)",
        _norm("middle", "attended", "first"),
        _dense("wide", "expand", "middle", low_rank),
        "active = Gelu (wide)",
        _dense("narrow", "contract", "active", low_rank),
        "second = Add (middle, narrow)",
        _norm("y", "finished", "second"),
    )


@functools.cache
def head() -> Step:
    """The masked-word head, up to its product with the embedding table."""
    return Step("x", _dense("z", "dense", "x"), "active = Gelu (z)", _norm("y", "norm", "active"))


@functools.cache
def score() -> Step:
    """The logits of some rows of the embedding table."""
    return Step("x", _dense("y", "table", "x"))


def _dense(y: str, part: str, x: str, low_rank: bool = False) -> str:
    product = "Gemm <transB = 1>"
    if not low_rank:
        return f"{y} = {product} ({x}, {part}_weight, {part}_bias)"
    return f"""
        {y}_low = {product} ({x}, {part}_down)
        {y}_side = {product} ({y}_low, {part}_up, {part}_bias)
        {y} = {product} ({x}, {part}_weight, {y}_side)
    """


def _norm(y: str, part: str, x: str) -> str:
    return f"{y} = LayerNormalization <epsilon = 0.00001> ({x}, {part}_weight, {part}_bias)"
