"""The flags that name a model, for every command that uses one."""

import argparse
import os
import pathlib
from typing import TYPE_CHECKING

from tfpronoun.text import storage
from tfpronoun.text.errors import InputError

if TYPE_CHECKING:
    from tfpronoun.inference.predictor import Predictor


def add_flags(parser: argparse.ArgumentParser, search: bool = True, purpose: str = "") -> None:
    """With a `purpose`, the model is optional."""
    group = parser.add_argument_group("model", purpose or None)
    group.add_argument(
        "--model",
        required=not purpose,
        help="a job directory, an export, or a TensorFlow Serving URL",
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
    return os.path.basename(os.path.normpath(flags.model or "model"))


def load(flags: argparse.Namespace) -> "Predictor":
    # Late, so that `--help` and bad input are quick.
    from tfpronoun.inference.loading import load as load_model

    return load_model(
        flags.model, checkpoint=flags.checkpoint, beam_width=flags.beam_width, exact=flags.exact
    )


def protect_model(flags: argparse.Namespace, output: storage.Path) -> None:
    """Raises if writing `output` would replace a file in the model's folder."""
    if output == "-" or not flags.model or not storage.exists(output):
        return
    # Both as named and as resolved: the file, or a folder above it, may be a link.
    for resolve in (os.path.abspath, os.path.realpath):
        if pathlib.PurePath(resolve(output)).is_relative_to(resolve(flags.model)):
            cause = "the output would overwrite a file in the model's folder; choose another name"
            raise InputError(cause, output)


def _width(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number from 1, not {text!r}")
    return int(text)
