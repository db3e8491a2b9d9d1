"""Fill in the pronouns of a task file. Its columns 1 and 2 are never read."""

import argparse

from tfpronoun.cli import file_flags, model_flags


def add_flags(parser: argparse.ArgumentParser) -> None:
    model_flags.add_flags(parser)
    parser.add_argument(
        "--input", required=True, metavar="FILE", help="a task file; - is standard input"
    )
    file_flags.add_doc_ids(parser)
    file_flags.add_output(parser)
    parser.add_argument(
        "--format",
        choices=("task", "jsonl", "text"),
        default="task",
        help="task: the input with column 1 filled in (default); jsonl: classes with their "
        "probabilities; text: the finished translation",
    )


def run(flags: argparse.Namespace) -> None:
    from tfpronoun.workflows.predict import predict_file  # Late: NumPy would slow `--help` down.

    model_flags.protect_model(flags, flags.output)
    predict_file(
        lambda: model_flags.load(flags),
        flags.input,
        flags.output,
        doc_ids=flags.doc_ids,
        format=flags.format,
    )
