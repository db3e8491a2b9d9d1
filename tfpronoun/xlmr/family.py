"""`masked-lm`: a pretrained masked language model, as it is or tuned."""

import dataclasses
import os
from typing import TYPE_CHECKING, cast

from tfpronoun.artifacts.job import Job
from tfpronoun.core.config import MaskedConfig, SearchConfig
from tfpronoun.models.family import Family
from tfpronoun.xlmr import pretrained

if TYPE_CHECKING:
    from tfpronoun.models.pipeline import Pipeline
    from tfpronoun.recurrent.text.reader import Reader


class Masked(Family):
    """XLM-RoBERTa, which fills a mask at each placeholder."""

    small_ops = False

    def reader(self, job: Job) -> "Reader":
        """One tokenizer serves both languages."""
        from tfpronoun.recurrent.text.reader import Reader
        from tfpronoun.xlmr.tokenizer import PretrainedTokenizer

        model = job.config.model
        tokenizer = PretrainedTokenizer(pretrained.vocabulary_of(job), len(job.task.classes))
        return Reader(tokenizer, tokenizer, model.context_sentences, model.target_context)

    def pipeline(self, job: Job, search: SearchConfig) -> "Pipeline":
        """With the pretrained weights."""
        from tfpronoun.xlmr.model import MaskedModel
        from tfpronoun.xlmr.pipeline import MaskedPipeline
        from tfpronoun.xlmr.tokenizer import PretrainedTokenizer

        config, reader = cast(MaskedConfig, job.config).model, self.reader(job)
        tokenizer = cast(PretrainedTokenizer, reader.source)
        folder, rates = pretrained.find_for(job, config), job.config.train.class_rates
        model = MaskedModel(config, folder, job.task, tokenizer, rates)
        return MaskedPipeline(model, reader, job.task.classes, search)

    def pinned(self, config: MaskedConfig) -> MaskedConfig:
        """With a folder's full path."""
        if not os.path.isdir(folder := config.model.pretrained):
            return config
        model = dataclasses.replace(config.model, pretrained=os.path.abspath(folder))
        return dataclasses.replace(config, model=model)

    def vocabularies(self, config: MaskedConfig) -> dict[str, bytes]:
        """The pretrained model's."""
        return pretrained.vocabularies(config.model)

    def sources(self, config: MaskedConfig) -> dict[str, list[dict[str, str]]]:
        """The pretrained weights."""
        return {"pretrained": [pretrained.describe(config.model)]}
