"""Bootstrap intervals and the paired randomisation test, on a task's official score.

Both work on tallies: arrays `[units, 3, classes]` that hold, for each document (or line), the hits,
the gold count and the predicted count of every class. A score is a function of their sum.
SciPy has both, but it is no dependency, and NumPy needs only these few lines.
"""

import math
import statistics
from collections.abc import Iterator, Sequence

import numpy as np

from tfpronoun.core.tasks import Task

LEVEL = 0.05
SAMPLES = 10_000
_HITS, _GOLD, _PREDICTED = range(3)
_CELLS = 4_000_000
"""Samples × units that are drawn at once."""
SHARE = Task("share", "", "", classes=("all",))
"""Stands for a task where the score is one sum in percent of another: a single class's recall."""


def tally(
    task: Task, units: Sequence[int], gold: Sequence[str], chosen: Sequence[str]
) -> np.ndarray:
    """From each placeholder's unit, numbered from 0, and its two classes."""
    right, predicted = (np.array([task.classes.index(c) for c in x]) for x in (gold, chosen))
    counts, rows = np.zeros((max(units) + 1, 3, len(task.classes))), np.asarray(units)
    np.add.at(counts[:, _HITS], (rows, right), right == predicted)
    np.add.at(counts[:, _GOLD], (rows, right), 1)
    np.add.at(counts[:, _PREDICTED], (rows, predicted), 1)
    return counts


def share_tally(parts: np.ndarray, wholes: np.ndarray) -> np.ndarray:
    """For `SHARE`, from each unit's two sums."""
    return np.stack([parts, wholes, wholes], axis=1)[:, :, None].astype(float)


def gold_counts(counts: np.ndarray) -> np.ndarray:
    """How often the gold has each class."""
    return counts[:, _GOLD].sum(0).astype(int)


def have_same_gold(first: np.ndarray, second: np.ndarray) -> bool:
    """Whether two tallies have the same gold counts in every unit."""
    return np.array_equal(first[:, _GOLD], second[:, _GOLD])


def _per_class(task: Task, sums: np.ndarray) -> np.ndarray:
    hits, gold, predicted = np.moveaxis(sums, -2, 0)
    whole = (gold + predicted) / 2 if task.score == "macro_f1" else gold
    return 100 * np.divide(hits, whole, out=np.zeros_like(hits), where=whole > 0)


def score(task: Task, counts: np.ndarray) -> float:
    """The official score of a tally, in percent."""
    return float(_per_class(task, counts.sum(0)).mean())


def _batches(samples: int, units: int) -> Iterator[range]:
    size = max(1, _CELLS // units)
    return (range(start, min(samples, start + size)) for start in range(0, samples, size))


def _resampled_sums(counts: np.ndarray, samples: int, seed: int) -> Iterator[np.ndarray]:
    units, random = len(counts), np.random.default_rng(seed)
    for batch in _batches(samples, units):
        draws = random.multinomial(units, np.full(units, 1 / units), len(batch))
        yield np.tensordot(draws.astype(float), counts, 1)


def bootstrap(task: Task, systems: Sequence[np.ndarray], samples: int, seed: int) -> np.ndarray:
    """`[samples, systems]`: each system's score on the same draws of units with replacement.

    A class that a draw happens to lack keeps its score on the whole set. Counting it 0, as the
    scorer would, would drag the interval down whenever a class is rare.
    """
    counts = np.stack(systems, axis=1)  # [units, systems, 3, classes]
    observed, scores = _per_class(task, counts.sum(0)), []
    is_known = counts[:, :, _GOLD].sum(0) > 0
    for sums in _resampled_sums(counts, samples, seed):
        is_lost = is_known & (sums[:, :, _GOLD] == 0)
        scores.append(np.where(is_lost, observed, _per_class(task, sums)).mean(-1))
    return np.concatenate(scores)


def interval(draws: np.ndarray) -> tuple[float, float]:
    """The central 95%."""
    low, high = np.quantile(draws, [LEVEL / 2, 1 - LEVEL / 2])
    return float(low), float(high)


def share_interval(counts: np.ndarray, draws: np.ndarray) -> tuple[float, float]:
    """For `SHARE`. Where the draws are all alike, as with no error at all, it is Wilson's."""
    low, high = interval(draws)
    if high - low > 1e-9:
        return low, high
    share, total = score(SHARE, counts) / 100, float(counts[:, _GOLD].sum())
    added = statistics.NormalDist().inv_cdf(1 - LEVEL / 2) ** 2 / total
    reach = math.sqrt(added * share * (1 - share) + added**2 / 4)
    low, high = ((share + added / 2 + step) / (1 + added) for step in (-reach, reach))
    return 100 * max(0.0, min(low, share)), 100 * min(1.0, max(high, share))


def mean_interval(
    units: Sequence[int], values: np.ndarray, samples: int, seed: int
) -> tuple[float, float]:
    """For the mean of one value per placeholder."""
    counts = np.stack([np.bincount(units, values), np.bincount(units)], axis=1)
    sums = np.concatenate(list(_resampled_sums(counts, samples, seed)))
    return interval(sums[:, 0] / sums[:, 1])


def randomisation_test(
    task: Task, first: np.ndarray, second: np.ndarray, samples: int, seed: int
) -> float:
    """The two-sided p of the difference, if either system could have given each unit's answers.

    With few units that differ, every way to swap them is tried, and p is exact.
    """
    changes = (second - first)[~np.isclose(first, second).all((1, 2))]
    if not (units := len(changes)):
        return 1.0
    is_exact = 2**units <= samples
    total, random = 2**units if is_exact else samples, np.random.default_rng(seed)
    observed, as_large = abs(score(task, second) - score(task, first)), 0
    for batch in _batches(total, units):
        if is_exact:
            swaps = (np.array(batch)[:, None] >> np.arange(units)) & 1
        else:
            swaps = random.integers(2, size=(len(batch), units))
        moved = np.tensordot(swaps.astype(float), changes, 1)
        gaps = _per_class(task, second.sum(0) - moved) - _per_class(task, first.sum(0) + moved)
        as_large += int((abs(gaps.mean(-1)) >= observed - 1e-9).sum())
    return as_large / total if is_exact else (as_large + 1) / (total + 1)


def is_hopeless(units: int, samples: int, tests: int) -> bool:
    """Whether even the least p that the test can give fails after Holm's adjustment."""
    return tests * max(2.0 ** (1 - units), 1 / (samples + 1)) >= LEVEL


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjusts for the number of tests, so that the chance of any false alarm stays at the level."""
    adjusted, highest = [0.0] * len(p_values), 0.0
    for rank, index in enumerate(np.argsort(p_values)):
        highest = max(highest, min(1.0, (len(p_values) - rank) * p_values[index]))
        adjusted[index] = highest
    return adjusted
