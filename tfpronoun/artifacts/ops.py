"""The ops that an export may hold, and why the stock TensorFlow Serving should run each.

An op must be linked into the server, and all that it needs must be there too. So there is no
Python, cuDNN or XLA op, and none that reads ICU's data file. Nor is there `Assert`: one row must
not fail the others. `.ci/installs serving` runs every signature without that file.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple


class Group(NamedTuple):
    """Ops with one reason to believe that the server runs them."""

    reason: str
    ops: str
    attributes: Mapping[str, tuple[str, ...]] = {}
    """The reason holds only for these values. An attribute at its default is stored as ""."""


TABLE = (
    Group(
        "The server restores and initialises every SavedModel with these.",
        """AssignVariableOp Const DisableCopyOnRead Identity IdentityN MergeV2Checkpoints NoOp
        Placeholder ReadVariableOp ResourceGather RestoreV2 SaveV2 ShardedFilename VarHandleOp""",
    ),
    Group(
        "Calls, branches and loops are the session's own work, unless they ask for XLA.",
        """EmptyTensorList If PartitionedCall StatefulPartitionedCall StatelessIf StatelessWhile
        TensorListFromTensor TensorListGetItem TensorListPopBack TensorListPushBack
        TensorListReserve TensorListSetItem TensorListStack While""",
    ),
    Group(
        "Arithmetic of TensorFlow's core, all of which the server links. It needs only a CPU.",
        """Add AddN AddV2 All Any ArgMax BatchMatMulV2 BiasAdd Cast Cumsum DenseBincount Einsum
        Equal Erfc Exp FloorDiv FloorMod Greater GreaterEqual Less LessEqual Log LogSoftmax
        LogicalAnd LogicalNot LogicalOr MatMul Max Maximum Mean Min Minimum Mul Neg NotEqual Pow
        Prod Range RealDiv Rsqrt SegmentMax SegmentSum Select SelectV2 Sigmoid Softmax Square Sub
        Sum Tanh TopKV2""",
    ),
    Group(
        "Array ops of the core. They only move or count elements.",
        """Bitcast BroadcastTo ConcatV2 EnsureShape ExpandDims Fill GatherNd GatherV2
        InvertPermutation LowerBound OneHot OnesLike Pack Pad RaggedTensorToTensor Reshape
        ReverseSequence ReverseV2 ScatterNd Shape Size Split Squeeze StopGradient StridedSlice
        TensorScatterAdd TensorScatterUpdate Tile Transpose Unique Unpack Where ZerosLike""",
    ),
    Group(
        "Tables of the core, filled from constants in the graph and not from a file.",
        "HashTableV2 LookupTableFindV2 LookupTableImportV2",
    ),
    Group(
        "String ops of the core that work on bytes.",
        "StringJoin StringLength StringSplitV2 StringStrip UnsortedSegmentJoin",
    ),
    Group(
        "In the core. RE2 has its own tables for Unicode's classes and letter case.",
        "StaticRegexFullMatch StaticRegexReplace",
    ),
    Group(
        "In the core. ICU's case mappings and its UTF-8 converter are compiled in.",
        "StringLower",
        {"encoding": ("", "utf-8")},
    ),
    Group(
        "In the core. ICU's UTF-8 converter is compiled in; most others are in its data file.",
        "UnicodeDecode UnicodeTranscode",
        {"input_encoding": ("UTF-8",)},
    ),
    Group(
        "The server links it from tensorflow-text. NFC is compiled in; NFKC is in ICU's data file.",
        "NormalizeUTF8",
        {"normalization_form": ("NFC",)},
    ),
    Group(
        "The server links them from tensorflow-text. The model, in the graph, has its own "
        "character map and uses no ICU.",
        "SentencepieceOp SentencepieceTokenizeOp SentencepieceDetokenizeOp",
    ),
)
_GROUPS = {op: group for group in TABLE for op in group.ops.split()}

ALLOWED = frozenset(_GROUPS)
"""What tfpronoun runs, with any attributes. Released exports must load, so none is removed."""
SAVING = frozenset({"MergeV2Checkpoints", "SaveV2"})
"""Every SavedModel has these, but no signature may reach them: they write files."""


def outside_table(nodes: Iterable[Any]) -> list[str]:
    """What these `NodeDef`s have that the table does not vouch for."""
    return sorted({fault for node in nodes for fault in _faults(node)})


def _faults(node: Any) -> Iterator[str]:
    if node.op not in _GROUPS:
        yield node.op
        return
    for name, values in _GROUPS[node.op].attributes.items():
        value = node.attr[name].s.decode() if name in node.attr else ""
        if value not in values:
            yield f"{node.op} with {name}={value}"
    if "_XlaMustCompile" in node.attr and node.attr["_XlaMustCompile"].b:
        yield f"{node.op} with XLA"
    if "GPU" in node.device.upper():
        yield f"{node.op} on a GPU"
