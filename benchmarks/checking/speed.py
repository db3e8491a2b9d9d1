"""Times `check` and its predictor beside `import tensorflow` and plain ONNX Runtime.

python -m benchmarks.checking.speed --test teddev.tsv \\
    --source dialogues.en --target dialogues.fr

Each figure comes from a process of its own, one after another. The models must be downloaded.
"""

import argparse
import itertools
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from typing import NamedTuple

from benchmarks.checking import film

MODELS = {"default": None, "`masked-lm`": "masked-lm"}
_TWO_CUES = [
    ("Where did you put the spoon?", "Où as-tu mis la cuillère ?"),
    ("It is on the table in the kitchen.", "Il est sur la table de la cuisine."),
]


class Run(NamedTuple):
    seconds: float
    gib: float
    output: str


def run(*arguments: str) -> Run:
    """A Python process: its time, its peak memory, and all that it printed."""
    started = time.monotonic()
    with subprocess.Popen(
        [sys.executable, *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:
        output = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1) or "Traceback" in output:
        sys.exit(f"{' '.join(arguments)} failed:\n{output}")
    return Run(time.monotonic() - started, usage.ru_maxrss / 2**20, output)


def check(model: str | None, cues: list) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        flags = film.write(cues, folder) + (["--model", model, "--task", "en-fr"] if model else [])
        return run("-m", "tfpronoun", "check", *flags)


def start(flags: argparse.Namespace) -> None:
    print("| two cues | seconds | × `import tensorflow` | peak, GiB |\n|---|--:|--:|--:|")
    rounds = [(run("-c", "import tensorflow"), check(None, _TWO_CUES)) for _ in range(flags.rounds)]
    rows = dict(zip(("`import tensorflow`", "default"), zip(*rounds, strict=True), strict=True))
    rows |= {name: (check(model, _TWO_CUES),) for name, model in MODELS.items() if model}
    seconds = {name: statistics.median(x.seconds for x in runs) for name, runs in rows.items()}
    for name, runs in rows.items():
        times = seconds[name] / seconds["`import tensorflow`"]
        print(f"| {name} | {seconds[name]:.1f} | {times:.2f} | {runs[0].gib:.2f} |")


def whole(flags: argparse.Namespace) -> None:
    cues = list(itertools.islice(film.cues(flags.source, flags.target), flags.cues))
    print(f"| {len(cues):,} cues | seconds | pronouns | a second | peak, GiB |\n|---|{'--:|' * 4}")
    for name, model in MODELS.items():
        seconds, gib, output = check(model, cues)
        count = int(re.findall(r" in ([\d,]+) pronoun", output)[-1].replace(",", ""))
        print(f"| {name} | {seconds:.1f} | {count} | {count / seconds:.1f} | {gib:.2f} |")


def predictor(flags: argparse.Namespace) -> None:
    def rate(model: str | None, *more: str) -> float:
        arguments = [flags.test, str(flags.lines), model or "default", *more]
        output = run("-m", "benchmarks.checking.rate", *arguments).output
        return float(json.loads(re.findall(r"{.*}", output)[-1])["rate"])

    rates = {name: rate(model) for name, model in MODELS.items()}
    plain = rates["plain ONNX Runtime, on the default's rows"] = rate(None, "--plain")
    print(f"| {flags.lines} lines | pronouns a second | × plain |\n|---|--:|--:|")
    for name, own in rates.items():
        print(f"| {name} | {own:.1f} | {own / plain:.2f} |")


def main() -> None:
    """Prints a table for each part."""
    parts = {part.__name__: part for part in (start, whole, predictor)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--test", help="for predictor: a task file of en-fr-2015")
    parser.add_argument("--source", help="for whole: English dialogue")
    parser.add_argument("--target", help="and its French translation")
    parser.add_argument("--cues", type=int, default=film.CUES, help="the film's length")
    parser.add_argument("--lines", type=int, default=64, help="of --test, with a placeholder")
    parser.add_argument("--rounds", type=int, default=3, help="of the import and the default")
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    flags = parser.parse_args()
    for part, needs in {"whole": ("source", "target"), "predictor": ("test",)}.items():
        if part in flags.parts and not all(getattr(flags, name) for name in needs):
            parser.error(f"the part {part} needs --{' and --'.join(needs)}")
    for name in flags.parts:
        parts[name](flags)
        print(flush=True)


if __name__ == "__main__":
    main()
