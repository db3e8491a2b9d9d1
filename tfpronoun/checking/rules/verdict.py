"""What a rule gives back."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from tfpronoun.checking.sentences import Sentence


class Omission(NamedTuple):
    """A pronoun that a rule would have judged, and could not."""

    sentence: Sentence
    word: int
    reason: str
    """A key of `unchecked.REASONS`."""
    is_in_source: bool = False
    """Whether `word` counts the source's words, since there is no translation."""


class Antecedent(NamedTuple):
    """The noun that a pronoun is taken to stand for."""

    noun: str
    """As the translation has it."""
    gender: str | None = None
    """`masculine`, `feminine` or `neuter`, if it is known."""


class Verdict(NamedTuple):
    """On one pronoun, right or wrong. From the threshold's confidence on, it is a finding."""

    sentence: Sentence
    word: int
    """Its index among the target's words."""
    label: str
    """The pronoun's class."""
    candidate: str
    """The other class that has the best claim to its place."""
    confidence: float
    probabilities: Mapping[str, float] = {}
    spelling: str | None = None
    """The word to write, if it is not the candidate's name."""
    agreement: Sequence[tuple[int, str | None]] = ()
    """The words that would change with it, each with its new form if that is sure."""
    obstacle: str | None = None
    """Why the change would have to be made by hand: a key of `findings.OBSTACLES`."""
    rule: str = ""
    """Filled in from the table."""
    instead: "Callable[[str], Verdict] | None" = None
    """Gives the verdict with another class as its candidate."""
    antecedent: Antecedent | None = None
    is_sure: bool = False
    """Whether the candidate may be written unread."""
    id: str = ""
    anchor: str = ""
    is_accepted: bool = False
    """These three are filled in by `accepted.mark`."""
