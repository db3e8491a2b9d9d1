"""The decision rule: divide out the class prior to a power, then divide by a temperature.

A macro score counts a rare class as much as a common one, so it pays to favour rare classes, and
accuracy does not. Each aim has a rule of its own. The temperature changes no choice: it calibrates
the probabilities.
"""

import dataclasses
from collections.abc import Sequence

import numpy as np

from tfpronoun.core.config import Aim
from tfpronoun.core.tasks import Task
from tfpronoun.evaluation import significance

LEAST = -100.0
"""Stands for the logarithm of 0, where sums and differences must stay numbers."""

_POWERS = np.linspace(-1, 1.5, 51)
_TEMPERATURES = np.geomspace(0.25, 8, 51)
_SOFTNESS = 0.25
"""In nats. A near tie counts for both classes, so that one lucky pronoun cannot pick the power."""
_BINS = 10


@dataclasses.dataclass(frozen=True)
class Rule:
    """The power of the prior, and the temperature, for one aim."""

    power: float = dataclasses.field(default=0.0, metadata={"ge": -10, "le": 10})
    temperature: float = dataclasses.field(default=1.0, metadata={"ge": 0.01})


@dataclasses.dataclass(frozen=True)
class Decision:
    """The default changes nothing."""

    counts: dict[str, int] = dataclasses.field(default_factory=dict, hash=False)
    """Of each class in the dev set. With one added to each, they are the prior."""
    macro: Rule = Rule()
    accuracy: Rule = Rule()

    def fault(self, task: Task) -> str | None:
        """Why it cannot be used for this task, if it cannot."""
        is_needed = self.counts or self.macro.power or self.accuracy.power
        are_counts = all(0 <= count < 2**50 for count in self.counts.values())
        if is_needed and not (are_counts and self.counts.keys() == set(task.classes)):
            return f"give one count, from 0 up, for each class of {task.name}"
        return None

    def terms(self, aim: Aim, task: Task) -> tuple[np.ndarray, float]:
        """What to add to each class's log-probability, and what to divide the sums by."""
        rule: Rule = Rule() if aim == "none" else getattr(self, aim)
        prior = np.log1p([self.counts.get(name, 0) for name in task.classes])
        return -rule.power * (prior - prior.mean()), rule.temperature

    def apply(self, aim: Aim, task: Task, log_probabilities: np.ndarray) -> np.ndarray:
        """The log-probabilities `[placeholders, classes]` after the aim's rule."""
        bias, temperature = self.terms(aim, task)
        return normalise((log_probabilities + bias) / temperature)


def normalise(scores: np.ndarray) -> np.ndarray:
    """The log-softmax of each row."""
    return scores - np.logaddexp.reduce(scores, axis=-1, keepdims=True)


def one_hot(task: Task, gold: Sequence[str]) -> np.ndarray:
    """`[placeholders, classes]`, true at each gold class."""
    return np.array(gold)[:, None] == np.array(task.classes)


def estimate(task: Task, log_probabilities: np.ndarray, gold: Sequence[str]) -> Decision:
    """The best rules for a model's answers `[placeholders, classes]` on dev data."""
    is_gold = one_hot(task, gold)
    counts = dict(zip(task.classes, is_gold.sum(0).tolist(), strict=True))

    def with_temperature(power: float) -> tuple[Rule, np.ndarray]:
        shifted = Decision(counts, Rule(power)).apply("macro", task, log_probabilities)
        best = min(_TEMPERATURES, key=lambda t: -normalise(shifted / t)[is_gold].sum())
        return Rule(round(power, 2), round(float(best), 3)), shifted

    softness = _SOFTNESS * with_temperature(0.0)[0].temperature
    macro, accuracy = {}, {}
    for power in sorted(_POWERS.round(2).tolist(), key=abs):  # Of equals, the mildest wins.
        shifted = Decision(counts, Rule(power)).apply("macro", task, log_probabilities)
        chosen = np.exp(normalise(shifted / softness))
        tally = np.stack([chosen * is_gold, is_gold, chosen], axis=1)
        macro[power] = round(significance.score(task, tally), 2)
        accuracy[power] = round(100 * chosen[is_gold].mean(), 2)
    rules = (with_temperature(max(x, key=x.__getitem__))[0] for x in (macro, accuracy))
    return Decision(counts, *rules)


def calibration_error(task: Task, log_probabilities: np.ndarray, gold: Sequence[str]) -> float:
    """In percent: how far the chosen class's probability is from its hit rate, over ten bins."""
    confidence = np.exp(log_probabilities.max(1))
    is_right = log_probabilities.argmax(1) == one_hot(task, gold).argmax(1)
    bins = np.minimum(confidence * _BINS, _BINS - 1).astype(int)
    return float(100 * np.abs(np.bincount(bins, confidence - is_right)).sum() / len(gold))
