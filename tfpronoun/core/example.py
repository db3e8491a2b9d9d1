"""A predictor's input."""

import dataclasses
from collections.abc import Sequence

from tfpronoun.core.markup import count_placeholders

MAX_CONTEXT_SENTENCES = 4
EARLIER = "earlier_"
"""Begins the name of an input that holds several sentences."""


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
    earlier_target_context: str = ""
    """The same for `target_context`."""

    @property
    def placeholders(self) -> int:
        """How many the target has."""
        return count_placeholders(self.target)

    @classmethod
    def after(cls, before: Sequence[tuple[str, str]], source: str, target: str) -> "Example":
        """`before` holds the sources and targets that lead up to this one, in order."""
        if not before:
            return cls(source, target)
        *earlier, previous = before
        joined = ["\n".join([pair[side] for pair in earlier]) for side in (0, 1)]
        return cls(source, target, *previous, *joined)


def context_inputs(sentences: int, target_context: bool) -> tuple[str, ...]:
    """The inputs that hold so much context, in the order in which they are joined."""
    sides = ("context", "target_context") if target_context else ("context",)
    prefixes = (EARLIER, "") if sentences > 1 else ("",)
    return tuple(prefix + side for side in sides for prefix in prefixes)


def signature_inputs(signature: str, more_inputs: tuple[str, ...] = ()) -> tuple[str, ...]:
    """The names of a signature's inputs. Only a model that reads more context has more inputs."""
    own = {"translate": (), "n_best": ("beam_width",)}.get(signature, ("target",))
    return ("source", "context", *own, *more_inputs)
