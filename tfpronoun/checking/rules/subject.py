"""A subject pronoun is not the one that the context calls for, as with `ils` for `elles`.

The model fills each pronoun's place, with the sentences before it in view and their pronouns hidden
too. The words that agree with a wrong pronoun would vouch for it, so a sentence that has some is
read again without them, and that reading settles the gender. Words that contradict the pronoun
stay. `evidence` weighs that guess together with the pronoun's antecedent, if one can be found.
"""

import collections
import functools
import math
from collections.abc import Iterator, Sequence

import numpy as np

from tfpronoun.checking.formats.bitext import Skip
from tfpronoun.checking.formats.original import Edit
from tfpronoun.checking.rules import evidence
from tfpronoun.checking.rules.cloze import Cloze, Pronoun, ask
from tfpronoun.checking.rules.evidence import Evidence
from tfpronoun.checking.rules.linking import link
from tfpronoun.checking.rules.verdict import Omission, Support, Verdict
from tfpronoun.checking.sentences import Sentence
from tfpronoun.checking.unchecked import SKIPS
from tfpronoun.core.example import MAX_CONTEXT_SENTENCES, Example
from tfpronoun.core.limits import MAX_PLACEHOLDERS
from tfpronoun.core.tasks import OTHER, Task
from tfpronoun.languages import language_of
from tfpronoun.languages.base import Language
from tfpronoun.predictors.predictor import Predictor

IS_DEFAULT = True
LANGUAGES = None

# Both were chosen on the ted-mttt talks.
_STYLE = 15.0
"""Outside a family, as with `ce` for `il`, both may be right: the one that stands counts more."""
_REST = 0.01
"""What all other classes count for, so that the better of two hopeless ones is not suggested."""
_ADDED = 1.5
"""What it takes from a guess's log-odds that the pronoun translates no word: it may be a `he`."""
_CONTEXT_CHARACTERS = 1_000
_GAP = "..."


def judge(predictor: Predictor, sentences: Sequence[Sentence]) -> Iterator[Verdict | Omission]:
    """A verdict on each pronoun that translates one of the task's source words, or none at all."""
    task, language = predictor.task, language_of(predictor.task.target_language)
    candidates: list[Cloze] = []
    yield from (one for s in sentences if not s.is_context for one in _omitted(task, s, []))
    sentences = [sentence for sentence in sentences if sentence.is_context]
    for sentence in sentences:
        pronouns = _pronouns(task, language, sentence)
        omitted = _omitted(task, sentence, pronouns)
        candidates.append(Cloze(sentence, [] if omitted else pronouns))
        yield from omitted
    clozes = link(predictor, candidates)
    for before, after in zip(candidates, clozes, strict=True):
        unlinked = {p.word for p in before.pronouns} - {p.word for p in after.pronouns}
        yield from (Omission(before.sentence, word, "unlinked") for word in unlinked)
    found = evidence.gather(predictor, clozes, language.families)
    settled = {place for place, one in found.items() if one.is_settled}
    asked = [n for n, c in enumerate(clozes) if any((n, p.word) not in settled for p in c.pronouns)]
    contexts = {n: range(n - min(sentences[n].earlier, MAX_CONTEXT_SENTENCES), n) for n in asked}
    for (n, _), one in found.items():
        if not one.is_settled and (far := one.belief.sentence) is not None and far < n - 1:
            contexts[n] = range(far, far + 1)  # These models read one sentence: the noun's.
    guesses = _guess(predictor, language, clozes, contexts)
    counts = collections.Counter(form for s in sentences for form in s.target.forms)
    usual = max(language.synonyms, key=counts.__getitem__, default="")
    for n, cloze in enumerate(clozes):
        for pronoun in cloze.pronouns:
            own, label = found.get((n, pronoun.word)), pronoun.label
            if own and own.is_settled:
                probabilities = dict.fromkeys(task.classes, 0.0) | own.probabilities(label)
            elif (probabilities := guesses.get((n, pronoun.word), {})) == {}:
                yield Omission(cloze.sentence, pronoun.word, "refused")
                continue
            claims = _claims(language, label, probabilities)
            guess = {x: _guess_odds(pronoun, claim) for x, claim in claims.items()}
            claims = {x: evidence.chance(own and own.odds.get(x), guess[x]) for x in guess}
            best = max(claims, key=claims.__getitem__, default=label)
            shares = evidence.shares(label, claims)
            instead = functools.partial(
                _verdict, language, cloze, pronoun, usual, claims.get(best, 0.0), shares, own
            )
            is_in_order = cloze.sentence.is_in_order
            is_near = own.belief.is_near(n, is_in_order) if own else is_in_order
            support = Support(own and own.odds.get(best), guess.get(best, 0.0), is_near)
            yield instead(best)._replace(instead=instead, support=support)


