"""Starts contestants, and times them in turn."""

import contextlib
import json
import os
import pathlib
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from typing import IO, Any

ROOT = pathlib.Path(__file__).parents[2]
PEER = "OpenNMT-tf[tensorflow]==2.32.0"
# What tfpronoun asks of glibc for itself, the peer gets too.
_KEEP_FREED_MEMORY = {f"MALLOC_{name}_THRESHOLD_": str(1 << 30) for name in ("TRIM", "MMAP")}


def install_peer(venv: pathlib.Path) -> str:
    """The peer needs an older TensorFlow, and so Python 3.11 and an environment of its own."""
    python = str(venv / "bin" / "python")
    if not list(venv.glob("lib/*/site-packages/opennmt")):
        if sys.version_info[:2] != (3, 11):
            sys.exit(f"the peer needs Python 3.11; install {PEER} with one, and give --peer-venv")
        print(f"installing {PEER} into {venv}", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", venv], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", PEER], check=True)
    return python


def hold(entrants: dict[str, tuple[str, str, dict[str, Any]]], rounds: int) -> dict[str, Any]:
    """Entrants are (Python, module, spec) by name. Gives each one's facts and timings."""
    results: dict[str, Any] = {}
    running = {}
    with contextlib.ExitStack() as stack:
        for name, (python, module, spec) in entrants.items():
            print(f"warming up: {name}", file=sys.stderr)
            log = stack.enter_context(tempfile.TemporaryFile("w+"))
            command = [python, "-m", f"benchmarks.speed.{module}", json.dumps(spec)]
            pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            process = subprocess.Popen(
                command,
                cwd=ROOT,
                env=os.environ | _KEEP_FREED_MEMORY,
                stderr=log,
                text=True,
                **pipes,
            )
            running[name] = (stack.enter_context(process), log)
            results[name] = _answer(name, *running[name]) | {"seconds": []}
        for turn in range(rounds):
            for name in list(running)[:: -1 if turn % 2 else 1]:  # Nobody always goes first.
                print("round", file=running[name][0].stdin, flush=True)
                results[name]["seconds"].append(_answer(name, *running[name])["seconds"])
    return results


def _answer(name: str, process: subprocess.Popen[str], log: IO[str]) -> dict[str, Any]:
    assert process.stdout is not None
    if line := process.stdout.readline():
        return json.loads(line)
    log.seek(0)
    sys.exit(f"{name} failed:\n{log.read()[-3000:]}")


def spread(values: Sequence[float]) -> dict[str, float]:
    return {"median": statistics.median(values), "min": min(values), "max": max(values)}


def ratios(numerators: Sequence[float], denominators: Sequence[float]) -> list[float]:
    """Round by round, so that a slow minute of the machine weighs on both."""
    return [a / b for a, b in zip(numerators, denominators, strict=True)]
