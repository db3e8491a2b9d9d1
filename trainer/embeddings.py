"""Starts the embeddings from counts over all the training text, not from chance alone.

A small model reads few sentences, and so meets most nouns too seldom to learn their gender.
Counting reads them all in a minute. A target word is described by the endings of its neighbours
(`la`, `ées`) and by its own stem and ending; a source word, by those of the target words that it is
aligned to. The vectors are a Hellinger PCA of these counts (Lebret and Collobert 2014).
With `pretrained`, each piece's vector in XLM-RoBERTa is added.
"""

import collections
import hashlib
import itertools
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple, cast

import numpy as np
import tensorflow as tf
from absl import logging

from tfpronoun.artifacts.job import Job
from tfpronoun.core.config import Config
from tfpronoun.core.io import storage
from tfpronoun.data.taskfile import Line
from tfpronoun.predictors.families import family_of
from tfpronoun.recurrent.model import Model
from tfpronoun.recurrent.text.reader import Reader
from tfpronoun.recurrent.text.tokenizer import Tokenizer
from tfpronoun.xlmr import pretrained
from tfpronoun.xlmr.encoder import Encoder
from trainer.corpus import Corpus


class _View(NamedTuple):
    """One kind of feature of a target word."""

    offset: int
    """Of the word that is looked at."""
    part: slice
    kept: int
    """How many of the commonest values are counted."""
    weight: float


_ENDING, _STEM = slice(-3, None), slice(5)
_VIEWS = (
    _View(-1, _ENDING, 384, 1.0),
    _View(1, _ENDING, 384, 0.6),
    _View(0, _ENDING, 256, 0.4),
    _View(0, _STEM, 1536, 0.6),
)
_MOST_WORDS, _MOST_LINES = 40_000, 600_000
_LENGTH, _RANDOM_SHARE = 2.8, 0.35
"""Together about the length of a random row."""
_SHORTER_FORM = 0.7
"""What `vache` counts for in `vaches`, whose article shows no gender."""


class _Words:
    """The lower-cased words of one side, as numbers."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = collections.defaultdict(itertools.count().__next__)
        self.rows: list[np.ndarray] = []

    def add(self, sentence: str) -> int:
        words = ["", *sentence.lower().split()]  # The empty word stands between sentences.
        self.rows.append(np.fromiter(map(self.numbers.__getitem__, words), np.int32, len(words)))
        return len(words)


def write(job: Job, corpus: Corpus, lines: int) -> None:
    """Counts, unless the job's cache has the result."""
    if storage.exists(_path(job)):
        return
    logging.info("counting the words' neighbours")
    sample = itertools.islice((line for _, line, _ in corpus), 0, None, lines // _MOST_LINES + 1)
    reader = family_of(job.config).reader(job)
    table = np.concatenate(count_embeddings(sample, reader, _width(job)))
    if job.config.train.embeddings == "pretrained":
        table = _unit(table + _pretrained(reader, _width(job)))
    with storage.open_output(_path(job), own="job") as stream:
        stream.write(table.astype("<f4").tobytes())


def _pretrained(reader: Reader, width: int) -> np.ndarray:
    """For each piece of either side, the mean of XLM-RoBERTa's rows for it, made narrow."""
    encoder = Encoder(pretrained.find_base())
    rows = []
    for name in map(tf.compat.as_str, (*reader.source.names, *reader.target.names)):
        known = encoder.vocabulary.id_of(name)
        pieces = [known] if known else encoder.pieces(name.lstrip("▁"))[0]
        rows.append(encoder.weights.table[pieces or [encoder.mask]].mean(axis=0))
    return _narrowed(_unit(rows - np.mean(rows, axis=0)), width)


def _narrowed(table: np.ndarray, width: int) -> np.ndarray:
    """Along its principal axes, half whitened."""
    variances, axes = np.linalg.eigh(table.T @ table)
    vectors = table @ axes[:, -width:] / np.maximum(variances[-width:], 1e-9) ** 0.25
    return _unit(np.pad(vectors, [(0, 0), (0, width - vectors.shape[1])]))


def _unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)


