"""The flags of the commands that print scores."""

import argparse
import json
from typing import Any

from tfpronoun.data.tasks import built_in_tasks
from tfpronoun.io import files


def add_gold(parser: argparse.ArgumentParser) -> None:
    tasks = ", ".join(built_in_tasks())
    parser.add_argument("--task", required=True, help=f"{tasks}, or a task's YAML file")
    parser.add_argument(
        "--gold", required=True, metavar="FILE", help="the task file with the right classes"
    )


def add_sampling(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--samples", type=int, metavar="N", help="draws for each interval and test (default: 10000)"
    )
    parser.add_argument("--seed", type=int, metavar="N", help="for all draws (default: 1)")


def sampling(flags: argparse.Namespace) -> dict[str, Any]:
    """Those of the two that were given."""
    return {key: value for key in ("samples", "seed") if (value := vars(flags)[key]) is not None}


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object, not tables")


def show(flags: argparse.Namespace, as_json: dict[str, Any], as_text: str) -> None:
    with files.write_lines("-") as write:
        write(json.dumps(as_json, ensure_ascii=False) if flags.json else as_text)
