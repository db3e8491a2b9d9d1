"""Keeps the target pronouns that translate one of the task's source words.

Each pronoun takes at most one source word. Where several could be its, the model's attention and
the order of the words decide.
"""

import collections
import dataclasses
import math
import re
from collections.abc import Callable, Sequence

from tfpronoun.checking import rivals
from tfpronoun.checking.grammar import grammar_of
from tfpronoun.checking.grammar.base import Anchor, Words
from tfpronoun.checking.sentences import Pronoun, Sentence
from tfpronoun.core.example import Example
from tfpronoun.core.explanation import Explanation
from tfpronoun.core.tasks import Task
from tfpronoun.data.preparation import rules
from tfpronoun.languages.identify import base_language

Explain = Callable[[Sequence[Example], Sequence[int]], list[list[Explanation]] | None]
"""Explains examples that come from the sentences of these numbers; None if the model cannot."""

# A link's score is the log of its share of the attention, less these.
_LEAST_SHARE = 0.01
_DISTANCE = 6.0
"""For the length of the whole sentence."""
_NO_SUBJECT = 1.0
_OTHER_NUMBER = 1.0


def link(task: Task, sentences: Sequence[Sentence], explain: Explain) -> list[Sentence]:
    options = [_options(task, sentence) for sentence in sentences]
    asked = [n for n, own in enumerate(options) if _is_open(task, sentences[n], own)]
    examples = [Example(sentences[n].source.text, sentences[n].hidden()) for n in asked]
    answers = explain(examples, asked) if asked else None
    explained = dict(zip(asked, answers, strict=True)) if answers else {}
    return [
        dataclasses.replace(sentence, pronouns=_linked(task, sentence, own, explained.get(n)))
        for n, (sentence, own) in enumerate(zip(sentences, options, strict=True))
    ]


def _anchors(task: Task) -> set[str]:
    return {word.lower() for word in task.source_words}


def _options(task: Task, sentence: Sentence) -> list[tuple[int, int]]:
    """Each pronoun's number with each source word that it could translate."""
    grammar, options = grammar_of(task.target_language), []
    for number, pronoun in enumerate(sentence.pronouns):
        wanted = _anchors(task) | rivals.rivals(task, pronoun.label)
        options += [
            (number, index)
            for index, form in enumerate(sentence.source.forms)
            if form in wanted and grammar.may_translate(sentence.target, pronoun.word, form)
        ]
    return options


def _is_open(task: Task, sentence: Sentence, options: list[tuple[int, int]]) -> bool:
    """Whether the outcome depends on which pronoun translates which word."""
    words = {index: sentence.source.forms[index] for _, index in options}
    anchors = sum(form in _anchors(task) for form in words.values())
    if task.dropped_subjects:
        return bool(words) and len(sentence.pronouns) > 1
    return anchors > 0 and (anchors < len(words) or anchors < len(sentence.pronouns))


def _linked(
    task: Task,
    sentence: Sentence,
    options: list[tuple[int, int]],
    explanations: list[Explanation] | None,
) -> tuple[Pronoun, ...]:
    source, target = sentence.source, sentence.target
    shares = [_word_shares(source, explanation) for explanation in explanations or ()]
    language = base_language(task.source_language)

    def score(option: tuple[int, int]) -> float:
        pronoun, index = sentence.pronouns[option[0]], option[1]
        share = shares[option[0]][index] if shares else 0.0
        return (
            math.log(share + _LEAST_SHARE)
            - _DISTANCE * abs(_place(source, index) - _place(target, pronoun.word))
            - _NO_SUBJECT * (not rules.may_be_subject(language, source.forms, index))
            - _OTHER_NUMBER * rivals.differ_in_number(source.forms[index], pronoun.label)
        )

    taken: dict[int, int] = {}
    for number, index in sorted(options, key=score, reverse=True):
        if number not in taken and index not in taken.values():
            taken[number] = index
    # `They left and fell` may have the pronoun twice: the one with no source word goes along.
    repeated = {
        sentence.pronouns[number].label: index
        for number, index in taken.items()
        if grammar_of(task.target_language).family(sentence.pronouns[number].label)
    }
    kept = []
    for number, pronoun in enumerate(sentence.pronouns):
        index = taken.get(number, repeated.get(pronoun.label, -1))
        if source.at(index) in _anchors(task):
            anchor = Anchor(source.at(index), rules.may_be_subject(language, source.forms, index))
            kept.append(dataclasses.replace(pronoun, anchor=anchor))
        elif task.dropped_subjects and source.text and number not in taken:
            kept.append(pronoun)
    return tuple(kept)


def _place(words: Words, index: int) -> float:
    """From 0 to 1. In a short sentence, a word more or less should not count for much."""
    return words.spans[index][0] / (len(words.text) + 20)


def _word_shares(source: Words, explanation: Explanation) -> list[float]:
    """The attention on each source word, from that on the model's own pieces of it."""
    is_whole = not any(token.startswith("▁") for token, _ in explanation.source)
    text = ""
    shares: list[float] = []
    for token, share in explanation.source:
        piece = (" " * is_whole + token.replace("▁", " ")).lower()
        letters = max(1, sum(map(str.isalnum, piece)))
        text += piece
        shares += [share / letters] * len(piece)
    seen = collections.defaultdict(list)
    for word in re.finditer(r"\w+", text):
        seen[word[0]].append(sum(shares[slice(*word.span())]))
    queues = (seen[form.strip("'")] for form in source.forms)
    return [queue.pop(0) if queue else 0.0 for queue in queues]
