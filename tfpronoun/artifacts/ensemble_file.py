"""The file that names an ensemble's members, weights and rule. docs/accuracy.md describes it."""

import dataclasses
import os
from collections.abc import Iterator, Sequence

import yaml

from tfpronoun.artifacts import names
from tfpronoun.core.config import Aim
from tfpronoun.core.errors import InputError
from tfpronoun.evaluation.decision import Decision
from tfpronoun.io import files, schema, storage
from tfpronoun.io.storage import Path

FORMAT_VERSION = 1


@dataclasses.dataclass(frozen=True, kw_only=True)
class EnsembleFile:
    """In memory, its paths are from the working folder; on disk, from the file's own."""

    format_version: int = FORMAT_VERSION
    task: str | None = None
    """For members that have none of their own."""
    models: tuple[str, ...]
    weights: tuple[float, ...] = ()
    aim: Aim = "macro"
    decision: Decision = dataclasses.field(default_factory=Decision)

    @classmethod
    def read(cls, path: str) -> tuple["EnsembleFile", schema.Document]:
        """The checked file, and its document, by which a later error can name a line."""
        document = schema.read_document(path)
        file = schema.build(cls, document)
        models = tuple(names.beside(path, name) for name in file.models)
        task = file.task and names.beside(path, file.task)
        return dataclasses.replace(file, models=models, task=task), document

    def write(self, path: Path) -> None:
        """Stores it as YAML, so that it can be moved together with its models."""
        values = dataclasses.asdict(self)
        values["models"] = [names.relative_to(path, name) for name in self.models]
        values["task"] = self.task and names.relative_to(path, self.task)
        plain = files.survives_reading(" ".join([*values["models"], values["task"] or ""]))
        text = yaml.safe_dump(values, allow_unicode=plain, sort_keys=False, default_flow_style=None)
        storage.write_bytes(path, text.encode())


def paths_behind(models: Sequence[str], within: tuple[str, ...] = ()) -> Iterator[str]:
    """Every file and folder that loading these models reads. Refuses a file that names itself."""
    for name in models:
        if path := names.path_in(name):
            yield path
        if names.is_ensemble_file(name):
            if os.path.realpath(name) in within:
                raise InputError("the ensemble contains itself", name)
            file = EnsembleFile.read(name)[0]
            yield from filter(None, [file.task and names.path_in(file.task)])
            yield from paths_behind(file.models, (*within, os.path.realpath(name)))
