"""Fits how the checker weighs its evidence, and its two thresholds.

    python -m benchmarks.judge.weigh --corpora CORPORA --errors REAL_ERRORS --cache DIR \
        --model masked-lm-fr --model masked-lm-de --output JOB/judge

It starts from the package's weighing. A model that finds antecedents gives its language's weights,
and all other models together give those without nouns. The cache keeps the models' answers:
empty it when a model or its pointer changes.
"""

import argparse
import dataclasses
import math
import pathlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from absl import logging

import tfpronoun
from benchmarks.checking import marked
from benchmarks.judge import regression, texts
from benchmarks.judge.regression import Case
from tfpronoun.artifacts import judge_files
from tfpronoun.artifacts.judge_files import Scale, Weighing
from tfpronoun.checking.rules import evidence
from tfpronoun.checking.rules.clues import Clues
from tfpronoun.core.io.manifests import write_json
from tfpronoun.languages import language_of
from tfpronoun.predictors.signature import SignaturePredictor

WRONG = 0.1
"""A confidence is the chance of an error in a text in which this share of the pronouns is wrong."""
FLAGGED, CHANGED = 0.015, 1 / 300
"""Of the human translations' pronouns, at most. About half of the changed ones are really wrong.
Within the first limit, the threshold is the one with the best F1."""
LEAST_SURE = 0.667
"""However few right pronouns it would break, a change must be twice as likely right as wrong."""
LOST = 0.02
"""Of the planted errors that could be found, by asking no guess where the noun agrees."""
_TRIED = {
    "sharpness": (15, 30, 60),
    "distance": (0.0, 0.05, 0.1),
    "meaning": (0.3, 0.5, 0.7),
    "complement": (1.0, 2.0, 3.5),
    "trust": (0.3, 0.7, 1.0),
    "doubt": (0.03, 0.1, 0.3),
}


class Texts(NamedTuple):
    language: str
    human: texts.Text
    machine: texts.Text

    def cases(self, weighing: Weighing, human_only: bool = False) -> list[tuple[Case, Case]]:
        """Each pronoun with all its clues, and with its noun alone."""
        rules, tempting = language_of(self.language), self.human.temptations()

        def both(one: Clues, right: str | None, is_marked: bool | None) -> tuple[Case, Case]:
            weight = 1.0
            if right and (shares := tempting.get((one.number, one.pronoun.word))):
                weight = shares[one.pronoun.label] / sum(shares[x] for x in rules.family(right))
            alone = one._replace(guess=None).claims(rules) if one.belief else {}
            return Case(one.claims(rules), right, is_marked, weight), Case(
                alone, right, is_marked, weight
            )

        right = self.human.clues(weighing, guesses=not human_only)
        found = [both(one, None, None) for one in right]
        found += [both(one, label, None) for one, label in regression.planted(right, rules)]
        for one in () if human_only else self.machine.clues(weighing):
            found.append(both(one, None, (one.number, one.pronoun.word) in self.machine.wrong))
        return found


def search(weighing: Weighing, sets: Sequence[Texts]) -> Weighing:
    """For each setting of `following` in turn, keeps the value that best tells the genders."""

    def likelihood(trial: Weighing) -> float:
        alone = ([case for _, case in own.cases(trial, human_only=True)] for own in sets)
        return sum(regression.fit(cases, trial.following.doubt)[1] for cases in alone)

    best = likelihood(weighing)
    for key, values in _TRIED.items():
        for value in sorted(set(values) - {getattr(weighing.following, key)}):
            following = dataclasses.replace(weighing.following, **{key: value})
            score = likelihood(trial := dataclasses.replace(weighing, following=following))
            print(f"{key} {value}: {score - best:+.1f}", flush=True)
            if score > best:
                best, weighing = score, trial
    return weighing


