"""Chooses how a task's anchors are found: as words, by a parser, or by a rule."""

from absl import logging

from tfpronoun.text.errors import InputError
from tfpronoun.text.preparation import parsing, rules
from tfpronoun.text.preparation.anchors import Finder, every_source_word
from tfpronoun.text.tasks import Task

RULE = "rule"


def choose_finder(task: Task, parser: str | None) -> Finder:
    """`parser` is a spaCy pipeline's name or folder, or `RULE`; None takes the best at hand."""
    if not (task.source_words or task.dropped_subjects):
        raise InputError(f"the task {task.name} has no source_words; list them in its file")
    if not (task.subjects_only or task.dropped_subjects):
        return every_source_word(task)
    name = parser or parsing.installed_parser(task.source_language)
    if name not in (None, RULE):
        logging.info("parsing with %s", name)
        return parsing.Parser(task, str(name))
    advice = (
        "for a parser, run `pip install '.[languages]'` in tfpronoun's folder and "
        f"`python -m spacy download {parsing.suggested_parser(task.source_language)}`"
    )
    if (finder := rules.finder(task)) is None:
        raise InputError(f"no rule finds the subjects of the task {task.name}; {advice}")
    if name is None:
        logging.warning("a rule stands in for a parser, and makes more mistakes; %s", advice)
    return finder
