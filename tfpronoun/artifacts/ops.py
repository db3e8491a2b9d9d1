"""The ops that an export may hold, and why the stock TensorFlow Serving should run each.

An op must be linked into the server, and all that it needs must be there too. So there is no
Python, cuDNN or XLA op, and none that reads ICU's data file. Nor is there `Assert`: one row must
not fail the others. `.ci/installs serving` runs every signature without that file.
"""

from collections.abc import Iterable, Iterator
from typing import Any

_TABLE = (
    # The server restores and initialises every SavedModel with these.
    "AssignVariableOp Const DisableCopyOnRead Identity IdentityN MergeV2Checkpoints NoOp",
    "Placeholder ReadVariableOp ResourceGather RestoreV2 SaveV2 ShardedFilename VarHandleOp",
    # Calls, branches and loops are the session's own work, unless they ask for XLA.
    "EmptyTensorList If PartitionedCall StatefulPartitionedCall StatelessIf StatelessWhile",
    "TensorListFromTensor TensorListGetItem TensorListPopBack TensorListPushBack",
    "TensorListReserve TensorListSetItem TensorListStack While",
    # Arithmetic of TensorFlow's core, all of which the server links. It needs only a CPU.
    "Add AddN AddV2 All Any ArgMax BatchMatMulV2 BiasAdd Cast Cumsum DenseBincount Einsum Equal",
    "Erfc Exp FloorDiv FloorMod Greater GreaterEqual Less LessEqual Log LogSoftmax LogicalAnd",
    "LogicalNot LogicalOr MatMul Max Maximum Mean Min Minimum Mul Neg NotEqual Pow Prod Range",
    "RealDiv Rsqrt SegmentMax SegmentSum Select SelectV2 Sigmoid Softmax Square Sub Sum Tanh",
    "TopKV2",
    # Array ops of the core. They only move or count elements.
    "Bitcast BroadcastTo ConcatV2 EnsureShape ExpandDims Fill GatherNd GatherV2 InvertPermutation",
    "LowerBound OneHot OnesLike Pack Pad RaggedTensorToTensor Reshape ReverseSequence ReverseV2",
    "ScatterNd Shape Size Split Squeeze StopGradient StridedSlice TensorScatterAdd",
    "TensorScatterUpdate Tile Transpose Unique Unpack Where ZerosLike",
    # Tables of the core, filled from constants in the graph and not from a file.
    "HashTableV2 LookupTableFindV2 LookupTableImportV2",
    # String ops of the core that work on bytes.
    "StringJoin StringLength StringSplitV2 StringStrip StringToNumber UnsortedSegmentJoin",
    # In the core. RE2 has its own tables for Unicode's classes and letter case.
    "StaticRegexFullMatch StaticRegexReplace",
    # In the core. ICU's case mappings and its UTF-8 converter are compiled in.
    "StringLower",
    # In the core. ICU's UTF-8 converter is compiled in; most others are in its data file.
    "UnicodeDecode UnicodeTranscode",
    # The server links it from tensorflow-text. NFC is compiled in; NFKC is in ICU's data file.
    "NormalizeUTF8",
    # The server links them from tensorflow-text. The model, in the graph, has its own character map
    # and uses no ICU.
    "SentencepieceOp SentencepieceTokenizeOp SentencepieceDetokenizeOp",
)
_CONDITIONS = {
    "StringLower": ("encoding", ("", "utf-8")),
    "UnicodeDecode": ("input_encoding", ("UTF-8",)),
    "UnicodeTranscode": ("input_encoding", ("UTF-8",)),
    "NormalizeUTF8": ("normalization_form", ("NFC",)),
}
"""An op's reason holds only for these values. An attribute at its default is stored as ""."""

ALLOWED = frozenset(" ".join(_TABLE).split())
"""What tfpronoun runs, with any attributes. Released exports must load, so none is removed."""
SAVING = frozenset({"MergeV2Checkpoints", "SaveV2"})
"""Every SavedModel has these, but no signature may reach them: they write files."""


def outside_table(nodes: Iterable[Any]) -> list[str]:
    """What these `NodeDef`s have that the table does not vouch for."""
    return sorted({fault for node in nodes for fault in _faults(node)})


def _faults(node: Any) -> Iterator[str]:
    if node.op not in ALLOWED:
        yield node.op
    if node.op in _CONDITIONS:
        name, values = _CONDITIONS[node.op]
        value = node.attr[name].s.decode() if name in node.attr else ""
        if value not in values:
            yield f"{node.op} with {name}={value}"
    if "_XlaMustCompile" in node.attr and node.attr["_XlaMustCompile"].b:
        yield f"{node.op} with XLA"
    if "GPU" in node.device.upper():
        yield f"{node.op} on a GPU"