def _guess(
    predictor: Predictor, language: Language, clozes: Sequence[Cloze], contexts: dict[int, range]
) -> dict[tuple[int, int], dict[str, float]]:
    """Each class's probability, by the sentence's number and the word. Refused ones lack it."""
    sentences = {n: clozes[n].sentence for n in contexts}
    examples = {sentences[n]: _example(clozes, n, context) for n, context in contexts.items()}
    whole = ask(predictor.log_probabilities, examples)
    read = [n for n in contexts if sentences[n] in whole]
    gaps = {n: own for n in read if (own := _gaps(language, clozes[n]))}
    gapped = {sentences[n]: _example(clozes, n, contexts[n], own) for n, own in gaps.items()}
    blind = whole | ask(predictor.log_probabilities, gapped)
    return {
        (n, pronoun.word): _probabilities(predictor.task, language.family(pronoun.label), rows)
        for n in read
        for pronoun, *rows in zip(
            clozes[n].pronouns, whole[sentences[n]], blind[sentences[n]], strict=True
        )
    }


def _guess_odds(pronoun: Pronoun, claim: float) -> float:
    """The log-odds that the model's guess gives a candidate, against the pronoun that stands."""
    return math.log((claim + 1e-9) / (1 - claim + 1e-9)) - _ADDED * (pronoun.source_index is None)


def _verdict(
    language: Language,
    cloze: Cloze,
    pronoun: Pronoun,
    usual: str,
    confidence: float,
    probabilities: dict[str, float],
    found: Evidence | None,
    candidate: str,
) -> Verdict:
    """With what it would take to write the candidate. `usual` is the document's own synonym."""
    sentence, words, (word, label, source_word, _) = cloze.sentence, cloze.sentence.target, pronoun
    new = language.synonym(words, word, usual) if candidate in language.synonyms else candidate
    agreement = _agreement(language, cloze, pronoun, new)
    obstacle = None if language.can_replace(words, word, new, source_word) else "verb"
    return Verdict(
        sentence, word, label, candidate, confidence, probabilities, new, agreement, obstacle
    )._replace(antecedent=found and found.antecedent(candidate if confidence > 0.5 else label))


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


def _gaps(language: Language, cloze: Cloze) -> list[Edit]:
    """One for each word that agrees with a hidden pronoun."""
    words = cloze.sentence.target
    agreeing = {
        index
        for pronoun in cloze.pronouns
        if language.family(pronoun.label)
        for index, forms in language.dependents(words, pronoun.word, cloze.sentence.source)
        if forms.get(language.genders[pronoun.label], words.at(index)) == words.at(index)
    }
    return [Edit(*words.spans[k], _GAP) for k in agreeing - {p.word for p in cloze.pronouns}]


def _example(clozes: Sequence[Cloze], n: int, context: range, gaps: Sequence[Edit] = ()) -> Example:
    sentence = clozes[n].sentence
    before = [
        (cloze.sentence.source.text[-_CONTEXT_CHARACTERS:], cloze.text()[-_CONTEXT_CHARACTERS:])
        for cloze in clozes[context.start : context.stop]
    ]
    return Example.after(before, sentence.source.text, clozes[n].text(gaps))


def _probabilities(task: Task, family: frozenset[str], rows: list[np.ndarray]) -> dict[str, float]:
    """The first reading gives the family its share, and the one with gaps divides that."""
    whole, blind = np.exp(np.array(rows, float))
    in_family = np.isin(task.classes, list(family))
    scale = whole[in_family].sum() / max(blind[in_family].sum(), 1e-300)
    return dict(zip(task.classes, np.where(in_family, blind * scale, whole).tolist(), strict=True))


def _claims(language: Language, label: str, probabilities: dict[str, float]) -> dict[str, float]:
    """For each other class, the confidence that it should take the place of `label`."""

    def alike(name: str) -> Sequence[str]:
        return language.synonyms if name in language.synonyms else (name,)

    def confidence(name: str) -> float:
        theirs, ours = (sum(probabilities.get(one, 0.0) for one in alike(x)) for x in (name, label))
        weight = 1.0 if name in language.family(label) or not language.families else _STYLE
        return theirs / (theirs + weight * ours + _REST * max(1e-9, 1 - theirs - ours))

    return {name: confidence(name) for name in probabilities if name not in (OTHER, *alike(label))}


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
