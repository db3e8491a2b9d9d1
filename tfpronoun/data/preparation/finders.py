"""Chooses how a task's anchors are found: as words, by a parser, or by a rule.

docs/results.md has each rule's precision; benchmarks/anchor_precision.py measures it.
"""

from collections.abc import Sequence

from absl import logging

from tfpronoun.core.errors import InputError
from tfpronoun.core.process import extras
from tfpronoun.core.tasks import Task
from tfpronoun.data.preparation import parsing
from tfpronoun.data.preparation.anchors import (
    Anchor,
    Finder,
    every_source_word,
    in_pieces,
    source_words,
)
from tfpronoun.languages import language_of
from tfpronoun.languages.base import Language

RULE = "rule"


def choose_finder(task: Task, parser: str | None) -> Finder:
    """`parser` is a spaCy pipeline's name or folder, or `RULE`; None takes the best at hand."""
    if not (task.source_words or task.dropped_subjects):
        raise InputError(f"the task {task.name} has no source_words; list them in its file")
    if not (task.subjects_only or task.dropped_subjects):
        if parser is not None:
            logging.warning("--parser is not used: the task %s takes objects too", task.name)
        return every_source_word(task)
    name = parser or parsing.installed_parser(task.source_language)
    if name not in (None, RULE):
        parse = parsing.Parser(task, str(name))
        logging.info("parsing with %s", name)
        return in_pieces(parse)
    language = language_of(task.source_language)
    advice = (
        f"for a parser, run `{extras.install_command('languages')}` and "
        f"`python -m spacy download {language.parser_name()}`"
    )
    if cause := _why_no_rule(task, language):
        keys = "`subjects_only: false`" + " and `dropped_subjects: false`" * task.dropped_subjects
        raise InputError(
            f"{cause}; {advice}; or set {keys} in the task's file, "
            "so that each of its source_words gets a placeholder"
        )
    if name is None:
        logging.warning("a rule stands in for a parser, and makes more mistakes; %s", advice)

    def by_rule(words: Sequence[str]) -> list[Anchor]:
        if task.dropped_subjects and language.dropped_subjects:
            return [Anchor(*verb) for verb in language.dropped_subjects(words).items()]
        return [Anchor(i) for i in source_words(task, words) if language.may_be_subject(words, i)]

    return in_pieces(lambda sentences: [by_rule([word.lower() for word in s]) for s in sentences])


def _why_no_rule(task: Task, language: Language) -> str | None:
    known = language.always_subjects | language.sometimes_subjects | language.never_subjects
    if not (language.dropped_subjects if task.dropped_subjects else known):
        sought = "dropped subjects" if task.dropped_subjects else "subjects"
        return f"no rule finds {sought} in the language {task.source_language!r}"
    unknown = [word for word in task.source_words if word.lower() not in known]
    if unknown and not task.dropped_subjects:
        return f"no rule tells when {unknown[0]!r} is a subject"
    return None
