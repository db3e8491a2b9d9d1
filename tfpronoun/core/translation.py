"""What the free search finds, and the width of its beam."""

from typing import NamedTuple

BEAM_WIDTH = 5
"""That of the `translate` signature. The `n_best` signature takes any."""
MAX_BEAM_WIDTH = 100


class Translation(NamedTuple):
    """One of a sentence's translations."""

    text: str
    cost: float = 0.0
    """−log p, in nats."""
    tokens: int = 0
    """With the end token. It is 0 if there was nothing to search, or the model does not tell."""
