"""The job directory: all that a model needs, under relative names, with no code in it.

job.json                        format version, task, config, what it was trained on
vocabulary/source, target       SentencePiece models, or word lists
checkpoints/best.npz            the weights with the best dev score
checkpoints/last.npz            weights, optimiser and progress: all that resuming needs
"""

import dataclasses
import hashlib
import io
import json
import zipfile
from collections.abc import Mapping
from typing import Any

import numpy as np

from tfpronoun.config import AnyConfig, build_config
from tfpronoun.evaluation.decision import Decision
from tfpronoun.text import files, schema, storage
from tfpronoun.text.errors import InputError
from tfpronoun.text.tasks import Task, build_task

FORMAT_VERSION = 1
MANIFEST = "job.json"
SIDES = ("source", "target")
WEIGHTS = "model/"
"""The prefix of the model's arrays in a checkpoint."""


@dataclasses.dataclass(frozen=True)
class Job:
    folder: str
    task: Task
    config: AnyConfig
    vocabularies: dict[str, bytes]
    data: dict[str, Any]
    """Digests of the training and dev data, by which a resumed run knows them again."""
    is_stored: bool = True
    """False for the untuned `masked-lm`, which has no folder."""

    @classmethod
    def open(cls, folder: storage.Path) -> "Job":
        path = storage.join(folder, MANIFEST)
        if not storage.exists(path):
            raise InputError(f"not a job directory: it has no {MANIFEST}; check the path", folder)
        manifest = read_manifest(path, FORMAT_VERSION, "task", "config", "vocabulary", "data")
        return cls(
            str(folder),
            build_task(schema.Document(manifest["task"], path=path)),
            build_config(schema.Document(manifest["config"], path=path)),
            {side: _read_vocabulary(folder, side, manifest["vocabulary"]) for side in SIDES},
            manifest["data"],
        )

    def write(self) -> None:
        """The manifest comes last: a folder that has one is complete."""
        for side, stored in self.vocabularies.items():
            storage.write_bytes(storage.join(self.folder, "vocabulary", side), stored)
        manifest = {
            "format_version": FORMAT_VERSION,
            "task": dataclasses.asdict(self.task),
            "config": dataclasses.asdict(self.config),
            "vocabulary": {side: _digest(stored) for side, stored in self.vocabularies.items()},
            "data": self.data,
        }
        text = json.dumps(manifest, indent=2, ensure_ascii=False) + "\n"
        storage.write_bytes(storage.join(self.folder, MANIFEST), text.encode())

    def checkpoint(self, which: str) -> str:
        return checkpoint_path(self.folder, which)


def checkpoint_path(folder: str, which: str) -> str:
    return storage.join(folder, "checkpoints", f"{which}.npz")


def _digest(stored: bytes) -> str:
    return hashlib.sha256(stored).hexdigest()


def _read_vocabulary(folder: storage.Path, side: str, digests: dict[str, str]) -> bytes:
    path = storage.join(folder, "vocabulary", side)
    stored = storage.read_bytes(path)
    if _digest(stored) != digests.get(side):
        raise InputError("the vocabulary is damaged or changed; restore the file", path)
    return stored


def read_manifest(path: str, version: int, *sections: str) -> dict[str, Any]:
    """Reads a JSON file of ours, refusing one that is damaged or from a later release."""
    try:
        manifest = json.loads(files.read_text(path))
    except json.JSONDecodeError as error:
        raise InputError(f"damaged: {error.msg}; restore the file", path, error.lineno) from None
    if not isinstance(manifest, dict) or not isinstance(manifest.get("format_version"), int):
        raise InputError("damaged: it has no format_version; restore the file", path)
    check_version(manifest["format_version"], version, path)
    for section in sections:
        if not isinstance(manifest.get(section), dict):
            raise InputError(f"damaged: it has no {section!r}; restore the file", path)
    return manifest


def check_version(found: int, known: int, path: str) -> None:
    if found > known:
        cause = f"format version {found} is newer than this tfpronoun's {known}; upgrade tfpronoun"
        raise InputError(cause, path)


def write_checkpoint(path: str, arrays: Mapping[str, Any], progress: Mapping[str, Any]) -> None:
    """One file, so that it appears whole or not at all, in a bucket too."""
    header = json.dumps({"format_version": FORMAT_VERSION, "progress": progress})
    with storage.open_output(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("header.json", header)
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.lib.format.write_array(member, np.asarray(array), allow_pickle=False)


def read_checkpoint(path: str, variables: Mapping[str, Any]) -> dict[str, Any]:
    """Assigns each variable its stored array, and gives the progress stored with them."""
    with storage.open_input(path) as stream:
        try:
            archive = zipfile.ZipFile(stream if stream.seekable() else io.BytesIO(stream.read()))
            header = json.loads(archive.read("header.json"))
            check_version(header["format_version"], FORMAT_VERSION, path)
            for name, variable in variables.items():
                member = io.BytesIO(archive.read(f"{name}.npy"))
                variable.assign(np.lib.format.read_array(member, allow_pickle=False))
            return dict(header["progress"])
        except InputError:
            raise
        except (zipfile.BadZipFile, KeyError, ValueError, EOFError, OSError) as error:
            cause = f"cut off, damaged or from another model ({error}); copy it again"
            raise InputError(cause, path) from None


def read_decision(progress: Mapping[str, Any], path: str) -> Decision:
    """The rules that were fitted at a checkpoint's latest validation."""
    return schema.build(Decision, schema.Document(progress.get("decision") or {}, path=path))
