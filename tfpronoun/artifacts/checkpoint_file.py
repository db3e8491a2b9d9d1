"""A checkpoint: one uncompressed `.npz` of named arrays, with the run's progress in a header."""

import io
import json
import zipfile
from collections.abc import Mapping
from typing import Any

import numpy as np

from tfpronoun.core.errors import InputError
from tfpronoun.core.io import schema, storage
from tfpronoun.core.io.manifests import check_version
from tfpronoun.evaluation.decision import Decision

FORMAT_VERSION = 1
WEIGHTS = "model/"
"""The prefix of the model's arrays."""


def write_checkpoint(path: str, arrays: Mapping[str, Any], progress: Mapping[str, Any]) -> None:
    """One file, so that it appears whole or not at all, in a bucket too."""
    header = json.dumps({"format_version": FORMAT_VERSION, "progress": progress})
    with storage.open_output(path, own="job") as stream, zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("header.json", header)
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.lib.format.write_array(member, np.asarray(array), allow_pickle=False)


def read_checkpoint(path: str, variables: Mapping[str, Any]) -> dict[str, Any]:
    """Assigns each variable its stored array, and gives the progress stored with them."""
    with storage.open_input(path) as stream:
        try:
            archive = zipfile.ZipFile(stream if stream.seekable() else io.BytesIO(stream.read()))
            header = json.loads(_member(archive, "header.json"))
            check_version(header["format_version"], FORMAT_VERSION, path)
            for name, variable in variables.items():
                member = io.BytesIO(_member(archive, f"{name}.npy"))
                variable.assign(np.lib.format.read_array(member, allow_pickle=False))
            return dict(header["progress"])
        except InputError:
            raise
        except Exception as error:  # zipfile, json and NumPy have a dozen kinds for bad bytes.
            detail = " ".join(str(error).split())[:160]
            cause = f"cut off, damaged or from another model ({detail}); copy it again"
            raise InputError(cause, path) from None


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    """Ours are stored as they are, so none can be larger than the file."""
    if archive.getinfo(name).compress_type != zipfile.ZIP_STORED:
        raise ValueError(f"{name} is compressed")
    return archive.read(name)


def read_decision(progress: Mapping[str, Any], path: str) -> Decision:
    """The rules that were estimated at a checkpoint's latest validation."""
    return schema.build(Decision, schema.Document(progress.get("decision") or {}, path=path))
