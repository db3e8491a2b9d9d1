"""`compare`: several systems on one gold file, with intervals and tests."""

import dataclasses
import itertools
import os
from collections.abc import Mapping, Sequence

import numpy as np
from absl import logging

from tfpronoun.core.errors import InputError
from tfpronoun.core.io import document_ids, storage
from tfpronoun.core.io.storage import Path
from tfpronoun.core.tasks import Task
from tfpronoun.data.tasks import load_task
from tfpronoun.evaluation import gender, probabilities, significance
from tfpronoun.evaluation.cases import GoldSet
from tfpronoun.evaluation.evaluate import paired_lines
from tfpronoun.evaluation.gender import GenderChoice
from tfpronoun.evaluation.scores import Scores

Answers = tuple[str, ...] | np.ndarray
"""A class for each placeholder, or log-probabilities `[placeholders, classes]`."""


@dataclasses.dataclass(frozen=True)
class System:
    """One prediction file, with its scores."""

    name: str
    chosen: tuple[str, ...]
    """A class for each placeholder."""
    scores: Scores
    interval: tuple[float, float]
    """95%, for the official score."""
    gender: GenderChoice | None = None
    """Only if the file has probabilities."""


@dataclasses.dataclass(frozen=True)
class Difference:
    """What changes from the `first` system to the `second`."""

    first: str
    second: str
    gain: float
    interval: tuple[float, float]
    p: float
    adjusted_p: float
    """By Holm's method, for all the comparison's differences."""
    mended: dict[str, int]
    """By gold class: the placeholders that only the second system gets right."""
    broken: dict[str, int]
    gender: GenderChoice | None = None
    """Only if both files have probabilities."""

    @property
    def significant(self) -> bool:
        """Whether the adjusted p is below 0.05."""
        return self.adjusted_p < significance.LEVEL


@dataclasses.dataclass(frozen=True)
class Comparison:
    """What `compare` gives: each system's scores, and the tested differences."""

    gold: GoldSet
    """Not public."""
    samples: int
    seed: int
    systems: tuple[System, ...]
    differences: tuple[Difference, ...]
    _inputs: tuple[Path, ...] = ()
    """The files that it was made from, which its page must not replace."""

    @property
    def sampling(self) -> dict[str, str | int]:
        """How the intervals were drawn: `unit`, `units`, `samples` and `seed`."""
        drawn: dict[str, str | int] = {"unit": self.gold.unit, "units": self.gold.units}
        return {**drawn, "samples": self.samples, "seed": self.seed}


def compare(
    task: Task | Path,
    gold: Path,
    predictions: Sequence[Path],
    *,
    doc_ids: Path | None = None,
    samples: int = significance.SAMPLES,
    seed: int = 1,
) -> Comparison:
    """Scores each prediction file against `gold`, and tests the difference of each pair."""
    task = load_task(task)
    if isinstance(predictions, str | os.PathLike) or not predictions:
        raise InputError("give a list of prediction files")
    check_sampling(samples, seed)
    storage.refuse_shared_pipe([gold, doc_ids, *predictions])
    with storage.rereadable(gold) as copy:
        cases = GoldSet.read(task, copy, doc_ids)
        answers = [_read_answers(cases, copy, path) for path in predictions]
    named = dict(zip(system_names(predictions), answers, strict=True))
    comparison = compare_choices(cases, named, samples=samples, seed=seed)
    inputs = [gold, doc_ids or document_ids.beside(gold), *predictions]
    return dataclasses.replace(comparison, _inputs=tuple(filter(None, inputs)))


def _read_answers(cases: GoldSet, gold: Path, predictions: Path) -> Answers:
    with storage.rereadable(predictions) as copy:
        if probabilities.are_in(copy):
            return probabilities.read(cases, copy)
        return read_choices(cases.task, gold, copy)


def check_sampling(samples: int, seed: int) -> None:
    """Refuses too few samples, or a negative seed."""
    if samples < 100 or seed < 0:
        raise InputError("--samples must be at least 100, and --seed at least 0")


def read_choices(task: Task, gold: Path, predictions: Path) -> tuple[str, ...]:
    """A prediction file's class for each placeholder of the gold."""
    return tuple(c for _, line in paired_lines(task, gold, predictions) for c in line.classes)


def system_names(paths: Sequence[Path]) -> list[str]:
    """The files' names, with as many of their folders as tell them apart."""
    parts = [os.path.normpath(path).split(os.sep) for path in paths]
    for depth in range(1, max(map(len, parts)) + 1):
        names = ["/".join(path[-depth:]) for path in parts]
        if len(set(names)) == len(names):
            return names
    return [f"{path[-1]} ({number})" for number, path in enumerate(parts, 1)]


def compare_choices(
    gold: GoldSet,
    answers: Mapping[str, Answers],
    *,
    samples: int,
    seed: int,
    pairs: Sequence[tuple[int, int]] | None = None,
) -> Comparison:
    """`pairs` are the systems to test against each other, by their place; by default, all."""
    soft = {name: x for name, x in answers.items() if isinstance(x, np.ndarray)}
    genders = {name: gender.outcomes(gold, rows) for name, rows in soft.items()}
    classes = np.array(gold.task.classes)
    chosen = {
        name: tuple(classes[soft[name].argmax(1)].tolist() if name in soft else x)
        for name, x in answers.items()
    }

    def gender_of(name: str, less: str | None = None) -> GenderChoice | None:
        if not {name, less or name} <= genders.keys():
            return None
        return gender.summarise(gold, genders[name] - (genders[less] if less else 0), samples, seed)

    task, tallies = gold.task, [gold.tally(choices) for choices in chosen.values()]
    draws = significance.bootstrap(task, tallies, samples, seed)
    systems = tuple(
        System(
            name,
            choices,
            Scores.count(task, gold.labels, choices),
            significance.interval(own),
            gender_of(name),
        )
        for (name, choices), own in zip(chosen.items(), draws.T, strict=True)
    )
    pairs = pairs or list(itertools.combinations(range(len(systems)), 2))
    if significance.is_hopeless(gold.units, samples, len(pairs)):
        logging.warning(
            "only %d %s(s) and %d samples for %d test(s): no difference can be significant",
            *(gold.units, gold.unit, samples, len(pairs)),
        )
    tests = [
        significance.randomisation_test(task, tallies[a], tallies[b], samples, seed)
        for a, b in pairs
    ]
    differences = tuple(
        _difference(gold, systems[a], systems[b], draws[:, b] - draws[:, a], p, adjusted)
        for (a, b), p, adjusted in zip(pairs, tests, significance.holm(tests), strict=True)
    )
    differences = tuple(
        dataclasses.replace(each, gender=gender_of(each.second, each.first)) for each in differences
    )
    return Comparison(gold, samples, seed, systems, differences)


def _difference(
    gold: GoldSet, first: System, second: System, draws: np.ndarray, p: float, adjusted: float
) -> Difference:
    mended, broken = (dict.fromkeys(gold.task.classes, 0) for _ in range(2))
    for right, before, after in zip(gold.labels, first.chosen, second.chosen, strict=True):
        mended[right] += before != right == after
        broken[right] += before == right != after
    gain = second.scores.official - first.scores.official
    interval = significance.interval(draws)
    return Difference(first.name, second.name, gain, interval, p, adjusted, mended, broken)
