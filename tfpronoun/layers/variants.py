"""The four models of the paper. Each says what goes into the state update and the readout.

All have the `call` of `Decoder`: tokens `[batch, target, embedding]`, and the annotations of the
source and the context, each `[batch, length, width]`, to `[batch, target, embedding]`.
"""

from collections.abc import Mapping

import numpy as np

from tfpronoun.layers.decoder import Decoder, Tensors
from tfpronoun.layers.graph.recurrence import Named
from tfpronoun.layers.projection import Gate, Projection
from tfpronoun.layers.registry import register_variant


@register_variant("baseline")
class Baseline(Decoder):
    """Eq. 1, 2: attentional translation of one sentence, with no context."""

    reads_context = False

    def to_state(self, step: Tensors) -> Named:
        """f(s_{i-1}, y, c_i)."""
        return {"source": step["source"]}

    def to_readout(self, step: Tensors) -> Named:
        """g(y, s_i, c_i)."""
        return {"source": step["source"]}


@register_variant("scm")
class SimpleContext(Decoder):
    """Eq. 7, 8: the context's summary is one more input."""

    def to_state(self, step: Tensors) -> Named:
        """f(s_{i-1}, y, c_i, cᶜ_i)."""
        return {"source": step["source"], "context": step["context"]}

    def to_readout(self, step: Tensors) -> Named:
        """g(y, s_i, c_i, cᶜ_i)."""
        return {"source": step["source"], "context": step["context"]}


@register_variant("dgcm")
class DoubleGatedContext(Decoder):
    """Eq. 9, 10: two gates say how much of the context's summary is let in."""

    gates = ("g1", "g2")

    def add_layers(self, widths: Mapping[str, int]) -> None:
        """Neither gate reads cᶜ_i."""
        self.g1 = Gate(widths["context"], ("token", "source", "previous"), name="g1")
        self.g2 = Gate(widths["context"], ("token", "source", "state"), name="g2")

    def to_state(self, step: Tensors) -> Named:
        """f(s_{i-1}, y, c_i, g₁ ⊙ cᶜ_i)."""
        step["g1"] = self.g1(step)
        return {"source": step["source"], "context": step["g1"] * step["context"]}

    def to_readout(self, step: Tensors) -> Named:
        """g(y, s_i, c_i, g₂ ⊙ cᶜ_i)."""
        step["g2"] = self.g2(step)
        return {"source": step["source"], "context": step["g2"] * step["context"]}


@register_variant("ccm")
class CombinedContext(Decoder):
    """Eq. 11–13: d_i = W₃ tanh(W₁ c_i + W₂ (g₁ ⊙ cᶜ_i)) takes the place of c_i."""

    gates = ("g1",)

    def add_layers(self, widths: Mapping[str, int]) -> None:
        """The hidden layer and d_i are as wide as c_i."""
        self.g1 = Gate(widths["context"], ("token", "source", "previous"), name="g1")
        self.w12 = Projection(widths["source"], ("source", "gated"), "tanh", False, name="w12")
        self.w3 = Projection(widths["source"], ("hidden",), use_bias=False, name="w3")

    def to_state(self, step: Tensors) -> Named:
        """f(s_{i-1}, y, d_i)."""
        step["g1"] = self.g1(step)
        step["gated"] = step["g1"] * step["context"]
        step["hidden"] = self.w12(step)
        step["combined"] = self.w3(step)
        return {"source": step["combined"]}

    def to_readout(self, step: Tensors) -> Named:
        """g(y, s_i, d_i)."""
        return {"source": step["combined"]}

    def imitate_baseline(self) -> None:
        """Makes d_i close to c_i, which is within ±1: tanh is nearly linear within ±1/3."""
        identity, kernels = np.eye(self.w3.units), self.w12.kernels
        kernels["source"].assign(identity / 3)
        kernels["gated"].assign(np.zeros(kernels["gated"].shape))
        self.w3.kernels["hidden"].assign(identity * 3)
