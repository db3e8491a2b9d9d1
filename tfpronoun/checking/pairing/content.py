"""Pairs two lists of sentences by their lengths and words, and doubts what does not fit."""

import bisect
import collections
import itertools
import re
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from tfpronoun.checking.pairing import dictionary
from tfpronoun.checking.pairing.lattice import Band, Link, Shape, search
from tfpronoun.checking.pairing.words import Words

SURE = 0.8
"""The confidence below which a pair is doubtful."""
LINES = {
    (1, 1): 0.998,
    (1, 0): 5e-4,
    (0, 1): 5e-4,
    (2, 1): 5e-4,
    (1, 2): 5e-4,
    (3, 1): 2e-6,
    (1, 3): 2e-6,
}
"""How common each shape is in text that is meant to be line-parallel."""
SENTENCES = {
    (1, 1): 0.8,
    (1, 0): 0.04,
    (0, 1): 0.04,
    (2, 1): 0.05,
    (1, 2): 0.05,
    (2, 2): 0.005,
    (3, 1): 0.007,
    (1, 3): 0.007,
}

_LONGEST = 3
_PAD = 5
"""Added to each length, since short sentences vary most."""
_RUNAWAY = 4
"""A line that loops counts as no more than so many times the longest source."""
_FREE = -6.0
"""The log-chance that a translation is so free, or so broken, that its words tell nothing."""
_MOST_DOUBT, _LABEL_DOUBT = 5.0, 0.7
"""What one link can take from the log-odds that the texts around it are related."""
_LABEL = re.compile(r"(?:\S+ ){,3}\S*[^.?!\s]")
"""The title of a button or a heading, which is seldom translated word for word."""
_MARGIN, _WIDEST = 6, 150
"""How many sentences the search strays from the anchors: at least, and at most."""
_MOST_CELLS = 2_000_000
"""Beyond the margin. It bounds the memory for long texts that have no anchors."""
_UNRELATED, _CHANGE = 1e-2, 1e-5
"""The chances that the texts start out unrelated, and that this changes at a given link."""
_STRAY = 3e-4
"""The chance that a single pair among related ones is not, until the text shows more of them."""
_SEEM_STRAY = 0.05
"""So many pairs of a sound but free translation may look like strays."""
_SWAPPED = 0.02
"""The chance that a pair's translation has changed places with some other one."""
_SUSPECTS = 150
"""So many of the pairs that fit worst are tried with each other's translations."""


