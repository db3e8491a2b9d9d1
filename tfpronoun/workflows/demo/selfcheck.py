"""The checks of `tfpronoun selfcheck`. Each gives whether it passed, and what it saw."""

import functools
import tempfile
from collections.abc import Callable, Iterator

import numpy as np
import tensorflow as tf

from export.versions import export
from tfpronoun.core.io import storage
from tfpronoun.core.process import devices
from tfpronoun.data.taskfile import read_task_file, with_context
from tfpronoun.layers.encoder import Encoder, annotate
from tfpronoun.predictors.loading import load
from tfpronoun.workflows.demo.corpus import write_corpus
from tfpronoun.workflows.demo.run import try_variant
from tfpronoun.workflows.demo.update import compare, take_update

Check = Callable[[], tuple[bool, str]]


def run_checks(allow_cpu: bool) -> Iterator[tuple[str, str, str]]:
    """Streams (verdict, name, detail)."""
    if gpus := devices.gpus():
        yield "ok", "GPU", ", ".join(gpus)
    else:
        yield (
            "skipped" if allow_cpu else "FAILED",
            "GPU",
            f"none is visible: {devices.why_no_gpu()}",
        )
        if not allow_cpu:
            return
    checks: dict[str, Check] = {"cuDNN GRU": _cudnn} if gpus else {}
    settings = ["precision=float32", "precision=bfloat16", "precision=float16", "xla=true"]
    for setting in (*settings, "accumulate=2", "optimizer=adadelta"):
        update = functools.partial(_compare_update, "GPU:0" if gpus else "CPU:0", setting)
        checks[f"an update with train.{setting}"] = update
    checks["train, resume, export"] = _train_and_export
    for name, check in checks.items():
        try:
            passed, detail = check()
        except Exception as error:  # Whatever a driver throws is the finding.
            passed, detail = False, f"{type(error).__name__}: {error}"
        yield "ok" if passed else "FAILED", name, detail


def _cudnn() -> tuple[bool, str]:
    encoder = Encoder(32)
    encoder.build((None, None, 16))
    inputs, lengths = tf.random.normal([9, 3, 16]), tf.constant([9, 4, 1])
    fast = tf.function(lambda: annotate(encoder, inputs, lengths, cudnn=True))
    used = "CudnnRNN" in str(fast.get_concrete_function().graph.as_graph_def())
    error = float(tf.reduce_max(tf.abs(fast() - annotate(encoder, inputs, lengths, cudnn=False))))
    return used and error < 5e-3, f"{'in' if used else 'NOT in'} the graph, error {error:.1e}"


_reference = functools.cache(lambda: take_update("CPU:0"))


def _compare_update(device: str, setting: str) -> tuple[bool, str]:
    return compare(take_update(device, f"train.{setting}"), _reference())


def _train_and_export() -> tuple[bool, str]:
    with tempfile.TemporaryDirectory() as folder:
        corpus = write_corpus(folder)
        try_variant("dgcm", corpus, folder, "train.precision=auto", "train.max_steps=100")
        accuracy = try_variant("dgcm", corpus, folder, "train.precision=auto").context_accuracy
        job = storage.join(folder, "dgcm")
        examples = [example for _, example in with_context(read_task_file(corpus.test))]
        trained = load(job).log_probabilities(examples)
        with tf.device("CPU:0"):  # `export` refuses any op that a CPU server lacks.
            exported = load(export(job, storage.join(folder, "export"))).log_probabilities(examples)
    error = np.abs(np.exp(np.concatenate(trained)) - np.exp(np.concatenate(exported))).max()
    detail = f"{accuracy:.1f}% right where context is needed; export within {error:.1e}"
    return bool(accuracy > 95 and error < 0.02), detail
