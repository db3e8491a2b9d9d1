"""The paper's models, and variants of them."""

from typing import TYPE_CHECKING, cast

from tfpronoun.artifacts.job import Job
from tfpronoun.core.config import Config, SearchConfig
from tfpronoun.core.errors import InputError
from tfpronoun.models.family import Family

if TYPE_CHECKING:
    from tfpronoun.models.pipeline import Pipeline
    from tfpronoun.recurrent.text.reader import Reader


class Recurrent(Family):
    """GRU encoders and a decoder, trained from nothing."""

    def reader(self, job: Job) -> "Reader":
        """A variant that reads no context takes no more inputs for one."""
        from tfpronoun.layers.registry import find_variant
        from tfpronoun.recurrent.text.reader import Reader
        from tfpronoun.recurrent.text.tokenizer import Tokenizer

        config = cast(Config, job.config)
        try:
            variant = find_variant(config.model.variant)
        except InputError as error:
            raise InputError(error.cause, job.folder) from error
        source = Tokenizer(job.vocabularies["source"], config.text)
        target = Tokenizer(job.vocabularies["target"], config.text, len(job.task.classes))
        if not variant.reads_context:
            return Reader(source, target)
        return Reader(source, target, config.model.context_sentences, config.model.target_context)

    def pipeline(self, job: Job, search: SearchConfig) -> "Pipeline":
        """With random weights."""
        from tfpronoun.recurrent.model import Model
        from tfpronoun.recurrent.pipeline import RecurrentPipeline

        config, reader, classes = cast(Config, job.config), self.reader(job), job.task.classes
        model = Model(config.model, reader.source.size, reader.target.size, len(classes))
        has_decoder = config.train.decoder_share > 0 or not classes
        has_plain_view = (has_decoder and config.train.plain_share > 0) or not classes
        return RecurrentPipeline(
            model, reader, classes, search, has_plain_view=has_plain_view, has_decoder=has_decoder
        )
