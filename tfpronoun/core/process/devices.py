"""Which devices TensorFlow computes on, and why no GPU is among them. It must be started first."""

import ctypes
import os

from tfpronoun.core.process import extras


def gpus() -> list[str]:
    """The visible GPUs, each with its model and compute capability."""
    import tensorflow as tf

    names = []
    for index, gpu in enumerate(tf.config.get_visible_devices("GPU")):
        details = tf.config.experimental.get_device_details(gpu)
        capability = ".".join(map(str, details.get("compute_capability", "?")))
        names.append(f"GPU:{index} ({details.get('device_name', '?')}, capability {capability})")
    return names


def describe() -> str:
    """What follows `computing on`."""
    return ", ".join(gpus()) or "the CPU: no GPU is visible"


def why_no_gpu() -> str:
    """The likely cause, and what to do."""
    chosen = os.getenv("CUDA_VISIBLE_DEVICES")
    if chosen in ("", "-1"):
        return f"CUDA_VISIBLE_DEVICES={chosen!r} hides them all; unset it"
    try:
        ctypes.CDLL("libcuda.so.1")
    except OSError:
        return "NVIDIA's driver (libcuda.so.1) is not found; install it, or give Docker --gpus all"
    if not (extras.is_installed("nvidia") and extras.is_installed("nvidia.cudnn")):
        return f"CUDA's libraries are not installed; run `{extras.install_command('gpu')}`"
    return "check that `nvidia-smi` lists one; TF_CPP_MIN_LOG_LEVEL=0 shows TensorFlow's reason"
