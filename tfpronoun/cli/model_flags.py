"""The flags that name a model, for every command that uses one."""

import argparse
import os
import typing
from typing import TYPE_CHECKING, Any

from tfpronoun.config import Aim
from tfpronoun.text import storage
from tfpronoun.text.tasks import Task

if TYPE_CHECKING:
    from tfpronoun.inference.predictor import Predictor


def add_models(parser: argparse.ArgumentParser, purpose: str = "") -> Any:
    """With a `purpose`, the model is optional and the command has its own --task."""
    group = parser.add_argument_group("model", purpose or None)
    group.add_argument(
        "--model",
        action="append",
        required=not purpose,
        help="a job directory, an export, a TensorFlow Serving URL, an ensemble's file, masked-lm "
        "or masked-lm:FOLDER; given twice or more, an ensemble",
    )
    if not purpose:
        group.add_argument("--task", help="for masked-lm: a task's name, or a task's YAML file")
    return group


def add_flags(parser: argparse.ArgumentParser, search: bool = True, purpose: str = "") -> None:
    group = add_models(parser, purpose)
    group.add_argument(
        "--weights",
        nargs="+",
        type=float,
        default=(),
        metavar="W",
        help="one for each model of an ensemble (default: equal)",
    )
    group.add_argument(
        "--aim",
        choices=typing.get_args(Aim),
        help="choose for the task's macro score, for accuracy, or with no decision rule "
        "(default: the model's own setting)",
    )
    group.add_argument(
        "--checkpoint",
        choices=("best", "last"),
        default="best",
        help="which of the job's checkpoints to use (default: best)",
    )
    if not search:
        parser.set_defaults(beam_width=None, exact=False)
        return
    choice = group.add_mutually_exclusive_group()
    choice.add_argument(
        "--beam-width",
        type=_width,
        metavar="N",
        help="hypotheses that the search keeps (default: the model's own setting)",
    )
    choice.add_argument(
        "--exact", action="store_true", help="the paper's search: no pruning and no early stopping"
    )


def name(flags: argparse.Namespace) -> str:
    """What a page calls the model. A page is passed on, so this leaves out the folders above."""
    return " + ".join(os.path.basename(os.path.normpath(model)) for model in flags.model or ())


def load(flags: argparse.Namespace, task: Task | None = None) -> "Predictor":
    # Late, so that `--help` and bad input are quick.
    from tfpronoun.inference.loading import load as load_model

    keys = ("weights", "checkpoint", "beam_width", "exact", "aim")
    return load_model(flags.model, task=task or flags.task, **{k: getattr(flags, k) for k in keys})


def protect_model(flags: argparse.Namespace, output: storage.Path, *others: str) -> None:
    from tfpronoun.inference.ensemble_file import protect

    storage.refuse_overwrite(output, [flags.task])
    protect([*(flags.model or ()), *others], output)


def _width(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number from 1, not {text!r}")
    return int(text)
