"""The training data as token ids, encoded once and dealt at random into small shards.

Each shard is a sample of the whole corpus, so shuffling one at a time mixes the data well, and
memory does not grow with the corpus. The shards are a cache: if they are deleted, the same ones are
made again. A record is little-endian int32s: five lengths, the number of placeholders and the
group, and then the five arrays.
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

from tfpronoun.artifacts import teacher_scores
from tfpronoun.artifacts.job import Job
from tfpronoun.core.errors import InputError
from tfpronoun.core.example import EARLIER, Example
from tfpronoun.core.io import files, storage
from tfpronoun.data.taskfile import Line
from tfpronoun.layers.graph import ids
from tfpronoun.predictors.families import family_of
from tfpronoun.recurrent.text.reader import Reader
from trainer.corpus import Corpus
from trainer.mixture import Mixture

_FORMAT_VERSION = 2
_LINES_PER_SHARD = 16_384
_OPEN_FILES = 200


class Record(NamedTuple):
    """One training line as ids."""

    source: np.ndarray
    context: np.ndarray
    target: np.ndarray
    plain: np.ndarray
    teacher: np.ndarray
    """The teacher's probabilities in millionths, flattened; empty if it was not asked."""
    placeholders: int
    group: tuple[int, int]
    """See `Mixture`."""


def _path(job: Job, name: int | str) -> str:
    return storage.join(job.folder, "shards", f"{name:05}.ids" if isinstance(name, int) else name)


def _key(job: Job) -> str:
    """A digest of all that the shards depend on."""
    config, train = job.config, job.config.train
    contents = [
        entry["content"] for name in ("train", "teacher") for entry in job.data.get(name, ())
    ]
    inputs = (_FORMAT_VERSION, job.task.classes, getattr(config, "text", None), config.model)
    if train.weights or train.final_weights:
        contents += [entry["ids"] for entry in job.data["train"]]
    drawn = (train.max_length, train.seed, train.weights, train.final_weights)
    return hashlib.sha256(repr((inputs, drawn, contents, job.vocabularies)).encode()).hexdigest()


def checksums(job: Job) -> list[int]:
    """One for each shard."""
    return list(json.loads(storage.read_bytes(_path(job, "index.json")))["checksums"])


def are_current(job: Job) -> bool:
    """Whether the cache is whole, and was made from the job's data and settings."""
    try:
        index = json.loads(storage.read_bytes(_path(job, "index.json")))
        paths = (_path(job, shard) for shard in range(len(index["checksums"])))
        return index["key"] == _key(job) and all(map(storage.exists, paths))
    except (ValueError, KeyError):  # Missing or damaged.
        return False


