"""A subject pronoun is not the one that the context calls for, as with `ils` for `elles`.

`clues` gathers each pronoun's antecedent and the model's guess, and `evidence` weighs them.
"""

import collections
from collections.abc import Iterator, Sequence

from tfpronoun.checking.formats.bitext import Skip
from tfpronoun.checking.judgement import Judgement
from tfpronoun.checking.rules import clues, evidence
from tfpronoun.checking.rules.cloze import Cloze, Pronoun
from tfpronoun.checking.rules.clues import Clues
from tfpronoun.checking.rules.linking import link
from tfpronoun.checking.rules.verdict import Antecedent, Omission, Verdict
from tfpronoun.checking.sentences import Sentence
from tfpronoun.checking.unchecked import SKIPS
from tfpronoun.core.limits import MAX_PLACEHOLDERS
from tfpronoun.core.tasks import OTHER, Task
from tfpronoun.languages import language_of
from tfpronoun.languages.base import Language
from tfpronoun.predictors.predictor import Predictor

IS_DEFAULT = True
LANGUAGES = None


def judge(predictor: Predictor, sentences: Sequence[Sentence]) -> Iterator[Verdict | Omission]:
    """A verdict on each pronoun that translates one of the task's source words, or none at all."""
    judgement, language = Judgement.of(predictor), language_of(predictor.task.target_language)
    clozes, omissions = find(predictor, judgement, sentences)
    yield from omissions
    counts = collections.Counter(form for one in clozes for form in one.sentence.target.forms)
    usual = max(language.synonyms, key=counts.__getitem__, default="")
    for one in clues.gather(predictor, judgement, clozes):
        if one.guess == {}:
            yield Omission(clozes[one.number].sentence, one.pronoun.word, "refused")
        else:
            yield _weighed(judgement, language, clozes[one.number], one, usual)


def find(
    predictor: Predictor, judgement: Judgement, sentences: Sequence[Sentence]
) -> tuple[list[Cloze], list[Omission]]:
    """Each sentence that is context, with its pronouns that can be judged; and all the others."""
    task, language = predictor.task, language_of(predictor.task.target_language)
    candidates, omissions = [], []
    for sentence in sentences:
        pronouns = _pronouns(task, language, sentence) if sentence.is_context else []
        omissions += (omitted := _omitted(task, sentence, pronouns))
        if sentence.is_context:
            candidates.append(Cloze(sentence, [] if omitted else pronouns))
    clozes = link(predictor, candidates, judgement.weighing.linking)
    for before, after in zip(candidates, clozes, strict=True):
        unlinked = {p.word for p in before.pronouns} - {p.word for p in after.pronouns}
        omissions += [Omission(before.sentence, word, "unlinked") for word in unlinked]
    return clozes, omissions


def _weighed(
    judgement: Judgement, language: Language, cloze: Cloze, one: Clues, usual: str
) -> Verdict:
    """`usual` is the document's own synonym."""
    scale, doubt, sentence = judgement.scale, judgement.weighing.following.doubt, cloze.sentence
    weights = scale.weights if one.guess else scale.by_noun
    label, belief = one.pronoun.label, one.belief
    chances = {x: evidence.chance(own, weights, doubt) for x, own in one.claims(language).items()}
    best = max(chances, key=chances.__getitem__, default=label)
    confidence = chances.get(best, 0.0) if one.guess else 0.0  # Its noun has settled it.

    def antecedent(candidate: str) -> Antecedent | None:
        likelier = candidate if confidence >= scale.threshold else label
        gender = language.nouns and language.nouns.subjects.get(likelier)
        reason = belief.reason([gender]) if belief and isinstance(gender, str) else None
        return Antecedent(*reason) if reason else None

    def instead(candidate: str) -> Verdict:
        written = _written(language, cloze, one.pronoun, candidate, usual)
        shares, noun = evidence.shares(label, chances), antecedent(candidate)
        return written._replace(confidence=confidence, probabilities=shares, antecedent=noun)

    if belief:
        is_witnessed = belief.is_near(one.number, sentence.is_in_order)
    else:  # A model that could have found a noun does not rewrite on its guess alone.
        is_witnessed = sentence.is_in_order and not judgement.finder
    is_sure = is_witnessed and confidence >= scale.sure
    return instead(best)._replace(instead=instead, is_sure=is_sure)


def _written(
    language: Language, cloze: Cloze, pronoun: Pronoun, candidate: str, usual: str
) -> Verdict:
    """What it would take to write the candidate."""
    sentence, words, (word, label, source_word, _) = cloze.sentence, cloze.sentence.target, pronoun
    new = language.synonym(words, word, usual) if candidate in language.synonyms else candidate
    return Verdict(
        sentence,
        word,
        label,
        candidate,
        confidence=0.0,
        spelling=new,
        agreement=_agreement(language, cloze, pronoun, new),
        obstacle=None if language.can_replace(words, word, new, source_word) else "verb",
    )


def _pronouns(task: Task, language: Language, sentence: Sentence) -> list[Pronoun]:
    """Every word that could be one of the task's pronouns, whatever it translates."""
    words = sentence.target
    labels = enumerate(task.class_of(form) or OTHER for form in words.forms)
    own = [Pronoun(index, label) for index, label in labels if label != OTHER]
    return [pronoun for pronoun in own if language.is_choice(words, pronoun.word)]


def _omitted(task: Task, sentence: Sentence, pronouns: list[Pronoun]) -> list[Omission]:
    """All pronouns of a sentence that cannot be judged: the source's, if it has no translation."""
    source, target, skip = sentence.source, sentence.target, sentence.skip
    if target.text in ("", source.text) or skip == Skip.UNTRANSLATED:  # CAT tools copy the source.
        is_missing = not target.text and skip in (Skip.DOUBTFUL, Skip.NO_SOURCE)
        reason = "unpaired" if is_missing else "untranslated"
        language, wanted = language_of(task.source_language), set(map(str.lower, task.source_words))
        return [
            Omission(sentence, word, reason, is_in_source=True)
            for word, form in enumerate(source.forms)
            if form in wanted and language.may_be_subject(source.forms, word)
        ] or [Omission(sentence, pronoun.word, reason) for pronoun in pronouns]
    skip = skip or (Skip.TOO_LONG if len(pronouns) > MAX_PLACEHOLDERS else None)
    return [Omission(sentence, pronoun.word, SKIPS[skip]) for pronoun in pronouns] if skip else []


def _agreement(
    language: Language, cloze: Cloze, pronoun: Pronoun, new: str
) -> list[tuple[int, str | None]]:
    """The words, other than judged pronouns, that must change if `new` takes its place."""
    words, gender = cloze.sentence.target, language.genders.get(new, "")
    if gender == language.genders.get(pronoun.label, "") and new not in language.family(
        pronoun.label
    ):
        return []
    judged = {other.word for other in cloze.pronouns}
    dependents = language.dependents(words, pronoun.word, cloze.sentence.source)
    forms = [(index, by_gender.get(gender)) for index, by_gender in dependents]
    forms += [(k, None) for k in language.doubts(words, pronoun.word, cloze.sentence.source)]
    return [(k, form) for k, form in forms if form != words.at(k) and k not in judged]
