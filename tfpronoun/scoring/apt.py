"""APT, the accuracy of pronoun translation (Miculicich Werlen and Popescu-Belis, 2017)."""

import collections
import dataclasses
from collections.abc import Mapping
from typing import NamedTuple

from tfpronoun.core.tasks import Task
from tfpronoun.languages import language_of
from tfpronoun.scoring import pronouns
from tfpronoun.scoring.alignment import Alignment, Word

WEIGHTS = {
    "same": 1.0,
    "equivalent": 0.5,
    "different": 0.0,
    "none_in_hypothesis": 0.0,
    "none_in_reference": 0.0,
    "none_in_either": 0.0,
}
NONE = "NONE"


class Outcome(NamedTuple):
    """What became of one source pronoun."""

    source: Word
    reference: Word | None
    hypothesis: Word | None
    case: str
    """A key of `WEIGHTS`."""
    has_other_noun: bool = False
    """Whether it differs in gender, and agrees with its noun in the hypothesis."""


@dataclasses.dataclass(frozen=True)
class Apt:
    """One hypothesis against the reference."""

    outcomes: tuple[Outcome, ...]
    knows_nouns: bool
    """Whether the model could find antecedents."""

    @property
    def cases(self) -> dict[str, int]:
        """How many pronouns each of the six has."""
        counts = collections.Counter(one.case for one in self.outcomes)
        return {case: counts[case] for case in WEIGHTS}

    @property
    def other_noun(self) -> int | None:
        """How many of the case `different` are right for a noun of another gender."""
        return sum(one.has_other_noun for one in self.outcomes) if self.knows_nouns else None

    @property
    def confusion(self) -> dict[str, dict[str, int]]:
        """By the reference's pronoun, then by the hypothesis'. The commonest come first."""
        pairs = collections.Counter(
            tuple(word.name if word else NONE for word in (one.reference, one.hypothesis))
            for one in self.outcomes
        )
        counts = collections.Counter(name for pair in pairs.elements() for name in pair)
        names = sorted(counts, key=lambda name: (name == NONE, -counts[name], name))
        rows, columns = ([x for x in names if any(p[n] == x for p in pairs)] for n in (0, 1))
        return {row: {column: pairs[row, column] for column in columns} for row in rows}


def measure(
    task: Task, source: Mapping[int, Word], reference: Alignment, hypothesis: Alignment
) -> Apt:
    """Sorts each source pronoun into its case."""
    language, outcomes, other_gender = language_of(task.target_language), {}, set()
    for offset, word in source.items():
        right, chosen = reference.words.get(offset), hypothesis.words.get(offset)
        outcomes[offset] = Outcome(word, right, chosen, _case(task, right, chosen))
        if right and chosen and chosen.name in language.family(right.name) - {right.name}:
            other_gender.add(offset)
    agreeing = hypothesis.agreeing(other_gender)
    for offset in agreeing or ():
        outcomes[offset] = outcomes[offset]._replace(has_other_noun=True)
    return Apt(tuple(outcomes.values()), knows_nouns=agreeing is not None)


def _case(task: Task, right: Word | None, chosen: Word | None) -> str:
    if not (right and chosen):
        return f"none_in_{'hypothesis' if right else 'reference' if chosen else 'either'}"
    if right.name == chosen.name:
        return "same"
    return "equivalent" if pronouns.are_equivalent(task, right.name, chosen.name) else "different"
