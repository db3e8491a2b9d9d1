"""Gathers what bears on each subject pronoun: its antecedent, and the model's guess.

The model fills each pronoun's place, with the sentences before it in view and their pronouns hidden
too. The words that agree with a wrong pronoun would vouch for it, so a sentence that has some is
read again without them, and that reading settles the gender. Words that contradict it stay.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from tfpronoun.checking.antecedents import Antecedents, Belief
from tfpronoun.checking.formats.original import Edit
from tfpronoun.checking.judgement import Judgement
from tfpronoun.checking.rules import evidence
from tfpronoun.checking.rules.cloze import Cloze, Pronoun, ask
from tfpronoun.core.example import MAX_CONTEXT_SENTENCES, Example
from tfpronoun.core.tasks import OTHER, Task
from tfpronoun.languages import language_of
from tfpronoun.languages.base import Language
from tfpronoun.languages.en import nouns as english
from tfpronoun.languages.words import Words
from tfpronoun.predictors.predictor import Predictor

_CONTEXT_CHARACTERS = 1_000
_GAP = "..."


class Clues(NamedTuple):
    """For one pronoun. None depends on which of its family stands."""

    number: int
    """Of its sentence."""
    pronoun: Pronoun
    belief: Belief | None = None
    has_no_rival: bool = False
    """As the German plural `sie`, which has no gender."""
    guess: Mapping[str, float] | None = None
    """Each class's probability. It is empty if the model refused, and None if it was not asked."""

    def claims(self, language: Language) -> dict[str, evidence.Claim]:
        """Of each class that could take its place. Without a guess, only its family can."""
        label, nouns, guess = self.pronoun.label, language.nouns, self.guess
        subjects, family = nouns.subjects if nouns else {}, language.family(label)

        def alike(name: str) -> Sequence[str]:
            return language.synonyms if name in language.synonyms else (name,)

        def claim(name: str) -> evidence.Claim:
            theirs, ours = (
                [subjects[x]] if x in family and x in subjects else [] for x in (name, label)
            )
            shares = [sum((guess or {}).get(one, 0.0) for one in alike(x)) for x in (name, label)]
            return evidence.Claim(
                label,
                (theirs, ours),
                default=nouns.default if nouns else "",
                belief=self.belief,
                sentence=self.number,
                guess=(shares[0], shares[1]) if guess else None,
                is_other_family=bool(language.families) and name not in family,
                is_added=self.pronoun.source_index is None,
            )

        names = () if self.has_no_rival else guess or sorted(family)
        return {name: claim(name) for name in names if name not in (OTHER, *alike(label))}


def gather(predictor: Predictor, judgement: Judgement, clozes: Sequence[Cloze]) -> list[Clues]:
    """For each pronoun. No guess is asked for one that plainly agrees with its noun."""
    language, scale = language_of(predictor.task.target_language), judgement.scale
    found = list(with_nouns(predictor.task, judgement, clozes))

    def is_open(one: Clues) -> bool:
        doubt, claims = judgement.weighing.following.doubt, one.claims(language).values()
        is_doubted = (evidence.chance(x, scale.by_noun, doubt) >= scale.settled for x in claims)
        return not one.has_no_rival and (one.belief is None or any(is_doubted))

    asked, contexts = [is_open(one) for one in found], dict[int, range]()
    for one in (one for one, is_asked in zip(found, asked, strict=True) if is_asked):
        n, far = one.number, one.belief and one.belief.sentence
        contexts.setdefault(n, range(n - min(clozes[n].sentence.earlier, MAX_CONTEXT_SENTENCES), n))
        if isinstance(far, int) and far < n - 1:
            contexts[n] = range(far, far + 1)  # These models read one sentence: the noun's.
    guesses = guess(predictor, language, clozes, contexts)
    return [
        one._replace(guess=guesses.get((one.number, one.pronoun.word), {})) if is_asked else one
        for one, is_asked in zip(found, asked, strict=True)
    ]


def with_nouns(task: Task, judgement: Judgement, clozes: Sequence[Cloze]) -> Iterator[Clues]:
    """Those that take their gender from a noun get a belief, if the model can find one."""
    asked = ((n, cloze) for n, cloze in enumerate(clozes) if cloze.sentence.is_asked)
    found = [Clues(n, pronoun) for n, cloze in asked for pronoun in cloze.pronouns]
    if not judgement.finder:
        yield from found
        return
    finder = Antecedents(judgement, [cloze.sentence for cloze in clozes])
    nouns, language, wanted = finder.nouns, language_of(task.source_language), {}
    for k, (number, pronoun, *_) in enumerate(found):
        sentence, index = clozes[number].sentence, pronoun.source_index
        if pronoun.label in nouns.subjects and index is not None:
            is_plural = nouns.is_plural(sentence.target, pronoun.word)
            if is_plural and not nouns.plural_has_gender:
                found[k] = found[k]._replace(has_no_rival=pronoun.source_word.word == "they")
            elif nouns.plural_has_gender or _is_it(language, sentence.source, index):
                wanted[k] = (number, index), is_plural
    beliefs = finder.beliefs({place for place, _ in wanted.values()})
    for k, one in enumerate(found):
        if k in wanted and wanted[k][0] in beliefs:
            yield one._replace(belief=beliefs[wanted[k][0]].of_number(wanted[k][1]))
        else:
            yield one


def _is_it(language: Language, source: Words, index: int) -> bool:
    """A German `es` may also be an object, or stand before `sind` for `they`."""
    is_subject = language.is_subject(source.forms, index) or english.precedes_verb(source, index)
    return source.at(index) == "it" and is_subject


def guess(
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
    before = [
        (cloze.source[-_CONTEXT_CHARACTERS:], cloze.text()[-_CONTEXT_CHARACTERS:])
        for cloze in clozes[context.start : context.stop]
    ]
    return Example.after(before, clozes[n].source, clozes[n].text(gaps))


def _probabilities(task: Task, family: frozenset[str], rows: list[np.ndarray]) -> dict[str, float]:
    """The first reading gives the family its share, and the one with gaps divides that."""
    whole, blind = np.exp(np.array(rows, float))
    in_family = np.isin(task.classes, list(family))
    scale = whole[in_family].sum() / max(blind[in_family].sum(), 1e-300)
    return dict(zip(task.classes, np.where(in_family, blind * scale, whole).tolist(), strict=True))
