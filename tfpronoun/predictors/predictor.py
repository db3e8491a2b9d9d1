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
        """Gives an array `[placeholders, classes]` for each example. It may raise `InputError`."""

    def predict_batch(self, examples: Sequence[Example]) -> list[list[Choice]]:
        """Gives a choice for each placeholder of each example."""
        return [[self._choose(row) for row in rows] for rows in self.log_probabilities(examples)]

    def predict(
        self, source: str, target: str, context: str = "", target_context: str = ""
    ) -> list[Choice]:
        """Gives a choice for each `REPLACE` in `target`. The contexts are the sentences before."""
        return self.predict_batch([Example(source, target, context, target_context)])[0]

    def translate(self, examples: Sequence[Example]) -> list[str]:
        """Translates each source, and ignores its target. Only recurrent models can."""
        raise Unable("this model cannot translate; use a single recurrent one")

    def score(self, examples: Sequence[Example]) -> list[float]:
        """Gives −log p of each target, which has no placeholders. Only recurrent models can."""
        raise Unable("this model cannot score sentences; use a recurrent one")

    def explain(self, examples: Sequence[Example]) -> list[list[Explanation]]:
        """Gives the attention and gates behind each choice, if the model has them."""
        raise Unable("this model has no attention to show; use a recurrent one")

    def _choose(self, log_probabilities: np.ndarray) -> Choice:
        classes = self.task.classes
        probabilities = dict(zip(classes, np.exp(log_probabilities).tolist(), strict=True))
        return Choice(classes[int(log_probabilities.argmax())], probabilities)
