"""The flags that name a model, for every command that uses one."""

import argparse
import os
import typing
from typing import TYPE_CHECKING, Any

from tfpronoun.core.config import Aim
from tfpronoun.core.errors import InputError
from tfpronoun.core.tasks import Task

if TYPE_CHECKING:
    from tfpronoun.predictors.predictor import Predictor


BUILT_IN = (
    "en-fr-small, en-de-small, masked-lm-fr or masked-lm-de (trained), or masked-lm, "
    "masked-lm-base or masked-lm-large (untuned; add :FOLDER for a local copy)"
)
DEFAULT = "(default: masked-lm-fr or masked-lm-de, by the languages, or else masked-lm-base)"
_DEFAULTS = {"weights": (), "checkpoint": "best", "beam_width": None, "exact": False, "aim": None}
_DEFAULTS |= {"head_share": None}


def add_models(parser: argparse.ArgumentParser, purpose: str = "", default: bool = False) -> Any:
    """With a `purpose`, the model is optional and the command has its own --task."""
    group = parser.add_argument_group("model", purpose or None)
    group.add_argument(
        "--model",
        action="append",
        required=not (purpose or default),
        help=f"a job directory, an export, a TensorFlow Serving URL, an ensemble's file, {BUILT_IN}"
        "; given twice or more, an ensemble" + f" {DEFAULT}" * default,
    )
    if not purpose:
        about = (
            "the language pair, such as en-fr, or a task's YAML file; a trained model has its own"
        )
        group.add_argument("--task", help=about)
    return group


def add_flags(
    parser: argparse.ArgumentParser, search: bool = True, purpose: str = "", default: bool = False
) -> None:
    """For a command that chooses pronouns. With `default`, it needs no --model."""
    parser.set_defaults(**_DEFAULTS)
    group = add_models(parser, purpose, default)
    _add_loading(group, ensembles=True)
    group.add_argument(
        "--aim",
        choices=typing.get_args(Aim),
        help="favour the task's macro score or accuracy, or take the probabilities as they are "
        "(default: the model's own setting)",
    )
    if not search:
        return
    group.add_argument(
        "--head-share",
        type=float,
        metavar="X",
        help="the class head's weight, from 0 (the search alone) to 1 (the head alone, which is "
        "fastest) (default: the model's own setting)",
    )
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


def add_sentence_flags(parser: argparse.ArgumentParser, ensembles: bool) -> None:
    """For a command on whole sentences, which only a recurrent model can serve."""
    parser.set_defaults(task=None, **_DEFAULTS)
    group = parser.add_argument_group("model")
    kinds = "a recurrent model's job directory, export or TensorFlow Serving URL"
    if ensembles:
        kinds += ", or an ensemble's file; given twice or more, an ensemble"
        group.add_argument("--model", action="append", required=True, help=kinds)
    else:
        group.add_argument("--model", nargs=1, required=True, help=kinds)
    _add_loading(group, ensembles)


def _add_loading(group: Any, ensembles: bool) -> None:
    group.add_argument(
        "--checkpoint",
        choices=("best", "last"),
        help="which of a job's checkpoints to use (default: best)",
    )
    if ensembles:
        about = "a weight for each model of an ensemble (default: equal)"
        group.add_argument("--weights", nargs="+", type=float, metavar="W", help=about)


def refuse_options_without_model(flags: argparse.Namespace) -> None:
    """For a command whose model is optional."""
    for key, default in _DEFAULTS.items():
        if not flags.model and getattr(flags, key) != default:
            raise InputError(f"--{key.replace('_', '-')} is for a model; add --model, or drop it")


def name(flags: argparse.Namespace) -> str:
    """What a page calls the model. A page is passed on, so this leaves out the folders above."""
    return " + ".join(os.path.basename(os.path.normpath(model)) for model in flags.model or ())


def load(flags: argparse.Namespace, task: Task | None = None) -> "Predictor":
    """The predictor that the flags name. If they name none, it is the default for the task."""
    from tfpronoun.artifacts.names import default_model
    from tfpronoun.data.tasks import load_task
    from tfpronoun.predictors import loading  # Late, so that `--help` and bad input are quick.

    options = {key: getattr(flags, key) for key in _DEFAULTS}
    model, task = flags.model, task or flags.task
    if not model and task:
        model, task = default_model(load_task(task))
    return loading.load(model, task=task, **options)


def _width(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number from 1, not {text!r}")
    return int(text)
