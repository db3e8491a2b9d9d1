"""The ops that an export may hold: TensorFlow's CPU core, and the server's text ops.

A graph with another is neither published nor run. Released exports must load, so none is removed.
"""

# No Assert: one row must not fail the others. No cuDNN, XLA or Python op: the server has none.
_CORE = """
    AddN AddV2 All ArgMax AssignVariableOp BatchMatMulV2 BiasAdd Bitcast BroadcastTo Cast ConcatV2
    Const Cumsum DenseBincount DisableCopyOnRead EmptyTensorList EnsureShape Equal Exp ExpandDims
    Fill FloorDiv FloorMod GatherNd GatherV2 Greater GreaterEqual HashTableV2 Identity IdentityN If
    InvertPermutation Less LessEqual Log LogSoftmax LogicalAnd LogicalNot LogicalOr
    LookupTableFindV2 LookupTableImportV2 LowerBound MatMul Max Maximum Mean MergeV2Checkpoints Min
    Minimum Mul Neg NoOp NotEqual OneHot OnesLike Pack Pad PartitionedCall Placeholder Pow Prod
    RaggedTensorToTensor Range ReadVariableOp RealDiv Reshape ResourceGather RestoreV2
    ReverseSequence ReverseV2 SaveV2 ScatterNd SegmentMax SegmentSum Select SelectV2 Shape
    ShardedFilename Sigmoid Size Softmax Split Squeeze StatefulPartitionedCall StatelessIf
    StatelessWhile StaticRegexFullMatch StaticRegexReplace StopGradient StridedSlice StringJoin
    StringLength StringLower StringSplitV2 StringStrip Sub Sum Tanh TensorListFromTensor
    TensorListGetItem TensorListPopBack TensorListPushBack TensorListReserve TensorListSetItem
    TensorListStack TensorScatterAdd TensorScatterUpdate Tile TopKV2 Transpose UnicodeTranscode
    Unpack UnsortedSegmentJoin VarHandleOp Where While ZerosLike
"""
_MASKED_LM = "Add Any Einsum Erfc Rsqrt Square Unique "
_TEXT = "NormalizeUTF8 SentencepieceOp SentencepieceTokenizeOp SentencepieceDetokenizeOp"
ALLOWED = frozenset((_CORE + _MASKED_LM + _TEXT).split())
SAVING = frozenset({"MergeV2Checkpoints", "SaveV2"})
"""Every SavedModel has these, but no signature may reach them: they write files."""
