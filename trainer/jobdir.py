"""Decides whether a job directory may be trained in: it is new, or holds this very run."""

import contextlib
import fcntl
import os
import shlex
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from absl import logging

from tfpronoun.artifacts.config_file import Origin, as_settings
from tfpronoun.artifacts.job import MANIFEST, Job, checkpoint_path
from tfpronoun.core.config import RECURRENT, AnyConfig
from tfpronoun.core.errors import InputError, suggest
from tfpronoun.core.io import schema, staging, storage
from tfpronoun.core.io.storage import Path
from tfpronoun.core.tasks import Task
from tfpronoun.predictors.families import family_of
from tfpronoun.predictors.loading import find_checkpoint
from trainer import overlap, ownership
from trainer.corpus import Corpus

# Limits, cadences and hardware. Any other change would make it another run.
_MAY_CHANGE = (
    "train.max_steps",
    "train.max_minutes",
    "train.patience",
    "train.validate_every",
    "train.save_every",
    "train.log_every",
    "train.allow_overlap",
    "train.accumulate",
    "train.lanes",
    "train.precision",
    "train.xla",
    "train.require_gpu",
    "search.beam_width",
    "search.margin",
    "search.head_share",
    "model.pretrained",  # Its weights may not.
)


def kept_settings(folder: str, origin: Origin) -> list[str]:
    """What the run in `folder` took from its built-in config, which a new release may change."""
    old = _earlier_run(folder)
    if not (old and origin.extends) or (old.origin and old.origin.extends != origin.extends):
        return []
    settings = as_settings(old.config)
    if old.origin:
        given = {*old.origin.keys, *origin.keys}
    else:  # A job from before version 3 does not name its config, but its network shows it.
        network = (key for key in settings if key.startswith(("text.", "model.")))
        given = {*network, *_MAY_CHANGE} - {"model.head", "search.head_share"} | {*origin.keys}
    return [setting for key, setting in settings.items() if key not in given]


def plan(
    folder: str,
    task: Task,
    config: AnyConfig,
    corpora: Mapping[str, Corpus],
    init_from: Path | None,
) -> Job:
    """The job that is to be run; without vocabularies if they are still to be learnt."""
    if config.family != RECURRENT and not task.classes:
        raise InputError(f"{config.family} cannot learn to translate; use --config translate")
    for name in config.train.class_rates:
        if task.classes and name not in task.classes:  # A translation task has no use for them.
            cause = f"{name!r} in train.class_rates is no class of {task.name}"
            raise InputError(f"{cause}; {suggest(name, task.classes)}")
    old = _earlier_run(folder)
    if old:
        _refuse_changes([f"task.{change}" for change in schema.changes(old.task, task)], folder)
        if changes := schema.changes(old.config, config, _MAY_CHANGE):
            _refuse_changes(changes, folder, f"to go on, {_way_back(old.config, config, changes)}")
    data = {name: c.survey(old.data.get(name, ()) if old else ()) for name, c in corpora.items()}
    data |= family_of(config).sources(config)
    if scores := corpora["train"].teacher:
        data["teacher"] = [{"name": "a teacher's file", "content": scores.digest()}]
    if old:
        changes = [
            c for name in data | old.data for c in _data_changes(name, old, data.get(name, []))
        ]
        _refuse_changes(changes, folder)
        if init_from:
            logging.info("--init-from is not read: %s has a checkpoint of its own", folder)
        return Job(folder, task, config, old.vocabularies, data)
    _check_forms(data["train"], data["dev"])
    parent = _open_parent(init_from, config) if init_from else None
    if not config.train.allow_overlap:
        overlap.refuse_overlap(corpora["train"], corpora["dev"], "dev")
        if parent:
            overlap.refuse_learnt_files(parent, corpora["dev"], data["dev"])
    return Job(folder, task, config, parent.vocabularies if parent else {}, data)


