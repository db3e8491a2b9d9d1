"""Tells the files that we wrote from a user's files of the same names, which are never replaced."""

import os
import re

from tfpronoun.artifacts.job import MANIFEST, Job, checkpoint_path
from tfpronoun.core.errors import InputError
from tfpronoun.core.io import staging, storage
from tfpronoun.core.io.manifests import read_json

PARTS = ("checkpoints", "shards", "vocabulary")
"""The folders of a job directory in which training replaces files."""
_MANIFEST_KEYS = {"format_version", "task", "config", "vocabulary", "data"}
_INDEX_KEYS = {"format_version", "key", "checksums"}
_WRITTEN = re.compile(r"(best|last)\.npz|source|target|index\.json|\d+\.ids|embeddings-\w+\.f32")


def check_job_dir(folder: str) -> None:
    """Refuses a folder in which training would replace something that it did not write.

    The shards' index is the first file that a run writes, so it identifies a run that was killed
    before it had a manifest.
    """
    manifest, index = storage.join(folder, MANIFEST), storage.join(folder, "shards", "index.json")
    _refuse_link(manifest, folder)
    has_manifest = _has_keys(manifest, _MANIFEST_KEYS)
    if storage.exists(manifest) and not has_manifest:
        if storage.exists(checkpoint_path(folder, "last")):
            Job.open(folder)  # It says what is damaged.
        raise _not_ours(manifest, "--job-dir")
    has_index = _has_keys(index, _INDEX_KEYS)
    if has_index is False:  # One that is damaged is written anew, like the rest of the cache.
        raise _not_ours(index, "--job-dir")
    for part in (storage.join(folder, name) for name in PARTS):
        if not has_manifest:  # A job's owner may move its parts to another disk.
            _refuse_link(part, folder)
        names = [name for name in storage.list_folder(part) if not staging.PARTIAL.fullmatch(name)]
        if os.path.isfile(part) or (names and not (has_manifest or has_index)):
            raise _not_ours(part, "--job-dir")
        for name in filter(_WRITTEN.fullmatch, names):
            _refuse_link(storage.join(part, name), part)


def check_output(path: str, mark: str) -> None:
    """Refuses a file in `--output` that lacks the `mark` which all of ours by that name have."""
    if storage.exists(path) and mark.encode() not in storage.read_bytes(path):
        raise _not_ours(path, "--output")


def _has_keys(path: str, keys: set[str]) -> bool | None:
    """None if there is no such JSON file."""
    try:
        stored = read_json(path)
    except InputError:
        return None
    return isinstance(stored, dict) and stored.keys() >= keys


def _refuse_link(path: str, folder: str) -> None:
    if os.path.islink(path):
        cause = f"this is a symbolic link, and training writes only inside {folder}"
        raise InputError(f"{cause}; put a copy in its place, or use a new --job-dir", path)


def _not_ours(path: str, flag: str) -> InputError:
    cause = "tfpronoun needs this name, and what is there is not its own, or is damaged"
    return InputError(f"{cause}; move it, or use a new {flag}", path)
