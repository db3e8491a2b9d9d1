"""The model that is served: one version of an export, loaded and warmed up."""

import dataclasses
import functools
import os
import tempfile
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from absl import logging

from export.versions import export
from tfpronoun import runtime
from tfpronoun.inference import exports
from tfpronoun.inference.job import MANIFEST
from tfpronoun.text import storage
from tfpronoun.text.errors import InputError

Arrays = dict[str, np.ndarray]
Function = Callable[[Mapping[str, list[bytes]]], Arrays]


@dataclasses.dataclass(frozen=True)
class Model:
    version: int
    functions: dict[str, Function]
    signature_defs: dict[str, Any]
    """As the metadata route gives them."""

    @functools.cached_property
    def inputs(self) -> dict[str, list[str]]:
        return {name: sorted(self.signature_defs[name]["inputs"]) for name in self.functions}


def load_model(path: storage.Path) -> Model:
    """Opens an export, or exports a job directory's best checkpoint as version 1."""
    if os.fspath(path).startswith(("http://", "https://")):
        raise InputError("this is a server already; give an export or a job directory", path)
    if not storage.exists(storage.join(path, MANIFEST)):
        return _load_export(path)
    logging.info("exporting %s to a temporary folder", path)
    with tempfile.TemporaryDirectory(prefix="tfpronoun-serve-") as folder:
        return _load_export(export(path, folder))


def _load_export(path: storage.Path) -> Model:
    found = exports.Export.find(path)
    if found is None:
        cause = "not a model" if storage.exists(path) else "no such model"
        raise InputError(f"{cause}; give an export or a job directory", path)
    runtime.start_tensorflow()
    from tfpronoun.serving.session import open_session

    number = os.path.basename(os.path.normpath(found.folder))
    return Model(int(number) if number.isdecimal() else 1, *open_session(found.folder))
