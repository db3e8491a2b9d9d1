"""The job directory: all that a model needs, under relative names, with no code in it.

job.json                        format version, task, config, what it was trained on
vocabulary/source, target       SentencePiece models, or word lists; a packed masked-lm job has none
checkpoints/best.npz            the weights with the best dev score
checkpoints/last.npz            weights, optimiser and progress: all that resuming needs
"""

import dataclasses
import hashlib
from typing import Any

from tfpronoun.artifacts.config_file import Origin, build_config
from tfpronoun.core.config import MASKED_LM, AnyConfig, Config
from tfpronoun.core.errors import InputError
from tfpronoun.core.io import schema, storage
from tfpronoun.core.io.manifests import read_manifest, write_json
from tfpronoun.core.tasks import Task
from tfpronoun.data.tasks import build_task

FORMAT_VERSION = 3
"""Each version only added keys, such as `model.rank` in 2 and `model.head` in 3."""
MANIFEST = "job.json"
SIDES = ("source", "target")


@dataclasses.dataclass(frozen=True)
class _DataFile:
    name: str
    content: str
    bytes: str | None = None
    ids: str | None = None
    placeholders: int | None = None
    lemmatized: bool | None = None


@dataclasses.dataclass(frozen=True)
class _Manifest:
    task: dict
    config: dict
    vocabulary: dict
    data: dict[str, list[_DataFile]]
    origin: Origin | None = None


@dataclasses.dataclass(frozen=True)
class Job:
    """All of a job directory but its checkpoints."""

    folder: str
    task: Task
    config: AnyConfig
    vocabularies: dict[str, bytes]
    data: dict[str, Any]
    """Digests of the training and dev data, by which a resumed run knows them again."""
    is_stored: bool = True
    """False for the untuned `masked-lm`, which has no folder."""
    borrowed_vocabulary: str | None = None
    """For a job that holds no `vocabularies`: the digest of its pretrained model's."""
    origin: Origin | None = None
    """Of its config, so that the same command resumes the run after a built-in config changes."""

    @property
    def lemmatized(self) -> bool | None:
        """Whether it learnt from lemmas, if its files agree. Pretraining is on inflected text."""
        if not self.is_stored:
            return False
        known = {entry.get("lemmatized") for entry in self.data.get("train", ())} - {None}
        return known.pop() if len(known) == 1 else None

    @property
    def whole_text(self) -> bool:
        """Whether it reads and writes text as it is."""
        return isinstance(self.config, Config) and self.config.text.units == "whole-text"

    @classmethod
    def open(cls, folder: storage.Path) -> "Job":
        """Reads a job directory, refusing one that is damaged or from a later release."""
        path = storage.join(folder, MANIFEST)
        if not storage.exists(path):
            raise InputError(f"not a job directory: it has no {MANIFEST}; check the path", folder)
        manifest = read_manifest(path, FORMAT_VERSION)
        schema.check_stored(_Manifest, manifest, path)
        task = build_task(schema.Document(manifest["task"], path=path))
        config = build_config(schema.Document(manifest["config"], path=path))
        origin = manifest.get("origin")
        origin = origin and Origin(origin["extends"], tuple(origin["keys"]))
        job = cls(str(folder), task, config, {}, manifest["data"], origin=origin)
        digests = manifest["vocabulary"]
        if config.family == MASKED_LM and not storage.exists(_vocabulary_path(folder, "source")):
            return dataclasses.replace(job, borrowed_vocabulary=str(digests.get("source")))
        vocabularies = {side: _read_vocabulary(folder, side, digests) for side in SIDES}
        return dataclasses.replace(job, vocabularies=vocabularies)

    def without_vocabularies(self) -> "Job":
        """The same `masked-lm` job, which reads its pretrained model's and so is 10 MB smaller."""
        digest = self.borrowed_vocabulary or _digest(self.vocabularies["source"])
        return dataclasses.replace(self, vocabularies={}, borrowed_vocabulary=digest)

    def is_borrowed(self, vocabulary: bytes) -> bool:
        """Whether this is the vocabulary that the job was packed without."""
        return _digest(vocabulary) == self.borrowed_vocabulary

    def write(self) -> None:
        """The manifest comes last: a folder that has one is complete."""
        for side, stored in self.vocabularies.items():
            storage.write_bytes(_vocabulary_path(self.folder, side), stored, own="job")
        digests = {side: _digest(stored) for side, stored in self.vocabularies.items()}
        if self.borrowed_vocabulary:
            digests = dict.fromkeys(SIDES, self.borrowed_vocabulary)
        manifest = {
            "format_version": FORMAT_VERSION,
            "task": dataclasses.asdict(self.task),
            "config": dataclasses.asdict(self.config),
            "origin": self.origin and dataclasses.asdict(self.origin),
            "vocabulary": digests,
            "data": self.data,
        }
        write_json(storage.join(self.folder, MANIFEST), manifest, own="job")

    def checkpoint(self, which: str) -> str:
        """The path of its `best` or its `last` checkpoint."""
        return checkpoint_path(self.folder, which)


def checkpoint_path(folder: str, which: str) -> str:
    """Where a job directory keeps its `best` or its `last` checkpoint."""
    return storage.join(folder, "checkpoints", f"{which}.npz")


def _digest(stored: bytes) -> str:
    return hashlib.sha256(stored).hexdigest()


def _vocabulary_path(folder: storage.Path, side: str) -> str:
    return storage.join(folder, "vocabulary", side)


def _read_vocabulary(folder: storage.Path, side: str, digests: dict[str, str]) -> bytes:
    path = _vocabulary_path(folder, side)
    stored = storage.read_bytes(path)
    for form in (stored, stored.replace(b"\r\n", b"\n")):  # Git may give a word list CRLF.
        if _digest(form) == digests.get(side):
            return form
    raise InputError("the vocabulary is damaged or changed; restore the file", path)
