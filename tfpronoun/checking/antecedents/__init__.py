"""Which noun a pronoun stands for, and that noun's gender in the translation.

The noun is found in the English source, which is well written, and then followed into the
translation. So neither a wrong pronoun nor the words that agree with it can mislead the search.
"""

import collections
import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from tfpronoun.checking.align import Sentence
from tfpronoun.checking.antecedents import translate
from tfpronoun.checking.antecedents.resolve import Place, Resolver
from tfpronoun.languages import base_language, language_of
from tfpronoun.languages.nouns import Nouns
from tfpronoun.predictors.predictor import Predictor

if TYPE_CHECKING:
    from tfpronoun.models.masked.encoder import Encoder

LANGUAGES = (("en", "fr"), ("en", "de"))
_SHARPNESS = 50.0
"""The scale of the cosines."""
_LEAST_SHARE = 0.04
_UNSURE = 0.1
"""Added to every gender's probability, so that no one noun is ever proof."""


class Noun(NamedTuple):
    """A word of the translation that a pronoun may stand for."""

    share: float
    """The probability that it does."""
    written: str
    genders: Mapping[str, float]
    is_plural: bool | None


class Belief(NamedTuple):
    """What a pronoun stands for. The shares fall short of 1 by what could not be followed."""

    nouns: Sequence[Noun]
    no_noun: float

    def support(self, genders: Collection[str], default: str) -> float:
        """The probability that the pronoun should have one of these genders."""
        own = sum(noun.share * noun.genders.get(g, 0.0) for noun in self.nouns for g in genders)
        return own + self.no_noun * (default in genders)

    def odds(self, theirs: Collection[str], ours: Collection[str], default: str) -> float:
        """The logarithm of how much better it supports `theirs` than `ours`."""
        one, other = (self.support(genders, default) + _UNSURE for genders in (theirs, ours))
        return math.log(one / other)

    def reason(self, genders: Collection[str]) -> tuple[str, str] | None:
        """The noun that speaks most for one of these genders, with that gender, if it is likely."""
        shares: collections.Counter[tuple[str, str]] = collections.Counter()
        for noun in self.nouns:
            for gender in genders:
                shares[noun.written, gender] += round(100 * noun.share * noun.genders.get(gender, 0))
        return next((reason for reason, share in shares.most_common(1) if share >= 25), None)


class Antecedents:
    """Answers for the sentences of one text."""

    def __init__(self, encoder: "Encoder", nouns: Nouns, sentences: Sequence[Sentence]) -> None:
        self.nouns, self._encoder, self._sentences = nouns, encoder, sentences
        self._resolver = Resolver(encoder, sentences)

    @classmethod
    def of(cls, predictor: Predictor, sentences: Sequence[Sentence]) -> "Antecedents | None":
        """None if the languages or the model will not do."""
        task = predictor.task
        nouns = language_of(task.target_language).nouns
        if nouns is None or base_language(task.source_language) != "en":
            return None
        encoder = predictor.base_encoder()
        return None if encoder is None else cls(encoder, nouns, sentences)

    def translations(self, pronouns: Collection[Place]) -> dict[Place, int]:
        """The word of the target that is most like each of these source pronouns."""
        self._read(pronouns)
        states = {p: self._resolver.states[p] for p in pronouns if p in self._resolver.states}
        found = translate.likeness(self._encoder, self._sentences, states)
        return {place: max(own, key=own.__getitem__) for place, own in found if own}

    def beliefs(self, pronouns: Collection[Place]) -> dict[Place, Belief]:
        """For each of these source pronouns, but those too far into a very long sentence."""
        self._read(pronouns)
        shares = {p: self._resolver.shares[p] for p in pronouns if p in self._resolver.shares}
        likely = {k for own in shares.values() for k in own if k and own[k] >= _LEAST_SHARE}
        nouns = dict(self._nouns(sorted(likely)))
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

    def _read(self, pronouns: Collection[Place]) -> None:
        self._resolver.read(sorted({p[0] for p in pronouns if p not in self._resolver.shares}))

    def _nouns(self, places: Sequence[Place]) -> Iterator[tuple[Place, list[Noun]]]:
        """What each source noun may have become."""
        states = {p: self._resolver.states[p] for p in places if not self._is_doubtful(p[0])}
        found = {}
        for place, cosines in translate.likeness(self._encoder, self._sentences, states):
            words = self._sentences[place[0]].target
            weights = {
                k: math.exp(_SHARPNESS * cosine)
                for k, cosine in cosines.items()
                if self.nouns.may_be_noun(words, k)
            }
            total = sum(weights.values())
            found[place] = words, {k: w / total for k, w in weights.items() if w > total / 5}
        shown = self.nouns.determiners
        bare = {w.written(k) for w, own in found.values() for k in own if w.at(k - 1) not in shown}
        guessed = translate.genders(self._encoder, self.nouns, sorted(bare))
        for place, (words, own) in found.items():
            nouns = []
            for k, share in own.items():
                gender, written = shown.get(words.at(k - 1)), words.written(k)
                genders = {gender: 1.0} if gender else guessed[written]
                nouns.append(Noun(share, written, genders, self.nouns.is_plural(words, k)))
            yield place, nouns

    def _is_doubtful(self, number: int) -> bool:
        """Whether the sentence's target may not be its translation."""
        sentence = self._sentences[number]
        return sentence.skip is not None or sentence.target.text == sentence.source.text
