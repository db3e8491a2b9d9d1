"""Which noun a pronoun stands for, and that noun's gender in the translation.

The noun is found in the English source, which is well written, and then followed into the
translation. So neither a wrong pronoun nor the words that agree with it can mislead the search.
"""

import collections
import functools
import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from tfpronoun.checking.antecedents import alignment, guessing
from tfpronoun.checking.antecedents.resolve import Place, Resolver
from tfpronoun.checking.sentences import Sentence
from tfpronoun.core.tasks import Task
from tfpronoun.languages import base_language, language_of
from tfpronoun.languages.en import nouns as english
from tfpronoun.languages.nouns import Form, Nouns
from tfpronoun.predictors.ensemble import Ensemble
from tfpronoun.predictors.masked import MaskedPredictor
from tfpronoun.predictors.predictor import Predictor
from tfpronoun.xlmr import pretrained, releases
from tfpronoun.xlmr.encoder import Encoder

LANGUAGES = (("en", "fr"), ("en", "de"))
_LEAST_LIKENESS = math.log(0.2)
_COMPLEMENT = 3.5
"""What it takes from a noun's score to be no head of its phrase."""
_LEAST_SHARE = 0.04
_UNSURE = 0.1
"""Added to every gender's probability, so that no one noun is ever proof."""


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
        """Whether that noun, if any, is in this sentence, or in one known to come just before."""
        return self.sentence == number or (is_in_order and self.sentence in (None, number - 1))

    def support(self, genders: Collection[str], default: Mapping[str, float]) -> float:
        """The probability that the pronoun should have one of these genders."""
        own = sum(noun.share * noun.genders.get(g, 0.0) for noun in self.nouns for g in genders)
        return own + self.no_noun * sum(default.get(gender, 0.0) for gender in genders)

    def odds(
        self, theirs: Collection[str], ours: Collection[str], default: Mapping[str, float]
    ) -> float:
        """The logarithm of how much better it supports `theirs` than `ours`."""
        one, other = (self.support(genders, default) + _UNSURE for genders in (theirs, ours))
        return math.log(one / other)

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


def can_find(predictor: Predictor) -> bool:
    """Whether the model and its languages will do."""
    return Antecedents.of(predictor, ()) is not None


def encoder_of(predictor: Predictor) -> Encoder | None:
    """XLM-RoBERTa base: the model's own or a member's. Beside the large model it is opened too."""
    if isinstance(predictor, Ensemble):
        return next(filter(None, map(encoder_of, predictor.members)), None)
    if not isinstance(predictor, MaskedPredictor):
        return None
    shape = predictor.encoder.depth, predictor.encoder.width
    if shape == releases.LARGE.shape:
        return _open(pretrained.find_base())
    return predictor.encoder if shape == releases.BASE.shape else None


_open = functools.lru_cache(1)(Encoder)


def _nouns_of(task: Task) -> Nouns | None:
    is_english = base_language(task.source_language) == "en"
    return language_of(task.target_language).nouns if is_english else None


class Antecedents:
    """Answers for the sentences of one text."""

    def __init__(self, encoder: Encoder, nouns: Nouns, sentences: Sequence[Sentence]) -> None:
        self.nouns, self._encoder, self._sentences = nouns, encoder, sentences
        self._resolver = Resolver(encoder, sentences)

    @classmethod
    def of(cls, predictor: Predictor, sentences: Sequence[Sentence]) -> "Antecedents | None":
        """None if the languages or the model will not do."""
        nouns = _nouns_of(predictor.task)
        encoder = encoder_of(predictor) if nouns else None
        return cls(encoder, nouns, sentences) if encoder and nouns else None

    def translations(self, pronouns: Collection[Place]) -> dict[Place, int]:
        """The word of the target that each source word became, if there plainly is one."""
        found = alignment.likeness(self._encoder, self._sentences, sorted(pronouns))
        best = ((place, max(own, key=own.__getitem__), max(own.values())) for place, own in found)
        return {place: word for place, word, score in best if score > _LEAST_LIKENESS}

    def beliefs(self, pronouns: Collection[Place]) -> dict[Place, Belief]:
        """For each of these source pronouns, but those too far into a very long sentence."""
        self._read(pronouns)
        shares = {p: self._resolver.shares[p] for p in pronouns if p in self._resolver.shares}
        likely = {k for own in shares.values() for k in own if k and own[k] >= _LEAST_SHARE}
        nouns = dict(self._translated(sorted(likely)))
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

    def guess(self, number: int, word: int, forms: Sequence[str]) -> dict[str, float]:
        """The pretrained model's score of each form at a word's place in the translation."""
        sentence = self._sentences[number]
        before = sentence.previous[1] if sentence.earlier else ""
        return guessing.fill(self._encoder, before, sentence.target, word, forms)

    def _read(self, pronouns: Collection[Place]) -> None:
        self._resolver.read(sorted({p[0] for p in pronouns if p not in self._resolver.shares}))

    def _translated(self, places: Sequence[Place]) -> Iterator[tuple[Place, list[Noun]]]:
        """What each source noun may have become."""
        sure = (place for place in places if not self._is_doubtful(place[0]))
        found = alignment.likeness(self._encoder, self._sentences, sure, meaning=1.0)
        forms = {place: list(self._forms(place, scores)) for place, scores in found}
        lists = {
            (place[0], word): self._listed(place[0], word, form)
            for place, own in forms.items()
            for _, word, form in own
        }
        genders = self._genders({form for own in lists.values() for form in own})
        for (number, source), own in forms.items():
            words, nouns = self._sentences[number].target, []
            for share, word, form in own:
                listed = [genders[one] for one in lists[number, word]]
                alike = {g: math.prod(one.get(g, 0.0) for one in listed) for g in form.genders}
                nouns.append(Noun(share, words.written(word), alike, form.is_plural, number, word))
            yield (number, source), nouns

    def _listed(self, number: int, word: int, form: Form) -> list[Form]:
        """A plural with the rest of its list. After mixed genders, either pronoun is right."""
        words = self._sentences[number].target
        others = self.nouns.coordinated(words, word) if form.is_plural else ()
        return [form, *(self.nouns.form(words, k, False) for k in others)]

    def _genders(self, forms: Collection[Form]) -> dict[Form, dict[str, float]]:
        """The probability of each gender that a noun's determiner allows."""
        unsure = sorted({form.singular for form in forms if len(form.genders) > 1})
        guessed, found = guessing.genders(self._encoder, self.nouns, unsure), {}
        for form in forms:
            weights = {g: guessed.get(form.singular, {}).get(g, 0) + 1e-6 for g in form.genders}
            found[form] = {g: weight / sum(weights.values()) for g, weight in weights.items()}
        return found

    def _forms(self, place: Place, scores: dict[int, float]) -> Iterator[tuple[float, int, Form]]:
        """The target's nouns that are most like a source noun, each with its share."""
        sentence = self._sentences[place[0]]
        words, is_plural = sentence.target, english.is_plural(sentence.source.at(place[1]))
        nouns = (k for k in scores if self.nouns.may_be_noun(words, k))
        weights = {
            k: math.exp(scores[k] - _COMPLEMENT * self.nouns.is_complement(words, k)) for k in nouns
        }
        total = sum(weights.values())
        for k, weight in weights.items():
            if weight > total / 5:
                yield weight / total, k, self.nouns.form(words, k, is_plural)

    def _is_doubtful(self, number: int) -> bool:
        """Whether the sentence's target may not be its translation."""
        sentence = self._sentences[number]
        return sentence.skip is not None or sentence.target.text == sentence.source.text
