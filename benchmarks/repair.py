"""Times `/v1/repair` for one client, and then holds it to the same answers under load.

python -m benchmarks.repair --source text.en --target text.fr [--minutes 10]

A request is one line of the texts, with the line before it as context.
"""

import argparse
import itertools
import re
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import urllib3

import tfpronoun
from tests import serving
from tfpronoun.core.io import files

_CLIENTS, _LINES = 16, 400
_POOL = urllib3.PoolManager(maxsize=_CLIENTS, retries=False)


def ask(url: str, body: dict[str, Any]) -> tuple[int, Any, float]:
    started = time.monotonic()
    answer = _POOL.request("POST", f"{url}/v1/repair", json=body)
    return answer.status, answer.json().get("target"), time.monotonic() - started


def memory(url: str) -> str:
    text = _POOL.request("GET", f"{url}/metrics").data.decode()
    return f"{float(re.findall(r'(?m)^process_resident_memory_bytes (.*)', text)[0]) / 2**20:,.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--source", required=True)
    parser.add_argument("--target", required=True)
    parser.add_argument("--minutes", type=float, default=10)
    flags = parser.parse_args()
    source, target = (list(files.read_lines(x))[:_LINES] for x in (flags.source, flags.target))
    bodies = [
        {"source": source[n - 1 : n + 1], "target": target[n - 1 : n + 1], "context": 1}
        for n in range(1, len(source))
    ]
    tfpronoun.repair(source[:20], target[:20], task="en-fr")
    started = time.monotonic()
    tfpronoun.repair(source, target, task="en-fr")
    print(f"the lines as one text: {len(source) / (time.monotonic() - started):.0f} a second")
    with serving.served("--task", "en-fr") as server:
        alone = [ask(server.url, body) for body in bodies]
        has_pronoun = [bool(re.search(r"(?i)\b(it|they)\b", line)) for line in source[1:]]
        for name, wanted in (("with", True), ("without", False)):
            own = [x[2] for x, has in zip(alone, has_pronoun, strict=True) if has == wanted]
            print(f"{len(own)} {name} it or they: median {1000 * statistics.median(own):.0f} ms")
        end = time.monotonic() + 60 * flags.minutes

        def client(first: int) -> list[tuple[bool, bool]]:
            outcomes = []
            for k in itertools.takewhile(lambda _: time.monotonic() < end, itertools.count(first)):
                n, is_sound = k % len(bodies), k % 10 > 0
                answer = ask(server.url, bodies[n] | ({} if is_sound else {"treshold": 1}))
                outcomes.append(
                    (is_sound, answer[:2] == (alone[n][:2] if is_sound else (400, None)))
                )
            return outcomes

        with ThreadPoolExecutor(_CLIENTS) as pool:
            clients, sizes = pool.map(client, range(0, 25 * _CLIENTS, 25)), [memory(server.url)]
            for _ in range(4):
                time.sleep(15 * flags.minutes)
                sizes.append(memory(server.url))
            sound, right = zip(*itertools.chain(*clients), strict=True)
    print(f"{_CLIENTS} clients: {sum(sound) / 60 / flags.minutes:.0f} sound requests a second")
    print(f"{right.count(False)} of {len(right):,} answers are wrong; MiB: {', '.join(sizes)}")


if __name__ == "__main__":
    main()
