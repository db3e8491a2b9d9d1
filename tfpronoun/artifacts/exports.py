"""The layout of an export: `FOLDER/N/`, a SavedModel with our metadata beside its graph."""

import dataclasses
import os

from tfpronoun.artifacts.judge_files import Weighing
from tfpronoun.core.errors import InputError
from tfpronoun.core.io import schema, storage
from tfpronoun.core.io.manifests import read_manifest
from tfpronoun.core.tasks import Task
from tfpronoun.data.tasks import build_task

FORMAT_VERSION = 1
GRAPH = "saved_model.pb"
METADATA = "assets.extra/tfpronoun.json"
_MORE_INPUTS = ("earlier_context", "target_context", "earlier_target_context")


@dataclasses.dataclass(frozen=True)
class Traits:
    """What a caller must know of a model, wherever it runs."""

    task: Task
    more_inputs: tuple[str, ...] = ()
    """Besides those that every model takes."""
    lemmatized: bool | None = None
    whole_text: bool = False
    """Whether it reads and writes text as it is, so that no case or spacing is to be restored."""
    points: bool = False
    """Whether it has the signatures `point`, `align` and `vocabulary`."""
    weighing: Weighing | None = None
    """An export of an earlier release has none."""


@dataclasses.dataclass(frozen=True)
class Export:
    """One version."""

    folder: str
    traits: Traits

    @classmethod
    def find(cls, path: storage.Path) -> "Export | None":
        """The SavedModel at `path`, or else the newest complete version in it."""
        numbered = (storage.join(path, name) for _, name in sorted(versions(path).items())[::-1])
        for folder in (os.fspath(path), *numbered):
            if storage.exists(storage.join(folder, GRAPH)):
                return cls(folder, _read_metadata(folder))
        return None


def versions(folder: storage.Path) -> dict[int, str]:
    """The numbered entries of a folder, complete or not: each number, with its name."""
    names = storage.list_folder(folder)
    return {int(name): name for name in names if name.isascii() and name.isdecimal()}


def _read_metadata(folder: str) -> Traits:
    path = storage.join(folder, METADATA)
    if not storage.exists(path):
        cause = f"this SavedModel has no {METADATA}; give one from `tfpronoun export`, whole"
        raise InputError(cause, folder)
    return describe(read_manifest(path, FORMAT_VERSION, "task"), path)


def describe(metadata: dict, path: str) -> Traits:
    """The traits in an export's metadata. `path` is its file or its server, for errors."""
    more = metadata.get("more_inputs", [])
    if not isinstance(more, list) or any(key not in _MORE_INPUTS for key in more):
        raise InputError("the model takes inputs that are unknown here; upgrade tfpronoun", path)
    task = build_task(schema.Document(metadata["task"], path=path))
    lemmatized = metadata.get("lemmatized")
    lemmatized = lemmatized if isinstance(lemmatized, bool) else None
    whole_text, points = (metadata.get(key) is True for key in ("whole_text", "points"))
    weighing = Weighing.of(metadata["weighing"], path) if "weighing" in metadata else None
    return Traits(task, tuple(more), lemmatized, whole_text, points, weighing)
