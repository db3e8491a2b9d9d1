"""`load`: from whatever `--model` names to a `Predictor`."""

import dataclasses
from typing import TYPE_CHECKING, Literal

from absl import logging

from tfpronoun import runtime
from tfpronoun.inference.job import Job, read_checkpoint
from tfpronoun.inference.predictor import Predictor
from tfpronoun.text import storage
from tfpronoun.text.errors import InputError

if TYPE_CHECKING:
    from tfpronoun.nn.pipeline import Pipeline

Checkpoint = Literal["best", "last"]


def load(
    model: storage.Path,
    *,
    checkpoint: Checkpoint = "best",
    beam_width: int | None = None,
    exact: bool = False,
) -> Predictor:
    """Opens a job directory.

    `beam_width` replaces the config's, and `exact` runs the paper's search, with no pruning.
    """
    if not storage.exists(model):
        raise InputError("no such model; give the job directory of `tfpronoun train`", model)
    job = Job.open(model)
    pipeline = load_pipeline(job, checkpoint, beam_width, exact)
    from tfpronoun.inference.local import GraphPredictor

    return GraphPredictor.of(job.task, pipeline)


def load_pipeline(
    job: Job, checkpoint: Checkpoint, beam_width: int | None = None, exact: bool = False
) -> "Pipeline":
    if beam_width is not None and beam_width < 1:
        raise InputError(f"the beam's width must be at least 1, not {beam_width}")
    path = find_checkpoint(job, checkpoint)
    search = dataclasses.replace(
        job.config.search,
        beam_width=beam_width or job.config.search.beam_width,
        margin=None if exact else job.config.search.margin,
    )
    runtime.start_tensorflow()
    from tfpronoun.inference.local import build_pipeline, stored_weights

    pipeline = build_pipeline(job, search)
    read_checkpoint(path, stored_weights(pipeline.model))
    return pipeline


def find_checkpoint(job: Job, checkpoint: Checkpoint) -> str:
    if checkpoint not in ("best", "last"):
        raise InputError(f"unknown checkpoint {checkpoint!r}; choose best or last")
    if storage.exists(job.checkpoint(checkpoint)):
        return job.checkpoint(checkpoint)
    if storage.exists(job.checkpoint("last")):
        logging.warning("%s has not been validated yet: using its last checkpoint", job.folder)
        return job.checkpoint("last")
    raise InputError(f"it has no {checkpoint} checkpoint; train it first", job.folder)
