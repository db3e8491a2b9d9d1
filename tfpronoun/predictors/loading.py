"""`load`: from whatever `--model` names to a `Predictor`."""

import dataclasses
import functools
import typing
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from absl import logging

from tfpronoun.artifacts import ensemble_file, names
from tfpronoun.artifacts.checkpoint_file import read_checkpoint, read_decision
from tfpronoun.artifacts.exports import Export
from tfpronoun.artifacts.job import MANIFEST, Job
from tfpronoun.core.config import MASKED_LM, Aim, Config
from tfpronoun.core.errors import InputError
from tfpronoun.core.io import storage
from tfpronoun.core.io.storage import Path
from tfpronoun.core.process import runtime
from tfpronoun.core.tasks import Task, require_classes
from tfpronoun.data.tasks import load_task
from tfpronoun.evaluation.decision import Decision
from tfpronoun.predictors import ensemble
from tfpronoun.predictors.families import family_of
from tfpronoun.predictors.predictor import Predictor
from tfpronoun.predictors.signature import LocalPredictor
from tfpronoun.xlmr import pretrained

if TYPE_CHECKING:
    from tfpronoun.models.pipeline import Pipeline

Checkpoint = Literal["best", "last"]


@dataclasses.dataclass(frozen=True)
class Options:
    """What can be chosen until a model is exported."""

    checkpoint: Checkpoint = "best"
    beam_width: int | None = None
    exact: bool = False
    aim: Aim | None = None
    head_share: float | None = None

    def __post_init__(self) -> None:
        if self.checkpoint not in typing.get_args(Checkpoint):
            raise InputError(f"unknown checkpoint {self.checkpoint!r}; choose best or last")
        if self.aim not in (None, *typing.get_args(Aim)):
            raise InputError(f"unknown aim {self.aim!r}; choose macro, accuracy or none")
        if self.beam_width is not None and self.exact:
            raise InputError("the exact search has a width of its own; leave out the beam's")
        if self.beam_width is not None and self.beam_width < 1:
            raise InputError(f"the beam's width must be at least 1, not {self.beam_width}")
        if not 0 <= (self.head_share or 0) <= 1:
            raise InputError(f"the head's share must be from 0 to 1, not {self.head_share}")


def load(
    model: Path | Sequence[Path],
    *,
    task: Task | Path | None = None,
    weights: Sequence[float] = (),
    checkpoint: Checkpoint = "best",
    beam_width: int | None = None,
    exact: bool = False,
    aim: Aim | None = None,
    head_share: float | None = None,
) -> Predictor:
    """Opens a job directory, an export, a server's URL, `masked-lm` or an ensemble's file.

    A list of them is an ensemble, with `weights`. Only `masked-lm` needs a `task`. `beam_width`,
    `aim` and `head_share` replace the config's, and `exact` runs the paper's search, with no
    pruning. An export has all these built in. A server that an ensemble's file names must be in
    the list too, and then counts only as that file's member.
    """
    options = Options(checkpoint, beam_width, exact, aim, head_share)
    models = ensemble_file.members(names.listed(model))
    ensemble.check_weights(weights, len(models))
    if len(weights) == 1:
        raise InputError("weights are for two models or more; an ensemble's file has its own")
    members = load_members(models, task, options)
    return members[0] if len(members) == 1 else ensemble.Ensemble(members, weights)


def load_members(
    models: Sequence[str], task: Task | Path | None, options: Options
) -> list[Predictor]:
    """Models of one task. `masked-lm` is loaded last, to take its task from the others.

    `models` have passed `ensemble_file.members`, which vouches for the servers behind them.
    """
    wanted = None if task is None else load_task(task)
    members: dict[int, Predictor] = {}
    for index, name in sorted(enumerate(models), key=lambda pair: names.is_masked_lm(pair[1])):
        members[index] = member = _load_one(name, wanted, options)
        check_task(member.task, wanted, name)
        wanted = wanted or member.task
    return [members[index] for index in range(len(models))]


def check_task(task: Task, wanted: Task | None, name: str) -> None:
    """Refuses a model whose classes are not those of the wanted task."""
    if wanted and (set(wanted.classes) or wanted.name) != (set(task.classes) or task.name):
        differs = "has other classes than" if task.classes and wanted.classes else "is not"
        cause = f"its task, {task.name}, {differs} {wanted.name}"
        raise InputError(f"{cause}; give a model for that task", name)


def _load_one(name: str, task: Task | None, options: Options) -> Predictor:
    if names.is_ensemble_file(name):
        return _load_file(name, task, options)
    if job := find_job(name, task):
        return load_job(job, options)
    export = None if names.is_url(name) else Export.find(name)
    if not names.is_url(name) and export is None:
        found = "not a model" if storage.exists(name) else "no such model"
        kinds = "a job directory, an export, a server's URL, an ensemble's file or one of "
        kinds += ", ".join([*names.shipped_models(), *names.UNTUNED])
        raise InputError(f"{found}; give {kinds}", name)
    if options != Options():
        cause = (
            "an export's checkpoint and search are fixed, and its aim; choose them when you export"
        )
        raise InputError(cause, name)
    if export is None:
        from tfpronoun.predictors.client import ServerPredictor

        return ServerPredictor(name)
    runtime.start_for_search()
    from tfpronoun.predictors.session import SavedGraph

    return LocalPredictor(export.traits, SavedGraph(export.folder).function)