class Aligner:
    """Each search learns, for the next: the words, the ratio of lengths and the common shapes."""

    def __init__(
        self, sources: Sequence[str], targets: Sequence[str], priors: Mapping[Shape, float]
    ) -> None:
        """Neither list is empty."""
        self._usual, self._priors = priors, priors
        languages = dictionary.languages(sources, targets)
        self._words = Words(sources, targets, languages)
        self._back = Words(targets, sources, languages[::-1]) if all(languages) else None
        self._is_label = [bool(_LABEL.fullmatch(text)) for text in sources]
        lengths = [np.array([len(text) + 1 for text in side]) for side in (sources, targets)]
        lengths[1] = np.minimum(lengths[1], _RUNAWAY * lengths[0].max())
        self._before = [np.append(0, np.cumsum(side)) for side in lengths]
        weight = min(len(sources), len(targets))
        self._ratio = (lengths[1].mean() * weight + 220) / (lengths[0].mean() * weight + 200)
        logs = np.log(lengths[1] + _PAD)
        self._typical, self._spread = (
            logs.mean(),
            np.sqrt((logs.var() * len(logs) + 1) / (len(logs) + 2) + 0.05),
        )

    def band(self) -> Band:
        """Around the rare words that come in the same order in both texts."""
        sources, targets = (len(side) - 1 for side in self._before)
        at, own = np.array([(0, 0), *_chain(self._words.anchors()), (targets, sources)]).T
        rows = np.arange(targets + 1)
        gap = np.clip(np.searchsorted(at, rows, "right") - 1, 0, len(at) - 2)
        slack = np.abs(np.diff(own) - np.diff(at)) + 2 * np.sqrt(np.diff(at))
        widest = min(_WIDEST, _MOST_CELLS // (2 * targets))
        middle, width = np.interp(rows, at, own), _MARGIN + np.minimum(slack, widest)[gap]
        low = np.maximum(middle - width, own[gap] - 2 * _MARGIN)
        return Band(low, np.minimum(middle + width, own[gap + 1] + 2 * _MARGIN), sources)

    def search(
        self, band: Band, times: Callable[[Shape], np.ndarray] | None = None
    ) -> tuple[list[Link], float]:
        """The links, and how well they explain the texts. `times` is further evidence."""
        content = self._evidence(band)
        links, total = search(
            band, self._priors, lambda shape: content[shape] + (times(shape) if times else 0)
        )
        cells = band.cell(*np.array([(link.sources.stop, link.targets.stop) for link in links]).T)
        fits, evidence = self._evidence_back(links), []
        for k, (link, cell) in enumerate(zip(links, cells, strict=True)):
            fits[k] = fits[k] + content[link.shape][cell] if all(link.shape) else 0
            if link.shape == (1, 1) and self._is_label[link.sources[0]]:
                fits[k] = max(fits[k], -_LABEL_DOUBT)
            goes_on = k and not all(link.shape) and links[k - 1].shape == link.shape
            own = fits[k] + max(-3, np.log(self._priors[link.shape]))
            evidence.append(0 if goes_on else max(own, -_MOST_DOUBT))
        chances = _related(evidence)
        if times is None:
            is_pair = np.array([all(link.shape) for link in links]) & (chances > 0.5)
            runs = [shape for shape, _ in itertools.groupby(link.shape for link in links)]
            chances[is_pair] *= _in_place(fits[is_pair], min(map(runs.count, [(1, 0), (0, 1)])))
            single = [k for k in np.argsort(fits) if links[k].shape == (1, 1)][:_SUSPECTS]
            chances[single] *= self._not_swapped([links[k] for k in single], len(links))
        return [
            link._replace(confidence=float(link.confidence * chance))
            for link, chance in zip(links, chances, strict=True)
        ], total

    def learn(self, links: Sequence[Link]) -> None:
        """From the result of a search."""
        if not (sure := [link for link in links if link.confidence >= SURE]):
            return
        self._words.learn(sure)
        if self._back:
            self._back.learn([Link(link.targets, link.sources) for link in sure])
        source = np.diff(self._before[0])[[n for link in sure for n in link.sources]].sum()
        target = np.diff(self._before[1])[[n for link in sure for n in link.targets]].sum()
        self._ratio = (target + 200 * self._ratio) / (source + 200)
        shapes = [link.shape for link in links]
        runs = [s for k, s in enumerate(shapes) if all(s) or not k or s != shapes[k - 1]]
        counts = collections.Counter(runs)
        self._priors = {
            shape: (counts[shape] + 100 * usual) / (len(runs) + 100)
            for shape, usual in self._usual.items()
        }

    def _evidence(self, band: Band) -> dict[Shape, np.ndarray]:
        hits = self._words.hits(band.source, np.maximum(band.target - 1, 0), _LONGEST)
        hits = np.pad(hits, ((0, 0), (0, 1)))
        misses = np.append(0, np.cumsum(self._words.misses()))
        rows = [band.cell(band.source, band.target - back) for back in range(_LONGEST)]
        found = {}
        for shape in filter(all, self._priors):
            sources, targets = shape
            words = sum(hits[sources - 1, row] for row in rows[:targets])
            words = words + _last(misses, band.target, targets)
            words = np.logaddexp(words, _FREE * targets)
            found[shape] = (words + self._lengths(band.source, band.target, shape)).astype(
                np.float32
            )
        return found

    def _evidence_back(self, links: Sequence[Link]) -> np.ndarray:
        """For each link, whether the words of its sources are found in its targets."""
        if not self._back:
            return np.zeros(len(links))
        owners, ends, spans = np.repeat(
            [(k, link.targets.stop, len(link.targets)) for k, link in enumerate(links)],
            [len(link.sources) for link in links],
            axis=0,
        ).T
        sources = np.arange(len(owners))
        words = self._back.hits(ends, sources, _LONGEST)[spans - 1, sources] + self._back.misses()
        return np.bincount(owners, np.logaddexp(words, _FREE), len(links))

    def _not_swapped(self, links: Sequence[Link], count: int) -> np.ndarray:
        """For each of these pairs of `count`, the chance that no exchange of targets is right."""
        sources = np.repeat([link.sources[0] for link in links], len(links)).astype(int)
        targets = np.tile([link.targets[0] for link in links], len(links)).astype(int)
        fits = self._lengths(sources + 1, targets + 1, (1, 1))
        for words, one, other in ((self._words, sources, targets), (self._back, targets, sources)):
            if words:
                fits += np.logaddexp(
                    words.hits(one + 1, other, 1)[0] + words.misses()[other], _FREE
                )
        gains = (square := fits.reshape(len(links), len(links))) - np.diag(square)
        odds = np.exp(np.minimum(gains + gains.T, 50)).sum(1) - 1
        return 1 / (1 + odds * _SWAPPED / count)

    def _lengths(self, sources: np.ndarray, targets: np.ndarray, shape: Shape) -> np.ndarray:
        """As Gale and Church (1993), but with room for free translations, and against chance."""
        expected = self._ratio * _last(self._before[0], sources, shape[0]) + _PAD
        length = _last(self._before[1], targets, shape[1]) + _PAD
        error, spread = np.log(length / expected), np.sqrt(0.012 + 1.2 / expected)
        related = 0.88 * _normal(error, spread) + 0.12 * _normal(error, spread + 0.4)
        usual = np.log(length / shape[1]) - self._typical
        return np.log(0.01 + related / (_normal(usual, self._spread / np.sqrt(shape[1])) + 0.05))


def align(
    sources: Sequence[str], targets: Sequence[str], priors: Mapping[Shape, float]
) -> list[Link]:
    """Links that cover both lists, in order."""
    if not sources or not targets:
        return unpaired(len(sources), len(targets))
    aligner = Aligner(sources, targets, priors)
    aligner.learn(aligner.search(band := aligner.band())[0])
    return aligner.search(band)[0]


def unpaired(sources: int, targets: int) -> list[Link]:
    """Each on its own."""
    links = [Link(range(n, n + 1), range(0)) for n in range(sources)]
    return links + [Link(range(sources, sources), range(n, n + 1)) for n in range(targets)]


def _last(before: np.ndarray, ends: np.ndarray, count: int) -> np.ndarray:
    return before[ends] - before[np.maximum(ends - count, 0)]


def _normal(error: np.ndarray, spread: np.ndarray | float) -> np.ndarray:
    return np.exp(-0.5 * (error / spread) ** 2) / (spread * np.sqrt(2 * np.pi))


def _chain(anchors: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The longest rising sequence, without the anchors that neither neighbour bears out."""
    anchors = sorted(anchors, key=lambda anchor: (anchor[0], -anchor[1]))
    ends: list[int] = []
    before: list[int | None] = []
    for k, (_, source) in enumerate(anchors):
        length = bisect.bisect_left(ends, source, key=lambda end: anchors[end][1])
        before.append(ends[length - 1] if length else None)
        ends[length : length + 1] = [k]
    chain, last = [], ends[-1] if ends else None
    while last is not None:
        chain.append(anchors[last])
        last = before[last]
    chain.reverse()
    steps = np.abs(np.diff([source - target for target, source in chain]))
    return [anchor for k, anchor in enumerate(chain[1:-1]) if max(steps[k : k + 2]) <= 3]


def _in_place(fits: np.ndarray, displaced: int) -> np.ndarray:
    """For each pair, the chance that it is no stray. Where many are, each must fit better.

    `displaced` counts the places where a source, and elsewhere a target, was left alone.
    """
    ratios, share = np.exp(np.minimum(fits, 20)), 0.1
    for _ in range(10):
        strays = share / (share + (1 - share) * ratios)
        excess = strays.sum() + displaced - max(1, _SEEM_STRAY * len(fits))
        share = _STRAY + max(0, excess) / (len(fits) + displaced + 1)
    return 1 - strays


def _related(evidence: Sequence[float]) -> np.ndarray:
    """For each link, the chance that it lies in a stretch where the texts are translations."""
    ratios = np.exp(np.minimum(evidence, 8))

    def odds(ratios: np.ndarray, current: float) -> np.ndarray:
        found = []
        for ratio in ratios.tolist():
            found.append(current)
            current = (current * ratio + _CHANGE) / (1 + _CHANGE * current * ratio)
        return np.array(found)

    both = odds(ratios, 1 / _UNRELATED) * ratios * odds(ratios[::-1], 1.0)[::-1]
    return both / (1 + both)
