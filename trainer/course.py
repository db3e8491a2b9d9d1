"""What the training loop is given: a model, its batches, and the way to score it."""

import dataclasses
import functools
from collections.abc import Callable, Iterator, Mapping
from typing import Any, Protocol

import keras

from tfpronoun.artifacts.job import Job
from tfpronoun.core.config import TrainConfig
from tfpronoun.core.io import schema
from tfpronoun.core.io.storage import Path
from tfpronoun.models.network import Network
from tfpronoun.predictors.families import family_of
from trainer import batches, embeddings
from trainer.cluster import Cluster
from trainer.corpus import Corpus
from trainer.parent import start_from
from trainer.progress import Position
from trainer.summaries import Summaries
from trainer.validation import PronounValidation, Report, TranslationValidation


class Scorer(Protocol):
    """Scores the model in training on its dev set."""

    metric: str

    def run(self, step: int, summaries: Summaries | None) -> Report:
        """Scores the weights as they are now, and adds to the summaries."""


@dataclasses.dataclass(frozen=True)
class Course:
    """One run. Its checkpoints go below `folder`."""

    folder: str
    config: TrainConfig
    settings: Mapping[str, Any]
    """By dotted key, for the log and for TensorBoard."""
    model: Network
    stream: Callable[[Position, bool], Iterator[batches.GlobalBatch]]
    """Endless batches from a position on. The flag asks for the final mixture."""
    validation: Scorer
    start: Callable[[], None] = lambda: None
    """Gives the model its first weights, unless a checkpoint is resumed."""


def job_course(job: Job, cluster: Cluster, dev: Corpus, init_from: Path | None) -> Course:
    """The run of a job directory whose vocabularies and shards are ready."""
    keras.utils.set_random_seed(job.config.train.seed)
    with cluster.strategy.scope():
        pipeline = family_of(job.config).pipeline(job, job.config.search)

    def start() -> None:
        if init_from:
            start_from(Job.open(init_from), pipeline.model, job.task.classes)
        elif job.config.train.embeddings != "random":
            embeddings.assign(job, pipeline.model)

    kind = PronounValidation if job.task.classes else TranslationValidation
    settings = {"task": job.task.name, **schema.flatten(job.config)}
    stream, validation = functools.partial(batches.stream, job), kind(job, pipeline, dev)
    return Course(job.folder, job.config.train, settings, pipeline.model, stream, validation, start)
