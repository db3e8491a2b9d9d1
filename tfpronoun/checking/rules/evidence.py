"""Weighs what speaks against a pronoun: its antecedent, and the model's guess at its place.

The confidence is the chance that the finding is right. The weights were chosen on marked machine
translations, as docs/rules.md describes.
"""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tfpronoun.checking.antecedents import Antecedents, Belief
from tfpronoun.checking.rules.cloze import Cloze, Pronoun
from tfpronoun.checking.rules.verdict import Antecedent
from tfpronoun.languages.nouns import Nouns
from tfpronoun.predictors.predictor import Predictor

_SETTLED = -0.5
"""Under these log-odds for every other gender, no guess could make a finding, so none is asked."""
_ANTECEDENT, _GUESS, _BIAS = 1.4, 0.3, -1.6
_ALONE, _ALONE_BIAS = 0.6, -1.8
"""For a guess that no antecedent bears on."""
_SUREST_GUESS = 6.0


class Evidence(NamedTuple):
    """What a pronoun's antecedent says of the others of its family."""

    nouns: Nouns
    belief: Belief
    odds: Mapping[str, float]
    """For each of them, against the one that stands."""

    @property
    def is_settled(self) -> bool:
        """Whether the pronoun plainly agrees with its noun."""
        return max(self.odds.values(), default=_SETTLED) <= _SETTLED

    @property
    def sentence(self) -> int | None:
        """The number of the likeliest noun's sentence."""
        return max(self.belief.nouns, key=lambda n: n.share).sentence if self.belief.nouns else None

    def probabilities(self, label: str) -> dict[str, float]:
        """Of the family, by the antecedent alone."""
        weights = {label: 1.0} | {name: math.exp(odds) for name, odds in self.odds.items()}
        return {name: weight / sum(weights.values()) for name, weight in weights.items()}

    def antecedent(self, candidate: str) -> Antecedent | None:
        """The noun that calls for this pronoun, if one does."""
        reason = candidate in self.odds and self.belief.reason([self.nouns.subjects[candidate]])
        return Antecedent(*reason) if reason else None


def gather(
    predictor: Predictor, clozes: Sequence[Cloze], families: Sequence[frozenset[str]]
) -> dict[tuple[int, int], Evidence]:
    """By the sentence's number and the word, for each pronoun that takes its gender from a noun."""
    finder = Antecedents.of(predictor, [cloze.sentence for cloze in clozes])
    if finder is None:
        return {}
    nouns, wanted, found = finder.nouns, {}, {}
    for number, cloze in enumerate(clozes):
        for pronoun in cloze.pronouns:
            if pronoun.label not in nouns.subjects or pronoun.source_index is None:
                continue
            is_plural = nouns.is_plural(cloze.sentence.target, pronoun.word)
            if is_plural and not nouns.plural_has_gender:
                if pronoun.source_word.word == "they":
                    found[number, pronoun.word] = Evidence(nouns, Belief((), 0.0), {})
            elif _is_subject(pronoun, nouns):
                wanted[number, pronoun.word] = (number, pronoun.source_index), pronoun, is_plural
    beliefs = finder.beliefs({place for place, *_ in wanted.values()})
    for key, (place, pronoun, is_plural) in wanted.items():
        if place in beliefs:
            belief, ours = beliefs[place].of_number(is_plural), [nouns.subjects[pronoun.label]]
            others = next(f for f in families if pronoun.label in f) - {pronoun.label}
            odds = {
                x: belief.odds([nouns.subjects[x]], ours, nouns.default) for x in sorted(others)
            }
            found[key] = Evidence(nouns, belief, odds)
    return found


def chance(antecedent: float | None, guess: float) -> float:
    """From the log-odds that each gives the other pronoun. None if no antecedent bears on it."""
    guess = max(-_SUREST_GUESS, min(_SUREST_GUESS, guess))
    if antecedent is None:
        return 1 / (1 + math.exp(-_ALONE * guess - _ALONE_BIAS))
    return 1 / (1 + math.exp(-_ANTECEDENT * antecedent - _GUESS * guess - _BIAS))


def _is_subject(pronoun: Pronoun, nouns: Nouns) -> bool:
    """An `es` may be an object, or stand before `sind` for `they`."""
    source = pronoun.source_word
    return nouns.plural_has_gender or (source.is_subject and source.word == "it")
