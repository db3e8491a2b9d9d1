"""Asks the model what each pronoun should be, without showing it the one that stands there."""

import dataclasses
from collections.abc import Callable, Sequence

import numpy as np

from tfpronoun.checking.grammar import grammar_of
from tfpronoun.checking.grammar.base import Grammar
from tfpronoun.checking.sentences import Sentence
from tfpronoun.core.example import MAX_CONTEXT_SENTENCES, Example
from tfpronoun.core.tasks import OTHER, Task
from tfpronoun.formats.original import Edit

Ask = Callable[[Sequence[Example], Sequence[int]], list[np.ndarray]]
"""Log-probabilities for examples that come from the sentences of these numbers."""

# Both were chosen on the ted-mttt talks.
_STYLE = 15.0
"""Outside a family, as with `ce` for `il`, both may be right: the one that stands counts more."""
_REST = 0.01
"""What all other classes count for, so that the better of two hopeless ones is not suggested."""
_CONTEXT_CHARACTERS = 1_000
_GAP = "..."


@dataclasses.dataclass(frozen=True)
class Verdict:
    probabilities: dict[str, float]
    rival: str
    """The class with the best claim to the pronoun's place."""
    confidence: float


def judge(task: Task, sentences: Sequence[Sentence], ask: Ask) -> list[list[Verdict]]:
    """For each pronoun of each sentence.

    The words that agree with a wrong pronoun would vouch for it. So a sentence that has some is
    read again without them, and that reading settles the gender. Words that contradict the pronoun
    stay. The sentences before it show their pronouns as placeholders, for the same reason.
    """
    grammar = grammar_of(task.target_language)
    asked = [n for n, sentence in enumerate(sentences) if sentence.pronouns]
    vouching = {n: gaps for n in asked if (gaps := _agreeing_words(grammar, sentences[n]))}
    examples = [_example(sentences, n) for n in asked]
    examples += [_example(sentences, n, gaps) for n, gaps in vouching.items()]
    answers = [np.exp(rows.astype(float)) for rows in ask(examples, [*asked, *vouching])]
    whole = dict(zip(asked, answers, strict=False))
    blind = whole | dict(zip(vouching, answers[len(asked) :], strict=True))
    return [
        [
            _verdict(task, grammar, pronoun.label, whole[n][k], blind[n][k])
            for k, pronoun in enumerate(sentence.pronouns)
        ]
        for n, sentence in enumerate(sentences)
    ]


def _agreeing_words(grammar: Grammar, sentence: Sentence) -> list[Edit]:
    words, found = sentence.target, set()
    for pronoun in (p for p in sentence.pronouns if grammar.family(p.label)):
        gender = grammar.genders[pronoun.label]
        for index, forms in grammar.dependents(words, pronoun.word, sentence.source):
            if forms.get(gender, words.at(index)) == words.at(index):
                found.add(index)
    found -= {pronoun.word for pronoun in sentence.pronouns}
    return [Edit(*words.spans[index], _GAP) for index in found]


def _example(sentences: Sequence[Sentence], n: int, gaps: Sequence[Edit] = ()) -> Example:
    sentence = sentences[n]
    before = [
        (earlier.source.text[-_CONTEXT_CHARACTERS:], earlier.hidden()[-_CONTEXT_CHARACTERS:])
        for earlier in sentences[n - min(sentence.earlier, MAX_CONTEXT_SENTENCES) : n]
    ]
    return Example.after(before, sentence.source.text, sentence.hidden(gaps))


def _verdict(
    task: Task, grammar: Grammar, label: str, whole: np.ndarray, blind: np.ndarray
) -> Verdict:
    family = grammar.family(label)
    in_family = np.isin(task.classes, list(family))
    scale = whole[in_family].sum() / max(blind[in_family].sum(), 1e-300)
    shares = np.where(in_family, blind * scale, whole)
    probabilities = dict(zip(task.classes, shares.tolist(), strict=True))

    def merged(name: str) -> float:
        alike = grammar.synonyms if name in grammar.synonyms else (name,)
        return sum(probabilities.get(one, 0.0) for one in alike)

    def confidence(rival: str) -> float:
        theirs, ours = merged(rival), merged(label)
        weight = 1.0 if rival in family or not grammar.families else _STYLE
        return theirs / (theirs + weight * ours + _REST * max(1e-9, 1 - theirs - ours))

    same = {OTHER, label, *(grammar.synonyms if label in grammar.synonyms else ())}
    claims = {name: confidence(name) for name in task.classes if name not in same}
    rival = max(claims, key=claims.__getitem__, default=label)
    return Verdict(probabilities, rival, claims.get(rival, 0.0))
