"""Starts TensorFlow for a command: quietly, and set up for the machine."""

import contextlib
import ctypes
import gc
import os
import sys
import tempfile
from collections.abc import Iterator

from absl import logging

from tfpronoun.core.process import devices


def start_tensorflow() -> None:
    """Imports TensorFlow. Set `TF_CPP_MIN_LOG_LEVEL=0` to see what it says while it starts."""
    if "tensorflow" in sys.modules:  # The program that imported it has made its own choices.
        return
    quiet = os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3") != "0"
    os.environ["KERAS_BACKEND"] = "tensorflow"
    _keep_freed_memory()
    with _hold_standard_error() if quiet else contextlib.nullcontext():
        import tensorflow as tf

        for gpu in tf.config.list_physical_devices("GPU"):
            tf.config.experimental.set_memory_growth(gpu, True)
    if quiet:
        tf.get_logger().setLevel("ERROR")


def start_for_search(small_ops: bool = True) -> None:
    """Starts TensorFlow for a process that answers and does not train."""
    if "tensorflow" in sys.modules:
        return
    if small_ops:
        # oneDNN compiles and keeps a kernel for each shape. A search's shapes are small and ever
        # new, so that costs more time than it saves, and hundreds of MiB.
        os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
    start_tensorflow()
    if small_ops:
        divide_cores(lanes=2)  # A batch's chunks run side by side.
    if devices.gpus():  # On a CPU, a command that succeeds says nothing.
        logging.info("computing on %s", devices.describe())
    elif small_ops:
        import tensorflow as tf

        # Grappler delays the first answer by a second or two, and makes the search no faster.
        tf.config.optimizer.set_experimental_options({"disable_meta_optimizer": True})


def divide_cores(lanes: int) -> None:
    """Runs each op on one core, if `lanes` streams of ops can keep the cores busy by themselves.

    A small model's ops are too short to gain from being split. Without effect once an op has run.
    """
    import tensorflow as tf

    if lanes > 1 and (os.cpu_count() or 1) <= 2 * lanes:
        with contextlib.suppress(RuntimeError):
            tf.config.threading.set_intra_op_parallelism_threads(1)


def collect_garbage_rarely() -> None:
    """For a process of our own. Importing and tracing make millions of objects that all stay."""
    gc.set_threshold(50_000, 20, 20)


def _keep_freed_memory() -> None:
    """Stops glibc from handing large tensors back to the kernel, to fault them in a step later."""
    trim_threshold, mmap_threshold, arena_max = -1, -3, -8
    with contextlib.suppress(OSError, AttributeError):
        libc = ctypes.CDLL("libc.so.6")
        libc.mallopt(trim_threshold, 1 << 30)
        libc.mallopt(mmap_threshold, 1 << 30)
        libc.mallopt(arena_max, 1)


@contextlib.contextmanager
def _hold_standard_error() -> Iterator[None]:
    """TensorFlow's C++ logs before it reads its log level. That is shown only after a failure."""
    sys.stderr.flush()
    saved = os.dup(2)
    with tempfile.TemporaryFile() as held:
        os.dup2(held.fileno(), 2)
        try:
            yield
        except Exception:
            held.seek(0)
            os.write(saved, held.read())
            raise
        finally:
            os.dup2(saved, 2)
            os.close(saved)
