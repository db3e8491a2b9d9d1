"""Fits the weights of `evidence.features`, on human, planted and machine pronouns together.

A planted error is a right pronoun of a human translation with another gender. It counts as often as
the machine translations have that confusion. Such errors show what the evidence is worth. How often
a system errs is fitted on the machine translations alone, by the features that say only that.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

import numpy as np

from tfpronoun.checking.rules import evidence
from tfpronoun.checking.rules.clues import Clues
from tfpronoun.languages.base import Language

Origin = Literal["human", "planted", "machine"]
_HOW_OFTEN = ("bias", "stands", "noun in the sentence")
_RIDGE, _ROUNDS = 2.0, 12


class Case(NamedTuple):
    """One pronoun."""

    claims: dict[str, evidence.Claim]
    origin: Origin
    instead: Collection[str] = ()
    """What should stand there, if it is wrong."""
    weight: float = 1.0


def planted(
    right: Sequence[Clues], seen: Mapping[tuple[str, str], float], language: Language
) -> Iterator[tuple[Clues, str, float]]:
    """Each that translates a source pronoun, with each other gender, its own class and a weight.

    `seen` counts the systems' pronouns, by the right class and the written one.
    """
    for one in right:
        label = one.pronoun.label
        word, family = one.pronoun.source_word.word, language.family(label)
        if word == "it" or (word and language.nouns and language.nouns.plural_has_gender):
            counts = {x: seen.get((label, x), 0.0) + 1 for x in family}
            for other in sorted(family - {label}):
                share = counts[other] / sum(counts.values())
                yield one._replace(pronoun=one.pronoun._replace(label=other)), label, share


def fit(cases: Sequence[Case], doubt: float, labels: bool = True) -> tuple[dict[str, float], float]:
    """The weights, by Newton's method, and their log-likelihood."""
    rows, known, counts = [], [], []
    for case in cases:
        for name, claim in case.claims.items():
            if case.origin == "planted" and claim.is_other_family:
                continue
            own = evidence.features(claim, doubt)
            own = {key: x for key, x in own.items() if labels or not key.startswith("stands")}
            if case.origin != "machine" and not (claim.is_other_family or claim.is_added):
                own = {"planted " * key.startswith(_HOW_OFTEN) + key: x for key, x in own.items()}
            rows.append(own)
            known.append(name in case.instead)
            counts.append(case.weight)
    names = sorted({key for row in rows for key in row})
    x, weights = (
        np.array([[row.get(key, 0.0) for key in names] for row in rows]),
        np.zeros(len(names)),
    )
    ridge = np.diag([1e-3 if name.endswith("bias") else _RIDGE for name in names])
    for _ in range(_ROUNDS):
        p = (1 + np.tanh(x @ weights / 2)) / 2
        curvature = (x.T * (counts * p * (1 - p))) @ x + ridge
        weights += np.linalg.solve(curvature, x.T @ (counts * (known - p)) - ridge @ weights)
    likelihood = float(np.log(np.where(known, p, 1 - p) + 1e-12) @ counts)
    pairs = zip(names, weights.round(3).tolist(), strict=True)
    return {name: weight for name, weight in pairs if not name.startswith("planted")}, likelihood
