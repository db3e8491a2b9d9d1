"""Score a prediction file as the shared task's official scorers do."""

import argparse

from absl import logging

from tfpronoun.cli import common
from tfpronoun.core.io import storage
from tfpronoun.evaluation import report
from tfpronoun.evaluation.evaluate import evaluate


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Declares the flags."""
    common.require_task(parser)
    common.require(parser, "--gold", "the task file with the right classes")
    common.require(parser, "--predictions", "a system's classes in column 1; - is standard input")
    common.add(parser, "--json")


def run(flags: argparse.Namespace) -> None:
    """Prints the scores."""
    storage.refuse_overwrite("-", [flags.task, flags.gold, flags.predictions])
    scores = evaluate(flags.task, flags.gold, flags.predictions)
    if notice := report.absence_notice(scores):
        logging.warning("%s", notice)
    common.show(flags, report.as_json(scores), report.as_text(scores))
