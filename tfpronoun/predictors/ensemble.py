"""Several predictors as one, and a decision rule around any predictor."""

import functools
import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from absl import logging

from tfpronoun.core.config import Aim
from tfpronoun.core.errors import InputError
from tfpronoun.core.example import Example
from tfpronoun.core.explanation import Explanation
from tfpronoun.core.tasks import Task
from tfpronoun.evaluation.decision import LEAST, Decision, normalise
from tfpronoun.predictors.predictor import Predictor


class Ensemble(Predictor):
    """Sums its members' log-probabilities with weights, which by default are equal and add to 1."""

    def __init__(self, members: Sequence[Predictor], weights: Sequence[float] = ()) -> None:
        check_weights(weights := list(weights), len(members))
        self.task, self.lemmatized = common_task(members), common_form(members)
        pairs = zip(members, weights or [1 / len(members)] * len(members), strict=True)
        kept = [pair for pair in pairs if pair[1]]
        self.members, self._weights = [m for m, _ in kept], np.array([w for _, w in kept])

    def log_probabilities(self, examples: Sequence[Example]) -> list[np.ndarray]:
        """The members' weighted sum, normalised."""
        answers = stacked_answers(self.task, self.members, examples)
        return [normalise(rows @ self._weights) for rows in answers]

    def score(self, examples: Sequence[Example]) -> list[float]:
        """The weighted sum of the members' scores."""
        scores = np.array([member.score(examples) for member in self.members])
        return list((self._weights @ scores).tolist())

    def explain(self, examples: Sequence[Example]) -> list[list[Explanation]]:
        """The attention of the member with the most weight."""
        heaviest = self.members[self._weights.argmax()]
        return [
            [replace(e, probabilities=c.probabilities) for e, c in zip(*rows, strict=True)]
            for rows in zip(heaviest.explain(examples), self.predict_batch(examples), strict=True)
        ]


class Decided(Ensemble):
    """An ensemble of one, whose answers pass through the decision rule for one aim."""

    def __init__(self, predictor: Predictor, decision: Decision, aim: Aim) -> None:
        super().__init__([predictor])
        self._apply = functools.partial(decision.apply, aim, self.task)

    def log_probabilities(self, examples: Sequence[Example]) -> list[np.ndarray]:
        """The member's, after the rule."""
        return list(map(self._apply, self.members[0].log_probabilities(examples)))


def common_task(predictors: Sequence[Predictor]) -> Task:
    """The first one's, if all have its classes."""
    task = predictors[0].task
    for other in (predictor.task for predictor in predictors):
        if set(other.classes) != set(task.classes):
            cause = f"the models' tasks, {task.name} and {other.name}, differ in classes"
            raise InputError(f"{cause}; give models of one task")
    return task


def common_form(predictors: Sequence[Predictor]) -> bool | None:
    """`lemmatized`, if those that know it agree."""
    known = {predictor.lemmatized for predictor in predictors} - {None}
    if len(known) > 1:
        logging.warning("some of the models were trained on lemmatised text, and some on inflected")
    return known.pop() if len(known) == 1 else None


def stacked_answers(
    task: Task, members: Sequence[Predictor], examples: Sequence[Example]
) -> list[np.ndarray]:
    """For each example, `[placeholders, classes, members]`, in the order of `task.classes`."""
    answers = []
    for member in members:
        order = [member.task.classes.index(name) for name in task.classes]
        answers.append([rows[:, order] for rows in member.log_probabilities(examples)])
    return [np.maximum(np.stack(rows, axis=2), LEAST) for rows in zip(*answers, strict=True)]


def check_weights(weights: Sequence[float], members: int) -> None:
    """Refuses weights that are not one for each member, from 0 up. None at all is fine."""
    if not members:
        raise InputError("an ensemble needs at least one model")
    if len(weights) not in (0, members):
        raise InputError(f"{len(weights)} weights for {members} models; give one for each")
    if len(weights) and not (min(weights) >= 0 and 0 < sum(weights) < math.inf):
        raise InputError("weights must be numbers from 0 up, and not all 0")
