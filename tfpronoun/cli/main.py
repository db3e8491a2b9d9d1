"""The `tfpronoun` command. Only the module of the command that was asked for is imported."""

import importlib
import sys
from collections.abc import Sequence
from typing import NoReturn

from tfpronoun.core.errors import suggest
from tfpronoun.core.process.exiting import ending_cleanly
from tfpronoun.core.version import __version__

# Each module has `add_flags(parser)` and `run(flags)`, and its docstring is its help.
GROUPS = {
    "Check and repair a translation": {
        "check": "find and correct its wrong pronouns",
        "serve": "repair text over HTTP, review it in a browser, or serve a model",
    },
    "Train and deploy a model": {
        "demo": "see context at work on a generated corpus",
        "prepare": "turn parallel documents into a task file",
        "split": "cut a task file into train, dev and test by document",
        "train": "train a model, or go on training it",
        "predict": "fill in the pronouns of a task file",
        "evaluate": "score a model's predictions, or any system's translation",
        "export": "write a SavedModel for TensorFlow Serving",
        "selfcheck": "check that training works on this machine's GPU",
    },
    "Study and improve a model": {
        "compare": "test whether systems differ, and show their errors",
        "probe": "measure how much a model uses its context",
        "experiment": "train every run of a plan, and write its tables",
        "calibrate": "tune an ensemble's weights and its decision rule",
        "teach": "store a teacher's probabilities for distillation",
        "translate": "translate whole sentences, with context",
        "score": "score given translations, or a contrastive test set",
    },
}
COMMANDS = {name: f"tfpronoun.cli.{name}" for group in GROUPS.values() for name in group}
COMMANDS |= {"train": "trainer.task", "export": "export.task"}
_WITHOUT_TEXT = {"demo", "export", "serve", "selfcheck"}  # All others take --encoding.


def _usage() -> str:
    rows = "\n".join(
        f"{title}:\n" + "".join(f"  {name:<12}{summary}\n" for name, summary in group.items())
        for title, group in GROUPS.items()
    )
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
    from tfpronoun.core.io import encoding_flag
    from tfpronoun.core.process import command

    module = importlib.import_module(COMMANDS[name])
    parts = (module.add_flags, module.run)
    if name not in _WITHOUT_TEXT:
        parts = encoding_flag.added(*parts)
    command.run(f"tfpronoun {name}", module.__doc__, *parts, list(rest))
