"""The input pipeline: batches by length, in an order that is a function of the seed alone.

An iterator cannot be checkpointed under every strategy, but a position in this order can: resuming
reads one shard. Every worker forms the same global batches and trains on its own rows of each, so a
run may even go on with another number of workers.
"""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import tensorflow as tf

from tfpronoun.artifacts.job import Job
from tfpronoun.core.config import TrainConfig
from tfpronoun.layers.graph import ids
from tfpronoun.layers.graph.ids import Batch
from trainer import shards
from trainer.mixture import Mixture
from trainer.progress import Position


class Row(NamedTuple):
    """One line in one of its two views."""

    source: np.ndarray
    context: np.ndarray
    target: np.ndarray
    start: int


class GlobalBatch(NamedTuple):
    """The rows of one update, for all replicas."""

    batch: Batch
    start: tf.Tensor  # [batch]: the start token, which tells the two views apart
    position: tf.Tensor  # The `Position` of the batch after this one.


_IDS = tf.TensorSpec([None, None], tf.int32)
BATCH_SPEC = GlobalBatch(
    Batch(_IDS, _IDS, _IDS), tf.TensorSpec([None], tf.int32), tf.TensorSpec([3], tf.int32)
)


def stream(job: Job, position: Position, is_final: bool = False) -> Iterator[GlobalBatch]:
    """Endless batches from `position` on, made ahead of time on another thread."""
    failures: list[Exception] = []

    def generate() -> Iterator[GlobalBatch]:
        try:
            yield from _batches(job, position, is_final)
        except Exception as error:  # tf.data would hand it on as an anonymous OpError.
            failures.append(error)

    yield from tf.data.Dataset.from_generator(generate, output_signature=BATCH_SPEC).prefetch(8)
    raise failures[0]


def _batches(job: Job, position: Position, is_final: bool) -> Iterator[GlobalBatch]:
    config, checksums = job.config.train, shards.checksums(job)
    count = len(checksums)
    first_epoch, first_shard, first_batch = position
    for epoch in itertools.count(first_epoch):
        order = np.random.default_rng([config.seed, epoch]).permutation(count)
        for turn in range(first_shard, count):
            random = np.random.default_rng([config.seed, epoch, turn, 1])
            shard = int(order[turn])
            records = shards.read(job, shard, checksums[shard])
            rows = choose_rows(records, config, job.task.classes, random, is_final)
            batches = batch_by_length(rows, config.batch_size, random)
            for index in range(first_batch, len(batches)):
                yield to_batch(batches[index], (epoch, turn, index + 1))
            first_batch = 0
        first_shard = 0


def choose_rows(
    records: Sequence[shards.Record],
    config: TrainConfig,
    classes: Sequence[str],
    random: np.random.Generator,
    is_final: bool = False,
) -> list[Row]:
    """Draws how often each line stands in this epoch, and its view.

    A translation task has no `classes`: all its lines count alike, in the plain view.
    """
    other_lines, plain_share = (config.other_lines, config.plain_share) if classes else (1.0, 1.0)
    decoder_share = config.decoder_share if classes else 1.0
    groups = np.array([record.group for record in records], int).reshape(-1, 2)
    rates = Mixture(config).weights(groups, is_final)
    by_id = {ids.FIRST_CLASS + k: config.class_rates.get(x, 1) for k, x in enumerate(classes)}
    rates *= [
        max(by_id.get(token, 0) for token in record.target.tolist())
        if record.placeholders
        else other_lines
        for record in records
    ]
    rates *= [config.teacher_weight if len(record.teacher) else 1 for record in records]
    copies = np.ceil(rates - random.random(len(records))).astype(int)  # On average, the rate.
    views = random.random(len(records))
    rows = []
    for record, view, count in zip(records, views, copies, strict=True):
        is_decoded = view < decoder_share
        for _ in range(count):
            if view < decoder_share * plain_share:
                rows.append(Row(record.source, record.context, record.plain, ids.START_PLAIN))
            elif is_decoded or record.placeholders:
                start = ids.START_CLASSES if is_decoded else ids.HEAD_ONLY
                rows.append(Row(*record[:2], _target(record, config, random), start))
    return rows


def _target(record: shards.Record, config: TrainConfig, random: np.random.Generator) -> np.ndarray:
    """At times with classes drawn from the teacher, which on average is a soft label.

    A drawn class is also the decoder's next input, so the words after it are learnt under it too.
    """
    if not len(record.teacher) or random.random() >= config.teacher_share:
        return record.target
    sums = record.teacher.reshape(record.placeholders, -1).cumsum(axis=1)
    drawn = (sums <= random.integers(sums[:, -1:])).sum(axis=1)
    target = record.target.copy()
    target[ids.is_class(target, sums.shape[1])] = ids.FIRST_CLASS + drawn
    return target


def batch_by_length(rows: Sequence[Row], size: int, random: np.random.Generator) -> list[list[Row]]:
    """Sorts by the sentences' length and then, within a few batches, by the context's."""
    rows = [rows[i] for i in random.permutation(len(rows))]
    rows.sort(key=lambda row: max(len(row.target), len(row.source)))
    batches = []
    span = size * min(4, 1 + len(rows) // (16 * size))
    for start in range(0, len(rows), span):
        near = sorted(rows[start : start + span], key=lambda row: len(row.context))
        batches += [near[i : i + size] for i in range(0, len(near), size)]
    return [batches[i] for i in random.permutation(len(batches))]


def to_batch(rows: Sequence[Row], position: Position = (0, 0, 0)) -> GlobalBatch:
    """Pads the rows."""
    *sentences, starts = zip(*rows, strict=True)
    batch = Batch(*map(_pad, sentences))
    return GlobalBatch(batch, np.array(starts, np.int32), np.array(position, np.int32))


def _pad(rows: Sequence[np.ndarray]) -> np.ndarray:
    padded = np.full((len(rows), max(map(len, rows))), ids.PAD, np.int32)
    for into, row in zip(padded, rows, strict=True):
        into[: len(row)] = row
    return padded
