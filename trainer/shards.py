"""The training data as token ids, encoded once and dealt at random into small shards.

Each shard is a sample of the whole corpus, so shuffling one at a time mixes the data well, and
memory does not grow with the corpus. The shards are a cache: if they are deleted, the same ones are
made again. A record is five little-endian int32s (four lengths and the number of placeholders)
followed by the ids of the source, the context, and the target in its two views.
"""

import contextlib
import hashlib
import json
import zlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import tensorflow as tf
from absl import logging

from tfpronoun.inference.job import Job
from tfpronoun.inference.local import tokenizers
from tfpronoun.nn import ids
from tfpronoun.nn.tokenizer import Tokenizer
from tfpronoun.text import files, storage
from tfpronoun.text.errors import InputError
from tfpronoun.text.example import Example
from tfpronoun.text.taskfile import Line
from trainer.corpus import Corpus

_FORMAT_VERSION = 1
_LINES_PER_SHARD = 16_384
_OPEN_FILES = 200


class Record(NamedTuple):
    source: np.ndarray
    context: np.ndarray
    target: np.ndarray
    plain: np.ndarray
    placeholders: int


def _path(job: Job, name: int | str) -> str:
    return storage.join(job.folder, "shards", f"{name:05}.ids" if isinstance(name, int) else name)


def _key(job: Job) -> str:
    """A digest of all that the shards depend on."""
    train = job.config.train
    contents = [entry["content"] for entry in job.data["train"]]
    inputs = (_FORMAT_VERSION, job.task.classes, job.config.text, train.max_length, train.seed)
    return hashlib.sha256(repr((inputs, contents, job.vocabularies)).encode()).hexdigest()


def checksums(job: Job) -> list[int]:
    """One for each shard."""
    return list(json.loads(storage.read_bytes(_path(job, "index.json")))["checksums"])


def are_current(job: Job) -> bool:
    try:
        index = json.loads(storage.read_bytes(_path(job, "index.json")))
        paths = (_path(job, shard) for shard in range(len(index["checksums"])))
        return index["key"] == _key(job) and all(map(storage.exists, paths))
    except (ValueError, KeyError):  # Missing or damaged.
        return False


def write(job: Job, corpus: Corpus, lines: int) -> None:
    logging.info("encoding %d lines", lines)
    storage.remove(_path(job, "index.json"))
    shards = -(-lines // _LINES_PER_SHARD)
    sums, kept, placeholders = [0] * shards, 0, 0
    for first in range(0, shards, _OPEN_FILES):  # One pass, up to three million lines.
        group = range(first, min(first + _OPEN_FILES, shards))
        random = np.random.default_rng(job.config.train.seed)
        dealt = ((int(random.integers(shards)), line, example) for _, line, example in corpus)
        with contextlib.ExitStack() as stack:
            streams = {n: stack.enter_context(storage.open_output(_path(job, n))) for n in group}
            for shard, record in _encode(job, (row for row in dealt if row[0] in group)):
                header = [*map(len, record[:4]), record.placeholders]
                data = np.concatenate([header, *record[:4]]).astype("<i4").tobytes()
                streams[shard].write(data)
                sums[shard] = zlib.crc32(data, sums[shard])
                kept += 1
                placeholders += record.placeholders
    limit = f"train.max_length, {job.config.train.max_length} tokens"
    if not placeholders:
        raise InputError(f"no line with a placeholder is within {limit}; raise it", corpus.paths[0])
    logging.info("%d lines kept; %d are empty or longer than %s", kept, lines - kept, limit)
    index = {"format_version": _FORMAT_VERSION, "key": _key(job), "checksums": sums}
    storage.write_bytes(_path(job, "index.json"), json.dumps(index).encode())


def _encode(job: Job, rows: Iterable[tuple[int, Line, Example]]) -> Iterator[tuple[int, Record]]:
    source_tokenizer, target_tokenizer = tokenizers(job)
    class_ids = {name: ids.FIRST_CLASS + k for k, name in enumerate(job.task.classes)}
    longest = job.config.train.max_length + 1  # With END.
    for batch in files.batched(rows, 1024):
        sources = _ids(source_tokenizer, (t for *_, e in batch for t in (e.source, e.context)))
        targets = _ids(target_tokenizer, (line.target for _, line, _ in batch), placeholders=True)
        filled = [line.plain_target() if line.classes else "" for _, line, _ in batch]
        plains = _ids(target_tokenizer, filled)
        for (shard, line, example), text in zip(batch, filled, strict=True):
            source, target = sources[line.source], targets[line.target].copy()
            plain = plains[text] if line.classes else target
            places = target == ids.FIRST_CLASS
            fits = (
                all(1 < len(row) <= longest for row in (source, target)) and len(plain) <= longest
            )
            if fits and places.sum() == len(line.classes):
                target[places] = [class_ids[name] for name in line.classes]
                context = sources[example.context][-longest:]
                yield shard, Record(source, context, target, plain, len(line.classes))


def _ids(
    tokenizer: Tokenizer, texts: Iterable[str], placeholders: bool = False
) -> dict[str, np.ndarray]:
    """Each distinct text is encoded once: most contexts are the source of the line before."""
    distinct = list(dict.fromkeys(texts))
    encoded = tokenizer.encode(tf.constant(distinct, tf.string), placeholders)
    rows = np.split(encoded.values.numpy(), encoded.row_splits.numpy()[1:])
    return dict(zip(distinct, rows, strict=False))


def read(job: Job, shard: int, checksum: int) -> list[Record]:
    path = _path(job, shard)
    data = storage.read_bytes(path)
    if zlib.crc32(data) != checksum:
        raise InputError("the shard is damaged; delete it and start again", path)
    values = np.frombuffer(data, "<i4")
    records, start = [], 0
    while start < len(values):
        *sizes, placeholders = values[start : start + 5].tolist()
        start += 5
        parts = []
        for size in sizes:
            parts.append(values[start : start + size])
            start += size
        records.append(Record(parts[0], parts[1], parts[2], parts[3], placeholders))
    return records
