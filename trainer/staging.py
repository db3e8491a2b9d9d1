"""What the chief does once, before the first step: vocabularies, shards and the manifest."""

import dataclasses

from tfpronoun.artifacts.job import Job
from tfpronoun.core.config import MaskedConfig
from tfpronoun.predictors import pretrained
from trainer import shards
from trainer.corpus import Corpus
from trainer.vocabulary import learn_vocabularies


def set_up(job: Job, corpus: Corpus) -> None:
    lines = sum(entry["lines"] for entry in job.data["train"])
    if not job.vocabularies:
        if isinstance(job.config, MaskedConfig):
            vocabularies = pretrained.vocabularies(job.config.model)
        else:
            vocabularies = learn_vocabularies(corpus, lines, job.config.text)
        job = dataclasses.replace(job, vocabularies=vocabularies)
    if not shards.are_current(job):
        shards.write(job, corpus, lines)
    job.write()
