"""The file that names an ensemble's members, weights and rule. See docs/reference/config.md."""

import dataclasses
import os
import shlex
from collections.abc import Iterator, Sequence

import yaml

from tfpronoun.artifacts import names
from tfpronoun.core.config import Aim
from tfpronoun.core.errors import InputError
from tfpronoun.core.io import files, schema, storage
from tfpronoun.core.io.storage import Path
from tfpronoun.evaluation.decision import Decision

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
        if file.task and names.is_url(file.task):
            raise document.error("task", "task must be a task's name or file, not a server")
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
        storage.write_bytes(path, text.encode(), own="ensemble")


def files_behind(
    models: Sequence[str], within: tuple[str, ...] = ()
) -> Iterator[tuple[EnsembleFile, schema.Document]]:
    """The ensembles' files among these models, and those that they name. Refuses a circle."""
    for name in filter(names.is_ensemble_file, models):
        if os.path.realpath(name) in within:
            raise InputError("the ensemble contains itself", name)
        file, document = EnsembleFile.read(name)
        yield file, document
        yield from files_behind(file.models, (*within, os.path.realpath(name)))


def members(models: Sequence[str]) -> list[str]:
    """The models that the user gave, without the servers that are members of their files.

    A file may come from anyone, so it may name a server only if the user names that too.
    """
    given, confirmed = {name.rstrip("/") for name in models}, set()
    for file, document in files_behind(models):
        for url in filter(names.is_url, file.models):
            if url.rstrip("/") not in given:
                cause = "it names a server, which would be sent your text; if you trust that server"
                raise document.error("models", f"{cause}, add --model {shlex.quote(url)}")
            confirmed.add(url.rstrip("/"))
    return [name for name in models if name.rstrip("/") not in confirmed]
