"""Fits the weights of `evidence.features`, on human, planted and marked pronouns together.

A pronoun of a human translation is right, and the same pronoun with another gender is a planted
error. That counts as far as the model would make it without the context, as a system does. These
show what the evidence is worth. They cannot show how often a system errs, so the features that say
only that are fitted on the marked texts. There, a mark does not name the right pronoun and many
errors have no mark: both are left open, and filled in by expectation-maximisation.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tfpronoun.checking.rules import evidence
from tfpronoun.checking.rules.clues import Clues
from tfpronoun.languages.base import Language

_HOW_OFTEN = ("bias", "stands", "noun in the sentence")
_RIDGE, _ROUNDS = 2.0, 40


class Case(NamedTuple):
    """One pronoun."""

    claims: dict[str, evidence.Claim]
    right: str | None = None
    """For a planted error, the pronoun that stood there."""
    is_marked: bool | None = None
    """None in a human translation."""
    weight: float = 1.0


def planted(found: Sequence[Clues], language: Language) -> Iterator[tuple[Clues, str]]:
    """Each that translates a source pronoun, with each other gender and the class that it had."""
    for one in found:
        label = one.pronoun.label
        word = one.pronoun.source_word.word
        if word == "it" or (word and language.nouns and language.nouns.plural_has_gender):
            for other in sorted(language.family(label) - {label}):
                yield one._replace(pronoun=one.pronoun._replace(label=other)), label


def fit(cases: Sequence[Case], doubt: float, labels: bool = True) -> tuple[dict[str, float], float]:
    """The weights, and the log-likelihood of the human and planted genders."""
    rows, owners, known = [], [], []
    for number, case in enumerate(cases):
        for name, claim in case.claims.items():
            if case.right and claim.is_other_family:
                continue
            own = evidence.features(claim, doubt)
            own = {key: x for key, x in own.items() if labels or not key.startswith("stands")}
            if case.is_marked is None and not (claim.is_other_family or claim.is_added):
                own = {"planted " * key.startswith(_HOW_OFTEN) + key: x for key, x in own.items()}
            rows.append(own)
            owners.append(number)
            known.append(name == case.right)
    names = sorted({key for row in rows for key in row})
    x = np.array([[row.get(key, 0.0) for key in names] for row in rows])
    is_real = np.array([cases[number].is_marked is not None for number in owners])
    is_marked = np.array([bool(cases[number].is_marked) for number in owners])
    counts = np.array([cases[number].weight for number in owners])
    weights, found = np.zeros(len(names)), 0.5
    ridge = np.diag([1e-3 if name.endswith("bias") else _RIDGE for name in names])
    for turn in range(_ROUNDS):
        p = (1 + np.tanh(x @ weights / 2)) / 2
        odds = p / (1 - p + 1e-12)
        total = np.bincount(owners, odds)[owners]
        unmarked = (1 - found) * odds / (1 + (1 - found) * total) * (turn > 4)
        y = np.where(is_real, np.where(is_marked, odds / total, unmarked), known)
        found = y[is_marked].sum() / max(y[is_real].sum(), 1e-9) if turn > 4 else found
        curvature = (x.T * (counts * p * (1 - p))) @ x + ridge
        weights += np.linalg.solve(curvature, x.T @ (counts * (y - p)) - ridge @ weights)
    likelihood = float((counts * np.log(np.where(known, p, 1 - p) + 1e-12))[~is_real].sum())
    pairs = zip(names, weights.round(3).tolist(), strict=True)
    return {name: weight for name, weight in pairs if not name.startswith("planted")}, likelihood
