"""Runs a job directory's model in this process."""

import tensorflow as tf

from tfpronoun.artifacts.checkpoint_file import WEIGHTS
from tfpronoun.artifacts.exports import Traits
from tfpronoun.artifacts.job import Job
from tfpronoun.core.config import MaskedConfig, SearchConfig
from tfpronoun.core.errors import InputError
from tfpronoun.layers.base import Layer
from tfpronoun.layers.variants import VARIANTS
from tfpronoun.models.masked.model import MaskedModel
from tfpronoun.models.masked.pipeline import MaskedPipeline
from tfpronoun.models.masked.tokenizer import PretrainedTokenizer
from tfpronoun.models.pipeline import Pipeline
from tfpronoun.models.reader import Reader
from tfpronoun.models.recurrent.model import Model
from tfpronoun.models.recurrent.pipeline import RecurrentPipeline
from tfpronoun.models.signatures import trace
from tfpronoun.models.tokenizer import Tokenizer
from tfpronoun.predictors import pretrained
from tfpronoun.predictors.signature import Arrays, Function, LocalPredictor, Texts, require


def build_reader(job: Job) -> Reader:
    stored, config, classes = job.vocabularies, job.config, len(job.task.classes)
    source: Tokenizer
    target: Tokenizer
    if isinstance(config, MaskedConfig):
        source = target = PretrainedTokenizer(stored["source"], classes)
    elif config.model.variant not in VARIANTS:
        cause = f"its variant {config.model.variant!r} is unknown here; upgrade tfpronoun"
        raise InputError(cause, job.folder)
    else:
        source = Tokenizer(stored["source"], config.text)
        target = Tokenizer(stored["target"], config.text, classes)
        if not VARIANTS[config.model.variant].reads_context:
            return Reader(source, target)
    return Reader(source, target, config.model.context_sentences, config.model.target_context)


def build_pipeline(
    job: Job, search: SearchConfig | None = None, strategy: tf.distribute.Strategy | None = None
) -> Pipeline:
    """The job's model with its first weights, which are mirrored if there is a strategy."""
    config, reader, classes = job.config, build_reader(job), job.task.classes
    search = search or config.search
    with (strategy or tf.distribute.get_strategy()).scope():
        if isinstance(config, MaskedConfig):
            assert isinstance(reader.source, PretrainedTokenizer)
            masked = MaskedModel(
                config.model, pretrained.find_for(job, config.model), job.task, reader.source
            )
            return MaskedPipeline(masked, reader, classes, search)
        model = Model(config.model, reader.source.size, reader.target.size, len(classes))
    has_plain_view = config.train.plain_share > 0
    return RecurrentPipeline(model, reader, classes, search, has_plain_view=has_plain_view)


def stored_weights(model: Layer) -> dict[str, tf.Variable]:
    return {WEIGHTS + name: weight for name, weight in model.named_weights().items()}


def predictor_of(job: Job, pipeline: Pipeline) -> LocalPredictor:
    def build(name: str) -> Function:
        require(name, pipeline.signatures)
        traced = trace(pipeline, name)

        def call(texts: Texts) -> Arrays:
            outputs = traced(**{key: tf.constant(x, tf.string) for key, x in texts.items()})
            return {key: x.numpy() for key, x in outputs.items()}

        return call

    return LocalPredictor(Traits(job.task, pipeline.reader.more_inputs, job.lemmatized), build)
