"""What a `--model` can be, told from its name alone."""

import os
import pathlib
from collections.abc import Sequence

from tfpronoun.artifacts.job import Job
from tfpronoun.core.config import MASKED_LM
from tfpronoun.core.io import storage
from tfpronoun.core.io.storage import Path
from tfpronoun.core.tasks import Task
from tfpronoun.data.tasks import built_in_tasks, load_task

BASE, LARGE = f"{MASKED_LM}-base", f"{MASKED_LM}-large"
"""`masked-lm` is `BASE`, but with `:FOLDER` it takes a model of any size."""
UNTUNED = (MASKED_LM, BASE, LARGE)
_SHIPPED = pathlib.Path(__file__).parent.parent / "trained"


def shipped_models() -> list[str]:
    """The names of the trained models that come with the package."""
    return sorted(path.parent.name for path in _SHIPPED.glob("*/job.json"))


def folder_of(model: Path) -> Path:
    """Where a model that comes with the package is. A user's own of that name goes first."""
    is_shipped = isinstance(model, str) and model in shipped_models() and not os.path.exists(model)
    return str(_SHIPPED / model) if is_shipped else model


def default_model(task: Task) -> tuple[str, Task]:
    """The shipped job for a built-in task's languages, or else `BASE`, with its own task."""
    folder = _SHIPPED / (name := f"{MASKED_LM}-{task.target_language}")
    if name in shipped_models() and task.name in built_in_tasks() and task == load_task(task.name):
        own = Job.open(folder).task
        if own.source_language == task.source_language:
            return str(folder) if os.path.exists(name) else name, own
    return f"{BASE}:" if os.path.exists(BASE) else BASE, task


def listed(model: Path | Sequence[Path]) -> list[str]:
    """A `pathlib.Path` is always a path, though it drops the `./` of `./masked-lm`."""
    models = storage.listed(model)
    return [name if isinstance(name, str) else as_path(os.fspath(name)) for name in models]


def as_path(name: str) -> str:
    """Puts `./` before a path that would be taken for a built-in name."""
    is_built_in = is_masked_lm(name) or name in (*built_in_tasks(), *shipped_models())
    return f"./{name}" if is_built_in else name


def is_url(name: str) -> bool:
    """Whether it names a server."""
    return name.startswith(("http://", "https://"))


def is_masked_lm(name: str) -> bool:
    """One of `UNTUNED`, or that and `:FOLDER`. A user's own `BASE` or `LARGE` goes first."""
    stem = name.partition(":")[0]
    return stem == MASKED_LM or (stem in UNTUNED and not os.path.exists(name))


def is_ensemble_file(name: str) -> bool:
    """Whether it names a YAML file, and not a server or a folder."""
    return name.lower().endswith((".yaml", ".yml")) and not (is_url(name) or os.path.isdir(name))


def path_in(name: str) -> str | None:
    """The file or folder that a model's or a task's name holds, if it holds one."""
    if is_masked_lm(name):
        return name.partition(":")[2] or None
    return None if name in built_in_tasks() or is_url(name) or folder_of(name) != name else name


def relative_to(file: Path, name: str) -> str:
    """A model or a task as an ensemble's file names it."""
    if not (path := path_in(name)) or storage.is_remote(path):
        return name
    moved = os.path.realpath(path)
    if not storage.is_remote(file):
        moved = as_path(os.path.relpath(moved, os.path.realpath(os.path.dirname(file))))
    return name.removesuffix(path) + moved


def beside(file: str, name: str) -> str:
    """Undoes `relative_to`."""
    if not (path := path_in(name)) or storage.is_remote(path):
        return name
    return name.removesuffix(path) + os.path.join(os.path.dirname(file) or ".", path)