def write(job: Job, corpus: Corpus, lines: int) -> None:
    """Encodes the corpus, and deals its lines to the shards at random."""
    logging.info("encoding %d lines", lines)
    _write_index(job, None, [])  # It matches no job, and marks the folder as ours.
    shards = -(-lines // _LINES_PER_SHARD)
    sums, kept, scored, groups = [0] * shards, 0, 0, set()
    translates = not job.task.classes
    needed = "a translation" if translates else "a placeholder"
    for first in range(0, shards, _OPEN_FILES):  # One pass, up to three million lines.
        group = range(first, min(first + _OPEN_FILES, shards))
        random = np.random.default_rng(job.config.train.seed)
        dealt = ((int(random.integers(shards)), line, example) for _, line, example in corpus)
        with contextlib.ExitStack() as stack:
            outputs = {n: storage.open_output(_path(job, n), own="job") for n in group}
            streams = {n: stack.enter_context(output) for n, output in outputs.items()}
            for shard, record in _encode(job, (r for r in dealt if r[0] in group), corpus.teacher):
                header = [*map(len, record[:5]), record.placeholders, *record.group]
                data = np.concatenate([header, *record[:5]]).astype("<i4").tobytes()
                streams[shard].write(data)
                sums[shard] = zlib.crc32(data, sums[shard])
                kept += 1
                scored += bool(len(record.teacher))
                groups.update([record.group] if record.placeholders or translates else [])
    limit = f"train.max_length, {job.config.train.max_length} tokens"
    if not groups:
        raise InputError(f"no line with {needed} is within {limit}; raise it", corpus.paths[0])
    if fault := Mixture(job.config.train).fault(groups, needed):
        raise InputError(
            f"{fault}; a pattern covers a whole id, and * is any text", corpus.paths[0]
        )
    if corpus.teacher:
        if not scored:
            raise InputError("the teacher's file has none of these lines", corpus.paths[0])
        logging.info("%d lines have the teacher's probabilities", scored)
    logging.info("%d lines kept; %d are empty or longer than %s", kept, lines - kept, limit)
    _write_index(job, _key(job), sums)


def _write_index(job: Job, key: str | None, sums: list[int]) -> None:
    index = {"format_version": _FORMAT_VERSION, "key": key, "checksums": sums}
    storage.write_bytes(_path(job, "index.json"), json.dumps(index).encode(), own="job")


def _encode(
    job: Job,
    rows: Iterable[tuple[int, Line, Example]],
    teacher: teacher_scores.TeacherScores | None,
) -> Iterator[tuple[int, Record]]:
    reader, mixture = family_of(job.config).reader(job), Mixture(job.config.train)
    class_ids = {name: ids.FIRST_CLASS + k for k, name in enumerate(job.task.classes)}
    longest = job.config.train.max_length + 1  # With END.
    earlier = longest * (reader.context_sentences - 1)
    kept = {n: earlier if n.startswith(EARLIER) else longest for n in reader.context_inputs}
    for batch in files.batched(rows, 1024):
        examples = [example for *_, example in batch]
        sources = _ids(reader, "source", (t for e in examples for t in (e.source, e.context)))
        encoded = {"context": sources} | {
            name: _ids(reader, name, (getattr(example, name) for example in examples))
            for name in ("target", *reader.more_inputs)
        }
        filled = [line.plain_target() if line.classes else "" for _, line, _ in batch]
        plains = _ids(reader, "target", filled, placeholders=False)
        for (shard, line, example), text in zip(batch, filled, strict=True):
            source, target = sources[line.source], encoded["target"][line.target].copy()
            plain = plains[text] if line.classes else target
            places = (target == ids.FIRST_CLASS) & bool(class_ids)
            fits = all(1 < len(row) <= longest for row in (source, target))
            if fits and len(plain) <= longest and places.sum() == len(line.classes):
                target[places] = [class_ids[name] for name in line.classes]
                parts = [encoded[n][getattr(example, n)][-kept[n] :] for n in reader.context_inputs]
                soft = teacher.probabilities.get(teacher_scores.key(example), ()) if teacher else ()
                soft = np.ravel(soft) * 1e6 if len(soft) == len(line.classes) else np.zeros(0)
                arrays = (source, np.concatenate(parts), target, plain, soft)
                yield shard, Record(*arrays, len(line.classes), mixture.group(line.document))


def _ids(
    reader: Reader, name: str, texts: Iterable[str], placeholders: bool = True
) -> dict[str, np.ndarray]:
    """Each distinct text is encoded once: most contexts are the source of the line before."""
    distinct = list(dict.fromkeys(texts))
    encoded = reader.encode(name, tf.constant(distinct, tf.string), placeholders)
    rows = np.split(encoded.values.numpy(), encoded.row_splits.numpy()[1:])
    return dict(zip(distinct, rows, strict=False))


def read(job: Job, shard: int, checksum: int) -> list[Record]:
    """One shard's records."""
    path = _path(job, shard)
    data = storage.read_bytes(path)
    if zlib.crc32(data) != checksum:
        raise InputError("the shard is damaged; delete it and start again", path)
    values = np.frombuffer(data, "<i4")
    records, start = [], 0
    while start < len(values):
        *sizes, placeholders, early, final = values[start : start + 8].tolist()
        start += 8
        parts = []
        for size in sizes:
            parts.append(values[start : start + size])
            start += size
        records.append(Record._make([*parts, placeholders, (early, final)]))
    return records
