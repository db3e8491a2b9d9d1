"""What `check` has learnt, in a folder `judge/`: a job's own, or else the package's.

pointer.npz      a checkpoint of the layer that finds antecedents
weighing.json    how the evidence is weighed, and from where on a finding is reported and is sure
"""

import dataclasses
import functools
import pathlib
from typing import Any

import numpy as np

from tfpronoun.artifacts.checkpoint_file import WEIGHTS, read_checkpoint
from tfpronoun.artifacts.job import Job
from tfpronoun.core.io import schema, storage
from tfpronoun.core.io.manifests import check_version, read_manifest

FORMAT_VERSION = 1
FOLDER, POINTER, WEIGHING = "judge", "pointer.npz", "weighing.json"
SHIPPED = str(pathlib.Path(__file__).parent.parent / "trained" / FOLDER)


def _share() -> Any:
    return dataclasses.field(metadata={"ge": 1e-9, "le": 1})


@dataclasses.dataclass(frozen=True, kw_only=True)
class Scale:
    """A logistic model of whether another pronoun belongs where one stands."""

    weights: dict[str, float]
    """By the names of `checking.rules.evidence.features`."""
    threshold: float = _share()
    """The least confidence that is reported by default."""
    sure: float = _share()
    """The least that is written unread."""
    by_noun: dict[str, float] = dataclasses.field(default_factory=dict)
    """The weights for when the model has made no guess."""
    settled: float = 0.0
    """Under this confidence by the noun alone, no guess is asked."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class Following:
    """How a source noun is followed into the translation, and how far its gender is believed."""

    sharpness: float
    """The scale of the cosines between words."""
    distance: float
    """What it takes from a cosine to lie a whole sentence away."""
    meaning: float
    """The share of a cosine that comes from the two words alone, without their sentences."""
    complement: float
    """What each sign that a noun is no head of its phrase takes from its score."""
    trust: float
    """What a guess at a gender counts for, from 0 to 1."""
    doubt: float = _share()
    """Added to every gender's probability, so that no one noun is ever proof."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class Linking:
    """What counts against a source word as the one that a pronoun translates, in nats."""

    distance: float
    """For the length of the whole sentence."""
    no_subject: float
    other_number: float
    least_share: float = _share()
    """Added to the model's attention on every word."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class Weighing:
    """All the numbers that the checker takes from its model."""

    format_version: int = FORMAT_VERSION
    languages: dict[str, Scale]
    """For translations from English into each, by a model that finds antecedents."""
    without_nouns: Scale
    following: Following
    linking: Linking

    @classmethod
    def of(cls, values: Any, path: str) -> "Weighing":
        """Checks what a file or a server at `path` holds."""
        if isinstance(values, dict) and isinstance(version := values.get("format_version"), int):
            check_version(version, FORMAT_VERSION, path)
        return schema.build(cls, schema.Document(values, path=path))


def own_file(job: Job, name: str) -> str | None:
    """The path of the job's own file of that name, if it has one."""
    path = storage.join(job.folder, FOLDER, name)
    return path if job.is_stored and storage.exists(path) else None


def weighing_of(job: Job) -> Weighing:
    """The job's own, or else the package's."""
    return _read(path) if (path := own_file(job, WEIGHING)) else shipped_weighing()


@functools.cache
def shipped_weighing() -> Weighing:
    """For any model that brings none."""
    return _read(storage.join(SHIPPED, WEIGHING))


def _read(path: str) -> Weighing:
    return Weighing.of(read_manifest(path, FORMAT_VERSION), path)


class _Array:
    """Takes an array of any shape from a checkpoint, as a variable would."""

    def assign(self, value: np.ndarray) -> None:
        self.value = value.astype(np.float32)


def read_pointer(path: str, names: list[str]) -> dict[str, np.ndarray]:
    """The arrays of these names."""
    arrays = {name: _Array() for name in names}
    read_checkpoint(path, {WEIGHTS + name: array for name, array in arrays.items()})
    return {name: array.value for name, array in arrays.items()}
