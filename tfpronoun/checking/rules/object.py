"""An object pronoun, or a German possessive, has another gender than its noun: `le` for `la`.

Each `it`, `them` and `its` of the source is followed to the word that is most like it. If that is
such a pronoun, it is held against the gender of the antecedent. That is the only evidence, so
the rule runs only if it is named, and its findings are never sure.
"""

import functools
from collections.abc import Iterable, Iterator, Mapping, Sequence

from tfpronoun.checking import antecedents
from tfpronoun.checking.antecedents import Antecedents, Belief
from tfpronoun.checking.judgement import Judgement
from tfpronoun.checking.rules import evidence
from tfpronoun.checking.rules.verdict import Antecedent, Omission, Verdict
from tfpronoun.checking.sentences import Sentence
from tfpronoun.checking.unchecked import SKIPS
from tfpronoun.languages import language_of
from tfpronoun.languages.base import Language
from tfpronoun.languages.en import nouns as english
from tfpronoun.languages.nouns import PLURAL, Nouns
from tfpronoun.predictors.predictor import Predictor

IS_DEFAULT = False
LANGUAGES = antecedents.LANGUAGES

_PLURALS = ("les", "sie")
_OBJECT_SOURCES = ("her", "him", "it", "its", "so", "them")

Forms = Mapping[str, Sequence[str]]


def unable(predictor: Predictor) -> str | None:
    """It needs antecedents."""
    if not Judgement.of(predictor).finder:
        return "it needs a model that finds antecedents; leave out --model"
    return None


def judge(predictor: Predictor, sentences: Sequence[Sentence]) -> Iterator[Verdict | Omission]:
    """A verdict on each object pronoun or possessive that translates `it`, `them` or `its`."""
    sentences = [sentence for sentence in sentences if sentence.is_context]
    finder = Antecedents(judgement := Judgement.of(predictor), sentences)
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
        forms = options[number, source_word][word]
        yield _verdict(judgement, finder.nouns, sentence, (number, word), forms, belief)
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
    judgement: Judgement,
    nouns: Nouns,
    sentence: Sentence,
    place: tuple[int, int],
    forms: Forms,
    belief: Belief,
) -> Verdict:
    number, word = place
    found = sentence.target.at(word)
    if PLURAL in forms:
        plural = {PLURAL: 1.0}
        own = [noun._replace(genders=plural) if noun.is_plural else noun for noun in belief.nouns]
        belief = belief._replace(nouns=own)

    def kinds(form: str) -> list[str]:
        return [kind for kind, own in forms.items() if form in own]

    def chance(form: str) -> float:
        claim = evidence.Claim("", (kinds(form), kinds(found)), nouns.default, belief, number)
        return evidence.chance(claim, judgement.scale.by_noun, judgement.weighing.following.doubt)

    others = {own[0] for own in forms.values() if found not in own}
    chances = {form: chance(form) for form in sorted(others)}
    best = max(chances, key=chances.__getitem__)
    confidence, shares = chances[best], evidence.shares(found, chances)

    def instead(candidate: str) -> Verdict:
        reason = belief.reason(
            kinds(candidate if confidence >= judgement.scale.threshold else found)
        )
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

    return instead(best)._replace(instead=instead)
