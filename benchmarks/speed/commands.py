"""Whole commands, as a user waits for them: start-up, and growth with the input."""

import itertools
import pathlib
import subprocess
import sys
from typing import Any

from benchmarks.speed.contest import ROOT, spread
from tfpronoun.core.io import files
from tfpronoun.data.taskfile import read_task_file

_EXAMPLE = ROOT / "examples" / "pronouns.tsv"
# A child's peak memory starts at its parent's, so a small process stands in between.
_MEASURE = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def run(*arguments: object) -> tuple[float, float]:
    """Seconds and peak MiB of one Python process."""
    command = [sys.executable, "-c", _MEASURE, sys.executable, *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode:
        sys.exit(result.stderr)
    seconds, memory = map(float, result.stdout.split())
    return seconds, memory


def tfpronoun(*arguments: object) -> tuple[float, float]:
    return run("-m", "tfpronoun", *arguments)


def start_up(
    folder: pathlib.Path, export: str, task: str, gold: str, rounds: int
) -> dict[str, Any]:
    one = folder / "one.tsv"
    one.write_text(next(line for line in read_task_file(gold) if line.classes).format() + "\n")
    evaluate = ("evaluate", "--task", task, "--gold", gold, "--predictions", gold)
    seconds: dict[str, list[float]] = {}
    for _ in range(rounds):
        timed = {
            "import tensorflow": run("-c", "import tensorflow")[0],
            "first answer": tfpronoun("predict", "--model", export, "--input", one)[0],
            "en-fr-small": tfpronoun("predict", "--model", "en-fr-small", "--input", _EXAMPLE)[0],
            "evaluate": tfpronoun(*evaluate)[0],
            "--help": tfpronoun("predict", "--help")[0],
        }
        for name in ("first answer", "en-fr-small"):
            timed[f"{name}, less import"] = timed[name] - timed["import tensorflow"]
        for name, value in timed.items():
            seconds.setdefault(name, []).append(value)
    return {name: spread(values) for name, values in seconds.items()}


def growth(folder: pathlib.Path, export: str, task: str, path: str, lines: int) -> dict[str, Any]:
    """`predict` and `prepare` on next to nothing, on `lines` lines, and on ten times as many."""
    results: dict[str, Any] = {"lines": lines, "predict": [], "prepare": []}
    for count in (20, lines, 10 * lines):
        names = {end: folder / f"growth.{end}" for end in ("tsv", "source", "target", "out")}
        chosen = list(itertools.islice(read_task_file(path), count))
        if len(chosen) < count:
            sys.exit(f"{path} has fewer than {count} lines")
        texts = {
            "tsv": (line.format() for line in chosen),
            "source": (line.source for line in chosen),
            "target": (line.plain_target() for line in chosen),
        }
        for end, rows in texts.items():
            with files.write_lines(names[end]) as write:
                for row in rows:
                    write(row)
        prepare = ("--task", task, "--source", names["source"], "--target", names["target"])
        results["predict"].append(tfpronoun("predict", "--model", export, "--input", names["tsv"]))
        results["prepare"].append(tfpronoun("prepare", *prepare, "--output", names["out"]))
    return results
