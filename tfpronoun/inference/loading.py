"""`load`: from whatever `--model` names to a `Predictor`."""

import dataclasses
import os
from typing import TYPE_CHECKING, Literal

from absl import logging

from tfpronoun import runtime
from tfpronoun.inference.exports import Export
from tfpronoun.inference.job import MANIFEST, Job, read_checkpoint
from tfpronoun.inference.predictor import Predictor
from tfpronoun.inference.signature import LocalPredictor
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
    """Opens a job directory, an export (a version, or the newest in a folder) or a server's URL.

    The options are for a job directory: `beam_width` replaces the config's, and `exact` runs the
    paper's search, with no pruning. An export has its checkpoint and its search built in.
    """
    is_url = os.fspath(model).startswith(("http://", "https://"))
    if not is_url and storage.exists(storage.join(model, MANIFEST)):
        job = Job.open(model)
        pipeline = load_pipeline(job, checkpoint, beam_width, exact)
        from tfpronoun.inference.local import predictor_of

        return predictor_of(job.task, pipeline)
    export = None if is_url else Export.find(model)
    if not is_url and export is None:
        found = "not a model" if storage.exists(model) else "no such model"
        raise InputError(f"{found}; give a job directory, an export or a server's URL", model)
    if checkpoint != "best" or beam_width or exact:
        cause = "an export's checkpoint and search are fixed; choose them when you export"
        raise InputError(cause, model)
    if export is None:
        from tfpronoun.inference.client import ServerPredictor

        return ServerPredictor(os.fspath(model))
    runtime.start_for_search()
    from tfpronoun.inference.session import SavedGraph

    return LocalPredictor(export.task, SavedGraph(export.folder).function)


def load_pipeline(
    job: Job, checkpoint: Checkpoint, beam_width: int | None = None, exact: bool = False
) -> "Pipeline":
    if beam_width is not None and beam_width < 1:
        raise InputError(f"the beam's width must be at least 1, not {beam_width}")
    path = find_checkpoint(job, checkpoint)
    search = dataclasses.replace(
        job.config.search,
        beam_width=beam_width or (None if exact else job.config.search.beam_width),
        margin=None if exact else job.config.search.margin,
    )
    runtime.start_for_search()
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
