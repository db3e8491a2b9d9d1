"""The numbers, names, marks and words that a sentence shares with its translation."""

import collections
from collections.abc import Sequence

import numpy as np

from tfpronoun.checking.pairing import dictionary
from tfpronoun.checking.pairing.lattice import Link
from tfpronoun.checking.pairing.stems import stems

_MOST_LINKS = 4_000
"""To learn from."""
_USUAL_WORDS = 200
"""How common a word usually is counts as much as so many words of the source."""
_SIGNIFICANT = 7.0
"""The log-likelihood ratio from which two words that occur together count as translations."""


class Words:
    """For each word of the targets, the source word that it calls for, and how reliably."""

    def __init__(
        self, sources: Sequence[str], targets: Sequence[str], languages: Sequence[str | None]
    ) -> None:
        ids: dict[str, int] = {}
        sides = [[stems(text) for text in side] for side in (sources, targets)]
        self.sources, self.targets = (
            [np.array([ids.setdefault(s, len(ids)) for s in own], int) for own in side]
            for side in sides
        )
        shared = set().union(*sides[0])
        known = dictionary.entries(shared, set().union(*sides[1]), *languages)
        translations = collections.defaultdict(list)
        for stem, entry in known.items():
            for partner in entry.partners:
                translations[partner].append(ids[stem])
        self._offered = [
            np.array(sorted({k for s in own for k in (ids[s], *translations.get(s, ()))}))
            for own in sides[0]
        ]
        """Each source's own words, and the words of the targets that translate them."""
        self._stride = len(sources) + 8
        sizes = [len(own) for own in self.sources]
        self._before = np.append(0, np.cumsum(sizes))
        words = np.concatenate(self._offered)
        owners = np.repeat(range(len(sources)), [len(own) for own in self._offered])
        self._places = np.sort(np.append(words * self._stride + owners, -self._stride))
        counts = np.bincount(words, minlength=len(ids))
        entries = [known.get(stem, dictionary.UNKNOWN) for stem in ids]
        weights = _USUAL_WORDS * np.array([stem in known for stem in ids])
        expected = weights * np.array([entry.rate for entry in entries])
        self._rate = (counts + 0.2 + expected) / (sum(sizes) + 1 + weights)
        self._usual = np.maximum(
            [_reliability(stem, stem in shared) for stem in ids],
            [entry.reliability for entry in entries],
        )
        self._partner, self._reliable = np.arange(len(ids)), self._usual

    def anchors(self) -> list[tuple[int, int]]:
        """A target and a source, wherever both have a word that is rare in both texts."""
        places: list[dict[int, list[int]]] = [{}, {}]
        for found, side in zip(places, (self.targets, self.sources), strict=True):
            for n, own in enumerate(side):
                for word in own[self._usual[own] > 0].tolist():
                    found.setdefault(word, []).append(n)
        shared = ((own, places[1].get(word, [])) for word, own in places[0].items())
        rare = (both for both in shared if len(both[0]) * len(both[1]) <= 25)
        return list({(j, i) for targets, sources in rare for j in targets for i in sources})

    def misses(self) -> np.ndarray:
        """The evidence against a link of each target, if none of its words has its partner."""
        costs = np.log1p(-self._reliable)
        return np.array([costs[own].sum() for own in self.targets])

    def hits(self, ends: np.ndarray, targets: np.ndarray, most: int) -> np.ndarray:
        """What each target wins back from the 1 to `most` sources before its end: `[most, n]`."""
        useful = [own[self._reliable[own] > 0] for own in self.targets]
        sizes, words = np.array([len(own) for own in useful]), np.concatenate(useful)
        starts, found = np.cumsum(sizes) - sizes, np.zeros((most, len(ends)), np.float32)
        for first in range(0, len(ends), 1 << 14):
            own = targets[part := slice(first, first + (1 << 14))]
            cell, word = _runs(starts[own], sizes[own])
            place = self._partner[word := words[word]] * self._stride + ends[part][cell]
            distance = place - self._places[np.searchsorted(self._places, place) - 1]
            for span in range(1, most + 1):
                near = distance <= span
                end, hit = ends[part][cell[near]], word[near]
                room = self._before[end] - self._before[np.maximum(end - span, 0)]
                luck = -np.expm1(-self._rate[self._partner[hit]] * room)
                gain = np.log1p(self._reliable[hit] / (1 - self._reliable[hit]) / luck)
                found[span - 1, part] = np.bincount(cell[near], gain, len(own))
        return found

    def learn(self, links: Sequence[Link]) -> None:
        """Takes as translations the words that these links join far more often than chance."""
        links = links[:: 1 + len(links) // _MOST_LINKS]
        sources = [np.concatenate([self.sources[n] for n in link.sources]) for link in links]
        targets = [np.concatenate([self.targets[n] for n in link.targets]) for link in links]
        size = len(self._usual)
        both = [(t[:, None] * size + s).ravel() for s, t in zip(sources, targets, strict=True)]
        codes, together = np.unique(np.concatenate(both), return_counts=True)
        word, partner = np.divmod(codes, size)
        rooms = np.repeat([len(own) for own in sources], [len(own) for own in targets])
        seen = np.bincount(np.concatenate(targets), minlength=size)
        room = np.bincount(np.concatenate(targets), rooms, size) / np.maximum(seen, 1)
        luck = -seen[word] * np.expm1(-self._rate[partner] * room[word])

        offered = (np.concatenate([self._offered[n] for n in link.sources]) for link in links)
        met = [
            k for o, t in zip(offered, targets, strict=True) for k in t[(t[:, None] == o).any(1)]
        ]
        chances = seen * np.exp(-self._rate * room)
        beyond = np.maximum(np.bincount(np.array(met, int), minlength=size) - (seen - chances), 0)
        # One occurrence is left out, so that a link does not vouch for itself.
        estimate = (beyond + 3 * self._usual) / (chances + 3)
        reliable = np.where((self._usual > 0) & (seen > 1), estimate, self._usual)
        self._partner = np.arange(size)

        strength = together * np.log(together / luck) - (together - luck)
        share = (together - luck - 1) / (seen[word] - luck + 1)
        is_new = (together > 2) & (strength > _SIGNIFICANT) & (share > reliable[word] + 0.05)
        for k in np.flatnonzero(is_new)[np.argsort(strength[is_new])]:
            self._partner[word[k]], reliable[word[k]] = partner[k], share[k]
        self._reliable = np.clip(reliable, 0, 0.9)


def _reliability(stem: str, is_in_source: bool) -> float:
    """The chance that the source has it too, before anything is learnt."""
    if stem.isdecimal() or stem in "?.":
        return 0.75 if is_in_source else 0.4
    return 0.5 if is_in_source and (len(stem) > 3 or not stem.isalpha()) else 0.0


def _runs(starts: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every index of these runs, after the number of the run that it is in."""
    run = np.repeat(np.arange(len(sizes)), sizes)
    return run, np.arange(len(run)) + (starts - np.cumsum(sizes) + sizes)[run]
