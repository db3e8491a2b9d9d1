"""The flags that several commands have, and the step from flags to the library."""

import argparse
import inspect
import json
from collections.abc import Callable
from typing import Any, TypeVar

from tfpronoun.core import printable
from tfpronoun.data.tasks import built_in_tasks

T = TypeVar("T")

MANY: dict[str, Any] = {"nargs": "+", "action": "extend"}
"""For a flag that takes several values, and may be repeated."""
_DOC_IDS = "one document id per line (default: column 6, else NAME.doc-ids beside the input)"
_SHARED: dict[str, dict[str, Any]] = {
    "--doc-ids": {"metavar": "FILE", "help": _DOC_IDS},
    "--output": {
        "metavar": "FILE",
        "default": "-",
        "help": "the file to write (default: standard output)",
    },
    "--samples": {"type": int, "metavar": "N", "help": "resampling draws (default: 10000)"},
    "--seed": {"type": int, "metavar": "N", "help": "the seed of the random draws (default: 1)"},
    "--json": {"action": "store_true", "help": "print one JSON object, not tables"},
}


def add(parser: argparse.ArgumentParser, *names: str) -> None:
    """Adds flags that mean the same in every command."""
    for name in names:
        parser.add_argument(name, **_SHARED[name])


def require(parser: argparse.ArgumentParser, name: str, help: str, **options: Any) -> None:
    """Adds a flag that must be given. It names a file, unless `metavar` says otherwise."""
    parser.add_argument(name, required=True, help=help, **{"metavar": "FILE"} | options)


def require_task(parser: argparse.ArgumentParser) -> None:
    """Adds --task, for a command that has no model to take it from."""
    require(
        parser,
        "--task",
        f"{', '.join(built_in_tasks())}, translate:SOURCE-TARGET, or a YAML file",
        metavar="TASK",
    )


def call(function: Callable[..., T], flags: argparse.Namespace, **others: Any) -> T:
    """Calls a library function with `others`, and the given flags named as its parameters."""
    names = inspect.signature(function).parameters
    given = {name: x for name, x in vars(flags).items() if name in names and x is not None}
    return function(**given | others)


def show(flags: argparse.Namespace, as_json: dict[str, Any], as_text: str) -> None:
    """Prints a report in the form that --json chooses."""
    say(json.dumps(as_json, ensure_ascii=False) if flags.json else as_text)


def say(report: str) -> None:
    """Prints a report. It is for reading, so its control characters are escaped in a pipe too."""
    print(printable.lines(report))
