"""Translations with the spans that people marked as errors: reading, checking and counting them.

A folder holds text.en.gz, text.LANG.gz and doc-ids.gz, and errors.jsonl.gz if it has marks.
"""

import collections
import json
import pathlib
import tempfile
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

import tfpronoun
from tfpronoun.core.io import files

_SAMPLES = 2_000


class Row(NamedTuple):
    """One line, with the spans that people marked in it."""

    number: int
    source: str
    target: str
    document: str
    spans: Sequence[dict[str, Any]]


def read(folder: pathlib.Path, language: str) -> list[Row]:
    spans = collections.defaultdict(list)
    if (errors := folder / "errors.jsonl.gz").exists():
        for span in map(json.loads, files.read_lines(errors)):
            spans[span["line"]].append(span)
    names = ("text.en.gz", f"text.{language}.gz", "doc-ids.gz")
    lines = zip(*(files.read_lines(folder / name) for name in names), strict=True)
    return [Row(n, one, other, name, spans[n]) for n, (one, other, name) in enumerate(lines, 1)]


def write(rows: Sequence[Row], folder: str) -> list[pathlib.Path]:
    """The source, the target and the ids."""
    paths = [pathlib.Path(folder, name) for name in ("source", "target", "ids")]
    for column, path in enumerate(paths, 1):
        path.write_text("".join(f"{row[column]}\n" for row in rows), encoding="utf-8")
    return paths


def check(predictor: tfpronoun.Predictor, rows: Sequence[Row], **options: Any) -> tfpronoun.Review:
    with tempfile.TemporaryDirectory() as folder:
        source, target, ids = write(rows, folder)
        return tfpronoun.check(predictor, source, target, doc_ids=ids, **options)


def share(hits: Sequence[tuple[str, bool]]) -> str:
    """With a 95% interval over the source sentences, since one error recurs in many systems."""
    if not hits:
        return "–"
    groups = collections.defaultdict(list)
    for source, is_hit in hits:
        groups[source].append(is_hit)
    sums = np.array([(sum(own), len(own)) for own in groups.values()])
    draws = sums[np.random.default_rng(1).integers(len(sums), size=(_SAMPLES, len(sums)))].sum(1)
    low, high = np.percentile(100 * draws[:, 0] / draws[:, 1], [2.5, 97.5])
    count, total = sums.sum(0)
    return f"{count} of {total}, {100 * count / total:.0f}% [{low:.0f}, {high:.0f}]"


def covers(span: dict[str, Any], finding: tfpronoun.Finding) -> bool:
    return bool(
        span["start"] < finding.column - 1 + len(finding.found) and finding.column <= span["end"]
    )
