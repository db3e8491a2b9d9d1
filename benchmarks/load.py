"""`tfpronoun serve` under load: right answers, latency, throughput and memory. Needs Linux.

python benchmarks/load.py --model exports --input teddev.tsv
"""

import argparse
import contextlib
import dataclasses
import itertools
import json
import pathlib
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import urllib3

from tfpronoun.artifacts.exports import Export
from tfpronoun.core.errors import InputError
from tfpronoun.core.example import signature_inputs
from tfpronoun.data import taskfile

TOLERANCE = 1e-4
"""For a probability: a matrix product rounds differently in a batch of another size."""
MALFORMED = (
    b'{"instances": [{"source": "It is cut o',
    b'{"instances": [{"source": "It has no target.", "context": ""}]}',
    b'{"instances": [{"source": 7, "context": "", "target": "REPLACE"}]}',
    b'{"instances": [{"source": "\\ud800", "context": "", "target": "REPLACE"}]}',
    b'{"inputs": {"source": ["a", "b"], "context": [""], "target": ["REPLACE"]}}',
    b'{"signature_name": "nothing", "inputs": {}}',
    b"[" * 10_000,
)


@dataclasses.dataclass
class Tally:
    latencies: list[float] = dataclasses.field(default_factory=list)
    """Of the good requests."""
    malformed: int = 0
    failures: list[str] = dataclasses.field(default_factory=list)


@contextlib.contextmanager
def start_server(model: str) -> Iterator[tuple[str, int]]:
    """Gives the predict URL and the process id."""
    command = [sys.executable, "-m", "tfpronoun", "serve", "--model", model, "--port", "0"]
    with tempfile.NamedTemporaryFile() as log, subprocess.Popen(command, stderr=log) as process:
        try:
            deadline, said = time.monotonic() + 300, pathlib.Path(log.name).read_text
            while not (ready := re.search(r"the model is at (\S+)\n", said())):
                if process.poll() is not None or time.monotonic() > deadline:
                    sys.exit(f"the server did not start:\n{said()}")
                time.sleep(0.1)
            yield f"{ready[1]}:predict", process.pid
        finally:
            process.terminate()
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(15)
            process.kill()


def read_bodies(model: str, path: str, count: int) -> list[bytes]:
    """One request for each of the first lines that have a placeholder."""
    if (export := Export.find(model)) is None:
        raise InputError("this is not an export", model)
    keys = signature_inputs("serving_default", export.traits.more_inputs)
    pairs = taskfile.with_context(taskfile.read_task_file(path, labels="ignored"))
    rows = ({key: getattr(e, key) for key in keys} for _, e in pairs if e.placeholders)
    return [json.dumps({"instances": [row]}).encode() for row in itertools.islice(rows, count)]


def connect() -> urllib3.PoolManager:
    return urllib3.PoolManager(timeout=30, retries=False)


def is_right(response: urllib3.BaseHTTPResponse, expected: dict[str, Any] | None) -> bool:
    """A malformed request expects nothing but an error."""
    if expected is None:
        return response.status == 400 and bool(response.json()["error"])
    if response.status != 200:
        return False
    (found,) = response.json()["predictions"]
    return all(found[key] == expected[key] for key in ("status", "classes")) and bool(
        np.abs(np.subtract(found["probabilities"], expected["probabilities"])).max(initial=0)
        <= TOLERANCE
    )


def run_client(url: str, cases: list[tuple[bytes, Any]], deadline: float, seed: int) -> Tally:
    """Sends each request as soon as the one before is answered."""
    tally, draw, pool = Tally(), random.Random(seed), connect()
    for number in itertools.count(seed):
        if time.monotonic() >= deadline:
            break
        body, expected = draw.choice(cases) if number % 10 else (draw.choice(MALFORMED), None)
        started = time.monotonic()
        try:
            response = pool.request("POST", url, body=body)
        except urllib3.exceptions.HTTPError as error:
            tally.failures.append(str(error))
            break
        if expected is None:
            tally.malformed += 1
        else:
            tally.latencies.append(time.monotonic() - started)
        if not is_right(response, expected):
            tally.failures.append(f"{body[:200]!r} got {response.status} {response.data[:200]!r}")
    return tally


def resident_mib(pid: int) -> float:
    found = re.search(r"VmRSS:\s*(\d+)", pathlib.Path(f"/proc/{pid}/status").read_text())
    return int(found[1]) / 1024 if found else float("nan")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", required=True, help="an export")
    parser.add_argument("--input", required=True, help="a task file")
    parser.add_argument("--clients", type=int, default=16)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--lines", type=int, default=500, help="how many to draw requests from")
    flags = parser.parse_args()
    try:
        bodies = read_bodies(flags.model, flags.input, flags.lines)
    except InputError as error:
        sys.exit(str(error))
    if not bodies:
        sys.exit(f"{flags.input} has no placeholder")

    with start_server(flags.model) as (url, pid), ThreadPoolExecutor(flags.clients) as threads:
        # The right answer is the one that a request gets alone, before there is any load.
        pool, cases, alone = connect(), [], []
        for body in bodies:
            started = time.monotonic()
            response = pool.request("POST", url, body=body)
            alone.append(time.monotonic() - started)
            cases.append((body, response.json()["predictions"][0]))
        memory, started = [resident_mib(pid)], time.monotonic()
        deadline = started + flags.seconds
        clients = [
            threads.submit(run_client, url, cases, deadline, seed) for seed in range(flags.clients)
        ]
        while not all(client.done() for client in clients):
            time.sleep(0.1)
            memory.append(resident_mib(pid))
        seconds = time.monotonic() - started
        tallies = [client.result() for client in clients]

    latencies = [1000 * latency for tally in tallies for latency in tally.latencies]
    failures = [failure for tally in tallies for failure in tally.failures]
    malformed = sum(tally.malformed for tally in tallies)
    median, tail = np.percentile(latencies or [np.nan], [50, 99])
    print(f"one client, {len(cases)} lines: median {1000 * np.median(alone):.1f} ms")
    print(f"{flags.clients} clients, {seconds:.1f} s")
    print(f"requests: {len(latencies)} good, {malformed} malformed, {len(failures)} wrong answers")
    print(f"latency of good requests: median {median:.1f} ms, 99th percentile {tail:.1f} ms")
    print(f"throughput: {len(latencies) / seconds:.0f} good requests a second")
    print(
        f"server memory: {memory[0]:.0f} MiB at the start, {memory[len(memory) // 2]:.0f} in the "
        f"middle, {memory[-1]:.0f} at the end, {max(memory):.0f} at most"
    )
    if failures:
        sys.exit("\n".join(failures[:5]))


if __name__ == "__main__":
    main()
