"""How the benchmark drives a contestant. Both environments import this, so it needs only NumPy.

A contestant is a process that warms up and then, for each line `round` on its standard input, does
a round of work and answers with a line of JSON. It is idle while another one is timed.
"""

import functools
import json
import sys
import time
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")
Arrays = dict[str, np.ndarray]


def read_spec() -> dict[str, Any]:
    return json.loads(sys.argv[1])


def read_batches(path: str) -> list[Arrays]:
    """`source`, `context` and `target` ids; each row ends in the end token and is padded with 0."""
    batches: dict[str, Arrays] = {}
    with np.load(path) as stored:
        for name in stored:
            number, key = name.split("/")
            batches.setdefault(number, {})[key] = stored[name]
    return list(batches.values())


def write_batches(path: str, batches: list[Arrays]) -> None:
    named: dict[str, Any] = {f"{n}/{k}": x for n, b in enumerate(batches) for k, x in b.items()}
    np.savez(path, **named)


def in_round(batches: Sequence[T], spec: dict[str, Any], turn: int) -> Sequence[T]:
    """Training meets new batches, and so new shapes, in each round, as it does in a real run."""
    size = spec.get("batches_a_round")
    return batches[turn * size : (turn + 1) * size] if size else batches


def compete(first: Callable[[], object], work: Callable[[int], object], **facts: Any) -> None:
    """`first` is one small call, whose time is that of tracing. Round 0 is not timed."""
    tracing = _timed(first)
    work(0)
    print(json.dumps({"tracing_seconds": tracing, **facts}), flush=True)
    for turn, _ in enumerate(sys.stdin, 1):
        print(json.dumps({"seconds": _timed(functools.partial(work, turn))}), flush=True)


def _timed(function: Callable[[], object]) -> float:
    started = time.perf_counter()
    function()
    return time.perf_counter() - started
