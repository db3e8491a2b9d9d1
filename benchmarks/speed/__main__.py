"""Measures tfpronoun against OpenNMT-tf. Run it while nothing else runs. See docs/results.md."""

import argparse
import functools
import json
import os
import pathlib
import platform
import sys
import tempfile
from collections.abc import Iterator
from typing import Any

import numpy as np

import tfpronoun
from benchmarks.speed import commands, contest
from benchmarks.speed.contest import ratios, spread
from benchmarks.speed.protocol import in_round
from tfpronoun.artifacts.job import Job
from tfpronoun.core.config import Config
from tfpronoun.core.process import runtime
from tfpronoun.data.taskfile import read_task_file, with_context

PARTS = ("cpu", "paper", "search", "start", "growth")
PEERS = ("peer", "narrowed peer")
_BATCHES = {"cpu": 30, "paper": 3}  # A few seconds a round on two cores.
_SEARCHES: dict[str, dict[str, Any]] = {
    "exact": {"exact": True, "head_share": 0},
    "pruned": {"head_share": 0},
    "default": {},
    "head alone": {"head_share": 1},
}

Row = tuple[str, str, dict[str, float]]


def parse_flags() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    path: dict[str, Any] = {"required": True, "type": os.path.abspath}
    parser.add_argument("--train", **path, help="a task file of 50,000 real lines or more")
    parser.add_argument("--test", **path, help="the task file that the searches are timed on")
    parser.add_argument("--model", **path, help="a job that --config cpu has trained")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--gpu", action="store_true", help="use the first GPU; by default none")
    parser.add_argument("--json", metavar="FILE", help="write all measurements there too")
    parser.add_argument("--peer-venv", type=pathlib.Path, default=contest.ROOT / ".venv-peer")
    return parser.parse_args()


