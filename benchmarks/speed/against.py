"""Measures this checkout against another, such as the last release's. Run nothing beside it."""

import argparse
import os
import pathlib
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from typing import Any

from benchmarks.speed import contest
from tfpronoun.artifacts.job import Job
from tfpronoun.core.process import runtime

_BATCHES = 20


def report(name: str, theirs: Sequence[float], ours: Sequence[float]) -> None:
    ratio = contest.spread(contest.ratios(theirs, ours))
    print("{:<20}{median:.3f} × as fast ({min:.2f} to {max:.2f})".format(name, **ratio), flush=True)


def seconds(root: str, arguments: Sequence[str]) -> float:
    started, command = time.perf_counter(), [sys.executable, "-m", "tfpronoun", *arguments]
    subprocess.run(command, cwd=root, check=True, capture_output=True)
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed.against", description=__doc__)
    path: dict[str, Any] = {"required": True, "type": os.path.abspath}
    parser.add_argument("--checkout", **path, help="the other one, as `git worktree add` makes it")
    parser.add_argument("--train", **path, help="a task file of real lines")
    parser.add_argument("--test", **path, help="the task file that the search is timed on")
    parser.add_argument("--model", **path, help="a job directory that both can open")
    parser.add_argument("--rounds", type=int, default=5)
    flags = parser.parse_args()
    roots, task = (flags.checkout, str(contest.ROOT)), Job.open(flags.model).task

    scoring = ["evaluate", "--task", task.name, "--gold", flags.test, "--predictions", flags.test]
    for arguments in (["--help"], scoring):
        rounds = [[seconds(root, arguments) for root in roots] for _ in range(3 * flags.rounds)]
        report(arguments[0], *zip(*rounds[1:], strict=True))  # The first compiles the modules.

    runtime.start_tensorflow()
    from benchmarks.speed import workload

    with tempfile.TemporaryDirectory() as folder:
        count = _BATCHES * (flags.rounds + 1)
        training = workload.training(pathlib.Path(folder), "cpu", task, flags.train, count)
        search: dict[str, Any] = {
            "work": "search",
            "job": flags.model,
            "input": flags.test,
            "exact": False,
        }
        for spec in (training | {"batches_a_round": _BATCHES, "settings": []}, search):
            entrants = {root: (sys.executable, "ours", spec | {"root": root}) for root in roots}
            results = contest.hold(entrants, flags.rounds)
            report(str(spec["work"]), *(results[root]["seconds"] for root in roots))


if __name__ == "__main__":
    main()
