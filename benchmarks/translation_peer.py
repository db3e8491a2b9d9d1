"""The peer's side of benchmarks/translation.py. It runs in the peer's own environment."""

import json
import math
import pathlib
import sys
import tempfile
import time
from collections.abc import Iterator
from typing import Any

import numpy as np
import tensorflow as tf

from benchmarks.speed import peer, protocol

_IDS = tf.TensorSpec([None, None], tf.int64)
_SORTED_LINES = 16_384
_BEAM_WIDTH = 5


def pad(rows: list[list[int]]) -> np.ndarray:
    return tf.keras.utils.pad_sequences(rows, dtype="int64", padding="post")


def batches(pairs: list[Any], spec: dict[str, Any]) -> Iterator[list[np.ndarray]]:
    """Endless, and of lines of about one length, as ours are."""
    random, size = np.random.default_rng(spec["seed"]), spec["batch_size"]
    while True:
        order = random.permutation(len(pairs))
        for first in range(0, len(pairs), _SORTED_LINES):
            rows = [pairs[n] for n in order[first : first + _SORTED_LINES]]
            rows.sort(key=lambda pair: max(map(len, pair)))
            for start in random.permutation(range(0, len(rows), size)):
                yield [pad([pair[side] for pair in rows[start : start + size]]) for side in (0, 1)]


def train(model: Any, optimizer: Any, pairs: list[Any], spec: dict[str, Any]) -> None:
    @tf.function(input_signature=[_IDS, _IDS])
    def step(source: tf.Tensor, target: tf.Tensor) -> tf.Tensor:
        return model.train(*peer.inputs(source, target), optimizer)

    started = time.monotonic()
    for done, batch in enumerate(batches(pairs, spec)):
        minutes = (time.monotonic() - started) / 60
        share = max(minutes / spec["max_minutes"], done / (spec["max_steps"] or math.inf))
        if share >= 1:
            print(f"the peer took {done} steps in {minutes:.1f} min", file=sys.stderr)
            return
        factor = min(1, (done + 1) / max(1, spec["warmup_steps"]))
        factor *= min(1, (1 - share) / spec["decay_share"]) if spec["decay_share"] else 1
        optimizer.learning_rate = spec["learning_rate"] * factor
        if not math.isfinite(loss := float(step(*batch))):
            raise FloatingPointError("the peer's loss is not finite")
        if (done + 1) % spec["log_every"] == 0:
            print(f"the peer's step {done + 1}: loss {loss:.3f}", file=sys.stderr)


def translate(model: Any, sources: list[list[int]], unknown: int) -> list[list[int]]:
    """Like our search, it normalises by length, and stops at twice the source and ten tokens."""
    model.params.update(beam_width=_BEAM_WIDTH, length_penalty=1.0)

    @tf.function(input_signature=[_IDS])
    def search(source: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        model.params["maximum_decoding_length"] = 2 * tf.shape(source)[1] + 10
        found = model.infer(peer.inputs(source, source)[0])
        return found["tokens"][:, 0], found["length"][:, 0]

    results = {}
    order = sorted(range(len(sources)), key=lambda n: len(sources[n]))
    for first in range(0, len(order), 32):
        rows = order[first : first + 32]
        tokens, lengths = (x.numpy() for x in search(pad([sources[n] for n in rows])))
        for row, words, length in zip(rows, tokens, lengths, strict=True):
            # `peer.build` names id n + 3 `wn`, and the last id is the peer's unknown word.
            kept = [word for word in words[:length] if word == b"<unk>" or word.startswith(b"w")]
            results[row] = [unknown if word == b"<unk>" else int(word[1:]) + 3 for word in kept]
    return [results[row] for row in range(len(sources))]


def main() -> None:
    spec = protocol.read_spec()
    lines = json.loads(pathlib.Path(spec["input"]).read_text())
    tf.keras.utils.set_random_seed(spec["seed"])
    with tempfile.TemporaryDirectory() as folder:
        model = peer.build(spec, folder)
        optimizer = tf.keras.optimizers.legacy.Adam(
            spec["learning_rate"], beta_2=0.98, epsilon=1e-8, global_clipnorm=spec["clip_norm"]
        )
        model.create_variables(optimizer)
        train(model, optimizer, lines["train"], spec)
        found = translate(model, lines["test"], spec["vocabulary"]["target"] - 1)
    pathlib.Path(spec["output"]).write_text(json.dumps(found))


if __name__ == "__main__":
    main()