class Benchmark:
    def __init__(self, flags: argparse.Namespace, folder: pathlib.Path) -> None:
        self.flags, self.folder, self.job = flags, folder, Job.open(flags.model)
        self.measured: dict[str, Any] = {}

    def hold(self, part: str, peer: dict[str, Any], ours: dict[str, dict[str, Any]]) -> Any:
        python = contest.install_peer(self.flags.peer_venv)
        entrants = {name: (python, "peer", peer | {"narrow": name != "peer"}) for name in PEERS}
        entrants |= {name: (sys.executable, "ours", spec) for name, spec in ours.items()}
        results = self.measured[part] = contest.hold(entrants, self.flags.rounds)
        if self.flags.gpu and (idle := [n for n, r in results.items() if r.get("gpus") == 0]):
            sys.exit(f"{idle[0]} sees no GPU; the peer's TensorFlow needs CUDA 11.8 and cuDNN 8.6")
        for name, result in results.items():
            yield f"{part}, {name}: tracing", "s", spread([result["tracing_seconds"]])
            if "weights" in result:
                yield f"{part}, {name}: weights", "M", spread([result["weights"] / 1e6])

    def training(self, size: str) -> Iterator[Row]:
        from benchmarks.speed import workload

        count = _BATCHES[size] * (10 if self.flags.gpu else 1)
        spec = workload.training(
            self.folder, size, self.job.task, self.flags.train, count * (self.flags.rounds + 1)
        )
        spec["batches_a_round"] = count
        variants = {
            name: spec | {"settings": [f"model.variant={name}", *workload.LIKE_THE_PEER]}
            for name in ("baseline", "dgcm")
        }
        yield from self.hold(size, spec, variants | {"ceiling": {"work": "ceiling"}})
        results = self.measured[size]

        def rates(amounts: list[int], name: str) -> list[float]:
            rounds = enumerate(results[name]["seconds"], 1)
            return [sum(in_round(amounts, spec, turn)) / seconds for turn, seconds in rounds]

        ceiling = [results["ceiling"]["operations"] / s for s in results["ceiling"]["seconds"]]
        yield f"{size}: ceiling", "GFLOPS", spread([rate / 1e9 for rate in ceiling])
        peers = {peer: rates(spec["tokens"], peer) for peer in PEERS}
        for peer, theirs in peers.items():
            yield f"{size}, {peer}", "tokens/s", spread(theirs)
        for name in variants:
            ours, useful = rates(spec["tokens"], name), rates(results[name]["operations"], name)
            yield f"{size}, {name}", "tokens/s", spread(ours)
            for peer, theirs in peers.items():
                yield f"{size}, {name}", f"× {peer}", spread(ratios(ours, theirs))
            yield f"{size}, {name}", "of ceiling", spread(ratios(useful, ceiling))

    def search(self) -> Iterator[Row]:
        from benchmarks.speed import workload

        config = self.job.config
        if not (isinstance(config, Config) and config.model.head and config.search.margin):
            sys.exit("--model must have a class head and a search.margin, as --config cpu gives")
        spec = workload.scoring(self.folder, self.job, self.flags.test)
        ours = {"work": "search", "job": self.flags.model, "input": self.flags.test}
        searches = {name: ours | {"options": own} for name, own in _SEARCHES.items()}
        yield from self.hold("search", spec, searches)
        seconds = {name: result["seconds"] for name, result in self.measured["search"].items()}
        for name, times in seconds.items():
            yield f"search, {name}", "pronouns/s", spread([spec["placeholders"] / s for s in times])
            for peer in PEERS if name in searches else ():
                yield f"search, {name}", f"× {peer}", spread(ratios(seconds[peer], times))
        lines = read_task_file(self.flags.test, labels="ignored")
        examples = [example for _, example in with_context(lines)]
        exact, pruned = (
            np.concatenate(tfpronoun.load(self.flags.model, **own).log_probabilities(examples))
            for own in (_SEARCHES["exact"], _SEARCHES["pruned"])
        )
        changed = 100 * np.mean(exact.argmax(axis=1) != pruned.argmax(axis=1))
        yield "search, pruned: choices changed", "%", spread([float(changed)])

    @functools.cached_property
    def export(self) -> str:
        return tfpronoun.export(self.flags.model, self.folder / "export")

    def start(self) -> Iterator[Row]:
        flags, task = self.flags, self.job.task.name
        times = commands.start_up(self.folder, self.export, task, flags.test, flags.rounds)
        yield from ((name, "s", value) for name, value in times.items())

    def growth(self) -> Iterator[Row]:
        grown = self.measured["growth"] = commands.growth(
            self.folder, self.export, self.job.task.name, self.flags.train, 5000
        )
        for name in ("predict", "prepare"):
            (fixed, _), small, large = grown[name]
            label = f"{name}, ten times the input"
            yield label, "× time", spread([large[0] / small[0]])
            yield label, "× net time", spread([(large[0] - fixed) / (small[0] - fixed)])
            yield label, "× memory", spread([large[1] / small[1]])


def main() -> None:
    flags, rows = parse_flags(), []
    os.environ["CUDA_VISIBLE_DEVICES"] = "0" if flags.gpu else ""
    runtime.start_tensorflow()
    with tempfile.TemporaryDirectory() as folder:
        benchmark = Benchmark(flags, pathlib.Path(folder))
        for part in flags.parts:
            measure = benchmark.training(part) if part in _BATCHES else getattr(benchmark, part)()
            for name, unit, value in measure:
                low, high = value["min"], value["max"]
                extent = f"({low:,.2f} to {high:,.2f})" if low < high else ""
                print(f"{name:<36}{value['median']:>12,.2f} {unit:<17}{extent}", flush=True)
                rows.append({"name": name, "unit": unit, **value})
    if flags.json:
        machine = {"platform": platform.platform(), "cores": os.cpu_count(), "gpu": flags.gpu}
        report = {"machine": machine, "rows": rows, "measured": benchmark.measured}
        pathlib.Path(flags.json).write_text(json.dumps(report, indent=2) + "\n")


if __name__ == "__main__":
    main()
