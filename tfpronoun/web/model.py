"""The model that is served: one version of an export, loaded and warmed up."""

import dataclasses
import os
import tempfile
from typing import Any

from absl import logging
from google.protobuf.json_format import MessageToDict

from export.versions import export
from tfpronoun.artifacts import exports, names
from tfpronoun.artifacts.job import MANIFEST
from tfpronoun.core.errors import InputError
from tfpronoun.data.tasks import load_task
from tfpronoun.io import storage
from tfpronoun.predictors.loading import check_task
from tfpronoun.predictors.signature import Function
from tfpronoun.process import runtime


@dataclasses.dataclass(frozen=True)
class Model:
    """An export, with each of its signatures ready to call."""

    version: int
    export: exports.Export
    functions: dict[str, Function]
    signature_defs: dict[str, Any]
    """As the metadata route gives them."""


def load_model(path: storage.Path, task: str | None = None) -> Model:
    """Opens an export, or exports `masked-lm` or a job directory's best checkpoint as version 1."""
    (name,) = names.listed(path)
    if names.is_url(name):
        raise InputError("this is a server already; give an export or a job directory", path)
    if not (
        names.is_masked_lm(name) or storage.exists(storage.join(names.folder_of(name), MANIFEST))
    ):
        return _load_export(path, task)
    if task is None and names.is_masked_lm(name):
        raise InputError("it needs to be told the task; add --task", name)
    logging.info("exporting %s to a temporary folder", path)
    with tempfile.TemporaryDirectory(prefix="tfpronoun-serve-") as folder:
        return _load_export(export(name, folder, task=task))


def _load_export(path: storage.Path, task: str | None = None) -> Model:
    found = exports.Export.find(path)
    if found is None:
        cause = "not a model" if storage.exists(path) else "no such model"
        raise InputError(f"{cause}; give an export or a job directory", path)
    check_task(found.traits.task, None if task is None else load_task(task), os.fspath(path))
    runtime.start_for_search()
    from export.warmup import read_warmup_requests
    from tfpronoun.predictors.session import SavedGraph

    graph = SavedGraph(found.folder)
    functions = graph.functions(graph.signatures)
    for name, texts in read_warmup_requests(found.folder):
        functions[name](texts)
    # With default values and the proto's own names. By position: protobuf has renamed the first.
    definitions = {n: MessageToDict(d, True, True) for n, d in sorted(graph.definitions.items())}
    number = os.path.basename(os.path.normpath(found.folder))
    return Model(int(number) if number.isdecimal() else 1, found, functions, definitions)
