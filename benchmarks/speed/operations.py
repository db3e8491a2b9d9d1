"""Counts the useful arithmetic of a training step."""

import math

import numpy as np

from benchmarks.speed.protocol import Arrays
from tfpronoun.layers.base import named_weights
from tfpronoun.recurrent.model import Model


def useful_operations(model: Model, batch: Arrays) -> int:
    """The products with weight matrices, for real tokens only.

    Each weight is a multiply and an add, once forwards and twice backwards. Padding, attention's
    own sums, everything elementwise and the optimiser count as nothing.
    """
    tokens = {key: int(np.count_nonzero(ids)) for key, ids in batch.items()}
    total = math.prod(model.output_layer()[0].shape) * tokens["target"]
    for name, weight in named_weights(model).items():
        if "embedding" in name or "bias" in name or name.endswith("vector"):
            continue
        if "_encoder/" in name or "/key/" in name:
            uses = tokens["context" if "context" in name else "source"]
        else:
            uses = len(batch["target"]) if "/initial/" in name else tokens["target"]
        total += math.prod(weight.shape) * uses
    return int(6 * total)
