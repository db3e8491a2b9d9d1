"""The paper's two tables, with what it left out: spread, intervals, floors and tests."""

import collections
import dataclasses
import itertools
import statistics
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from tfpronoun.core.io import storage
from tfpronoun.core.io.manifests import write_json
from tfpronoun.core.io.storage import Path
from tfpronoun.evaluation import significance
from tfpronoun.evaluation.report import SCORE_NAMES, bracketed
from tfpronoun.evaluation.scores import Scores
from tfpronoun.workflows.experiment import results
from tfpronoun.workflows.experiment.plan import FORMAT_VERSION, HELD_OUT, Run
from tfpronoun.workflows.experiment.results import Result

_SEED = 1
FILES = {"tables.json": '"missing_runs"', "tables.md": "standard deviation over seeds, and [95%"}
"""Each with words that it always holds."""
_LEGEND = (
    "Mean ± standard deviation over seeds, and [95% interval]. **Bold**: significant after Holm's\n"
    "adjustment for all gains in the table; p is unadjusted. Intervals and p are about these\n"
    "trained models on other documents, not about other seeds."
)


@dataclasses.dataclass
class Cell:
    """A variant on one task. The interval and the test are for the seeds' answers pooled."""

    by_seed: dict[int, float]
    mean: float
    deviation: float | None
    interval: tuple[float, float]
    gain: float | None = None
    """Over the plan's first variant."""
    gain_interval: tuple[float, float] | None = None
    p: float | None = None
    adjusted_p: float | None = None


@dataclasses.dataclass
class Row:
    """A task's line of a table: its test set, the majority class, and each variant."""

    official_score: str
    total: int
    unit: str
    units: int
    absent_classes: tuple[str, ...]
    majority_class: str
    majority_score: float
    majority_accuracy: float
    variants: dict[str, Cell]
    published: dict[str, float]
    """The plan's figures from elsewhere, by variant."""


def write(output: Path, planned: Sequence[Run]) -> str:
    """Writes tables.json and tables.md from the runs that have a result, and gives the latter."""
    variants = list(dict.fromkeys(run.variant for run in planned))
    found = {run.name: results.read(run) for run in planned}
    done = [result for result in found.values() if result]
    missing = [name for name, result in found.items() if not result]
    parts = {part: _table(done, part, variants[0]) for part in HELD_OUT if done}
    report: dict[str, Any] = {"format_version": FORMAT_VERSION, "missing_runs": missing}
    for part, rows in parts.items():
        report[part] = {task: dataclasses.asdict(row) for task, row in rows.items()}
    sections = [s for part, rows in parts.items() for s in _markdown(part, rows, variants)]
    sections.append(_LEGEND)
    if missing:
        sections.append(f"Not yet run: {', '.join(missing)}.")
    text = "\n\n".join(sections) + "\n"
    as_json, as_markdown = (storage.join(output, name) for name in FILES)
    with storage.together():
        write_json(as_json, report)
        storage.write_bytes(as_markdown, text.encode())
    return text


def _table(done: Sequence[Result], part: str, reference: str) -> dict[str, Row]:
    by_task = itertools.groupby(done, lambda result: result.run.data.task.name)
    rows = {task: _row(list(own), part, reference) for task, own in by_task}
    tested = [c for row in rows.values() for c in row.variants.values() if c.p is not None]
    for cell, p in zip(tested, significance.holm([c.p or 0.0 for c in tested]), strict=True):
        cell.adjusted_p = p
    return rows


def _row(done: Sequence[Result], part: str, reference: str) -> Row:
    task = done[0].run.data.task
    tallies: dict[str, dict[int, np.ndarray]] = collections.defaultdict(dict)
    for result in done:
        if not significance.have_same_gold(result.tallies[part], done[0].tallies[part]):
            raise results.other_data(result.run)
        tallies[result.run.variant][result.run.seed] = result.tallies[part]
    pooled = {name: np.mean(list(seeds.values()), axis=0) for name, seeds in tallies.items()}
    drawn = significance.bootstrap(task, list(pooled.values()), significance.SAMPLES, _SEED)
    draws, cells = dict(zip(pooled, drawn.T, strict=True)), {}
    for name, seeds in tallies.items():
        scores = {seed: significance.score(task, counts) for seed, counts in seeds.items()}
        deviation = statistics.stdev(scores.values()) if len(scores) > 1 else None
        mean = statistics.fmean(scores.values())
        cells[name] = Cell(scores, mean, deviation, significance.interval(draws[name]))
    for name in (name for name in cells if reference in cells and name != reference):
        cell = cells[name]
        cell.gain = cell.mean - cells[reference].mean
        cell.gain_interval = significance.interval(draws[name] - draws[reference])
        pair = pooled[reference], pooled[name]
        cell.p = significance.randomisation_test(task, *pair, significance.SAMPLES, _SEED)
    counts = done[0].tallies[part]
    sizes = significance.gold_counts(counts)
    labels = np.repeat(task.classes, sizes).tolist()
    commonest = task.classes[int(sizes.argmax())]
    floor = Scores.count(task, labels, [commonest] * len(labels))
    about = (task.score, floor.total, done[0].units[part], len(counts), floor.absent)
    published = done[0].run.data.published.get(part, {})
    return Row(*about, commonest, floor.official, floor.accuracy, cells, published)


def _markdown(part: str, rows: dict[str, Row], variants: Sequence[str]) -> Iterator[str]:
    scores = " or ".join(dict.fromkeys(SCORE_NAMES[row.official_score] for row in rows.values()))
    yield f"### {part.capitalize()}: {scores}"
    yield _grid(
        ["task", "pronouns", "majority class", *variants],
        [
            [task, f"{row.total:,} in {row.units} {row.unit}s"]
            + [f"{row.majority_score:.1f} ({row.majority_class})"]
            + [_score(row.variants.get(name)) + _published(row, name) for name in variants]
            for task, row in rows.items()
        ],
    )
    if len(variants) > 1:
        yield _grid(
            [f"gain over {variants[0]}", *variants[1:]],
            [[task, *(_gain(r.variants.get(v)) for v in variants[1:])] for task, r in rows.items()],
        )
    for task, row in rows.items():
        if row.absent_classes:
            yield f"Absent from {task}, and counted 0: {', '.join(row.absent_classes)}."


def _score(cell: Cell | None) -> str:
    if cell is None:
        return "–"
    spread = "" if cell.deviation is None else f" ± {cell.deviation:.1f}"
    return f"{cell.mean:.1f}{spread} [{cell.interval[0]:.1f}, {cell.interval[1]:.1f}]"


def _published(row: Row, variant: str) -> str:
    return f" (published: {row.published[variant]:.1f})" if variant in row.published else ""


def _gain(cell: Cell | None) -> str:
    if cell is None or cell.gain_interval is None or cell.adjusted_p is None:
        return "–"
    text = f"{bracketed(cell.gain or 0.0, cell.gain_interval, '+.1f')}, p = {cell.p:.3f}"
    return f"**{text}**" if cell.adjusted_p < significance.LEVEL else text


def _grid(header: list[str], rows: list[list[str]]) -> str:
    cells = ([cell.replace("|", "\\|") for cell in row] for row in (header, *rows))
    first, *rest = (f"| {' | '.join(row)} |" for row in cells)
    return "\n".join([first, "|---" * len(header) + "|", *rest])
