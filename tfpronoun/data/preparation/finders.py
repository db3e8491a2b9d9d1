"""Chooses how a task's anchors are found: as words, by a parser, or by a rule."""

from absl import logging

from tfpronoun.core.errors import InputError
from tfpronoun.core.tasks import Task
from tfpronoun.data.preparation import parsing, rules
from tfpronoun.data.preparation.anchors import Finder, every_source_word, in_pieces
from tfpronoun.process import extras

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
    advice = (
        f"for a parser, run `{extras.install_command('languages')}` and "
        f"`python -m spacy download {parsing.suggested_parser(task.source_language)}`"
    )
    if (finder := rules.finder(task)) is None:
        raise InputError(f"{_no_rule(task)}; {advice}; or {_without_subjects(task)}")
    if name is None:
        logging.warning("a rule stands in for a parser, and makes more mistakes; %s", advice)
    return in_pieces(finder)


def _no_rule(task: Task) -> str:
    if unknown := rules.unknown_words(task):
        return f"no rule tells when {unknown[0]!r} is a subject"
    sought = "dropped subjects" if task.dropped_subjects else "subjects"
    return f"no rule finds {sought} in the language {task.source_language!r}"


def _without_subjects(task: Task) -> str:
    keys = "`subjects_only: false`" + " and `dropped_subjects: false`" * task.dropped_subjects
    return f"set {keys} in the task's file, so that each of its source_words gets a placeholder"
