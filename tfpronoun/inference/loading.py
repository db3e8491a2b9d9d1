"""`load`: from whatever `--model` names to a `Predictor`."""

import dataclasses
import os
import typing
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal

from absl import logging

from tfpronoun import runtime
from tfpronoun.config import MASKED_LM, Aim
from tfpronoun.inference import ensemble, pretrained
from tfpronoun.inference.exports import Export
from tfpronoun.inference.job import MANIFEST, Job, read_checkpoint, read_decision
from tfpronoun.inference.predictor import Predictor
from tfpronoun.inference.signature import LocalPredictor
from tfpronoun.text import storage
from tfpronoun.text.errors import InputError
from tfpronoun.text.storage import Path
from tfpronoun.text.tasks import Task, built_in_tasks, load_task

if TYPE_CHECKING:
    from tfpronoun.nn.pipeline import Pipeline

Checkpoint = Literal["best", "last"]


@dataclasses.dataclass(frozen=True)
class Options:
    """What can be chosen until a model is exported."""

    checkpoint: Checkpoint = "best"
    beam_width: int | None = None
    exact: bool = False
    aim: Aim | None = None

    def __post_init__(self) -> None:
        if self.checkpoint not in typing.get_args(Checkpoint):
            raise InputError(f"unknown checkpoint {self.checkpoint!r}; choose best or last")
        if self.aim not in (None, *typing.get_args(Aim)):
            raise InputError(f"unknown aim {self.aim!r}; choose macro, accuracy or none")
        if self.beam_width is not None and self.beam_width < 1:
            raise InputError(f"the beam's width must be at least 1, not {self.beam_width}")


def load(
    model: Path | Sequence[Path],
    *,
    task: Task | Path | None = None,
    weights: Sequence[float] = (),
    checkpoint: Checkpoint = "best",
    beam_width: int | None = None,
    exact: bool = False,
    aim: Aim | None = None,
) -> Predictor:
    """Opens a job directory, an export, a server's URL, `masked-lm` or an ensemble's file.

    A list of them is an ensemble, with `weights`. Only `masked-lm` needs a `task`. `beam_width`
    and `aim` replace the config's, and `exact` runs the paper's search, with no pruning. An export
    has all these built in.
    """
    names, options = model_names(model), Options(checkpoint, beam_width, exact, aim)
    ensemble.check_weights(weights, len(names))
    wanted = None if task is None else load_task(task)
    # `masked-lm` comes last, since it can take its task from the others.
    members: dict[int, Predictor] = {}
    for index, name in sorted(enumerate(names), key=lambda pair: is_masked_lm(pair[1])):
        members[index] = member = _load_one(name, wanted, options, within=())
        if wanted and set(wanted.classes) != set(member.task.classes):
            cause = f"its task, {member.task.name}, has other classes than {wanted.name}"
            raise InputError(f"{cause}; give a model for that task", name)
        wanted = wanted or member.task
    if len(names) == 1:
        return members[0]
    return ensemble.Ensemble([members[index] for index in range(len(names))], weights)


def model_names(model: Path | Sequence[Path]) -> list[str]:
    return [os.fspath(m) for m in ([model] if isinstance(model, str | os.PathLike) else model)]


def is_url(model: Path) -> bool:
    return os.fspath(model).startswith(("http://", "https://"))


def is_masked_lm(model: Path) -> bool:
    """`masked-lm`, or `masked-lm:FOLDER`. A job directory of that name is `./masked-lm`."""
    return os.fspath(model).partition(":")[0] == MASKED_LM


def _is_path(name: str) -> bool:
    is_named = is_masked_lm(name) or name in built_in_tasks()
    return not (is_named or is_url(name) or storage.is_remote(name))


def relative_to(file: Path, name: str) -> str:
    """A model or a task as an ensemble's file names it."""
    if not _is_path(name):
        return name
    if storage.is_remote(file):
        return os.path.abspath(name)
    relative = os.path.relpath(os.path.realpath(name), os.path.realpath(os.path.dirname(file)))
    return relative if _is_path(relative) else f"./{relative}"


def _load_one(name: str, task: Task | None, options: Options, within: tuple[str, ...]) -> Predictor:
    if not is_url(name) and ensemble.is_ensemble_file(name):
        return _load_file(name, task, options, within)
    if job := find_job(name, task):
        pipeline = load_pipeline(job, options)
        from tfpronoun.inference.local import predictor_of

        return predictor_of(job.task, pipeline)
    export = None if is_url(name) else Export.find(name)
    if not is_url(name) and export is None:
        found = "not a model" if storage.exists(name) else "no such model"
        kinds = f"a job directory, an export, a server's URL, an ensemble's file or {MASKED_LM}"
        raise InputError(f"{found}; give {kinds}", name)
    if options != Options():
        cause = "an export's checkpoint and search are fixed; choose them when you export"
        raise InputError(cause, name)
    if export is None:
        from tfpronoun.inference.client import ServerPredictor

        return ServerPredictor(name)
    runtime.start_for_search()
    from tfpronoun.inference.session import SavedGraph

    return LocalPredictor(export.task, SavedGraph(export.folder).function, export.more_inputs)


def _load_file(
    path: str, task: Task | None, options: Options, within: tuple[str, ...]
) -> Predictor:
    if os.path.realpath(path) in within:
        raise InputError("the ensemble contains itself", path)

    def beside(name: str) -> str:
        return os.path.join(os.path.dirname(path) or ".", name) if _is_path(name) else name

    def load_member(name: str, own_task: str | None) -> Predictor:
        """With its own aim, under which the file's rule was fitted."""
        return _load_one(
            beside(name),
            load_task(beside(own_task)) if own_task else task,
            dataclasses.replace(options, aim=None),
            (*within, os.path.realpath(path)),
        )

    return ensemble.read_ensemble(path, options.aim, load_member)


def find_job(model: Path, task: Task | None = None) -> Job | None:
    """The job directory at `model`, or the untrained job that `masked-lm` stands for."""
    if is_masked_lm(model):
        return pretrained.untuned_job(os.fspath(model), task)
    is_job = not is_url(model) and storage.exists(storage.join(model, MANIFEST))
    return Job.open(model) if is_job else None


def load_pipeline(job: Job, options: Options) -> "Pipeline":
    path = None if is_masked_lm(job.folder) else find_checkpoint(job, options.checkpoint)
    changes: dict[str, Any] = {"beam_width": None, "margin": None} if options.exact else {}
    changes |= {key: value for key in ("beam_width", "aim") if (value := getattr(options, key))}
    search = dataclasses.replace(job.config.search, **changes)
    runtime.start_for_search(small_ops=job.config.model.variant != MASKED_LM)
    from tfpronoun.inference.local import build_pipeline, stored_weights

    pipeline = build_pipeline(job, search)
    if path is None:
        return pipeline
    decision = read_decision(read_checkpoint(path, stored_weights(pipeline.model)), path)
    bias, temperature = decision.terms(search.aim, len(job.task.classes))
    return dataclasses.replace(pipeline, bias=tuple(bias.tolist()), temperature=temperature)


def find_checkpoint(job: Job, checkpoint: Checkpoint) -> str:
    if storage.exists(job.checkpoint(checkpoint)):
        return job.checkpoint(checkpoint)
    if storage.exists(job.checkpoint("last")):
        logging.warning("%s has not been validated yet: using its last checkpoint", job.folder)
        return job.checkpoint("last")
    raise InputError(f"it has no {checkpoint} checkpoint; train it first", job.folder)
