"""For training with Keras' own `fit`: a task file as a dataset, and the fitted model as a job."""

import dataclasses
import os

import keras
import tensorflow as tf

from tfpronoun.artifacts import names
from tfpronoun.artifacts.checkpoint_file import write_checkpoint
from tfpronoun.artifacts.job import Job
from tfpronoun.core.config import RECURRENT
from tfpronoun.core.errors import InputError
from tfpronoun.core.io import files, storage
from tfpronoun.core.io.storage import Path
from tfpronoun.core.limits import OK
from tfpronoun.layers.graph import ids
from tfpronoun.models.pipeline import Pipeline
from tfpronoun.predictors.families import family_of
from tfpronoun.predictors.local import JobPredictor, stored_weights
from trainer.corpus import Corpus
from trainer.progress import Progress
from trainer.validation import PronounValidation, TranslationValidation


def dataset(job: Path, input: Path, *, doc_ids: Path | None = None) -> tf.data.Dataset:
    """Gives the lines of a task file as ids in the vocabulary of `job`, in the file's order.

    Each is `(inputs, target, weights)`, as `fit` takes them after `padded_batch`. The ids of the
    whole file are held in memory.
    """
    opened, pipeline = _open(job)
    task, predictor = opened.task, JobPredictor(opened, pipeline)
    start = ids.START_CLASSES if task.classes else ids.START_PLAIN
    corpus = Corpus(task, [input], doc_ids=[doc_ids])
    corpus.survey()
    parts = []
    for rows in files.batched((row for row in corpus if row[2].source and row[2].target), 1024):
        columns = predictor.columns([example for *_, example in rows])
        batch, statuses = pipeline.read({key: tf.constant(x) for key, x in columns.items()})
        for (path, line, _), status in zip(rows, statuses.numpy(), strict=True):
            if status.decode() != OK:
                raise InputError(status.decode(), path, line.number)
        labels = [task.classes.index(name) for _, line, _ in rows for name in line.classes]
        places = tf.where(ids.is_class(batch.target, len(task.classes)))
        filled = tf.tensor_scatter_nd_add(batch.target, places, tf.constant(labels, tf.int32))
        tokens = (batch.source, batch.context, filled)
        parts.append([tf.RaggedTensor.from_tensor(x, padding=ids.PAD) for x in tokens])

    def example(source: tf.Tensor, context: tf.Tensor, target: tf.Tensor) -> tuple:
        previous = tf.concat([[start], target[:-1]], axis=0)
        inputs = {"source": source, "context": context, "previous": previous}
        is_class = ids.is_class(target, len(task.classes))
        return inputs, target, tf.where(is_class, opened.config.train.class_weight, 1.0)

    sides = tuple(tf.concat(side, axis=0) for side in zip(*parts, strict=True))
    return tf.data.Dataset.from_tensor_slices(sides).map(example)


def save_job(model: keras.Model, job_dir: Path, *, like: Path, dev: Path) -> float:
    """Writes a new job directory with the weights of `model`, which came from the job `like`.

    It scores the model on the task file `dev`, fits its decision rule there, and gives the score.
    """
    job, pipeline = _open(like)
    if not os.fspath(job_dir) or os.path.isfile(job_dir) or storage.list_folder(job_dir):
        raise InputError("this is not a new or an empty folder; give one", job_dir)
    try:
        pipeline.model.set_weights(model.get_weights())
    except ValueError:
        raise InputError("the model has other weights than this job's", like) from None
    corpus = Corpus(job.task, [dev])
    job = dataclasses.replace(job, folder=str(job_dir), data=job.data | {"dev": corpus.survey()})
    validation = PronounValidation if job.task.classes else TranslationValidation
    report = validation(job, pipeline, corpus).run(0, None)
    progress = Progress(decision=report.decision, best_score=report.score)
    arrays = {name: weight.numpy() for name, weight in stored_weights(pipeline.model).items()}
    write_checkpoint(job.checkpoint("best"), arrays, dataclasses.asdict(progress))
    job.write()
    return report.score


def _open(name: Path) -> tuple[Job, Pipeline]:
    job = Job.open(names.folder_of(name))
    if job.config.family != RECURRENT:
        raise InputError("only a recurrent model can be fitted by Keras; use `train`", name)
    return job, family_of(job.config).pipeline(job, job.config.search)
