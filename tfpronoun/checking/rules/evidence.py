"""Weighs what speaks against a pronoun: its antecedent, and the model's guess at its place.

The confidence is the chance that the finding is right. The weights were chosen on marked machine
translations, as docs/rules.md describes.
"""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tfpronoun.checking.antecedents import Antecedents, Belief
from tfpronoun.checking.rules.cloze import Cloze
from tfpronoun.checking.rules.verdict import Antecedent, Support
from tfpronoun.languages import language_of
from tfpronoun.languages.base import Language
from tfpronoun.languages.en import nouns as english
from tfpronoun.languages.nouns import Nouns
from tfpronoun.languages.words import Words
from tfpronoun.predictors.predictor import Predictor

_SETTLED = -0.5
"""Under these log-odds for every other gender, no guess could make a gender doubtful."""
_LEAST_FOLLOWED = 0.4
"""With less of a pronoun's reference followed into the translation, the guess stands alone."""
_ANTECEDENT, _GUESS, _BIAS = 1.4, 0.3, -1.6
_ALONE, _ALONE_BIAS = 0.6, -1.8
"""For a guess that no antecedent bears on."""
_SUREST_GUESS = 6.0
"""Beside an antecedent, a guess counts for no more than these log-odds."""


class Least(NamedTuple):
    """The log-odds from which a finding is sure."""

    antecedent: float
    guess: float
    guess_alone: float


SURE = Least(antecedent=1.5, guess=3.0, guess_alone=7.0)
"""From `python -m benchmarks.checking.sure`."""


class Evidence(NamedTuple):
    """What a pronoun's antecedent says of the others of its family."""

    nouns: Nouns
    belief: Belief
    odds: Mapping[str, float]
    """For each of them, against the one that stands."""
    is_odd: bool = False
    """Whether its own clause speaks against it."""

    @property
    def is_settled(self) -> bool:
        """Whether the pronoun plainly agrees with its noun, so that no guess is asked."""
        return not self.is_odd and max(self.odds.values(), default=_SETTLED) <= _SETTLED

    def probabilities(self, label: str) -> dict[str, float]:
        """Of the family, by the antecedent alone."""
        weights = {label: 1.0} | {name: math.exp(odds) for name, odds in self.odds.items()}
        return {name: weight / sum(weights.values()) for name, weight in weights.items()}

    def antecedent(self, candidate: str) -> Antecedent | None:
        """The noun that calls for this pronoun, if one does."""
        gender = self.nouns.subjects.get(candidate)
        reason = gender and self.belief.reason([gender])
        return Antecedent(*reason) if reason else None


def gather(
    predictor: Predictor, clozes: Sequence[Cloze], families: Sequence[frozenset[str]]
) -> dict[tuple[int, int], Evidence]:
    """By the sentence's number and the word, for each pronoun that takes its gender from a noun."""
    finder = Antecedents.of(predictor, [cloze.sentence for cloze in clozes])
    if finder is None:
        return {}
    nouns, language = finder.nouns, language_of(predictor.task.source_language)
    wanted, found = {}, {}
    for number, cloze in enumerate(clozes):
        for pronoun in cloze.pronouns:
            if pronoun.label not in nouns.subjects or pronoun.source_index is None:
                continue
            is_plural = nouns.is_plural(cloze.sentence.target, pronoun.word)
            if is_plural and not nouns.plural_has_gender:
                if pronoun.source_word.word == "they":
                    found[number, pronoun.word] = Evidence(nouns, Belief((), 0.0), {})
            elif nouns.plural_has_gender or _is_it(
                language, cloze.sentence.source, pronoun.source_index
            ):
                wanted[number, pronoun.word] = (number, pronoun.source_index), pronoun, is_plural
    beliefs = finder.beliefs({place for place, *_ in wanted.values()})
    for (number, word), (place, pronoun, is_plural) in wanted.items():
        belief = beliefs.get(place, Belief((), 0.0)).of_number(is_plural)
        if belief.no_noun + sum(noun.share for noun in belief.nouns) < _LEAST_FOLLOWED:
            continue
        others = sorted(next(f for f in families if pronoun.label in f) - {pronoun.label})
        ours = [nouns.subjects[pronoun.label]]
        odds = {x: belief.odds([nouns.subjects[x]], ours, nouns.default) for x in others}
        is_odd = nouns.is_odd(clozes[number].sentence.target, word)
        found[number, word] = Evidence(nouns, belief, odds, is_odd)
    return found


def chance(antecedent: float | None, guess: float) -> float:
    """From the log-odds that each gives the other pronoun. None if no antecedent bears on it."""
    if antecedent is None:
        return 1 / (1 + math.exp(-_ALONE * guess - _ALONE_BIAS))
    guess = max(-_SUREST_GUESS, min(_SUREST_GUESS, guess))
    return 1 / (1 + math.exp(-_ANTECEDENT * antecedent - _GUESS * guess - _BIAS))


def shares(label: str, chances: Mapping[str, float]) -> dict[str, float]:
    """Each pronoun's share of all the evidence, from each one's chance against `label`."""
    weights = {label: 1.0} | {name: own / max(1 - own, 1e-9) for name, own in chances.items()}
    return {name: weight / sum(weights.values()) for name, weight in weights.items()}


def is_sure(support: Support, least: Least = SURE) -> bool:
    """Whether a candidate may be written unread: its noun and the guess each call for it.

    A noun further back than the sentence before may have given way to a nearer one, and the guess
    was made beside that same noun, so it is no second witness. The same holds for a noun in a row
    that may be unrelated.
    """
    if not support.is_near:
        return False
    if support.antecedent is None:
        return support.guess >= least.guess_alone
    return support.antecedent >= least.antecedent and support.guess >= least.guess


def _is_it(language: Language, source: Words, index: int) -> bool:
    """A German `es` may also be an object, or stand before `sind` for `they`."""
    is_subject = language.is_subject(source.forms, index) or english.precedes_verb(source, index)
    return source.at(index) == "it" and is_subject
