"""Which noun a pronoun stands for, and that noun's gender in the translation.

The noun is found in the English source, which is well written, and then followed into the
translation. So neither a wrong pronoun nor the words that agree with it can mislead the search.
"""

import collections
import dataclasses
import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from tfpronoun.checking.antecedents import alignment
from tfpronoun.checking.antecedents.reader import Reader
from tfpronoun.checking.antecedents.resolve import resolve
from tfpronoun.checking.judgement import Judgement
from tfpronoun.checking.sentences import Sentence
from tfpronoun.languages import language_of
from tfpronoun.languages.en import nouns as english
from tfpronoun.languages.nouns import Form
from tfpronoun.pointing.windows import Place

LANGUAGES = (("en", "fr"), ("en", "de"))
_LIKELY = 1 / 5
"""The least share of a word that a source word is taken to have become."""


class Noun(NamedTuple):
    """A word of the translation that a pronoun may stand for."""

    share: float
    """The probability that it does."""
    written: str
    genders: Mapping[str, float]
    is_plural: bool
    sentence: int
    """The number of its sentence."""
    word: int
    """Its index among that sentence's words."""


class Belief(NamedTuple):
    """What a pronoun stands for. The shares fall short of 1 by what could not be followed."""

    nouns: Sequence[Noun]
    no_noun: float

    @property
    def sentence(self) -> int | None:
        """The number of the likeliest noun's sentence."""
        return max(self.nouns, key=lambda noun: noun.share).sentence if self.nouns else None

    def is_near(self, number: int, is_in_order: bool) -> bool:
        """Whether that noun is in this sentence, or the earlier ones are known to be in order."""
        return is_in_order or self.sentence == number

    def support(self, genders: Collection[str]) -> float:
        """The probability that the pronoun stands for a noun of one of these genders."""
        return sum(noun.share * noun.genders.get(g, 0.0) for noun in self.nouns for g in genders)

    def of_number(self, is_plural: bool) -> "Belief":
        """Without the nouns of the other number: `ils` for `l'équipe` takes no gender from it."""
        return self._replace(nouns=[noun for noun in self.nouns if noun.is_plural == is_plural])

    def reason(self, genders: Collection[str]) -> tuple[str, str] | None:
        """The noun that speaks most for one of these genders, with that gender, if it is likely."""
        shares: collections.Counter[tuple[str, str]] = collections.Counter()
        for noun in self.nouns:
            for gender in genders:
                shares[noun.written, gender] += round(
                    100 * noun.share * noun.genders.get(gender, 0)
                )
        return next((reason for reason, share in shares.most_common(1) if share >= 25), None)


class Antecedents:
    """Answers for the sentences of one text, by a model that has a `finder`."""

    def __init__(self, judgement: Judgement, sentences: Sequence[Sentence]) -> None:
        assert judgement.finder
        nouns = language_of(judgement.finder.task.target_language).nouns
        assert nouns
        self.nouns, self._sentences = nouns, sentences
        self._reader = Reader(judgement.finder, sentences)
        self._following = judgement.weighing.following

    def translations(self, pronouns: Collection[Place]) -> dict[Place, int]:
        """The word of the target that each source pronoun became, if there plainly is one."""
        by_state = dataclasses.replace(self._following, meaning=0.0)  # `it` alone means nothing.
        found = alignment.likeness(self._reader, sorted(pronouns), by_state)
        best = ((place, max(own, key=own.__getitem__), max(own.values())) for place, own in found)
        return {place: word for place, word, score in best if math.exp(score) > _LIKELY}

    def beliefs(self, pronouns: Collection[Place]) -> dict[Place, Belief]:
        """For each of these source pronouns, but those too far into a very long sentence."""
        resolved = resolve(self._reader, pronouns)
        shares = {place: resolved[place] for place in pronouns if place in resolved}
        nouns = dict(self._translated(sorted({k for own in shares.values() for k in own if k})))
        return {
            place: Belief(
                [
                    noun._replace(share=noun.share * share)
                    for source, share in own.items()
                    if source in nouns
                    for noun in nouns[source]
                ],
                own.get(None, 0.0),
            )
            for place, own in shares.items()
        }

    def _translated(self, places: Sequence[Place]) -> Iterator[tuple[Place, list[Noun]]]:
        """What each source noun may have become."""
        sure = (place for place in places if not self._is_doubtful(place[0]))
        for (number, source), scores in alignment.likeness(self._reader, sure, self._following):
            words, nouns = self._sentences[number].target, []
            for share, word, form in self._forms((number, source), scores):
                listed = self._listed(number, word, form)
                genders = [self.nouns.genders_of(one, self._following.trust) for one in listed]
                alike = {g: math.prod(one.get(g, 0.0) for one in genders) for g in form.genders}
                nouns.append(Noun(share, words.written(word), alike, form.is_plural, number, word))
            yield (number, source), nouns

    def _listed(self, number: int, word: int, form: Form) -> list[Form]:
        """A plural with the rest of its list. After mixed genders, either pronoun is right."""
        words = self._sentences[number].target
        others = self.nouns.coordinated(words, word) if form.is_plural else ()
        return [form, *(self.nouns.form(words, k, False) for k in others)]

    def _forms(self, place: Place, scores: dict[int, float]) -> Iterator[tuple[float, int, Form]]:
        """The target's nouns that are most like a source noun, each with its share."""
        sentence = self._sentences[place[0]]
        words, is_plural = sentence.target, english.is_plural(sentence.source.at(place[1]))
        is_compound = english.may_end_compound(sentence.source, place[1])
        nouns = (k for k in scores if self.nouns.may_be_noun(words, k))
        signs = {k: self.nouns.signs_of_complement(words, k, is_compound) for k in nouns}
        cost = self._following.complement
        weights = {k: math.exp(scores[k] - cost * count) for k, count in signs.items()}
        total = sum(weights.values())
        for k, weight in weights.items():
            if weight > _LIKELY * total:
                yield weight / total, k, self.nouns.form(words, k, is_plural)

    def _is_doubtful(self, number: int) -> bool:
        """Whether the sentence's target may not be its translation."""
        sentence = self._sentences[number]
        return sentence.skip is not None or sentence.target.text == sentence.source.text
