"""The likeliest way to pair two sequences in order, within a band, and the chance of each pair."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

Shape = tuple[int, int]
"""How many sources and how many targets make one link."""


class Link(NamedTuple):
    """Sources and targets that go together. One of the two may be empty."""

    sources: range
    targets: range
    confidence: float = 0.0
    """The chance that each target translates one of these sources."""

    @property
    def shape(self) -> Shape:
        """The number of sources and of targets."""
        return len(self.sources), len(self.targets)


class Band:
    """The cells that are searched. At a cell, so many sources and targets have been used."""

    def __init__(self, low: np.ndarray, high: np.ndarray, sources: int) -> None:
        """`low` and `high` bound the sources for each number of targets, from none to all."""
        low, high = (np.clip(bound, 0, sources).astype(int) for bound in (low, high))
        low[0], high[-1] = 0, sources
        self.low = np.minimum.accumulate(low[::-1])[::-1]
        self.high = np.maximum.accumulate(np.maximum(high, np.append(self.low[1:], sources)))
        widths = self.high - self.low + 1
        self.rows = np.append(0, np.cumsum(widths))
        self.target = np.repeat(np.arange(len(widths)), widths)
        self.size = len(self.target)
        self.source = np.arange(self.size) - (self.rows[:-1] - self.low)[self.target]

    def cell(self, source: np.ndarray, target: np.ndarray) -> np.ndarray:
        """Its index, or `size` outside the band."""
        row = np.maximum(target, 0)
        is_inside = (target >= 0) & (self.low[row] <= source) & (source <= self.high[row])
        return np.where(is_inside, self.rows[row] + source - self.low[row], self.size)


def search(
    band: Band, priors: Mapping[Shape, float], evidence: Callable[[Shape], np.ndarray]
) -> tuple[list[Link], float]:
    """The best path, and the log-likelihood of all paths.

    `evidence` gives the log-likelihood ratio of a link of that shape that ends at each cell.
    """
    shapes = [shape for shape in priors if shape != (1, 0)]
    scores = np.zeros((len(shapes), band.size), np.float32)
    before = np.zeros((len(shapes), band.size), np.int32)
    for k, shape in enumerate(shapes):
        scores[k] = np.log(priors[shape]) + (evidence(shape) if all(shape) else 0)
        before[k] = band.cell(band.source - shape[0], band.target - shape[1])
    skips = np.log(priors[1, 0]) * band.source
    best = _forward(np.maximum, band, scores, before, skips)
    links = _trace(band, shapes, scores, before, best)
    forward = _forward(np.logaddexp, band, scores, before, skips)
    backward = _backward(band, scores, before, skips) - (total := forward[-2])

    spans = [(link.sources.start, link.sources.stop) for link in links for _ in link.targets]
    first, last = np.array(spans).reshape(-1, 2).T
    chances = np.zeros(len(spans))
    for k, (sources, targets) in enumerate(shapes):
        chance = np.exp(forward[before[k]] + scores[k] + backward[:-1])
        cells = np.flatnonzero(chance > 1e-6)
        for back in range(1, targets + 1 if sources else 0):
            own, end = band.target[cells] - back, band.source[cells]
            overlaps = (end > first[own]) & (end - sources < last[own])
            chances += np.bincount(own, chance[cells] * overlaps, len(spans))
    return [
        link._replace(confidence=min(1.0, *chances[link.targets])) if all(link.shape) else link
        for link in links
    ], total


def _forward(
    add: np.ufunc, band: Band, scores: np.ndarray, before: np.ndarray, skips: np.ndarray
) -> np.ndarray:
    """Skipping a source stays within a row, so a running sum does it for the whole row."""
    totals = np.full(band.size + 1, -np.inf)
    totals[: band.rows[1]] = skips[: band.rows[1]]
    for row in map(slice, band.rows[1:-1], band.rows[2:]):
        arriving = add.reduce(totals[before[:, row]] + scores[:, row])
        totals[row] = add.accumulate(arriving - skips[row]) + skips[row]
    return totals


def _backward(band: Band, scores: np.ndarray, before: np.ndarray, skips: np.ndarray) -> np.ndarray:
    totals = np.full(band.size + 1, -np.inf)
    totals[-2] = 0
    for row in map(slice, band.rows[-2::-1], band.rows[:0:-1]):
        totals[row] = np.logaddexp.accumulate((totals[row] + skips[row])[::-1])[::-1] - skips[row]
        np.logaddexp.at(totals, before[:, row], totals[row] + scores[:, row])
    return totals


def _trace(
    band: Band, shapes: list[Shape], scores: np.ndarray, before: np.ndarray, best: np.ndarray
) -> list[Link]:
    links, cell = [], band.size - 1
    while cell:
        source, target = int(band.source[cell]), int(band.target[cell])
        ways = best[before[:, cell]] + scores[:, cell]
        k = ways.argmax()
        shape, cell = (
            (shapes[k], before[k, cell]) if ways[k] > best[cell] - 1e-5 else ((1, 0), cell - 1)
        )
        links.append(Link(range(source - shape[0], source), range(target - shape[1], target)))
    return links[::-1]
