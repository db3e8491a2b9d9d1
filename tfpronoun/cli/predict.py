"""Fill in the pronouns of a task file. Its columns 1 and 2 are never read."""

import argparse

from tfpronoun.cli import common, model_flags


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Declares the flags."""
    model_flags.add_flags(parser)
    common.require(parser, "--input", "a task file; - is standard input")
    common.add(parser, "--doc-ids", "--output")
    parser.add_argument(
        "--format",
        choices=("task", "jsonl", "text"),
        default="task",
        help="task: the input with column 1 filled in (default); jsonl: classes with their "
        "probabilities; text: the finished translation",
    )


def run(flags: argparse.Namespace) -> None:
    """Writes the predictions."""
    from tfpronoun.workflows.predict import predict_file  # Late: NumPy would slow `--help` down.

    common.call(predict_file, flags, predictor=lambda: model_flags.load(flags))
