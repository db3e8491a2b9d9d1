"""Score a prediction file as the shared task's official scorers do."""

import argparse
import json

from absl import logging

from tfpronoun.evaluation import report
from tfpronoun.evaluation.evaluate import evaluate
from tfpronoun.text import files
from tfpronoun.text.tasks import built_in_tasks


def add_flags(parser: argparse.ArgumentParser) -> None:
    tasks = ", ".join(built_in_tasks())
    parser.add_argument("--task", required=True, help=f"{tasks}, or a task's YAML file")
    parser.add_argument(
        "--gold", required=True, metavar="FILE", help="the task file with the right classes"
    )
    parser.add_argument(
        "--predictions",
        required=True,
        metavar="FILE",
        help="the same lines with a system's classes in column 1; - is standard input",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object, not tables")


def run(flags: argparse.Namespace) -> None:
    scores = evaluate(flags.task, flags.gold, flags.predictions)
    if notice := report.absence_notice(scores):
        logging.warning("%s", notice)
    with files.write_lines("-") as write:
        if flags.json:
            write(json.dumps(report.as_json(scores), ensure_ascii=False))
        else:
            write(report.as_text(scores))
