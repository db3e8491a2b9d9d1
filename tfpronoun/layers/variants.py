"""The four models of the paper. Each says what goes into the state update and the readout.

A variant reads from and adds to `at`, the tensors of one step by name:

    token  y        previous  s_{i-1}       state  s_i (in the readout)
    source  c_i     context   cᶜ_i

To add a variant, write a class and name it in `VARIANTS`.
"""

from collections.abc import Mapping

import numpy as np
import tensorflow as tf

from tfpronoun.graph.recurrence import Named, Products
from tfpronoun.layers.base import Layer, Projection


class Variant(Layer):
    reads_context = True
    feeds: tuple[str, ...]
    """The keys of what both methods return, each as wide as the tensor of that name in `at`."""
    readout_reads: tuple[str, ...] = ("source", "context")
    """What the readout needs kept from each step, besides the token and the state."""
    gates: tuple[str, ...] = ()
    """The gates that it leaves in `at`, for inspection."""

    def __init__(self, widths: Mapping[str, int], name: str | None = None) -> None:
        super().__init__(name, widths=dict(widths))
        self.add_layers(widths)

    def add_layers(self, widths: Mapping[str, int]) -> None:
        """Makes the variant's own weights."""

    def step_layers(self) -> list[Projection]:
        """The projections that `to_state` runs."""
        return []

    def to_state(self, products: Products, at: Named) -> Named:
        """What f reads besides s_{i-1} and y."""
        return {key: at[key] for key in self.feeds}

    def to_readout(self, at: Named) -> Named:
        """What g reads besides y and s_i."""
        return {key: at[key] for key in self.feeds}

    def imitate_baseline(self) -> None:
        """Sets its own weights so that what it feeds as `source` is close to c_i."""


def _gate(widths: Mapping[str, int], state: str, name: str) -> Projection:
    reads = {key: widths[key] for key in ("token", "source", state)}
    return Projection(reads, widths["context"], name=name)


class Baseline(Variant):
    """Eq. 1, 2: f(s_{i-1}, y, c_i) and g(y, s_i, c_i)."""

    reads_context = False
    feeds = readout_reads = ("source",)


class SimpleContext(Variant):
    """Eq. 7, 8: f(s_{i-1}, y, c_i, cᶜ_i) and g(y, s_i, c_i, cᶜ_i)."""

    feeds = ("source", "context")


class DoubleGatedContext(Variant):
    """Eq. 9, 10: f(s_{i-1}, y, c_i, g₁ ⊙ cᶜ_i) and g(y, s_i, c_i, g₂ ⊙ cᶜ_i)."""

    feeds = ("source", "context")
    gates = ("g1", "g2")

    def add_layers(self, widths: Mapping[str, int]) -> None:
        self.g1 = _gate(widths, "previous", "g1")
        self.g2 = _gate(widths, "state", "g2")

    def step_layers(self) -> list[Projection]:
        return [self.g1]

    def to_state(self, products: Products, at: Named) -> Named:
        at["g1"] = tf.sigmoid(self.g1.step(products, at))
        return {"source": at["source"], "context": at["g1"] * at["context"]}

    def to_readout(self, at: Named) -> Named:
        at["g2"] = tf.sigmoid(self.g2(at))
        return {"source": at["source"], "context": at["g2"] * at["context"]}


class CombinedContext(Variant):
    """Eq. 11–13: d_i = W₃ tanh(W₁ c_i + W₂ (g₁ ⊙ cᶜ_i)) takes the place of c_i in eq. 1 and 2."""

    feeds = ("source",)
    readout_reads = ("combined",)
    gates = ("g1",)

    def add_layers(self, widths: Mapping[str, int]) -> None:
        width = widths["source"]
        self.g1 = _gate(widths, "previous", "g1")
        self.w12 = Projection({"source": width, "gated": widths["context"]}, width, False, "w12")
        self.w3 = Projection({"hidden": width}, width, False, "w3")

    def step_layers(self) -> list[Projection]:
        return [self.g1, self.w12, self.w3]

    def to_state(self, products: Products, at: Named) -> Named:
        at["g1"] = tf.sigmoid(self.g1.step(products, at))
        at["gated"] = at["g1"] * at["context"]
        at["combined"] = self.w3.step(products, {"hidden": tf.tanh(self.w12.step(products, at))})
        return {"source": at["combined"]}

    def to_readout(self, at: Named) -> Named:
        return {"source": at["combined"]}

    def imitate_baseline(self) -> None:
        identity = np.eye(self.w3.units)
        self.w12.source.assign(identity / 3)  # c_i is within ±1, and tanh near linear within ±1/3.
        self.w12.gated.assign(np.zeros(self.w12.gated.shape))
        self.w3.hidden.assign(identity * 3)


VARIANTS: dict[str, type[Variant]] = {
    "baseline": Baseline,
    "scm": SimpleContext,
    "dgcm": DoubleGatedContext,
    "ccm": CombinedContext,
}
