"""What the free search finds, and the width of its beam."""

from typing import NamedTuple

from tfpronoun.core.errors import RunError

BEAM_WIDTH = 5
"""That of the `translate` signature. The `n_best` signature takes any."""
MAX_BEAM_WIDTH = 100

CUT_OFF = "the translation did not end, and was cut off"
"""The status of a row whose best translation was stopped by the search. It has its outputs."""


class Translation(NamedTuple):
    """One of a sentence's translations."""

    text: str
    cost: float = 0.0
    """−log p, in nats."""
    tokens: int = 0
    """With the end token. It is 0 if there was nothing to search, or the model does not tell."""
    is_cut: bool = False


class CutOff(RunError):
    """Some translations did not end. `translations` has all, and `indices` names those."""

    translations: list[str]
    indices: list[int]

    def __init__(self, translations: list[str], indices: list[int]) -> None:
        super().__init__(f"{CUT_OFF}, for the examples at {indices}")
        self.translations, self.indices = translations, indices
