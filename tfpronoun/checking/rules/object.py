"""An object pronoun, or a German possessive, has another gender than its noun: `le` for `la`.

Each `it`, `them` and `its` of the source is followed to the word that is most like it. If that is
such a pronoun, it is held against the gender of the antecedent. Where they
disagree, the pretrained model gives a second opinion by filling the pronoun's place.
"""

import functools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from tfpronoun.checking import antecedents
from tfpronoun.checking.antecedents import Antecedents, Belief
from tfpronoun.checking.rules import evidence
from tfpronoun.checking.rules.verdict import Antecedent, Omission, Support, Verdict
from tfpronoun.checking.sentences import Sentence
from tfpronoun.checking.unchecked import SKIPS
from tfpronoun.languages import language_of
from tfpronoun.languages.base import Language
from tfpronoun.languages.en import nouns as english
from tfpronoun.languages.nouns import PLURAL, Nouns
from tfpronoun.predictors.predictor import Predictor

IS_DEFAULT = True
LANGUAGES = antecedents.LANGUAGES

_PLURALS = ("les", "sie")
_OBJECT_SOURCES = ("her", "him", "it", "its", "so", "them")
_DOUBT = 1.0
"""Taken from the antecedent's log-odds: an object more often stands for a whole clause."""

Forms = Mapping[str, Sequence[str]]


def unable(predictor: Predictor) -> str | None:
    """It needs the masked model's own layers, which an export or a server does not show."""
    if antecedents.encoder_of(predictor) is None:
        return "it needs XLM-RoBERTa base or large; leave out --model"
    return None


def judge(predictor: Predictor, sentences: Sequence[Sentence]) -> Iterator[Verdict | Omission]:
    """A verdict on each object pronoun or possessive that translates `it`, `them` or `its`."""
    sentences = [sentence for sentence in sentences if sentence.is_context]
    finder = Antecedents.of(predictor, sentences)
    assert finder is not None
    language, options = language_of(predictor.task.source_language), {}
    for number, sentence in enumerate(sentences):
        for word, words in _options(language, finder.nouns, sentence):
            options[number, word] = words
    judged = {place for place in options if not sentences[place[0]].skip}
    links = {p: k for p, k in finder.translations(judged).items() if k in options[p]}
    for number, word in sorted(judged - links.keys()):
        own = options[number, word]
        if (only := _only_pronoun(finder.nouns, sentences[number], own)) is not None:
            links[number, word] = only
    beliefs = finder.beliefs(links)
    links = {place: word for place, word in links.items() if place in beliefs}
    for (number, source_word), word in links.items():
        sentence, belief = sentences[number], beliefs[number, source_word]
        if sentence.source.at(source_word) == "them" and sentence.target.at(word) in _PLURALS:
            belief = belief.of_number(is_plural=True)  # `them` for a team may stay plural.
        guess = functools.partial(finder.guess, number, word)
        forms = options[number, source_word][word]
        is_near = belief.is_near(number, sentence.is_in_order)
        yield _verdict(finder.nouns, sentence, word, forms, belief, guess, is_near)
    linked = {(number, word) for (number, _), word in links.items()}
    kinds = {(n, sentences[n].source.at(word)): words for (n, word), words in options.items()}
    for (number, _), words in kinds.items():
        sentence = sentences[number]
        for word in words:
            if (number, word) not in linked and finder.nouns.is_surely_pronoun(
                sentence.target, word
            ):
                yield Omission(
                    sentence, word, SKIPS[sentence.skip] if sentence.skip else "unlinked"
                )


def _options(
    language: Language, nouns: Nouns, sentence: Sentence
) -> Iterator[tuple[int, dict[int, Forms]]]:
    """Each source pronoun, with the words that could translate it and their other forms."""
    source, target = sentence.source, sentence.target

    @functools.cache
    def options(form: str, may_be_subject: bool) -> dict[int, Forms]:
        words = (
            k for k, x in enumerate(target.forms) if not may_be_subject or x not in nouns.subjects
        )
        return {k: forms for k in words if (forms := nouns.object_forms(target, k, form))}

    for word, form in enumerate(source.forms if target.text != source.text else ()):
        is_it = form == "it" and not language.is_subject(source.forms, word)
        is_object = is_it or form in ("them", "its")
        if is_object and (own := options(form, is_it and english.precedes_verb(source, word))):
            yield word, own


def _only_pronoun(nouns: Nouns, sentence: Sentence, words: Iterable[int]) -> int | None:
    """If each side has one such pronoun. One of the wrong gender is often unlike its source."""
    sure = [word for word in words if nouns.is_surely_pronoun(sentence.target, word)]
    sources = sum(form in _OBJECT_SOURCES for form in sentence.source.forms)
    is_only = len(sure) == sources == 1 and sentence.target.at(sure[0]) not in nouns.subjects
    return sure[0] if is_only else None


def _verdict(
    nouns: Nouns,
    sentence: Sentence,
    word: int,
    forms: Forms,
    belief: Belief,
    guess: Callable[[Sequence[str]], dict[str, float]],
    is_near: bool,
) -> Verdict:
    found = sentence.target.at(word)
    if PLURAL in forms:
        plural = {PLURAL: 1.0}
        own = [noun._replace(genders=plural) if noun.is_plural else noun for noun in belief.nouns]
        belief = belief._replace(nouns=own)

    def kinds(form: str) -> list[str]:
        return [kind for kind, own in forms.items() if form in own]

    others = {own[0] for own in forms.values() if found not in own}
    odds = {form: belief.odds(kinds(form), kinds(found), nouns.default) for form in sorted(others)}
    best = max(odds, key=odds.__getitem__)
    scores = guess([best, found]) if odds[best] > 0 else {}
    guesses = dict.fromkeys(odds, 0.0) | {best: scores.get(best, 0.0) - scores.get(found, 0.0)}
    chances = {form: evidence.chance(odds[form] - _DOUBT, guesses[form]) for form in odds}
    confidence, shares = chances[best], evidence.shares(found, chances)

    def instead(candidate: str) -> Verdict:
        reason = belief.reason(kinds(candidate if confidence > 0.5 else found))
        return Verdict(
            sentence,
            word,
            found,
            candidate,
            confidence,
            shares,
            obstacle=nouns.obstacle(sentence.target, word, candidate),
            antecedent=reason and Antecedent(reason[0], None if PLURAL in reason else reason[1]),
        )

    support = Support(odds[best], guesses[best], is_near)
    return instead(best)._replace(instead=instead, support=support)
