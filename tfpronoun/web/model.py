"""The model that is served: one version of an export, loaded and warmed up."""

import dataclasses
import functools
import os
import tempfile
from collections.abc import Callable
from typing import Any, cast

from absl import logging
from google.protobuf.json_format import MessageToDict

from export.versions import export
from tfpronoun.artifacts import exports, names
from tfpronoun.core.config import MASKED_LM
from tfpronoun.core.errors import InputError
from tfpronoun.core.io import storage
from tfpronoun.core.process import runtime
from tfpronoun.core.tasks import Task
from tfpronoun.data.tasks import load_task
from tfpronoun.predictors.loading import Options, check_task, find_job, load_job
from tfpronoun.predictors.signature import Function, SignaturePredictor
from tfpronoun.web.upstream import Upstream

DEFAULT_TASK = "en-fr"
"""When neither a model nor a task is named."""


@dataclasses.dataclass(frozen=True)
class Model:
    """An export, with each of its signatures ready to call."""

    version: int
    export: exports.Export
    functions: dict[str, Function]
    signature_defs: dict[str, Any]
    """As the metadata route gives them."""


@dataclasses.dataclass(frozen=True)
class LightModel:
    """A masked model. It checks without TensorFlow, and is exported only if a route needs that."""

    predictor: SignaturePredictor
    export: Callable[[], Model]
    version: int = 1


def load_model(path: storage.Path | None, task: str | None = None) -> Model | LightModel | Upstream:
    """Opens an export, a server, or as version 1 an untuned model or a job's best checkpoint."""
    wanted = None if task is None else load_task(task)
    if path is None:
        path, wanted = names.default_model(wanted or load_task(DEFAULT_TASK))
    (name,) = names.listed(path)
    if names.is_url(name):
        return Upstream(name, wanted)
    if (job := find_job(name, wanted)) is None:
        return _load_export(path, wanted)
    if job.config.family != MASKED_LM:
        return _export(name, wanted)
    predictor = cast(SignaturePredictor, load_job(job, Options()))
    return LightModel(predictor, functools.partial(_export, name, wanted))


def _export(name: str, task: Task | None) -> Model:
    logging.info("exporting %s to a temporary folder", name)
    with tempfile.TemporaryDirectory(prefix="tfpronoun-serve-") as folder:
        return _load_export(export(name, folder, task=task))


def _load_export(path: storage.Path, task: Task | None = None) -> Model:
    found = exports.Export.find(path)
    if found is None:
        cause = "not a model" if storage.exists(path) else "no such model"
        raise InputError(f"{cause}; give an export or a job directory", path)
    check_task(found.traits.task, task, os.fspath(path))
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
