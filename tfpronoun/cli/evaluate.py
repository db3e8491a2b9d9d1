"""Score a prediction file as the shared task's official scorers do."""

import argparse

from absl import logging

from tfpronoun.cli import report_flags
from tfpronoun.evaluation import report
from tfpronoun.evaluation.evaluate import evaluate


def add_flags(parser: argparse.ArgumentParser) -> None:
    report_flags.add_gold(parser)
    parser.add_argument(
        "--predictions",
        required=True,
        metavar="FILE",
        help="the same lines with a system's classes in column 1; - is standard input",
    )
    report_flags.add_json(parser)


def run(flags: argparse.Namespace) -> None:
    scores = evaluate(flags.task, flags.gold, flags.predictions)
    if notice := report.absence_notice(scores):
        logging.warning("%s", notice)
    report_flags.show(flags, report.as_json(scores), report.as_text(scores))
