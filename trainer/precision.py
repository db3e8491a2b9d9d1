"""Mixed precision: which type to compute in, and float16's loss scale."""

import tensorflow as tf

from trainer.progress import Progress

_GROWTH_STEPS = 2000


def compute_dtype(precision: str) -> tf.DType:
    """`auto` is the fastest type that the GPU has hardware for."""
    if precision != "auto":
        return tf.as_dtype(precision)
    for gpu in tf.config.get_visible_devices("GPU"):
        major, _ = tf.config.experimental.get_device_details(gpu).get("compute_capability", (0, 0))
        return tf.bfloat16 if major >= 8 else tf.float16 if major == 7 else tf.float32
    return tf.float32


def adjust_loss_scale(progress: Progress, overflowed: bool) -> None:
    """Halves the scale after an overflow, and doubles it after a long stretch without one."""
    progress.steps_since_overflow = 0 if overflowed else progress.steps_since_overflow + 1
    if overflowed:
        progress.loss_scale /= 2
    elif progress.steps_since_overflow % _GROWTH_STEPS == 0:
        progress.loss_scale *= 2
