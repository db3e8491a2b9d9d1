"""How one subtitle file's times map to another's: a rate, and an offset between cuts."""

import bisect
import itertools
from typing import NamedTuple

import numpy as np

_FRAME_RATES = (23.976, 24.0, 25.0)
_RATES = {one / other: (one, other) for one, other in itertools.permutations(_FRAME_RATES, 2)}
_OUTLIER = 1.5
"""Seconds of error past which a point counts no more against a clock."""
_CUT, _DRIFT, _ODD_DRIFT = 5.0, 2.0, 6.0
"""The seconds of error that each must save."""
_MOST_OFFSETS = 200


class Clock(NamedTuple):
    """A source's time is `rate` × the target's + the offset that holds there, in seconds."""

    rate: float = 1.0
    offsets: tuple[float, ...] = (0.0,)
    cuts: tuple[float, ...] = ()
    """The target's times from which the second and later offsets hold."""

    @property
    def frame_rates(self) -> tuple[float, float] | None:
        """The target's and the source's, if usual ones explain the rate."""
        return _RATES.get(self.rate)

    def at(self, time: float) -> float:
        """The source's time for one of the target's."""
        return self.rate * time + self.offsets[bisect.bisect_right(self.cuts, time)]

    def offset(self, times: np.ndarray) -> np.ndarray:
        """The one that holds at each of the target's times."""
        return np.array(self.offsets)[np.searchsorted(self.cuts, times, "right")]


def fit(targets: np.ndarray, sources: np.ndarray) -> Clock:
    """From the times at which the same things are said, in order. Many may be wrong."""
    if not len(targets):
        return Clock()
    rates = {1.0: 0.0} | dict.fromkeys(_RATES, _DRIFT)
    step = min(40, len(targets) // 2 + 1)
    spans = targets[step:] - targets[:-step]
    if (spans > 0).any():
        slope = np.median((sources[step:] - sources[:-step])[spans > 0] / spans[spans > 0])
        rates.setdefault(float(np.clip(slope, 0.7, 1.4)), _ODD_DRIFT + len(targets) / 100)
    fits = [(*_with_rate(rate, targets, sources), cost) for rate, cost in rates.items()]
    return min(fits, key=lambda found: found[1] + found[2])[0]


def _with_rate(rate: float, targets: np.ndarray, sources: np.ndarray) -> tuple[Clock, float]:
    """The best offsets, by Viterbi's algorithm over the commonest ones, and the error left."""
    lags = sources - rate * targets
    values, counts = np.unique(np.round(lags * 4) / 4, return_counts=True)
    offsets = values[np.argsort(-counts, kind="stable")[:_MOST_OFFSETS]]
    costs, steps = np.zeros(len(offsets)), []
    for lag in lags:
        best = costs.argmin()
        steps.append((best, costs > costs[best] + _CUT))
        costs = np.minimum(costs, costs[best] + _CUT) + np.minimum(abs(offsets - lag), _OUTLIER)
    state, starts = costs.argmin(), []
    for k, (best, is_cut) in reversed(list(enumerate(steps))):
        if is_cut[state] or not k:
            starts.append((k, offsets[state]))
            state = best
    cuts = [k for k, _ in starts[::-1]][1:]
    exact = []
    for part, (_, rough) in zip(np.split(lags, cuts), starts[::-1], strict=True):
        near = part[abs(part - rough) < _OUTLIER]
        exact.append(float(np.median(near) if len(near) else rough))
    clock = Clock(rate, tuple(exact), tuple(targets[cuts].tolist()))
    errors = np.minimum(abs(lags - clock.offset(targets)), _OUTLIER)
    return clock, errors.sum() + _CUT * len(cuts)
