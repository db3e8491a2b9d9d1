"""How the benchmark drives a contestant. Both environments import this, so it needs only NumPy.

A contestant is a process that warms up and then, for each line `round` on its standard input, does
the same fixed work again and answers with a line of JSON. It is idle while another one is timed.
"""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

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


def compete(first: Callable[[], object], work: Callable[[], object], **facts: Any) -> None:
    """`first` is one small call, whose time is that of tracing. One untimed round follows it."""
    tracing = _timed(first)
    work()
    print(json.dumps({"tracing_seconds": tracing, **facts}), flush=True)
    for _ in sys.stdin:
        print(json.dumps({"seconds": _timed(work)}), flush=True)


def _timed(function: Callable[[], object]) -> float:
    started = time.perf_counter()
    function()
    return time.perf_counter() - started
