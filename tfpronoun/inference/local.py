"""Runs a job directory's model in this process."""

import tensorflow as tf

from tfpronoun.config import MaskedConfig, SearchConfig
from tfpronoun.inference import pretrained
from tfpronoun.inference.checkpoint_file import WEIGHTS
from tfpronoun.inference.job import Job
from tfpronoun.inference.signature import Arrays, Function, LocalPredictor, Texts, Traits, require
from tfpronoun.nn.layers import Layer
from tfpronoun.nn.masked.model import MaskedModel
from tfpronoun.nn.masked.pipeline import MaskedPipeline
from tfpronoun.nn.masked.tokenizer import PretrainedTokenizer
from tfpronoun.nn.model import Model
from tfpronoun.nn.pipeline import Pipeline
from tfpronoun.nn.reader import Reader
from tfpronoun.nn.recurrent_pipeline import RecurrentPipeline
from tfpronoun.nn.signatures import trace
from tfpronoun.nn.tokenizer import Tokenizer
from tfpronoun.nn.variants import VARIANTS
from tfpronoun.text.errors import InputError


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
