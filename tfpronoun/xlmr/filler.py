"""Fills a task's placeholders with an `Encoder`: what `MaskedModel` does, without TensorFlow."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from tfpronoun.core.tasks import Task
from tfpronoun.evaluation.decision import normalise
from tfpronoun.xlmr.encoder import Encoder
from tfpronoun.xlmr.layout import Window, lay_out
from tfpronoun.xlmr.lines import Line
from tfpronoun.xlmr.settings import ALIGNING_DEPTH, COMMON_PIECES, SHARPNESS
from tfpronoun.xlmr.spellings import Spellings

_HELD_TOKENS = 16_384
"""So many tokens' states are in memory at once."""


class Filler:
    """`adjust` is `[width + 1, classes]`, with the bias last."""

    def __init__(self, encoder: Encoder, task: Task, adjust: np.ndarray, low_rank: bool) -> None:
        self._encoder, self._adjust = encoder, adjust
        self._spellings = Spellings(task, encoder.vocabulary)
        self._common = COMMON_PIECES if low_rank else encoder.vocabulary.size

    def fill(
        self, lines: Sequence[Line], look: bool = False
    ) -> tuple[np.ndarray, list[np.ndarray]]:
        """Log-probabilities `[placeholders, classes]`, in reading order.

        With `look`, also each placeholder's shares of its line's source tokens: how like their
        states the mask's is.
        """
        spellings = self._spellings
        hidden, neighbours, shares = self._read(lines, look)
        if not len(hidden):
            return np.zeros((0, self._adjust.shape[1])), []
        found = []
        for length, ids in spellings.ids.items():
            wide = (self._widened(line, length) for line in lines)
            found.append(self._shares(hidden if length == 1 else self._read(wide)[0], ids))
        is_joined = np.array([[before in spellings.joiners] for before, _ in neighbours], int)
        elides = np.array([[spellings.elides(after)] for _, after in neighbours], int)
        untuned = np.log(spellings.by_class(np.hstack(found), is_joined, elides, np.maximum))
        return normalise(untuned + hidden @ self._adjust[:-1] + self._adjust[-1]), shares

    def _read(
        self, lines: Iterable[Line], look: bool = False
    ) -> tuple[np.ndarray, list[tuple[int, int]], list[np.ndarray]]:
        """Each mask's top state, the tokens on either side of it, and what `look` asks for."""
        encoder, neighbours, shares = self._encoder, [], []
        hidden = [np.zeros((0, encoder.width), np.float32)]
        depths = [round(ALIGNING_DEPTH * encoder.depth)] * look + [encoder.depth]
        for chunk in self._chunks(lines):
            rows, masks = [w.tokens for _, w in chunk], [w.masks for _, w in chunk]
            if look and depths[0] == encoder.depth:  # `at` would cut these states short too.
                middle = encoder.states(rows)
                top = [states[own] for states, own in zip(middle, masks, strict=True)]
            else:
                found = encoder.states_at(rows, depths, at=masks)
                middle, top = found[0], found[-1]
            hidden += top
            for (line, window), states in zip(chunk, middle, strict=True):
                neighbours += [(window.tokens[c - 1], window.tokens[c + 1]) for c in window.masks]
                if look:
                    shares += list(_similarity(line, window, states))
        return np.concatenate(hidden), neighbours, shares

    def _widened(self, line: Line, length: int) -> Line:
        """With so many masks at each placeholder."""
        counts = np.where(np.equal(line.target, self._encoder.mask), length, 1)
        return line._replace(target=np.repeat(line.target, counts).tolist())

    def _shares(self, hidden: np.ndarray, ids: np.ndarray) -> np.ndarray:
        """`[placeholders, spellings]`, from the states of as many masks as each has pieces."""
        pieces, length = np.unique(ids), ids.shape[1]
        logits = self._encoder.logits(hidden, pieces)
        common = self._encoder.log_total(hidden, self._common)
        total = np.logaddexp.reduce(np.c_[common, logits[:, pieces >= self._common]], axis=1)
        found, columns = logits - total[:, None], np.searchsorted(pieces, ids)
        return np.exp(sum(found[n::length, columns[:, n]] for n in range(length)) / length)

    def _chunks(self, lines: Iterable[Line]) -> Iterator[list[tuple[Line, Window]]]:
        chunk, size = [], 0
        for line in lines:
            for window in lay_out(line, self._encoder.mask):
                chunk.append((line, window))
                if (size := size + len(window.tokens)) >= _HELD_TOKENS:
                    yield chunk
                    chunk, size = [], 0
        if chunk:
            yield chunk


def _similarity(line: Line, window: Window, states: np.ndarray) -> np.ndarray:
    shares = np.zeros((len(window.masks), len(line.source)), np.float32)
    if line.source:
        states = states / np.maximum(np.linalg.norm(states, axis=1, keepdims=True), 1e-6)
        cosines = np.einsum("mw,sw->ms", states[window.masks], states[window.source_columns])
        shares[:, window.source] = np.exp(normalise(SHARPNESS * cosines))
    return shares
