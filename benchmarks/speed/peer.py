"""OpenNMT-tf's GRU model with attention as a contestant. It runs in the peer's own environment.

It is built from the peer's public classes, and trained by `Model.train`, which is leaner than the
peer's own trainer. Its attention is Luong's, the peer's default and faster than the additive kind.

As it comes, its output layer reads a vector as wide as its state. The `narrow` form makes that
as wide as the embeddings, and ties the output where we do, so that both softmaxes cost the same.
"""

import math
import tempfile
from collections.abc import Sequence
from typing import Any

import numpy as np
import opennmt
import tensorflow as tf
from tensorflow_addons.seq2seq import AttentionWrapper

from benchmarks.speed import protocol

_IDS = tf.TensorSpec([None, None], tf.int64)


def build(spec: dict[str, Any], folder: str) -> Any:
    sizes, gru, dropout = spec["model"], tf.keras.layers.GRUCell, spec["dropout"]
    decoder = opennmt.decoders.AttentionalRNNDecoder(
        1,
        sizes["decoder"],
        bridge_class=opennmt.layers.DenseBridge,
        cell_class=gru,
        dropout=dropout,
    )
    if spec["narrow"]:
        layer = opennmt.layers.Dense(sizes["embedding"], use_bias=False, activation=tf.tanh)
        cell = opennmt.layers.make_rnn_cell(1, sizes["decoder"], dropout=dropout, cell_class=gru)
        decoder.cell = AttentionWrapper(cell, decoder.attention_mechanism, attention_layer=layer)
    sharing = opennmt.models.EmbeddingsSharingLevel
    model = opennmt.models.SequenceToSequence(
        opennmt.inputters.WordEmbedder(embedding_size=sizes["embedding"]),
        opennmt.inputters.WordEmbedder(embedding_size=sizes["embedding"]),
        opennmt.encoders.RNNEncoder(
            1, sizes["encoder"], bidirectional=True, dropout=dropout, cell_class=gru
        ),
        decoder,
        share_embeddings=sharing.TARGET if spec["narrow"] and sizes["tie_output"] else sharing.NONE,
    )
    paths = {}
    for side, size in spec["vocabulary"].items():
        paths[f"{side}_vocabulary"] = f"{folder}/{side}"
        with open(f"{folder}/{side}", "w") as words:  # The peer adds one id for unknown words.
            words.write("<blank>\n<s>\n</s>\n" + "".join(f"w{n}\n" for n in range(size - 4)))
    # Its `score` also translates each source freely and throws that away. Spare it the work.
    model.initialize(paths, params={"maximum_decoding_length": 1})
    return model


def inputs(source: tf.Tensor, target: tf.Tensor) -> tuple[dict[str, Any], dict[str, Any]]:
    def length(ids: tf.Tensor) -> tf.Tensor:
        return tf.math.count_nonzero(ids, axis=1, dtype=tf.int32)

    previous = tf.pad(target[:, :-1], [[0, 0], [1, 0]], constant_values=1)
    labels = {"ids": previous, "ids_out": target, "length": length(target), "tokens": target}
    return {"ids": source, "length": length(source)}, labels


def main() -> None:
    spec = protocol.read_spec()
    for gpu in tf.config.list_physical_devices("GPU"):
        tf.config.experimental.set_memory_growth(gpu, True)
    with tempfile.TemporaryDirectory() as folder:
        model = build(spec, folder)
        optimizer = getattr(tf.keras.optimizers.legacy, spec["optimizer"].title())(
            spec["learning_rate"], global_clipnorm=1.0
        )
        model.create_variables(optimizer)

    @tf.function(input_signature=[_IDS, _IDS])
    def step(source: tf.Tensor, target: tf.Tensor) -> tf.Tensor:
        if spec["work"] == "train":
            return model.train(*inputs(source, target), optimizer)
        return model.score(*inputs(source, target))["score"]

    batches = [
        [tf.constant(batch[key], tf.int64) for key in ("source", "target")]
        for batch in protocol.read_batches(spec["batches"])
    ]

    def run(chosen: Sequence[list[tf.Tensor]]) -> None:
        if not all(np.isfinite(step(*batch).numpy()).all() for batch in chosen):
            raise FloatingPointError("the peer's loss is not finite")

    protocol.compete(
        lambda: run([[ids[:1, : np.count_nonzero(ids[0])] for ids in batches[0]]]),
        lambda turn: run(protocol.in_round(batches, spec, turn)),
        weights=sum(math.prod(weight.shape) for weight in model.trainable_weights),
        gpus=len(tf.config.list_physical_devices("GPU")),
        version=f"OpenNMT-tf {opennmt.__version__} on TensorFlow {tf.__version__}",
    )


if __name__ == "__main__":
    main()
