"""The parts of Jean et al.'s models as Keras layers, for any model on the TensorFlow backend.

The names in `__all__` are public: docs/layers.md shows them in use, and how to add a variant
of your own. All take batch-major tensors and Keras masks.
"""

from tfpronoun.layers import whole_models as whole_models
from tfpronoun.layers.attention import Attention
from tfpronoun.layers.decoder import Decoder
from tfpronoun.layers.encoder import Encoder
from tfpronoun.layers.head import ClassHead
from tfpronoun.layers.projection import Gate, Projection
from tfpronoun.layers.registry import register_variant
from tfpronoun.layers.variants import Baseline, CombinedContext, DoubleGatedContext, SimpleContext

__all__ = [
    "Attention",
    "Baseline",
    "ClassHead",
    "CombinedContext",
    "Decoder",
    "DoubleGatedContext",
    "Encoder",
    "Gate",
    "Projection",
    "SimpleContext",
    "register_variant",
]
