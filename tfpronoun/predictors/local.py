"""Runs a job directory's model in this process."""

import dataclasses

import tensorflow as tf

from tfpronoun.artifacts.checkpoint_file import WEIGHTS
from tfpronoun.artifacts.exports import Traits
from tfpronoun.artifacts.job import Job
from tfpronoun.artifacts.judge_files import weighing_of
from tfpronoun.models.network import Network
from tfpronoun.models.pipeline import Pipeline
from tfpronoun.predictors.signature import Arrays, Function, LocalPredictor, Texts, require
from tfpronoun.predictors.tracing import trace


def stored_weights(model: Network) -> dict[str, tf.Variable]:
    """The model's weights, by the names of their arrays in a checkpoint."""
    return {WEIGHTS + name: weight for name, weight in model.named_weights().items()}


class JobPredictor(LocalPredictor):
    """A job's predictor, which has its Keras `model` too."""

    def __init__(self, job: Job, pipeline: Pipeline) -> None:
        traits = Traits(job.task, pipeline.reader.more_inputs, job.lemmatized, job.whole_text)
        super().__init__(dataclasses.replace(traits, weighing=weighing_of(job)), self._build)
        self.model, self._pipeline = pipeline.model, pipeline

    def _build(self, name: str) -> Function:
        require(name, self._pipeline.signatures)
        traced = trace(self._pipeline, name)

        def call(texts: Texts) -> Arrays:
            outputs = traced(**{key: tf.constant(x, tf.string) for key, x in texts.items()})
            return {key: x.numpy() for key, x in outputs.items()}

        return call
