"""One whole update, taken on a device and held against the CPU's, for `selfcheck`."""

import dataclasses
from collections.abc import Mapping

import numpy as np
import tensorflow as tf

from tfpronoun.artifacts.config_file import load_config
from tfpronoun.core.config import Config, TrainConfig
from tfpronoun.layers.graph import ids
from tfpronoun.recurrent.model import Model
from trainer import batches
from trainer.optimizers import OPTIMIZERS
from trainer.progress import Progress
from trainer.step import TrainStep

Arrays = dict[str, np.ndarray]

# The gradient is clipped, and the weights move by far more than their rounding.
_SETTINGS = ("dropout=0", "clip_norm=0.1", "learning_rate=1", "warmup_steps=0")
_PROGRESS = Progress(step=4, updates=4, loss_scale=128)
_GRADIENT_TOLERANCE = {"float32": 0.02, "float16": 0.03, "bfloat16": 0.1}
"""A GPU's float32 products may be TensorFloat-32, which has the digits of float16."""
_TOLERANCE = 0.001
"""For clipping and the optimiser, which are always in float32."""


@dataclasses.dataclass(frozen=True)
class Update:
    """All that one step computed and changed."""

    config: TrainConfig
    loss: float
    gradient_norm: float
    clipped: Arrays
    """The gradients as the optimiser got them."""
    weights: Arrays
    """Before the step, as are `slots`."""
    slots: Arrays
    weight_changes: Arrays
    slot_changes: Arrays


def take_update(device: str, *settings: str) -> Update:
    """Runs the trainer's own step, from weights and slots that are the same on every device."""
    config = load_config("tiny", [*(f"train.{setting}" for setting in _SETTINGS), *settings])
    assert isinstance(config, Config)
    random = np.random.default_rng(0)
    sentences = [np.append(random.integers(4, 50, n), ids.END) for n in (3, 9, 14)]
    rows = [batches.Row(x, x[1:], x, ids.START_CLASSES) for x in sentences]
    with tf.device(device):
        model = Model(config.model, 50, 50, 4)
        step = TrainStep(model, config.train, tf.distribute.get_strategy(), gpu="GPU" in device)
        weights, slots = model.named_weights(), step.optimizer.slots
        # No zeros: they would hide the gradients behind them, and the decay of the slots.
        for weight in weights.values():
            weight.assign(random.normal(0, 0.25, weight.shape).astype(np.float32))
        for slot in slots.values():
            slot.assign(random.uniform(1e-7, 1e-6, slot.shape).astype(np.float32))
        clipped = {name: tf.Variable(tf.zeros(weight.shape)) for name, weight in weights.items()}
        apply = step.optimizer.apply

        def record(gradients: Mapping[str, tf.Tensor], rate: tf.Tensor, count: tf.Tensor) -> None:
            for name, gradient in gradients.items():
                clipped[name].assign(gradient)
            apply(gradients, rate, count)

        step.optimizer.apply = record  # type: ignore[method-assign]
        before = _read(weights), _read(slots)
        result = step(batches.to_batch(rows), _PROGRESS)
    changes = map(_changes, (weights, slots), before)
    return Update(
        config.train, result.loss, result.gradient_norm, _read(clipped), *before, *changes
    )


def compare(found: Update, reference: Update) -> tuple[bool, str]:
    """Whether `found` is right, and its errors. `reference` is the CPU's, in float32.

    The optimiser is run again on the CPU with `found`'s own gradients, so that the rounding of a
    short type cannot excuse a fault in it.
    """
    loose = _GRADIENT_TOLERANCE[found.config.precision]
    weight_changes, slot_changes = _optimize_on_cpu(found)
    errors = {
        "loss": (abs(found.loss / reference.loss - 1), "", loose),
        "gradients": (*_worst(_unclipped(found), _unclipped(reference)), loose),
        "clipping": (abs(_norm(found.clipped) / found.config.clip_norm - 1), "", _TOLERANCE),
        "slots": (*_worst(found.slot_changes, slot_changes), _TOLERANCE),
        "weights": (*_worst(found.weight_changes, weight_changes), _TOLERANCE),
    }
    faults = [
        f"{part} off by {error:.2%}{name and ' at '}{name} (over {tolerance:.1%})"
        for part, (error, name, tolerance) in errors.items()
        if not error <= tolerance  # NaN too.
    ]
    within = ", ".join(f"{part} {error:.2%}" for part, (error, _, _) in errors.items())
    return not faults, "; ".join(faults) or f"off the CPU's by at most: {within}"


def _optimize_on_cpu(update: Update) -> tuple[Arrays, Arrays]:
    with tf.device("CPU:0"):
        weights = {name: tf.Variable(value) for name, value in update.weights.items()}
        optimizer = OPTIMIZERS[update.config.optimizer](weights)
        for name, slot in optimizer.slots.items():
            slot.assign(update.slots[name])
        rate, count = tf.constant([_PROGRESS.learning_rate(update.config), _PROGRESS.updates + 1.0])
        optimizer.apply(update.clipped, rate, count)
    return _changes(weights, update.weights), _changes(optimizer.slots, update.slots)


def _unclipped(update: Update) -> Arrays:
    factor = update.gradient_norm / (_norm(update.clipped) or np.nan)  # No update was made.
    return {name: gradient * factor for name, gradient in update.clipped.items()}


def _worst(found: Arrays, expected: Arrays) -> tuple[float, str]:
    """The largest relative error of any one tensor, and its name. NaN counts as largest."""
    floor = 1e-4 * _norm(expected)  # Below this, a tensor is all rounding.
    errors = [
        np.linalg.norm(found[name] - value) / max(float(np.linalg.norm(value)), floor, 1e-30)
        for name, value in expected.items()
    ]
    worst = int(np.argmax(errors))
    return float(errors[worst]), list(expected)[worst]


def _norm(arrays: Arrays) -> float:
    return float(np.linalg.norm([np.linalg.norm(array) for array in arrays.values()]))


def _read(variables: Mapping[str, tf.Variable]) -> Arrays:
    return {name: variable.numpy() for name, variable in variables.items()}


def _changes(variables: Mapping[str, tf.Variable], before: Arrays) -> Arrays:
    return {name: value - before[name] for name, value in _read(variables).items()}
