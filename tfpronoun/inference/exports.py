"""The layout of an export: `FOLDER/N/`, a SavedModel with our metadata beside its graph."""

import dataclasses
import os

from tfpronoun.inference.job import read_manifest
from tfpronoun.text import schema, storage
from tfpronoun.text.errors import InputError
from tfpronoun.text.tasks import Task, build_task

FORMAT_VERSION = 1
GRAPH = "saved_model.pb"
METADATA = "assets.extra/tfpronoun.json"


@dataclasses.dataclass(frozen=True)
class Export:
    """One version."""

    folder: str
    task: Task

    @classmethod
    def find(cls, path: storage.Path) -> "Export | None":
        """The SavedModel at `path`, or else the newest complete version in it."""
        numbered = (storage.join(path, name) for _, name in sorted(versions(path).items())[::-1])
        for folder in (os.fspath(path), *numbered):
            if storage.exists(storage.join(folder, GRAPH)):
                return cls(folder, _read_task(folder))
        return None


def versions(folder: storage.Path) -> dict[int, str]:
    names = storage.list_folder(folder)
    return {int(name): name for name in names if name.isascii() and name.isdecimal()}


def _read_task(folder: str) -> Task:
    path = storage.join(folder, METADATA)
    if not storage.exists(path):
        cause = f"this SavedModel has no {METADATA}; give one from `tfpronoun export`, whole"
        raise InputError(cause, folder)
    return task_of(read_manifest(path, FORMAT_VERSION, "task"), path)


def task_of(metadata: dict, path: str) -> Task:
    return build_task(schema.Document(metadata["task"], path=path))