def _load_file(path: str, task: Task | None, options: Options) -> Predictor:
    """Each member keeps its own aim, under which the file's rule was fitted."""
    file, document = ensemble_file.EnsembleFile.read(path)
    try:
        ensemble.check_weights(file.weights, len(file.models))
        members = load_members(
            file.models, file.task or task, dataclasses.replace(options, aim=None)
        )
    except InputError as error:
        raise document.error("models", str(error)) from None
    if fault := file.decision.fault(members[0].task):
        raise document.error("decision.counts", fault)
    combined = ensemble.Ensemble(members, file.weights)
    return ensemble.Decided(combined, file.decision, options.aim or file.aim)


def find_job(name: str, task: Task | None = None) -> Job | None:
    """The job directory of that name, or the untuned job that `masked-lm` stands for."""
    if names.is_masked_lm(name):
        if task:
            require_classes(task)
        return pretrained.untuned_job(name, task)
    folder = names.folder_of(name)
    if names.is_url(name) or not storage.exists(storage.join(folder, MANIFEST)):
        return None
    job = Job.open(folder)
    check_task(job.task, task, name)
    return job


def load_job(job: Job, options: Options) -> Predictor:
    """Only a recurrent one needs TensorFlow."""
    if job.config.family != MASKED_LM:
        pipeline = load_pipeline(job, options)
        from tfpronoun.predictors.local import JobPredictor

        return JobPredictor(job, pipeline)
    from tfpronoun.predictors.masked import MaskedPredictor

    _check_head_share(job, options.head_share)
    path = find_checkpoint(job, options.checkpoint) if job.is_stored else None
    restore = functools.partial(_restore, job, path, options.aim or job.config.search.aim)
    return MaskedPredictor(job, restore, lambda: load_pipeline(job, options).model)


def load_pipeline(job: Job, options: Options) -> "Pipeline":
    """The job's model with a checkpoint's weights and decision rule."""
    path = find_checkpoint(job, options.checkpoint) if job.is_stored else None
    changes: dict[str, Any] = {"beam_width": None, "margin": None} if options.exact else {}
    changes |= {key: value for key in ("beam_width", "aim") if (value := getattr(options, key))}
    _check_head_share(job, options.head_share)
    changes |= {} if options.head_share is None else {"head_share": options.head_share}
    search = dataclasses.replace(job.config.search, **changes)
    runtime.start_for_search(small_ops=family_of(job.config).small_ops)
    from tfpronoun.predictors.local import stored_weights

    pipeline = family_of(job.config).pipeline(job, search)
    bias, temperature = _restore(job, path, search.aim, stored_weights(pipeline.model))
    if not job.task.classes:
        return pipeline
    return dataclasses.replace(pipeline, bias=tuple(bias.tolist()), temperature=temperature)


def _check_head_share(job: Job, share: float | None) -> None:
    if share and not (isinstance(job.config, Config) and job.config.model.head):
        raise InputError("it has no class head; leave out the head's share", job.folder or None)
    if share is not None and share < 1 and job.config.train.decoder_share == 0:
        raise InputError("its decoder was not trained; leave out the head's share", job.folder)


def _restore(
    job: Job, path: str | None, aim: Aim, variables: Mapping[str, Any]
) -> tuple[np.ndarray, float]:
    """Assigns a checkpoint's weights, and gives the terms of its decision rule."""
    decision = Decision()
    if path is not None:
        decision = read_decision(read_checkpoint(path, variables), path)
        if fault := decision.fault(job.task):
            raise InputError(f"its decision rule is damaged: {fault}", path)
    if not job.task.classes:
        return np.zeros(0), 1.0
    if aim != "none" and not decision.counts:
        logging.warning("%s has no decision rule to aim with; `calibrate` fits one", job.folder)
    return decision.terms(aim, job.task)


def find_checkpoint(job: Job, checkpoint: Checkpoint) -> str:
    """Its path. A run that has not been validated yet has only its last."""
    if storage.exists(job.checkpoint(checkpoint)):
        return job.checkpoint(checkpoint)
    if storage.exists(job.checkpoint("last")):
        if read_checkpoint(job.checkpoint("last"), {}).get("best_score") is not None:
            advice = "copy it again, give --checkpoint last, or run the same `train` again"
            raise InputError(f"it is missing; {advice}", job.checkpoint("best"))
        logging.warning("%s has not been validated yet: using its last checkpoint", job.folder)
        return job.checkpoint("last")
    raise InputError(f"it has no {checkpoint} checkpoint; train it first", job.folder)
