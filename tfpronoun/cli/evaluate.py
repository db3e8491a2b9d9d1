"""Score a prediction file as the shared task does, or the pronouns of any system's translation.

A translation is scored by the checker's findings and, if you give a reference, by APT.
"""

import argparse
from collections.abc import Iterable

from absl import logging

from tfpronoun.cli import common
from tfpronoun.core.errors import InputError
from tfpronoun.core.io import storage
from tfpronoun.data.tasks import built_in_tasks
from tfpronoun.evaluation import report
from tfpronoun.evaluation.evaluate import evaluate

_OF_TRANSLATIONS = ("source", "hypothesis", "reference")


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Declares the flags."""
    add_inputs(parser, "a system's classes in column 1; - is standard input", "the translation")
    about = "for a translation: the model that checks it (default: that of `check`)"
    parser.add_argument("--model", action="append", help=about)
    about = "for a translation: one document id per line (default: one document)"
    parser.add_argument("--doc-ids", metavar="FILE", help=about)
    common.add(parser, "--samples", "--seed", "--json")


def add_inputs(
    parser: argparse.ArgumentParser, predictions: str, hypothesis: str, many: bool = False
) -> None:
    """The two kinds of input, which `compare` has too. The strings are the help of their flags."""
    about = f"{', '.join(built_in_tasks())}, or a YAML file (for a translation: by its languages)"
    parser.add_argument("--task", metavar="TASK", help=about)
    options = common.MANY if many else {}
    group = parser.add_argument_group("task files")
    group.add_argument("--gold", metavar="FILE", help="the task file with the right classes")
    group.add_argument("--predictions", metavar="FILE", help=predictions, **options)
    group = parser.add_argument_group("or a translation, as plain text with a sentence a line")
    group.add_argument("--source", metavar="FILE", help="the original")
    group.add_argument("--hypothesis", metavar="FILE", help=hypothesis, **options)
    group.add_argument("--reference", metavar="FILE", help="a human translation, for APT")


def has_translations(flags: argparse.Namespace) -> bool:
    """Which kind of input is given. Refuses a mixture, and one that is not complete."""
    found = any(getattr(flags, key) is not None for key in _OF_TRANSLATIONS)
    if found:
        refuse(flags, ("gold", "predictions"), "task files")
    needed = ("source", "hypothesis") if found else ("task", "gold", "predictions")
    if missing := [key for key in needed if getattr(flags, key) is None]:
        advice = "give --task, --gold and --predictions, or --source and --hypothesis"
        raise InputError(f"--{missing[0]} is required; {advice}")
    return found


def refuse(flags: argparse.Namespace, keys: Iterable[str], kind: str) -> None:
    """Refuses these flags, which are for the other kind of input."""
    for key in keys:
        if getattr(flags, key) is not None:
            raise InputError(f"--{key.replace('_', '-')} is only for {kind}; drop it")


def run(flags: argparse.Namespace) -> None:
    """Prints the scores."""
    if has_translations(flags):
        _run_on_translation(flags)
        return
    refuse(flags, ("model", "doc_ids", "samples", "seed"), "--source and --hypothesis")
    storage.refuse_overwrite("-", [flags.task, flags.gold, flags.predictions])
    scores = evaluate(flags.task, flags.gold, flags.predictions)
    if notice := report.absence_notice(scores):
        logging.warning("%s", notice)
    common.show(flags, report.as_json(scores), report.as_text(scores))


def _run_on_translation(flags: argparse.Namespace) -> None:
    from tfpronoun.scoring import report  # Late, so that task files are scored at once.
    from tfpronoun.scoring.evaluate import evaluate_translation

    inputs = [getattr(flags, key) for key in ("task", "doc_ids", *_OF_TRANSLATIONS)]
    storage.refuse_overwrite("-", inputs)
    scores = common.call(evaluate_translation, flags)
    common.show(flags, report.as_json(scores), report.as_text(scores))
