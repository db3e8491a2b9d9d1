"""tfpronoun as a contestant: training, the forced search, or the machine's ceiling."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

import tfpronoun
from benchmarks.speed import protocol
from tfpronoun.artifacts.config_file import load_config
from tfpronoun.core.config import Config
from tfpronoun.core.process import runtime
from tfpronoun.data.taskfile import read_task_file, with_context

CEILING_SIZE, CEILING_PRODUCTS = 3072, 4


def train(spec: dict[str, Any]) -> None:
    """The trainer's own step, with dropout, clipping and the optimiser."""
    import tensorflow as tf

    from benchmarks.speed.operations import useful_operations
    from tfpronoun.layers.graph import ids
    from tfpronoun.recurrent.model import Model
    from trainer.batches import GlobalBatch
    from trainer.progress import Progress
    from trainer.step import TrainStep

    config = load_config(spec["config"], spec["settings"])
    assert isinstance(config, Config)
    runtime.divide_cores(config.train.lanes)
    sizes = spec["vocabulary"]
    model = Model(config.model, sizes["source"], sizes["target"], spec["classes"])
    gpus = len(tf.config.list_physical_devices("GPU"))
    step = TrainStep(model, config.train, tf.distribute.get_strategy(), gpu=bool(gpus))
    batches, progress = protocol.read_batches(spec["batches"]), Progress()

    def to_batch(batch: protocol.Arrays, rows: int | None = None) -> GlobalBatch:
        tensors = ids.Batch(**{key: tf.constant(x[:rows]) for key, x in batch.items()})
        start = tf.fill([len(tensors.target)], ids.START_CLASSES)
        return GlobalBatch(tensors, start, tf.zeros([3], tf.int32))

    def run(chosen: Sequence[GlobalBatch]) -> None:
        for data in chosen:
            if not math.isfinite(step(data, progress).gradient_norm):
                raise FloatingPointError("the loss is not finite")
            progress.step = progress.updates = progress.step + 1

    steps = list(map(to_batch, batches))
    protocol.compete(
        lambda: run([to_batch(batches[0], 1)]),
        lambda turn: run(protocol.in_round(steps, spec, turn)),
        weights=sum(math.prod(weight.shape) for weight in model.trainable_weights),
        operations=[useful_operations(model, batch) for batch in batches],
        gpus=gpus,
        version=f"tfpronoun {tfpronoun.__version__} on TensorFlow {tf.__version__}",
    )


def search(spec: dict[str, Any]) -> None:
    """From text to probabilities; the peer is given ids."""
    model = tfpronoun.load(spec["job"], **spec["options"])
    lines = read_task_file(spec["input"], labels="ignored", quiet=True)
    examples = [example for _, example in with_context(lines) if example.placeholders]
    protocol.compete(
        lambda: model.predict_batch(examples[:1]), lambda _: model.predict_batch(examples)
    )


def ceiling(_: dict[str, Any]) -> None:
    import tensorflow as tf

    left, right = tf.unstack(tf.random.normal([2, CEILING_SIZE, CEILING_SIZE]))

    def multiply() -> np.ndarray:
        return [tf.matmul(left, right) for _ in range(CEILING_PRODUCTS)][-1][0, 0].numpy()

    protocol.compete(
        multiply, lambda _: multiply(), operations=CEILING_PRODUCTS * 2 * CEILING_SIZE**3
    )


if __name__ == "__main__":
    spec = protocol.read_spec()
    if spec["work"] != "search":  # `load` starts it in its own way.
        runtime.start_tensorflow()
    {"train": train, "search": search, "ceiling": ceiling}[spec["work"]](spec)
