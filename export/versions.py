"""`export`: a job directory's model becomes the next numbered version in a folder."""

import hashlib
import os
import tempfile
from typing import Any

from tfpronoun.artifacts import exports, names
from tfpronoun.artifacts.checkpoint_file import read_checkpoint
from tfpronoun.artifacts.job import Job
from tfpronoun.core.config import Aim
from tfpronoun.core.errors import InputError
from tfpronoun.core.io import storage
from tfpronoun.core.tasks import Task
from tfpronoun.data.tasks import load_task
from tfpronoun.predictors.loading import (
    Checkpoint,
    Options,
    find_checkpoint,
    find_job,
    load_pipeline,
)


def export(
    model: storage.Path,
    output: storage.Path,
    *,
    task: Task | storage.Path | None = None,
    checkpoint: Checkpoint = "best",
    exact: bool = False,
    aim: Aim | None = None,
    head_share: float | None = None,
) -> str:
    """Writes a SavedModel to `output/N` and gives that path. Earlier versions stay as they are."""
    options = Options(checkpoint, exact=exact, aim=aim, head_share=head_share)
    (name,) = names.listed(model)
    if names.is_ensemble_file(name):
        raise InputError("an ensemble cannot be exported; export each of its models", name)
    job = find_job(name, None if task is None else load_task(task)) or Job.open(name)
    check_destination(output)
    source, pipeline = _source(job, checkpoint), load_pipeline(job, options)
    while source != (newer := _source(job, checkpoint)):  # A trainer has saved in between.
        source, pipeline = newer, load_pipeline(job, options)
    from export.saved_model import write_saved_model

    with tempfile.TemporaryDirectory() as built:
        write_saved_model(job, pipeline, source, built)
        number = max(exports.versions(output), default=0)
        while True:  # Another exporter may take a number first.
            path = storage.join(output, str(number := number + 1))
            if storage.publish_folder(built, path, last=exports.GRAPH):
                return path


def _source(job: Job, checkpoint: Checkpoint) -> dict[str, Any]:
    """Where the weights came from. An export is passed on, so it names no folder above the job."""
    source: dict[str, Any] = {"job": os.path.basename(os.path.abspath(job.folder))}
    source["pretrained"] = [entry["content"] for entry in job.data.get("pretrained", ())]
    if not job.is_stored:
        return source
    path = find_checkpoint(job, checkpoint)
    progress = read_checkpoint(path, {})
    is_scored = progress.get("step") == progress.get("best_step")
    return source | {
        "checkpoint": os.path.basename(path),
        "sha256": hashlib.sha256(storage.read_bytes(path)).hexdigest(),
        "step": progress.get("step"),
        "dev_metric": job.task.score if job.task.classes else job.config.train.best_by,
        "dev_score": progress.get("best_score") if is_scored else None,
    }


def check_destination(output: storage.Path) -> None:
    """Refuses an `output` that cannot hold numbered versions."""
    if not os.fspath(output):
        raise InputError("the export's folder is an empty name; give one")
    if os.path.isfile(output):
        raise InputError("this is a file; give a folder for the exported versions", output)
    if storage.exists(storage.join(output, exports.GRAPH)):
        raise InputError("this is one version of an export; give the folder above it", output)
