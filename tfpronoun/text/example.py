"""What a predictor is asked."""

import dataclasses

from tfpronoun.text.markup import count_placeholders

MAX_CONTEXT_SENTENCES = 4


@dataclasses.dataclass(frozen=True)
class Example:
    """A sentence pair with placeholders in the target, raw or tokenised. It holds no answers."""

    source: str
    target: str
    context: str = ""
    """The previous source sentence; empty at the start of a document."""
    target_context: str = ""
    """The previous target sentence, its placeholders unfilled."""
    earlier_context: str = ""
    """The source sentences before `context`, in order, one a line."""

    @property
    def placeholders(self) -> int:
        return count_placeholders(self.target)


def signature_inputs(signature: str, more_inputs: tuple[str, ...] = ()) -> tuple[str, ...]:
    """The fields that a signature takes. Only a model that reads more context has more inputs."""
    return ("source", "context", *(() if signature == "translate" else ("target",)), *more_inputs)
