"""Tune the weights and the decision rule of one or more models on dev data.

The result is a small file that --model takes.
"""

import argparse

from tfpronoun.cli import common, model_flags
from tfpronoun.evaluation.report import SCORE_NAMES, table


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Declares the flags."""
    model_flags.add_models(parser)
    common.require(parser, "--dev", "a task file that no model was trained on")
    common.add(parser, "--doc-ids")
    common.require(parser, "--output", "the file to write", metavar="NAME.yaml")


def run(flags: argparse.Namespace) -> None:
    """Writes the file, and prints the weights and the dev scores."""
    from tfpronoun.workflows.calibrate import calibrate

    result = common.call(calibrate, flags, models=flags.model)
    score = SCORE_NAMES[result.scores["none"].task.score]
    rows = [["--aim", score, "accuracy", "calibration error"]]
    for aim, scores in result.scores.items():
        figures = (scores.official, scores.accuracy, result.errors[aim])
        rows.append([aim, *(f"{figure:.2f}" for figure in figures)])
    print("weights:", *result.weights)
    common.say(f"On the dev data itself:\n{table(rows)}")