def scale(cases: Sequence[tuple[Case, Case]], doubt: float) -> Scale:
    """Also prints what it flags and finds."""
    whole, alone = (list(own) for own in zip(*cases, strict=True))
    has_nouns = any(case.claims for case in alone)

    def highest(own: Sequence[Case], by: dict[str, float], default: float) -> np.ndarray:
        chances = ([evidence.chance(x, by, doubt) for x in case.claims.values()] for case in own)
        return np.array([max(row, default=default) for row in chances])

    def calibrated(own: Sequence[Case], labels: bool) -> dict[str, float]:
        """The marked texts were chosen for having errors, so the bias is set by `WRONG` instead."""
        by = regression.fit(own, doubt, labels)[0]
        chances = highest(own, by, 0.0)
        odds, shifts = chances / (1 - chances), np.arange(-5, 5, 0.01)[:, None]
        shifted = 1 - 1 / (1 + odds * np.exp(shifts))
        mean = WRONG * shifted @ errors + (1 - WRONG) * shifted[:, is_right].mean(1)
        return by | {"bias": round(by["bias"] + float(shifts[abs(mean - WRONG).argmin(), 0]), 3)}

    def above(chances: np.ndarray, share: float) -> float:
        ranked = np.sort(chances[is_right])[::-1]
        return math.ceil(1000 * ranked[int(share * len(ranked))] + 1e-6) / 1000

    is_planted = np.array([case.right is not None for case in whole])
    is_right = np.array([case.is_marked is None for case in whole]) & ~is_planted
    errors = is_planted * [case.weight for case in whole]
    errors /= errors.sum()
    weights, by_noun = calibrated(whole, has_nouns), calibrated(alone, True) if has_nouns else {}
    confidence, first = highest(whole, weights, 0.0), highest(alone, by_noun, 1.0)
    is_found = is_planted & (confidence >= above(confidence, FLAGGED))
    settled = np.quantile(first, LOST, weights=errors * is_found, method="inverted_cdf") * has_nouns
    confidence = np.where(first < settled, 0.0, confidence)
    witnessed = confidence * [
        not has_nouns or any(x.belief for x in c.claims.values()) for c in whole
    ]
    tried = np.arange(above(confidence, FLAGGED), LEAST_SURE, 0.01)[:, None]
    found, false = (confidence >= tried) @ errors, (confidence[is_right] >= tried).mean(1)
    f1 = 2 * WRONG * found / (WRONG * (1 + found) + (1 - WRONG) * false)
    threshold = round(float(tried[f1.argmax(), 0]), 3)
    sure = max(above(witnessed, CHANGED), LEAST_SURE)
    marks = np.array([case.is_marked for case in whole])
    groups = {
        "right": is_right,
        "planted": is_planted,
        "marked": marks == 1,
        "unmarked": marks == 0,
    }
    for name, own in groups.items():
        shares = (
            f"{np.mean(confidence[own] >= threshold):.1%}, {np.mean(witnessed[own] >= sure):.1%}"
        )
        unasked = np.mean(first[own] < settled)
        print(f"  {own.sum():,} {name}: reported and sure {shares}; settled {unasked:.0%}")
    return Scale(
        weights=weights,
        threshold=threshold,
        sure=sure,
        by_noun=by_noun,
        settled=round(float(settled), 4),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("corpora", "errors", "cache", "output"):
        parser.add_argument(f"--{name}", type=pathlib.Path, required=True)
    parser.add_argument("--model", action="append", required=True)
    flags = parser.parse_args()
    logging.set_verbosity(logging.ERROR)
    flags.cache.mkdir(parents=True, exist_ok=True)
    sets = []
    for name in flags.model:
        loaded = tfpronoun.load(name)
        assert isinstance(loaded, SignaturePredictor)
        model = texts.Remembering(loaded, flags.cache / f"{pathlib.Path(name).name}.pickle")
        language = model.task.target_language
        human = list(texts.human_rows(flags.corpora, flags.errors, language))
        machine = marked.read(flags.errors / texts.MARKED[language], language)
        sets.append(Texts(language, texts.read(model, human), texts.read(model, machine)))
    weighing = judge_files.shipped_weighing()
    if pointing := [own for own in sets if own.human.model.traits.points]:
        weighing = search(weighing, pointing)
    doubt, languages = weighing.following.doubt, dict(weighing.languages)
    for own in pointing:
        print(own.language, flush=True)
        languages[own.language] = scale(own.cases(weighing), doubt)
    weighing = dataclasses.replace(weighing, languages=languages)
    if others := [case for own in sets if own not in pointing for case in own.cases(weighing)]:
        print("without nouns")
        weighing = dataclasses.replace(weighing, without_nouns=scale(others, doubt))
    flags.output.mkdir(parents=True, exist_ok=True)
    write_json(str(flags.output / judge_files.WEIGHING), dataclasses.asdict(weighing), own="job")


if __name__ == "__main__":
    main()
