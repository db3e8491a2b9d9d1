"""The checks of `tfpronoun selfcheck`. Each gives whether it passed, and what it saw."""

import functools
import tempfile
from collections.abc import Callable, Iterator

import keras
import numpy as np
import tensorflow as tf

from export.versions import export
from tfpronoun.artifacts.config_file import load_config
from tfpronoun.core.config import Config
from tfpronoun.data.taskfile import read_task_file, with_context
from tfpronoun.graph import ids
from tfpronoun.io import storage
from tfpronoun.layers.encoder import Encoder, annotate
from tfpronoun.models.recurrent.model import Model
from tfpronoun.predictors.loading import load
from tfpronoun.process import extras
from tfpronoun.workflows.demo.corpus import write_corpus
from tfpronoun.workflows.demo.run import try_variant
from trainer import batches
from trainer.progress import Progress
from trainer.step import Result, TrainStep

Check = Callable[[], tuple[bool, str]]


def run_checks(allow_cpu: bool) -> Iterator[tuple[str, str, str]]:
    """Streams (verdict, name, detail)."""
    gpus = tf.config.list_physical_devices("GPU")
    if gpus:
        names = (tf.config.experimental.get_device_details(g).get("device_name", "?") for g in gpus)
        yield "ok", "GPU", ", ".join(names)
    else:
        advice = f"none is visible; check the driver, and run `{extras.install_command('gpu')}`"
        yield "skipped" if allow_cpu else "FAILED", "GPU", advice
        if not allow_cpu:
            return
    checks: dict[str, Check] = {"cuDNN GRU": _cudnn} if gpus else {}
    settings = ["precision=float32", "precision=bfloat16", "precision=float16", "xla=true"]
    for setting in (*settings, "accumulate=2", "optimizer=adadelta"):
        checks[f"a step with train.{setting}"] = functools.partial(_compare_step, setting)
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


def _one_step(device: str, setting: str) -> Result:
    config = load_config("tiny", ["train.dropout=0", f"train.{setting}"])
    assert isinstance(config, Config)
    random = np.random.default_rng(0)
    sentences = [np.append(random.integers(4, 50, n), ids.END) for n in (3, 9, 14)]
    rows = [batches.Row(x, x[1:], x, ids.START_CLASSES) for x in sentences]
    keras.utils.set_random_seed(0)
    with tf.device(device):
        model = Model(config.model, 50, 50, 4)
        step = TrainStep(model, config.train, tf.distribute.get_strategy(), gpu="GPU" in device)
        return step(batches.to_batch(rows), Progress(loss_scale=128))


_reference_step = functools.cache(lambda: _one_step("CPU:0", "precision=float32"))


def _compare_step(setting: str) -> tuple[bool, str]:
    device = "GPU:0" if tf.config.list_physical_devices("GPU") else "CPU:0"
    error = np.max(np.abs(np.divide(_one_step(device, setting), _reference_step()) - 1))
    return bool(error < 0.03), f"loss and gradient within {error:.2%} of float32 on the CPU"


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
