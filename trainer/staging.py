"""What the chief does once, before the first step: vocabularies, shards and the manifest."""

import dataclasses
from typing import cast

from tfpronoun.artifacts.job import Job
from tfpronoun.core.config import Config
from tfpronoun.predictors.families import family_of
from trainer import embeddings, shards
from trainer.corpus import Corpus
from trainer.vocabulary import learn_vocabularies


def set_up(job: Job, corpus: Corpus) -> None:
    """Writes all that the job still lacks. The manifest comes last."""
    lines = sum(entry["lines"] for entry in job.data["train"])
    starts_afresh = not job.vocabularies
    if starts_afresh:
        vocabularies = family_of(job.config).vocabularies(job.config)
        vocabularies = vocabularies or learn_vocabularies(
            corpus, lines, cast(Config, job.config).text
        )
        job = dataclasses.replace(job, vocabularies=vocabularies)
    if not shards.are_current(job):
        shards.write(job, corpus, lines)
    if starts_afresh and job.config.train.embeddings != "random":
        embeddings.write(job, corpus, lines)
    job.write()
