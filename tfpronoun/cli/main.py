"""The `tfpronoun` command. Only the module of the command that was asked for is imported."""

import importlib
import sys
from collections.abc import Sequence
from typing import NoReturn

from tfpronoun.core.errors import suggest
from tfpronoun.core.version import __version__
from tfpronoun.process.exiting import ending_cleanly

# Each module has `add_flags(parser)` and `run(flags)`, and its docstring is its help.
COMMANDS = {
    "demo": ("tfpronoun.cli.demo", "see context at work on a generated corpus"),
    "check": ("tfpronoun.cli.check", "find and correct the wrong pronouns of a translation"),
    "prepare": ("tfpronoun.cli.prepare", "turn parallel documents into a task file"),
    "split": ("tfpronoun.cli.split", "cut a task file into train, dev and test by document"),
    "train": ("trainer.task", "train a model, or go on training it"),
    "predict": ("tfpronoun.cli.predict", "fill in the pronouns of a task file"),
    "evaluate": ("tfpronoun.cli.evaluate", "score predictions as the shared task does"),
    "compare": ("tfpronoun.cli.compare", "test whether systems differ, and show their errors"),
    "probe": ("tfpronoun.cli.probe", "measure how much a model uses its context"),
    "score": ("tfpronoun.cli.score", "score given translations, as contrastive test sets need"),
    "experiment": ("tfpronoun.cli.experiment", "train tasks × variants × seeds, and tabulate"),
    "calibrate": ("tfpronoun.cli.calibrate", "tune an ensemble's weights and its decision rule"),
    "teach": ("tfpronoun.cli.teach", "store a teacher's probabilities for distillation"),
    "translate": ("tfpronoun.cli.translate", "translate freely, with context"),
    "export": ("export.task", "write a SavedModel for TensorFlow Serving"),
    "serve": ("tfpronoun.cli.serve", "try a model in a browser or over REST, without Docker"),
    "selfcheck": ("tfpronoun.cli.selfcheck", "check this machine's GPU path"),
}
_WITHOUT_TEXT = {"demo", "export", "serve", "selfcheck"}  # All others take --encoding.


def _usage() -> str:
    rows = "".join(f"  {name:<12}{summary}\n" for name, (_, summary) in COMMANDS.items())
    return (
        "usage: tfpronoun COMMAND [FLAGS]\n\n"
        "Choose the pronouns of a translation, with the previous sentence in view.\n\n"
        f"{rows}\n`tfpronoun COMMAND --help` lists a command's flags."
    )


def main(argv: Sequence[str] | None = None) -> NoReturn:
    """Runs the command that the arguments name, and exits with its status."""
    with ending_cleanly():
        _run(*(list(sys.argv[1:] if argv is None else argv) or [""]))


def _run(name: str, *rest: str) -> NoReturn:
    if name in ("-h", "--help", "--version"):
        print(f"tfpronoun {__version__}" if name == "--version" else _usage())
        sys.exit(0)
    if name not in COMMANDS:
        unknown = f"tfpronoun: unknown command {name!r}; {suggest(name, COMMANDS)}"
        print(unknown if name else _usage(), file=sys.stderr)
        sys.exit(2)
    from tfpronoun.io import encoding_flag
    from tfpronoun.process import command

    module = importlib.import_module(COMMANDS[name][0])
    parts = (module.add_flags, module.run)
    if name not in _WITHOUT_TEXT:
        parts = encoding_flag.added(*parts)
    command.run(f"tfpronoun {name}", module.__doc__, *parts, list(rest))
