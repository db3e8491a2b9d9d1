"""Reads the probabilities that `predict --format jsonl` wrote."""

import collections
import contextlib

import numpy as np

from tfpronoun.core.errors import InputError
from tfpronoun.core.io import files
from tfpronoun.core.io.manifests import parse_json
from tfpronoun.core.io.storage import Path
from tfpronoun.evaluation.cases import GoldSet


def are_in(path: Path) -> bool:
    """Whether a prediction file is of that kind: no class begins with a brace."""
    with contextlib.closing(iter(line for line in files.read_lines(path))) as lines:
        return next(lines, "").startswith("{")


def read(gold: GoldSet, path: Path) -> np.ndarray:
    """Log-probabilities `[placeholders, classes]`, checked against the gold's lines."""
    wanted = collections.Counter(case.line.number for case in gold.cases)
    rows: list[list[float]] = []
    for number, text in enumerate(files.read_lines(path), 1):
        try:
            entry = parse_json(text)
            shares = [each["probabilities"] for each in entry["placeholders"]]
            found = [[float(each[name]) for name in gold.task.classes] for each in shares]
            line, expected = entry["line"], wanted.pop(entry["line"], 0)
            if not all(0 <= share <= 1 for row in found for share in row):
                raise ValueError
        except (KeyError, TypeError, ValueError):
            cause = f"this is no line that `predict --format jsonl` writes for {gold.task.name}"
            raise InputError(cause, path, number) from None
        if len(found) != expected or (found and gold.cases[len(rows)].line.number != line):
            cause = f"it does not match line {line} of {gold.path}, or its place; check both paths"
            raise InputError(cause, path, number)
        rows += found
    if wanted:
        raise InputError(f"line {min(wanted)} of {gold.path} is missing; predict it again", path)
    return np.log(np.maximum(rows, 1e-300))
