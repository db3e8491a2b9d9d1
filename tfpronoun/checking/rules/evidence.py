"""Weighs what speaks against a pronoun: its antecedent, and the model's guess at its place.

The confidence is the chance that the finding is right. It is a logistic model of `features`, whose
weights come with the model. docs/cards/judge.md says how they are fitted.
"""

import math
from collections.abc import Collection, Mapping
from typing import NamedTuple

from tfpronoun.checking.antecedents import Belief

_TINY = 1e-9


class Claim(NamedTuple):
    """Another pronoun's claim to the place of the one that stands."""

    label: str
    """The one that stands."""
    genders: tuple[Collection[str], Collection[str]]
    """Those that the other agrees with, and those that it does. Either may have none."""
    default: str = ""
    """The gender of a pronoun that stands for no noun."""
    belief: Belief | None = None
    sentence: int = 0
    """The number of the pronoun's own."""
    guess: tuple[float, float] | None = None
    """The model's probability of the other, and of the one that stands."""
    is_other_family: bool = False
    """As with `ce` for `il`, where both may be right."""
    is_added: bool = False
    """Whether the pronoun translates no word."""


def features(claim: Claim, doubt: float) -> dict[str, float]:
    """Log-odds and shares that speak for the other pronoun. A missing one counts as 0."""
    found = {"bias": 1.0, f"stands: {claim.label}": 1.0, "added": float(claim.is_added)}
    kind = "other family" if claim.is_other_family else "gender"
    unfollowed = 1.0
    if claim.is_other_family:
        found[kind] = 1.0
    if belief := claim.belief:
        theirs, ours = (belief.support(genders) + doubt for genders in claim.genders)
        found[f"{kind}: noun"] = odds = math.log(theirs / ours)
        found[f"{kind}: noun for the one that stands"] = ours - doubt
        takes = (claim.default in genders for genders in claim.genders)
        found[f"{kind}: no noun"] = belief.no_noun * (next(takes) - next(takes))
        back = [(claim.sentence - noun.sentence, noun.share) for noun in belief.nouns]
        found["far noun"] = odds * sum(share for distance, share in back if distance > 1)
        found["noun in the sentence"] = sum(share for distance, share in back if not distance)
        unfollowed -= belief.no_noun + sum(share for _, share in back)
    if claim.guess:
        theirs, ours = (math.log(share + _TINY) for share in claim.guess)
        found[f"{kind}: guess"] = guess = math.asinh(theirs - ours)  # A model is too sure.
        found["guess without a noun"] = guess * unfollowed
        found["neither is guessed"] = 1 - sum(claim.guess)
    return found


def chance(claim: Claim, weights: Mapping[str, float], doubt: float) -> float:
    """That the other pronoun is the right one."""
    odds = sum(weights.get(name, 0.0) * x for name, x in features(claim, doubt).items())
    return (1 + math.tanh(odds / 2)) / 2


def shares(label: str, chances: Mapping[str, float]) -> dict[str, float]:
    """Each pronoun's share of all the evidence, from each one's chance against `label`."""
    weights = {label: 1.0} | {name: own / max(1 - own, _TINY) for name, own in chances.items()}
    return {name: weight / sum(weights.values()) for name, weight in weights.items()}
