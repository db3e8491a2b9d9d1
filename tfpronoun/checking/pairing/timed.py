"""Pairs the sentences of subtitles: by content, which shows the clock, and then by both."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tfpronoun.checking.pairing import clock, content
from tfpronoun.checking.pairing.clock import Clock
from tfpronoun.checking.pairing.lattice import Band, Link, Shape

_MARGIN = 4
_NEAR_CUT = 4
"""So many sentences from a cut may lie on its other side."""
_CORRECTION = 6.0
"""The log-likelihood that a clock must gain over the times as they are written."""


class Timed(NamedTuple):
    """A sentence, and when it is shown, in seconds."""

    text: str
    start: float
    end: float


def align(sources: Sequence[Timed], targets: Sequence[Timed]) -> tuple[list[Link], Clock]:
    """Links that cover both lists, which are in order of time."""
    if not sources or not targets:
        return content.unpaired(len(sources), len(targets)), Clock()
    texts = [[one.text for one in side] for side in (sources, targets)]
    spoken, shown = (np.array([one[1:] for one in side]).T for side in (sources, targets))
    aligner = content.Aligner(texts[0], texts[1], content.SENTENCES)

    def search(own: Clock) -> tuple[list[Link], float]:
        times = _Times(spoken, shown, own)
        return aligner.search(times.band, times.evidence)

    def fit(links: list[Link]) -> Clock:
        kept = [link for link in links if link.confidence > 0.3]
        return clock.fit(
            shown[0, [link.targets[0] for link in kept]],
            spoken[0, [link.sources[0] for link in kept]],
        )

    links, _ = aligner.search(aligner.band())
    aligner.learn(links)
    (links, gain), (written, loss) = search(fit(links)), search(Clock())
    if gain - loss < _CORRECTION:
        aligner.learn(written)
        return search(Clock())[0], Clock()
    aligner.learn(links)
    return search(found := fit(links))[0], found


class _Times:
    """The starts and ends of both sides, `[2, sentences]`, on the source's clock."""

    def __init__(self, sources: np.ndarray, targets: np.ndarray, own: Clock) -> None:
        offsets = np.pad(own.offset(targets[0]), _NEAR_CUT, "edge")
        nearby = [offsets[k : k + targets.shape[1]] for k in (0, _NEAR_CUT, 2 * _NEAR_CUT)]
        self.sources = sources
        self.targets = np.array([own.rate * targets + offset for offset in nearby])
        starts = np.maximum.accumulate(sources[0])
        first = np.searchsorted(starts, self.targets[:, 0].min(0))
        last = np.searchsorted(starts, self.targets[:, 0].max(0))
        low, high = np.append(0, first) - _MARGIN, np.append(last, len(starts)) + _MARGIN
        self.band = Band(low, high, len(starts))

    def evidence(self, shape: Shape) -> np.ndarray:
        """From how near the starts are, and the ends. One may be far off, if a cue is missing."""
        total = np.zeros(self.band.size)
        for edge, (sources, targets) in enumerate((shape, (1, 1))):
            spoken = self.sources[edge, np.maximum(self.band.source - sources, 0)]
            shown = self.targets[:, edge, np.maximum(self.band.target - targets, 0)]
            error = abs(shown - spoken).min(0)
            total += np.log(4 * np.exp(-error / 0.4) + 0.5 * np.exp(-error / 2.5) + 0.003)
        return total
