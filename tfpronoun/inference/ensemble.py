"""Several predictors as one, and the file that names them. docs/accuracy.md describes it."""

import dataclasses
import math
import os
from collections.abc import Callable, Sequence

import numpy as np
import yaml

from tfpronoun.config import Aim
from tfpronoun.evaluation.decision import LEAST, Decision
from tfpronoun.inference.predictor import Predictor
from tfpronoun.text import schema, storage
from tfpronoun.text.errors import InputError
from tfpronoun.text.example import Example
from tfpronoun.text.storage import Path

FORMAT_VERSION = 1
SUFFIXES = (".yaml", ".yml")


class Ensemble(Predictor):
    """Sums its members' log-probabilities with weights, which by default are equal and add to 1."""

    def __init__(self, members: Sequence[Predictor], weights: Sequence[float] = ()) -> None:
        check_weights(weights, len(members))
        self._members, self.task = list(members), members[0].task
        self._weights = np.array(weights or [1 / len(members)] * len(members))
        self._decision = Decision()
        self._aim: Aim = "none"
        for other in (member.task for member in members):
            if set(other.classes) != set(self.task.classes):
                cause = f"the models' tasks, {self.task.name} and {other.name}, differ in classes"
                raise InputError(f"{cause}; combine models of one task")

    def ask_members(self, examples: Sequence[Example]) -> list[np.ndarray]:
        """For each example, `[placeholders, classes, members]`."""
        answers = []
        for member in self._members:
            order = [member.task.classes.index(name) for name in self.task.classes]
            answers.append([rows[:, order] for rows in member.log_probabilities(examples)])
        stacks = (np.stack(rows, axis=2) for rows in zip(*answers, strict=True))
        return [np.maximum(rows, LEAST) for rows in stacks]

    def log_probabilities(self, examples: Sequence[Example]) -> list[np.ndarray]:
        sums = (rows @ self._weights for rows in self.ask_members(examples))
        return [self._decision.apply(self._aim, rows) for rows in sums]

    def score(self, examples: Sequence[Example]) -> list[float]:
        scores = np.array([member.score(examples) for member in self._members])
        return list((self._weights @ scores).tolist())


def check_weights(weights: Sequence[float], members: int) -> None:
    if not members:
        raise InputError("an ensemble needs at least one model")
    if weights and len(weights) != members:
        raise InputError(f"{len(weights)} weights for {members} models; give one for each")
    if weights and not (min(weights) >= 0 and 0 < sum(weights) < math.inf):
        raise InputError("weights must be numbers from 0 up, and not all 0")


@dataclasses.dataclass(frozen=True, kw_only=True)
class EnsembleFile:
    format_version: int = FORMAT_VERSION
    task: str | None = None
    """For a member that has none of its own."""
    models: tuple[str, ...]
    """Paths are from the file's own folder."""
    weights: tuple[float, ...] = ()
    aim: Aim = "macro"
    decision: Decision = dataclasses.field(default_factory=Decision)

    def write(self, path: Path) -> None:
        values = dataclasses.asdict(self)
        text = yaml.safe_dump(values, allow_unicode=True, sort_keys=False, default_flow_style=None)
        storage.write_bytes(path, text.encode())


def is_ensemble_file(model: Path) -> bool:
    return os.fspath(model).lower().endswith(SUFFIXES) and not os.path.isdir(model)


def read_ensemble(
    path: Path, aim: Aim | None, load_member: Callable[[str, str | None], Predictor]
) -> Ensemble:
    """`load_member` gets a model and a task as the file names them."""
    document = schema.read_document(path)
    if document.values.get("format_version", FORMAT_VERSION) != FORMAT_VERSION:
        raise document.error("format_version", "an ensemble in a newer format; upgrade tfpronoun")
    file = schema.build(EnsembleFile, document)
    try:
        check_weights(file.weights, len(file.models))
        ensemble = Ensemble([load_member(name, file.task) for name in file.models], file.weights)
    except InputError as error:
        raise document.error("models", str(error)) from None
    if len(file.decision.counts) not in (0, len(ensemble.task.classes)):
        cause = f"give one count for each class of {ensemble.task.name}"
        raise document.error("decision.counts", cause)
    ensemble._decision, ensemble._aim = file.decision, aim or file.aim
    return ensemble
