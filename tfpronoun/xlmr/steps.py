"""The steps of XLM-RoBERTa as ONNX graphs. Weights are inputs, so no graph holds a copy of any.

All states are `[tokens, width]`.
"""

import functools

from tfpronoun.xlmr.onnx_graph import Graph, Node, node


@functools.cache
def embed() -> Graph:
    """Normalises `x`, the sums of embeddings and positions."""
    return Graph([_norm("embedded", "x")])


@functools.cache
def project(part: str, low_rank: bool) -> Graph:
    """A layer's `query`, `key` or `value` of `x`."""
    return Graph(_dense(part, "x", low_rank))


@functools.cache
def look(heads: int, width: int) -> Graph:
    """Each head's shares within one row, from its `q` and `k`."""
    return Graph(_shares(heads, width))


@functools.cache
def attend(heads: int, width: int) -> Graph:
    """The attention within one row, from its `q`, `k` and `v`."""
    nodes = [
        *_shares(heads, width),
        *_by_head("v", [1, 0, 2]),
        node("joined", "Constant", value_ints=[0, width]),
        node("seen_heads", "MatMul", "shares", "v_heads"),
        node("seen_split", "Transpose", "seen_heads", perm=[1, 0, 2]),
        node("seen", "Reshape", "seen_split", "joined"),
    ]
    return Graph(nodes)


@functools.cache
def finish(low_rank: bool) -> Graph:
    """The rest of a layer, from its input `x` and what the attention has `seen`."""
    return Graph(
        [
            *_dense("output", "seen", low_rank),
            node("first", "Add", "x", "output"),
            _norm("attended", "first"),
            *_dense("expand", "attended", low_rank),
            node("active", "Gelu", "expand"),
            *_dense("contract", "active", low_rank),
            node("second", "Add", "attended", "contract"),
            _norm("finished", "second"),
        ]
    )


@functools.cache
def head() -> Graph:
    """The masked-word head on `x`, up to its product with the embedding table."""
    return Graph([*_dense("dense", "x"), node("active", "Gelu", "dense"), _norm("norm", "active")])


@functools.cache
def score() -> Graph:
    """That product, for some rows of the table."""
    return Graph(_dense("table", "x"))


def _shares(heads: int, width: int) -> list[Node]:
    return [
        node("split", "Constant", value_ints=[0, heads, width // heads]),
        node("scale", "Constant", value_float=(width // heads) ** -0.5),
        *_by_head("q", [1, 0, 2]),
        *_by_head("k", [1, 2, 0]),
        node("products", "MatMul", "q_heads", "k_heads"),
        node("scores", "Mul", "products", "scale"),
        node("shares", "Softmax", "scores"),
    ]


def _by_head(x: str, order: list[int]) -> list[Node]:
    split = node(f"{x}_split", "Reshape", x, "split")
    return [split, node(f"{x}_heads", "Transpose", f"{x}_split", perm=order)]


def _dense(part: str, x: str, low_rank: bool = False) -> list[Node]:
    if not low_rank:
        return [node(part, "Gemm", x, f"{part}_weight", f"{part}_bias", transB=1)]
    return [
        node(f"{part}_low", "Gemm", x, f"{part}_down", transB=1),
        node(f"{part}_side", "Gemm", f"{part}_low", f"{part}_up", f"{part}_bias", transB=1),
        node(part, "Gemm", x, f"{part}_weight", f"{part}_side", transB=1),
    ]


def _norm(part: str, x: str) -> Node:
    return node(part, "LayerNormalization", x, f"{part}_weight", f"{part}_bias", epsilon=1e-5)
