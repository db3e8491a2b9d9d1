"""Fits how the checker weighs its evidence, and its two thresholds.

    python -m benchmarks.judge.weigh --corpora CORPORA --errors REAL_ERRORS --cache DIR \
        --model masked-lm-fr --model masked-lm-de --output JOB/judge

It starts from the package's weighing. A model that finds antecedents gives its language's weights,
and all other models together give those without nouns. The cache keeps the models' answers:
empty it when a model or its pointer changes.
"""

import argparse
import collections
import dataclasses
import math
import pathlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from absl import logging

import tfpronoun
from benchmarks.judge import regression, texts
from benchmarks.judge.regression import Case, Origin
from tfpronoun.artifacts import judge_files
from tfpronoun.artifacts.judge_files import Scale, Weighing
from tfpronoun.checking.rules import evidence
from tfpronoun.checking.rules.clues import Clues
from tfpronoun.core.io.manifests import write_json
from tfpronoun.languages import language_of
from tfpronoun.predictors.signature import SignaturePredictor

WRONG = 0.1
"""A confidence is the chance of an error in a text in which this share of the pronouns is wrong."""
FLAGGED, CHANGED = 0.015, 1 / 500
"""Of the right pronouns, at most. Within the first limit, the threshold has the best F1."""
LEAST_SURE = 0.667
"""However few right pronouns it would break, a change must be twice as likely right as wrong."""
LOST = 0.02
"""Of the errors that could be found, by asking no guess where the noun agrees."""
_SHARES = "{:.1%} reported, {:.1%} sure, {:.0%} settled"
_TRIED = {
    "sharpness": (15, 30, 60),
    "distance": (0.05, 0.1, 0.2),
    "meaning": (0.15, 0.3, 0.5),
    "complement": (2.0, 3.5, 5.0, 7.0),
    "trust": (0.3, 0.7, 1.0),
    "doubt": (0.1, 0.3, 0.6),
}


class Texts(NamedTuple):
    language: str
    human: texts.Text
    machine: texts.Text

    def cases(self, weighing: Weighing, guesses: bool = True) -> list[tuple[Case, Case]]:
        """Each pronoun with all its clues, and with its noun alone. Unsure ones are left out."""
        rules = language_of(self.language)

        def both(one: Clues, origin: Origin, right: str | None, weight: float) -> tuple[Case, Case]:
            instead = rules.synonyms if right in rules.synonyms else [right] if right else []
            alone = one._replace(guess=None).claims(rules) if one.belief else {}
            case = Case(one.claims(rules), origin, instead, weight)
            return case, case._replace(claims=alone)

        human, machine = (text.clues(weighing, guesses) for text in (self.human, self.machine))
        found = [both(one, "human", label, 1.0) for one, label in human]
        sources = [
            (self.machine.clozes[one.number].sentence.source.text, one.pronoun.source_index)
            for one, _ in machine
        ]
        copies = collections.Counter(sources)  # Several systems' versions count as one.
        seen: dict[tuple[str, str], float] = collections.defaultdict(float)
        for (one, label), source in zip(machine, sources, strict=True):
            found.append(both(one, "machine", label, weight := 1 / copies[source]))
            seen[label or one.pronoun.label, one.pronoun.label] += weight * (not one.has_no_rival)
        planted = regression.planted([one for one, label in human if not label], seen, rules)
        found += [both(one, "planted", right, weight) for one, right, weight in planted]
        return found


def search(weighing: Weighing, sets: Sequence[Texts]) -> Weighing:
    """For each setting of `following` in turn, keeps the value that best tells the genders."""

    def likelihood(trial: Weighing) -> float:
        alone = ([case for _, case in own.cases(trial, guesses=False)] for own in sets)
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
        """The machine texts were chosen for having errors, so `WRONG` sets the bias instead."""
        by = regression.fit(own, doubt, labels)[0]
        chances = highest(own, by, 0.0)
        odds, shifts = chances / (1 - chances), np.arange(-5, 5, 0.01)[:, None]
        shifted = 1 - 1 / (1 + odds * np.exp(shifts))
        mean = WRONG * shifted @ errors + (1 - WRONG) * shifted @ rights
        return by | {"bias": round(by["bias"] + float(shifts[abs(mean - WRONG).argmin(), 0]), 3)}

    def above(chances: np.ndarray, share: float) -> float:
        """What a new right pronoun reaches with at most that chance. It counts as one more."""
        order = np.argsort(-chances)
        higher = np.cumsum((counts * ~is_wrong)[order])
        passed = np.searchsorted(higher, share * (higher[-1] + 1) - 1, side="right")
        return math.ceil(1000 * chances[order[passed]] + 1e-6) / 1000

    is_wrong = np.array([bool(case.instead) for case in whole])
    counts = np.array([case.weight for case in whole])
    errors, rights = (own / own.sum() for own in (counts * is_wrong, counts * ~is_wrong))
    weights, by_noun = calibrated(whole, has_nouns), calibrated(alone, True) if has_nouns else {}
    confidence, first = highest(whole, weights, 0.0), highest(alone, by_noun, 1.0)
    is_found = confidence >= above(confidence, FLAGGED)
    settled = np.quantile(first, LOST, weights=errors * is_found, method="inverted_cdf") * has_nouns
    confidence = np.where(first < settled, 0.0, confidence)
    witnessed = confidence * [
        not has_nouns or any(x.belief for x in c.claims.values()) for c in whole
    ]
    least = above(confidence, FLAGGED)
    tried = np.arange(least, max(LEAST_SURE, least + 0.01), 0.01)[:, None]
    found, false = (confidence >= tried) @ errors, (confidence >= tried) @ rights
    f1 = 2 * WRONG * found / (WRONG * (1 + found) + (1 - WRONG) * false)
    threshold = round(float(tried[f1.argmax(), 0]), 3)
    sure = max(above(witnessed, CHANGED), LEAST_SURE)
    groups = np.array([f"{x.origin}, {'wrong' if x.instead else 'right'}" for x in whole])
    for name in sorted(set(groups)):
        flags = np.array([confidence >= threshold, witnessed >= sure, first < settled])
        shares = np.average(flags, axis=1, weights=counts * (groups == name))
        print(f"  {name} ({sum(groups == name):,}):", _SHARES.format(*shares))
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
        machine = texts.labelled(flags.errors, texts.MARKED[language], language)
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
