"""Keeps the target pronouns that translate one of the task's source words.

Each pronoun takes at most one source word. Where several could be its, the model's attention and
the order of the words decide.
"""

import collections
import math
import re
from collections.abc import Sequence

from tfpronoun.artifacts.judge_files import Linking
from tfpronoun.checking.rules.cloze import Cloze, ask
from tfpronoun.core.example import Example
from tfpronoun.core.explanation import Explanation
from tfpronoun.core.tasks import Task
from tfpronoun.languages import language_of
from tfpronoun.languages.words import SourceWord, Words
from tfpronoun.predictors.predictor import Predictor, Unable


def link(predictor: Predictor, clozes: Sequence[Cloze], costs: Linking) -> list[Cloze]:
    """The same sentences, each with only the pronouns that the task is about.

    Gendered ones that translate no word stay too, as in `s'il est sec` for `if dry`.
    """
    task = predictor.task
    options = [(cloze, _options(task, cloze)) for cloze in clozes]
    unsure = (cloze for cloze, own in options if _is_ambiguous(task, cloze, own))
    examples = {c.sentence: Example(c.source, c.text()) for c in unsure}
    try:
        explained = ask(predictor.explain, examples)
    except Unable:
        explained = {}
    return [_linked(task, costs, c, own, explained.get(c.sentence, [])) for c, own in options]


def _source_words(task: Task) -> set[str]:
    return {word.lower() for word in task.source_words}


def _options(task: Task, cloze: Cloze) -> list[tuple[int, int]]:
    """Each pronoun's number with each source word that it could translate."""
    from_, into = language_of(task.source_language), language_of(task.target_language)
    sentence, options = cloze.sentence, []
    for number, pronoun in enumerate(cloze.pronouns):
        wanted = _source_words(task) | into.other_sources(from_, pronoun.label)
        options += [
            (number, index)
            for index, form in enumerate(sentence.source.forms)
            if form in wanted and into.may_translate(sentence.target, pronoun.word, form)
        ]
    return options


def _is_ambiguous(task: Task, cloze: Cloze, options: list[tuple[int, int]]) -> bool:
    """Whether the outcome depends on which pronoun translates which word."""
    words = {index: cloze.sentence.source.forms[index] for _, index in options}
    wanted = sum(form in _source_words(task) for form in words.values())
    if task.dropped_subjects:
        return bool(words) and len(cloze.pronouns) > 1
    return wanted > 0 and (wanted < len(words) or wanted < len(cloze.pronouns))


def _linked(
    task: Task,
    costs: Linking,
    cloze: Cloze,
    options: list[tuple[int, int]],
    explanations: list[Explanation],
) -> Cloze:
    source, target, pronouns = cloze.sentence.source, cloze.sentence.target, cloze.pronouns
    shares = [_word_shares(source, explanation) for explanation in explanations]
    from_, into = language_of(task.source_language), language_of(task.target_language)

    def score(option: tuple[int, int]) -> float:
        number, index = option
        word, label, *_ = pronouns[number]
        return (
            math.log((shares[number][index] if shares else 0.0) + costs.least_share)
            - costs.distance * abs(_place(source, index) - _place(target, word))
            - costs.no_subject * (not from_.may_be_subject(source.forms, index))
            - costs.other_number * into.differs_in_number(label, from_, source.forms[index])
        )

    taken: dict[int, int] = {}
    for number, index in sorted(options, key=score, reverse=True):
        if number not in taken and index not in taken.values():
            taken[number] = index
    # `They left and fell` may have the pronoun twice: the one with no source word goes along.
    repeated = {pronouns[n].label: taken[n] for n in taken if into.family(pronouns[n].label)}
    kept = []
    for number, pronoun in enumerate(pronouns):
        index = taken.get(number, repeated.get(pronoun.label, -1))
        is_added = index < 0 and bool(into.family(pronoun.label))
        if _is_acronym(target, pronoun.word) and not _is_acronym(source, index):
            continue
        if source.at(index) in _source_words(task):
            source_word = SourceWord(source.at(index), from_.may_be_subject(source.forms, index))
            kept.append(pronoun._replace(source_word=source_word, source_index=index))
        elif source.text and number not in taken and (task.dropped_subjects or is_added):
            kept.append(pronoun)
    return Cloze(cloze.sentence, kept)


def _is_acronym(words: Words, index: int) -> bool:
    """In capitals where its sentence is not, as `ER` for `erweiterte Realität`."""
    word = words.written(index) if index >= 0 else ""
    return len(word) > 1 and word.isalpha() and word.isupper() and not words.text.isupper()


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