def assign(job: Job, model: Model) -> None:
    """Mixes what `write` counted into the random rows, which keep pieces that are alike apart."""
    counted = np.frombuffer(storage.read_bytes(_path(job)), "<f4").reshape(-1, _width(job))
    tables = (model.source_embedding.table, model.target_embedding.table)
    for table, rows in zip(tables, np.split(counted, [tables[0].shape[0]]), strict=True):
        kept = np.where(rows.any(axis=1, keepdims=True), _RANDOM_SHARE, 1.0)
        table.assign(kept * table.numpy() + _LENGTH * rows)


def _width(job: Job) -> int:
    return cast(Config, job.config).model.embedding


def _path(job: Job) -> str:
    """Named after all that the counts depend on."""
    inputs = ([entry["bytes"] for entry in job.data["train"]], job.vocabularies, _width(job))
    kind = job.config.train.embeddings
    digest = hashlib.sha256(repr((inputs, job.task.classes, kind)).encode()).hexdigest()[:16]
    return storage.join(job.folder, "shards", f"embeddings-{digest}.f32")


def count_embeddings(lines: Iterable[Line], reader: Reader, width: int) -> list[np.ndarray]:
    """The source's and the target's table. A row has length 1, or is 0 if nothing was counted."""
    source, target, links = _Words(), _Words(), [np.zeros((0, 2), int)]
    starts = np.ones(2, int)
    for line in lines:
        sizes = np.array([source.add(line.source), target.add(line.target)])
        pairs = np.array(re.findall("[0-9]+", line.alignments), int).reshape(-1, 2)
        links.append(pairs[(pairs < sizes - 1).all(axis=1)] + starts)
        starts += sizes
    sources, targets = (np.concatenate(side.rows) for side in (source, target))
    linked = np.concatenate(links)
    places = np.arange(len(targets))
    sides = [
        (_spreader(source, sources, reader.source), sources[linked[:, 0]], linked[:, 1]),
        (_spreader(target, targets, reader.target), targets, places),
    ]
    blocks = []
    for view in _VIEWS:
        names, values = np.unique([word[view.part] for word in target.numbers], return_inverse=True)
        values = np.roll(values[targets], -view.offset)
        ranks = np.argsort(np.argsort(-np.bincount(values, minlength=len(names)), stable=True))
        features = np.minimum(ranks[values], view.kept)  # The last stands for all the rare ones.
        counts = np.concatenate(
            [spread(words, features[at], view.kept + 1) for spread, words, at in sides]
        )
        shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-9)
        blocks.append(view.weight * np.sqrt(shares[:, :-1]))
    table = np.concatenate(blocks, axis=1)
    seen = table.any(axis=1)
    table[seen] -= table[seen].mean(axis=0)
    return np.split(_narrowed(table, width).astype(np.float32), [reader.source.size])


def _spreader(side: _Words, text: np.ndarray, tokenizer: Tokenizer) -> Callable[..., np.ndarray]:
    """From (words, their features, the kinds of them) to `[pieces, features]` counts."""
    words, counts = list(side.numbers), np.bincount(text)
    common = np.argsort(-counts, stable=True)[:_MOST_WORDS].tolist()
    encoded = tokenizer.encode(tf.constant([words[n] for n in common])).to_list()
    shares = collections.defaultdict(list)  # From a word to the pieces that it counts for.
    for number, pieces in zip(common, encoded, strict=True):
        shares[number].append((pieces[:-1], 1.0))
        if len(words[number]) > 3 and (shorter := side.numbers.get(words[number][:-1])):
            shares[shorter].append((pieces[:-1], _SHORTER_FORM * counts[number] / counts[shorter]))

    def spread(numbers: np.ndarray, features: np.ndarray, size: int) -> np.ndarray:
        pairs, times = np.unique(numbers.astype(np.int64) * size + features, return_counts=True)
        bounds = np.searchsorted(pairs, np.arange(len(words) + 1) * size)
        table = np.zeros((tokenizer.size, size), np.float32)
        for number, entries in shares.items():
            own = slice(bounds[number], bounds[number + 1])
            for pieces, share in entries:
                table[np.ix_(np.array(pieces, int), pairs[own] % size)] += share * times[own]
        return table

    return spread
