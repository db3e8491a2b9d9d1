"""Runs a job directory's model in this process."""

import tensorflow as tf

from tfpronoun.config import SearchConfig
from tfpronoun.inference.job import WEIGHTS, Job
from tfpronoun.inference.signature import Arrays, Function, LocalPredictor, Texts
from tfpronoun.nn.layers import named_weights
from tfpronoun.nn.model import Model
from tfpronoun.nn.pipeline import Pipeline
from tfpronoun.nn.signatures import trace
from tfpronoun.nn.tokenizer import Tokenizer
from tfpronoun.nn.variants import VARIANTS
from tfpronoun.text.errors import InputError
from tfpronoun.text.tasks import Task


def tokenizers(job: Job) -> tuple[Tokenizer, Tokenizer]:
    """The source's and the target's."""
    stored, config = job.vocabularies, job.config.text
    return Tokenizer(stored["source"], config), Tokenizer(
        stored["target"], config, len(job.task.classes)
    )


def build_pipeline(
    job: Job, search: SearchConfig | None = None, strategy: tf.distribute.Strategy | None = None
) -> Pipeline:
    """The job's model with fresh weights, which are mirrored if there is a strategy."""
    if job.config.model.variant not in VARIANTS:
        cause = f"its variant {job.config.model.variant!r} is unknown here; upgrade tfpronoun"
        raise InputError(cause, job.folder)
    source, target = tokenizers(job)
    with (strategy or tf.distribute.get_strategy()).scope():
        model = Model(job.config.model, source.size, target.size, len(job.task.classes))
    plain = job.config.train.plain_share > 0
    return Pipeline(model, source, target, job.task.classes, search or job.config.search, plain)


def stored_weights(model: Model) -> dict[str, tf.Variable]:
    return {WEIGHTS + name: weight for name, weight in named_weights(model).items()}


def predictor_of(task: Task, pipeline: Pipeline) -> LocalPredictor:
    def build(name: str) -> Function:
        traced = trace(pipeline, name)

        def call(texts: Texts) -> Arrays:
            outputs = traced(**{key: tf.constant(x, tf.string) for key, x in texts.items()})
            return {key: x.numpy() for key, x in outputs.items()}

        return call

    return LocalPredictor(task, build)
