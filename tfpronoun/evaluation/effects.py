"""What changes when a model's context is taken away or replaced: the probe's figures."""

import dataclasses
from collections.abc import Mapping
from typing import Any

import numpy as np

from tfpronoun.evaluation import gender, significance
from tfpronoun.evaluation.cases import GoldSet
from tfpronoun.evaluation.comparison import compare_choices
from tfpronoun.evaluation.decision import LEAST
from tfpronoun.evaluation.gender import GenderChoice
from tfpronoun.evaluation.report import SCORE_NAMES, bracketed, table
from tfpronoun.evaluation.scores import Scores

TRUE = "true"


@dataclasses.dataclass(frozen=True)
class Effect:
    """How the scores change when the context is replaced. Below zero, the context helped."""

    gain: float
    """In the official score."""
    gain_interval: tuple[float, float]
    p: float
    choices_changed: int
    log_probability: float
    """Of the gold class, in nats: the mean over the placeholders."""
    log_probability_interval: tuple[float, float]
    recall_by_class: dict[str, float]
    log_probability_by_class: dict[str, float]
    """Both are for the classes that the gold has."""
    gender: GenderChoice | None = None


@dataclasses.dataclass(frozen=True)
class Probe:
    """What `probe` gives: a model's scores, and how they change with other contexts."""

    scores: Scores
    """With the true context."""
    effects: dict[str, Effect]
    """`none` and `random`."""
    sampling: dict[str, Any]
    gender: GenderChoice | None = None
    """With the true context."""


def measure(gold: GoldSet, answers: Mapping[str, np.ndarray], samples: int, seed: int) -> Probe:
    """`answers` holds log-probabilities `[placeholders, classes]` by condition, `TRUE` first."""
    classes, labels = np.array(gold.task.classes), np.array(gold.labels)
    is_gold = labels[:, None] == classes
    of_gold = {name: np.fmax(rows[is_gold], LEAST, dtype=float) for name, rows in answers.items()}
    pairs = [(0, other) for other in range(1, len(answers))]
    comparison = compare_choices(gold, answers, samples=samples, seed=seed, pairs=pairs)
    true, effects = comparison.systems[0], {}
    present = [name for name in gold.task.classes if name not in true.scores.absent]
    for other, difference in zip(comparison.systems[1:], comparison.differences, strict=True):
        change = of_gold[other.name] - of_gold[TRUE]
        effects[other.name] = Effect(
            difference.gain,
            difference.interval,
            difference.p,
            sum(a != b for a, b in zip(true.chosen, other.chosen, strict=True)),
            float(change.mean()),
            significance.mean_interval(gold.unit_numbers, change, samples, seed),
            {name: other.scores.recall(name) - true.scores.recall(name) for name in present},
            {name: float(change[labels == name].mean()) for name in present},
            difference.gender,
        )
    return Probe(true.scores, effects, comparison.sampling, true.gender)


def as_json(probe: Probe) -> dict[str, Any]:
    """Everything in `as_text`, unrounded."""
    scores = probe.scores
    report = {"task": scores.task.name, "official_score": scores.task.score, **probe.sampling}
    effects = {name: dataclasses.asdict(effect) for name, effect in probe.effects.items()}
    report["gender"] = probe.gender and dataclasses.asdict(probe.gender)
    return report | {"official": scores.official, "total": scores.total, "effects": effects}


def as_text(probe: Probe) -> str:
    """A table of the effects, and one by class."""
    scores, effects = probe.scores, probe.effects
    score_name = SCORE_NAMES[scores.task.score]
    summary = [["context", f"{score_name} [95%]", "p", "log p(gold) [95%]", "choices changed"]]
    for name, effect in effects.items():
        summary.append(
            [
                name,
                bracketed(effect.gain, effect.gain_interval, "+.2f"),
                f"{effect.p:.4f}",
                bracketed(effect.log_probability, effect.log_probability_interval, "+.3f"),
                f"{effect.choices_changed}/{scores.total}",
            ]
        )
    genders = ""
    if probe.gender:
        rows = [["context", *gender.HEADINGS], [TRUE, *gender.cells(probe.gender)]]
        rows += [[name, *gender.cells(e.gender, "+")] for name, e in effects.items() if e.gender]
        genders = f"The gender of {probe.gender.total} pronouns\n{table(rows)}\n\n"
    by_class = [["class", "gold", "recall"]]
    by_class[0] += [f"{name}: {what}" for name in effects for what in ("recall", "log p")]
    for name in (name for name in scores.task.classes if name not in scores.absent):
        row = [name, str(scores.in_gold(name)), f"{scores.recall(name):.1f}"]
        for effect in effects.values():
            row.append(f"{effect.recall_by_class[name]:+.1f}")
            row.append(f"{effect.log_probability_by_class[name]:+.3f}")
        by_class.append(row)
    return (
        f"{scores.task.name}: {score_name} {scores.official:.2f} with the true context\n\n"
        f"Changes with another context (below zero, the true one was of use)\n{table(summary)}\n\n"
        f"{genders}{table(by_class)}"
    )
