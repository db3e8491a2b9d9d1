"""What a model looked at when it chose a pronoun."""

import dataclasses


@dataclasses.dataclass(frozen=True)
class Explanation:
    """The attention and the gates behind one choice. A baseline has no context and no gates."""

    probabilities: dict[str, float]
    source: tuple[tuple[str, float], ...]
    """The model's own tokens of the source, each with its share of the attention."""
    context: tuple[tuple[str, float], ...] = ()
    gates: dict[str, tuple[float, float]] = dataclasses.field(default_factory=dict)
    """Each gate's mean opening, from 0 to 1: here, and at the sentence's other tokens."""
