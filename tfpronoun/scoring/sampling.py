"""Intervals and paired tests for one score of several systems, by `evaluation.significance`."""

import dataclasses
import itertools
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

import numpy as np

from tfpronoun.core.io import document_ids
from tfpronoun.evaluation import significance
from tfpronoun.evaluation.significance import SHARE


class Estimate(NamedTuple):
    """A score and its 95% interval."""

    value: float
    interval: tuple[float, float]


@dataclasses.dataclass(frozen=True)
class Change:
    """How one score changes from the `first` system to the `second`."""

    score: str
    """`apt` or `findings_per_100`."""
    first: str
    second: str
    change: float
    interval: tuple[float, float]
    p: float
    adjusted_p: float
    """By Holm's method, for all pairs in this score."""

    @property
    def significant(self) -> bool:
        """Whether the adjusted p is below 0.05."""
        return self.adjusted_p < significance.LEVEL


class Sampling(NamedTuple):
    """Whole documents are resampled if several have a pronoun, and otherwise lines."""

    unit: Literal["document", "line"]
    members: Sequence[Sequence[int]]
    """For each unit, its lines that have a pronoun, from 0."""
    samples: int
    seed: int

    @classmethod
    def of(
        cls, lines: Sequence[int], doc_ids: Sequence[str] | None, samples: int, seed: int
    ) -> "Sampling":
        """`lines` are those that count in any score of any system."""
        documents: dict[str, list[int]] = {}
        for n in lines:
            name = document_ids.whole_document(doc_ids[n]) if doc_ids else ""
            documents.setdefault(name, []).append(n)
        if len(documents) > 1:
            return cls("document", list(documents.values()), samples, seed)
        return cls("line", [[n] for n in lines], samples, seed)

    def run(
        self, score: str, by_line: Mapping[str, np.ndarray]
    ) -> tuple[dict[str, Estimate], list[Change]]:
        """Each system's estimate, and a test for each pair. All have the same draws."""
        tallies = {
            name: significance.share_tally(*np.array([own[x].sum(0) for x in self.members]).T)
            for name, own in by_line.items()
        }
        if not tallies:
            return {}, []
        drawn = significance.bootstrap(SHARE, list(tallies.values()), self.samples, self.seed)
        draws = dict(zip(tallies, drawn.T, strict=True))
        estimates = {
            name: Estimate(
                significance.score(SHARE, own), significance.share_interval(own, draws[name])
            )
            for name, own in tallies.items()
        }
        pairs = list(itertools.combinations(tallies, 2))
        tests = [
            significance.randomisation_test(SHARE, tallies[a], tallies[b], self.samples, self.seed)
            for a, b in pairs
        ]
        changes = []
        for (a, b), p, adjusted in zip(pairs, tests, significance.holm(tests), strict=True):
            change = estimates[b].value - estimates[a].value
            interval = significance.interval(draws[b] - draws[a])
            changes.append(Change(score, a, b, change, interval, p, adjusted))
        return estimates, changes