def _check_forms(train: list[dict[str, Any]], dev: list[dict[str, Any]]) -> None:
    """Refuses a dev set in a form that the model would never see in training."""
    names = {entry["lemmatized"]: entry["name"] for entry in (*train, *dev)}
    if True in names and False in names:
        cause = f"{names[True]} is lemmatised, but {names[False]} is inflected"
        if {entry["lemmatized"] for entry in train} in ({True}, {False}):
            raise InputError(f"{cause}; prepare both with --lemmatize, or both without")
        logging.warning("%s; a model should learn and be judged on one kind", cause)


def _earlier_run(folder: str) -> Job | None:
    """None if nothing was learnt here, so that nothing is lost by starting afresh."""
    best, last = (storage.exists(checkpoint_path(folder, which)) for which in ("best", "last"))
    if best and not last:
        cause = "holds a trained model but no last.npz to resume from"
        raise InputError(f"{cause}; use a new --job-dir, with --init-from", folder)
    return Job.open(folder) if last else None


def _open_parent(init_from: Path, config: AnyConfig) -> Job:
    parent = Job.open(init_from)
    find_checkpoint(parent, "best")
    free = ["train.", "search."]
    if parent.config.model.variant == "baseline":
        free += ["model.context_", "model.target_context"]
        free += ["model.variant"] if config.family == parent.config.family else []
    if not all(getattr(own.model, "head", None) for own in (parent.config, config)):
        free += ["model.head"]
    if changes := schema.changes(parent.config, config, tuple(free)):
        advice = _way_back(parent.config, config, changes)
        raise InputError(f"cannot start from this model: {'; '.join(changes)}; {advice}", init_from)
    return parent


def _data_changes(name: str, old: Job, new: list[dict[str, Any]]) -> list[str]:
    train, earlier = old.config.train, old.data.get(name, [])
    keys = ("content", "ids") if train.weights or train.final_weights else ("content",)
    if all([e.get(key) for e in earlier] == [e.get(key) for e in new] for key in keys):
        return []
    before, after = (
        ", ".join(f"{entry['name']} (digest {entry['content'][:8]})" for entry in entries)
        for entries in (earlier, new)
    )
    if before == after:
        return [f"the {name} data has other document ids"]
    return [f"the {name} data was {before or 'none'} and is now {after or 'none'}"]


def _way_back(old: AnyConfig, new: AnyConfig, changes: list[str]) -> str:
    """The flags that undo these `schema.changes`, each of which begins with its key."""
    if old.family != new.family:
        return f"give a config of the {old.family} family"
    settings = (as_settings(old)[change.split()[0]] for change in changes)
    return "add " + " ".join(f"--set {shlex.quote(setting)}" for setting in settings)


def _refuse_changes(changes: list[str], folder: str, advice: str = "undo that") -> None:
    if changes:
        raise InputError(
            f"holds another run: {'; '.join(changes)}; "
            f"{advice}, or use a new --job-dir (with --init-from to keep the weights)",
            folder,
        )


@contextlib.contextmanager
def claim(folder: str, check: Callable[[str], None] = ownership.check_job_dir) -> Iterator[None]:
    """Takes a folder that is ours to write in, and locks a local one against other trainers."""
    if not folder or os.path.isfile(folder):
        raise InputError("this is not a folder; give one as the job directory", folder)
    is_new = not storage.exists(folder)
    storage.make_folder(folder)
    with contextlib.ExitStack() as stack:
        if not storage.is_remote(folder):
            descriptor = os.open(folder, os.O_RDONLY)
            stack.callback(os.close, descriptor)
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                cause = "another trainer is running here; stop it, or use a new --job-dir"
                raise InputError(cause, folder) from None
            except OSError as error:
                logging.warning("%s cannot be locked (%s): run one trainer only", folder, error)
            if is_new:
                stack.callback(_remove_if_empty, folder)  # Refused input leaves nothing behind.
        check(folder)
        staging.remove_partial_files(folder, MANIFEST)
        for part in ownership.PARTS:
            staging.remove_partial_files(storage.join(folder, part))
        yield


def _remove_if_empty(folder: str) -> None:
    with contextlib.suppress(OSError):
        os.rmdir(folder)
