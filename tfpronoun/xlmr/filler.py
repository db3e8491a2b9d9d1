"""Fills a task's placeholders with an `Encoder`: what `MaskedModel` does, without TensorFlow."""

from collections.abc import Iterator, Sequence

import numpy as np

from tfpronoun.core.tasks import Task
from tfpronoun.evaluation.decision import normalise
from tfpronoun.xlmr.encoder import Encoder
from tfpronoun.xlmr.layout import Window, lay_out
from tfpronoun.xlmr.lines import Line
from tfpronoun.xlmr.settings import ALIGNING_DEPTH, COMMON_PIECES, SHARPNESS
from tfpronoun.xlmr.spelling_table import SpellingTable

_HELD_TOKENS = 16_384
"""So many tokens' states are in memory at once."""


class Filler:
    """`adjust` is `[width + 1, classes]`, with the bias last."""

    def __init__(self, encoder: Encoder, task: Task, adjust: np.ndarray, low_rank: bool) -> None:
        self._encoder, self._adjust = encoder, adjust
        self._spellings = SpellingTable(task, encoder.vocabulary.id_of)
        self._common = COMMON_PIECES if low_rank else encoder.vocabulary.size

    def fill(
        self, lines: Sequence[Line], look: bool = False
    ) -> tuple[np.ndarray, list[np.ndarray]]:
        """Log-probabilities `[placeholders, classes]`, in reading order.

        With `look`, also each placeholder's shares of its line's source tokens: how like their
        states the mask's is.
        """
        encoder, hidden, shares = self._encoder, [], []
        before: list[int] = []
        after: list[str] = []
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
                before += [window.tokens[column - 1] for column in window.masks]
                after += [encoder.vocabulary.piece(window.tokens[c + 1]) for c in window.masks]
                if look:
                    shares += list(_similarity(line, window, states))
        if not hidden:
            return np.zeros((0, self._adjust.shape[1])), []
        return self._classify(np.concatenate(hidden), before, after), shares

    def _classify(self, hidden: np.ndarray, before: list[int], after: list[str]) -> np.ndarray:
        ids = np.array(self._spellings.ids)
        logits = self._encoder.logits(hidden, ids)
        common = self._encoder.log_total(hidden, self._common)
        total = np.logaddexp.reduce(np.c_[common, logits[:, ids >= self._common]], axis=1)
        untuned = self._spellings.by_class(np.exp(logits - total[:, None]), before, after)
        return normalise(untuned + hidden @ self._adjust[:-1] + self._adjust[-1])

    def _chunks(self, lines: Sequence[Line]) -> Iterator[list[tuple[Line, Window]]]:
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
