"""Exports a trained model for TensorFlow Serving, as the next numbered version in a folder."""

import argparse

from tfpronoun import command


def add_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", required=True, metavar="JOB_DIR", help="a job directory")
    parser.add_argument(
        "--output", required=True, metavar="DIR", help="the folder that the server watches"
    )
    parser.add_argument(
        "--checkpoint", choices=("best", "last"), default="best", help="default: best"
    )
    parser.add_argument(
        "--exact", action="store_true", help="export the paper's search, with no pruning"
    )


def run(flags: argparse.Namespace) -> None:
    from export.versions import export

    print(export(flags.model, flags.output, checkpoint=flags.checkpoint, exact=flags.exact))


if __name__ == "__main__":
    command.run("python -m export.task", __doc__, add_flags, run)
