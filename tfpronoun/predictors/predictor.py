"""The main seam: examples go in, log-probabilities per placeholder come out."""

import abc
import dataclasses
from collections.abc import Sequence

import numpy as np

from tfpronoun.core.errors import InputError
from tfpronoun.core.example import Example
from tfpronoun.core.explanation import Explanation
from tfpronoun.core.tasks import Task


@dataclasses.dataclass(frozen=True)
class Choice:
    """The answer for one placeholder."""

    label: str
    """The most probable class."""
    probabilities: dict[str, float]


class Refused(InputError):
    """A model would not read one of the examples, for instance because it is past a limit."""

    def __init__(self, cause: str, index: int) -> None:
        super().__init__(cause)
        self.index = index


class Unable(InputError):
    """This kind of model cannot do that: translate, score or explain."""


class Predictor(abc.ABC):
    """Anything that chooses pronouns. A subclass sets `task` and gives `log_probabilities`."""

    task: Task
    lemmatized: bool | None = None
    """Whether the targets that it was trained on were lemmas; None if that is not known."""

    @abc.abstractmethod
    def log_probabilities(self, examples: Sequence[Example]) -> list[np.ndarray]:
        """One array `[placeholders, classes]` per example. May raise `InputError`."""

    def predict_batch(self, examples: Sequence[Example]) -> list[list[Choice]]:
        """One choice per placeholder, for each example."""
        return [[self._choose(row) for row in rows] for rows in self.log_probabilities(examples)]

    def predict(
        self, source: str, target: str, context: str = "", target_context: str = ""
    ) -> list[Choice]:
        """One choice per `REPLACE` in `target`. The contexts are the previous sentences."""
        return self.predict_batch([Example(source, target, context, target_context)])[0]

    def translate(self, examples: Sequence[Example]) -> list[str]:
        """A free translation of each source, whose target is not read. Not every model has one."""
        raise Unable("this model cannot translate; use a single recurrent one")

    def score(self, examples: Sequence[Example]) -> list[float]:
        """−log p of each whole target, which has no placeholders. Not every model has one."""
        raise Unable("this model cannot score sentences; use a recurrent one")

    def explain(self, examples: Sequence[Example]) -> list[list[Explanation]]:
        """The attention and gates behind each choice. Not every model has them."""
        raise Unable("this model has no attention to show; use a recurrent one")

    def _choose(self, log_probabilities: np.ndarray) -> Choice:
        classes = self.task.classes
        probabilities = dict(zip(classes, np.exp(log_probabilities).tolist(), strict=True))
        return Choice(classes[int(log_probabilities.argmax())], probabilities)
