"""XLM-RoBERTa on ONNX Runtime, from weights that stay in their file. It needs no TensorFlow."""

import concurrent.futures
import itertools
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeVar

import numpy as np

from tfpronoun.core.io import storage
from tfpronoun.xlmr import steps
from tfpronoun.xlmr.pretrained import VOCABULARY
from tfpronoun.xlmr.vocabulary import CLOSE, MARK, OPEN, Vocabulary
from tfpronoun.xlmr.weights import Arrays, Weights

T = TypeVar("T")
U = TypeVar("U")
Rows = Sequence[Sequence[int]]

_PACK = 384
"""Tokens in one product: enough to pay for reading the matrix, and few enough for the cache."""
_BLOCK = 4_096
"""Rows of the embedding table that a thread has in memory at once."""
_MOST_THREADS = 16


class Encoder:
    """Rows are packed end to end for the products, and each attends to itself: none is padded.

    `vocabulary` is a SentencePiece model to use in place of the folder's.
    """

    open, close = OPEN, CLOSE

    def __init__(self, folder: str, vocabulary: bytes | None = None) -> None:
        self.vocabulary = Vocabulary(
            vocabulary or storage.read_bytes(os.path.join(folder, VOCABULARY))
        )
        self.weights = Weights(folder, self.vocabulary.size)
        self.mask, self.depth = self.vocabulary.mask, len(self.weights.layers)
        self.longest, self.width = self.weights.positions.shape
        self._tuned = self.weights.layers

    def tune(self, tuned: Mapping[str, np.ndarray]) -> None:
        """Takes a checkpoint's arrays, by their names after `model/`."""
        self._tuned = self.weights.tuned_layers(tuned)

    def pieces(self, text: str) -> tuple[list[int], list[tuple[int, int]]]:
        """The ids of a text as it stands, without `open` and `close`, and each one's characters.

        A span leaves out the space before a word, so that of a lone `▁` is empty.
        """
        return self.vocabulary.spans(text.replace(MARK, " "))

    def states(
        self, rows: Rows, depth: int | None = None, tuned: bool = True, at: Rows | None = None
    ) -> list[np.ndarray]:
        """Each row's `[tokens, width]` after `depth` layers, or all. A row has its own marks.

        `at` names each row's wanted places, and saves most of the last layer.
        """
        return self.states_at(rows, [self.depth if depth is None else depth], tuned, at)[0]

    def states_at(
        self, rows: Rows, depths: Sequence[int], tuned: bool = True, at: Rows | None = None
    ) -> list[list[np.ndarray]]:
        """`states` for each of the depths, from one pass. `at` holds only for the greatest."""
        if not all(0 <= depth <= self.depth for depth in depths):
            raise ValueError(f"the depths must be from 0 to {self.depth}, not {depths}")
        if not all(0 < len(row) <= self.longest for row in rows):
            raise ValueError(f"a row must have from 1 to {self.longest} tokens")
        layers = (self._tuned if tuned else self.weights.layers)[: max(depths)]

        def run(pack: slice) -> list[list[np.ndarray]]:
            return self._run(rows[pack], layers, depths, None if at is None else at[pack])

        packs = _side_by_side(run, _packs([len(row) for row in rows]))
        return [[x for pack in packs for x in pack[index]] for index in range(len(depths))]

    def attention(self, rows: Sequence[np.ndarray], layer: int) -> Iterator[np.ndarray]:
        """For each row of a layer's inputs, its pretrained heads' shares, `[heads, from, to]`."""
        arrays, heads = self.weights.layers[layer], self.weights.heads
        x, lengths = np.concatenate(rows), [len(row) for row in rows]

        def project(part: str) -> list[np.ndarray]:
            return _cut(steps.project(part, False)(arrays, x=x), lengths)

        for queries, keys in zip(*_side_by_side(project, ("query", "key")), strict=True):
            yield steps.look(heads, self.width)({}, q=queries, k=keys)

    def logits(self, hidden: np.ndarray, ids: Sequence[int] | np.ndarray) -> np.ndarray:
        """`[n, len(ids)]`: the masked-word head's scores of these ids, for top states."""
        ids = np.asarray(ids, np.int64)
        if not (len(hidden) and len(ids)):
            return np.zeros((len(hidden), len(ids)), np.float32)
        table = {
            "table_weight": self.weights.rows(ids),
            "table_bias": self.weights.output_bias[ids],
        }
        return steps.score()(table, x=self._head(hidden))

    def log_total(self, hidden: np.ndarray, below: int) -> np.ndarray:
        """`[n]`: the logarithm of the softmax's denominator, over the ids below one."""
        x, table, bias = self._head(hidden), self.weights.table[:below], self.weights.output_bias

        def total(start: int) -> np.ndarray:
            block = table[start : start + _BLOCK]
            weights = {"table_weight": block, "table_bias": bias[start : start + len(block)]}
            totals = []
            for first in range(0, len(x), _PACK):
                logits = steps.score()(weights, x=x[first : first + _PACK])
                logits -= (top := logits.max(1, keepdims=True))
                totals.append(top[:, 0] + np.log(np.exp(logits, out=logits).sum(1), dtype=float))
            self.weights.release_table()
            return np.concatenate(totals)

        return np.logaddexp.reduce(_side_by_side(total, range(0, len(table), _BLOCK)))

    def _head(self, hidden: np.ndarray) -> np.ndarray:
        return steps.head()(self.weights.head, x=np.ascontiguousarray(hidden, np.float32))

    def _run(
        self, rows: Rows, layers: list[Arrays], depths: Sequence[int], at: Rows | None
    ) -> list[list[np.ndarray]]:
        lengths = [len(row) for row in rows]
        x = self.weights.rows(np.concatenate(rows))
        x += np.concatenate([self.weights.positions[:length] for length in lengths])
        x = steps.embed()(self.weights.embedded, x=x)
        found = {0: _cut(x, lengths)}
        if at is not None and not layers:
            found[0] = [states[list(places)] for states, places in zip(found[0], at, strict=True)]
        for depth, layer in enumerate(layers, 1):
            x, counts = self._layer(layer, x, lengths, at if depth == len(layers) else None)
            if depth in depths:
                found[depth] = _cut(x, counts)
        return [found[depth] for depth in depths]

    def _layer(
        self, layer: Arrays, x: np.ndarray, lengths: list[int], at: Rows | None
    ) -> tuple[np.ndarray, list[int]]:
        """The next states, and how many each row has."""
        low_rank, counts = "query_up" in layer, lengths
        keys, values = (
            _cut(steps.project(part, low_rank)(layer, x=x), lengths) for part in ("key", "value")
        )
        if at is not None:
            wanted = zip(_cut(x, lengths), at, strict=True)
            x = np.concatenate([row[list(places)] for row, places in wanted])
            counts = [len(places) for places in at]
            if not len(x):
                return x, counts
        queries = _cut(steps.project("query", low_rank)(layer, x=x), counts)
        attend = steps.attend(self.weights.heads, self.width)
        rows = zip(queries, keys, values, strict=True)
        seen = np.concatenate([attend({}, q=q, k=k, v=v) for q, k, v in rows if len(q)])
        return steps.finish(low_rank)(layer, x=x, seen=seen), counts


def _cut(x: np.ndarray, lengths: list[int]) -> list[np.ndarray]:
    return [x[a:b] for a, b in itertools.pairwise([0, *itertools.accumulate(lengths)])]


def _threads() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_THREADS)


def _packs(lengths: list[int]) -> list[slice]:
    """Runs of rows of about one size, and as many for each thread."""
    if not lengths:
        return []
    ends = np.cumsum(lengths)
    count = _threads() * -(-int(ends[-1]) // (_PACK * _threads()))
    middles = ends - np.array(lengths) / 2
    cuts = np.unique(np.searchsorted(middles, np.linspace(0, ends[-1], count + 1))).tolist()
    return list(itertools.starmap(slice, itertools.pairwise(cuts)))


def _side_by_side(function: Callable[[T], U], parts: Sequence[T]) -> list[U]:
    """A thread takes a whole part, so none waits for another between two ops."""
    if len(parts) < 2:
        return list(map(function, parts))
    with concurrent.futures.ThreadPoolExecutor(_threads()) as pool:
        return list(pool.map(function, parts))
