"""The sentences that both contestants get, as the same batches of the same ids."""

import dataclasses
import itertools
import pathlib
from typing import Any

import numpy as np
import tensorflow as tf

from benchmarks.speed import protocol
from tfpronoun.artifacts.config_file import load_config
from tfpronoun.artifacts.job import Job
from tfpronoun.core.io import files
from tfpronoun.core.tasks import Task
from tfpronoun.data.taskfile import read_task_file, with_context
from tfpronoun.layers.graph import ids
from tfpronoun.predictors.families import family_of
from trainer import batches, staging
from trainer.corpus import Corpus

LIKE_THE_PEER = ["model.head=null", "train.decoder_share=1", "train.precision=float32"]
_PEER_SCORING_ROWS = 64


def training(folder: pathlib.Path, name: str, task: Task, path: str, count: int) -> dict[str, Any]:
    """Writes `count` batches from the trainer's own input pipeline, and describes them."""
    config, corpus = load_config(name, LIKE_THE_PEER), Corpus(task, [path])
    data = {"train": corpus.survey(), "dev": []}
    staging.set_up(Job(str(folder / name), task, config, {}, data), corpus)
    job = Job.open(folder / name)
    steps = itertools.islice(batches.stream(job, (0, 0, 0)), count)
    chosen = [{key: x.numpy() for key, x in step.batch._asdict().items()} for step in steps]
    protocol.write_batches(str(folder / f"{name}.npz"), chosen)
    return describe(job) | {
        "work": "train",
        "config": name,
        "batches": str(folder / f"{name}.npz"),
        "tokens": [int(np.count_nonzero(batch["target"])) for batch in chosen],
    }


def scoring(folder: pathlib.Path, job: Job, path: str) -> dict[str, Any]:
    """For the peer: one whole sentence per class and placeholder, batched by length."""
    reader = family_of(job.config).reader(job)
    lines = read_task_file(path, labels="ignored", quiet=True)
    examples = [example for _, example in with_context(lines) if example.placeholders]
    sources = reader.source.encode(tf.constant([e.source for e in examples])).to_list()
    targets = reader.target.encode(tf.constant([e.target for e in examples]), True).to_list()
    rows = [
        batches.Row(
            np.array(source), np.array([ids.END]), np.array([*target[:at], k, *target[at + 1 :]]), 0
        )
        for source, target in zip(sources, targets, strict=True)
        for at, token in enumerate(target)
        if token == ids.FIRST_CLASS
        for k in range(ids.FIRST_CLASS, ids.FIRST_CLASS + len(job.task.classes))
    ]
    rows.sort(key=lambda row: len(row.target))
    chosen = [
        batches.to_batch(part).batch._asdict() for part in files.batched(rows, _PEER_SCORING_ROWS)
    ]
    protocol.write_batches(str(folder / "scoring.npz"), chosen)
    placeholders = sum(example.placeholders for example in examples)
    return describe(job) | {
        "work": "score",
        "batches": str(folder / "scoring.npz"),
        "placeholders": placeholders,
    }


def describe(job: Job) -> dict[str, Any]:
    reader = family_of(job.config).reader(job)
    train = job.config.train
    return {
        "model": dataclasses.asdict(job.config.model),
        "vocabulary": {"source": reader.source.size, "target": reader.target.size},
        "classes": len(job.task.classes),
        "dropout": train.dropout,
        "optimizer": train.optimizer,
        "learning_rate": train.learning_rate,
    }
