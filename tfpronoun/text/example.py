"""What a predictor is asked."""

import dataclasses

from tfpronoun.text.markup import count_placeholders


@dataclasses.dataclass(frozen=True)
class Example:
    """A sentence pair with placeholders in the target, raw or tokenised. It holds no answers."""

    source: str
    target: str
    context: str = ""
    """The previous source sentence; empty at the start of a document."""
    target_context: str = ""
    """The previous target sentence, its placeholders unfilled."""

    @property
    def placeholders(self) -> int:
        return count_placeholders(self.target)
