"""Fit the weights and the decision rule of one or more models on dev data.

The result is a small file that --model takes.
"""

import argparse

from tfpronoun.cli import file_flags, model_flags
from tfpronoun.evaluation.report import SCORE_NAMES, table
from tfpronoun.io import files


def add_flags(parser: argparse.ArgumentParser) -> None:
    model_flags.add_models(parser)
    parser.add_argument(
        "--dev", required=True, metavar="FILE", help="a task file that no model was trained on"
    )
    file_flags.add_doc_ids(parser)
    parser.add_argument("--output", required=True, metavar="NAME.yaml", help="the file to write")


def run(flags: argparse.Namespace) -> None:
    from tfpronoun.workflows.calibrate import calibrate

    result = calibrate(flags.model, flags.dev, flags.output, task=flags.task, doc_ids=flags.doc_ids)
    rows = [
        ["--aim", SCORE_NAMES[result.scores["none"].task.score], "accuracy", "calibration error"]
    ]
    for aim, scores in result.scores.items():
        figures = (scores.official, scores.accuracy, result.errors[aim])
        rows.append([aim, *(f"{figure:.2f}" for figure in figures)])
    with files.write_lines("-") as write:
        write(f"weights: {' '.join(map(str, result.weights))}")
        write(f"On the dev data itself:\n{table(rows)}")
