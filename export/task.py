"""Export a trained model for TensorFlow Serving, as the next numbered version in a folder."""

import argparse
import typing

from tfpronoun.core.config import Aim
from tfpronoun.core.process import command


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Declares the command's flags."""
    parser.add_argument(
        "--model",
        required=True,
        metavar="JOB_DIR",
        help="a job directory, or a built-in model's name",
    )
    parser.add_argument("--task", help="for masked-lm: a task's name, or a task's YAML file")
    parser.add_argument(
        "--output", required=True, metavar="DIR", help="the folder that the server watches"
    )
    parser.add_argument(
        "--checkpoint", choices=("best", "last"), default="best", help="default: best"
    )
    parser.add_argument(
        "--exact", action="store_true", help="export the paper's search, with no pruning"
    )
    parser.add_argument(
        "--aim", choices=typing.get_args(Aim), help="the decision rule (default: the config's)"
    )
    parser.add_argument(
        "--head-share",
        type=float,
        metavar="X",
        help="what the class head counts for, from 0 to 1 (default: the config's)",
    )


def run(flags: argparse.Namespace) -> None:
    """Exports the model, and prints the new version's path."""
    from export.versions import export

    keys = ("task", "checkpoint", "exact", "aim", "head_share")
    options = {key: getattr(flags, key) for key in keys}
    print(export(flags.model, flags.output, **options))


if __name__ == "__main__":
    command.run("python -m export.task", __doc__, add_flags, run)
