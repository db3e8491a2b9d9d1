"""What is found in one hypothesis, pronoun by pronoun, before anything is summed."""

import collections
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tfpronoun.checking.review import Review
from tfpronoun.scoring.apt import WEIGHTS, Apt
from tfpronoun.scoring.texts import Text

APT, FINDINGS = "apt", "findings_per_100"
TITLES = {APT: "APT", FINDINGS: "findings per 100 pronouns"}


class System(NamedTuple):
    """A hypothesis that has been checked and, if there is a reference, aligned."""

    name: str
    text: Text
    review: Review
    unchecked_lines: Sequence[int]
    """Those that are untranslated, too long or in another language."""
    apt: Apt | None

    @property
    def unchecked(self) -> dict[str, int]:
        """How many pronouns the checker could not judge, by its reason."""
        return dict(collections.Counter(one.reason for one in self.review.unchecked).most_common())

    def by_line(self) -> dict[str, np.ndarray]:
        """`[lines, 2]` for each of its scores. A score is one sum in percent of the other."""
        found = {key: np.zeros((len(self.text.lines), 2)) for key in TITLES}
        for one in self.apt.outcomes if self.apt else ():
            found[APT][one.source.line - 1] += WEIGHTS[one.case], 1
        for fix in self.review.fixes:
            sentence = fix.verdict.sentence
            line = sentence.bitext.target.line(sentence.offset(fix.verdict.word))
            found[FINDINGS][line - 1] += bool(fix.changes), 1
        return {key: counts for key, counts in found.items() if counts.any()}
