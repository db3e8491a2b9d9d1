"""Tells the files that models rest on from all others, so that `storage` can spare them.

A file is known by its place in a model's folder or by its keys, so the model need not be loaded.
"""

import glob
import os
import pathlib
import re
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

import yaml

from tfpronoun.core.io import places
from tfpronoun.core.io.places import Path

Kind = Literal["job", "export", "pretrained model", "ensemble", "task"]
NAMES: dict[Kind, str] = {
    "job": "a file in the model's folder",
    "export": "a file of an export",
    "pretrained model": "a file of a pretrained model",
    "ensemble": "an ensemble's file",
    "task": "a task's file",
}


class _Layout(NamedTuple):
    kind: Kind
    marks: tuple[str, ...]
    """A folder that has all of these holds such a model."""
    files: tuple[str, ...]
    """Patterns for the model's own files. The rest of the folder is the user's."""


_JOB = ("job.json", "checkpoints/*.npz", "vocabulary/*", "shards/*")
_LAYOUTS = (
    _Layout("job", ("job.json", "checkpoints"), _JOB),
    _Layout("job", ("job.json", "vocabulary"), _JOB),
    _Layout("export", ("saved_model.pb",), ("*.pb", "variables/*", "assets/*", "assets.extra/*")),
    _Layout(
        "pretrained model",
        ("model.safetensors",),
        ("model.safetensors", "config.json", "sentencepiece.bpe.model"),
    ),
    _Layout("pretrained model", ("snapshots",), ("blobs/*", "refs/*")),  # Hugging Face's cache.
    _Layout(  # A spaCy pipeline.
        "pretrained model",
        ("config.cfg", "meta.json"),
        ("config.cfg", "meta.json", "tokenizer", "vocab/*", "*/model", "*/cfg", "*/moves"),
    ),
)
_LINKED: dict[str, Kind] = {}
"""Where the links lead in the folders of the models that this process has read."""


def by_place(path: Path, exists: Callable[[str], bool]) -> Kind | None:
    """The kind of model that has a file here, under this name or where its links lead."""
    named = os.fspath(path) if places.is_remote(path) else os.path.abspath(path)
    for name in dict.fromkeys((named, place := places.canonical(path))):
        for layout, _ in _folders_above(name, exists):
            return layout.kind
    return _LINKED.get(place) if place in _LINKED and exists(place) else None


def by_keys(path: Path, head: bytes) -> Kind | None:
    """Whether a file that starts with these bytes describes an ensemble or a task."""
    bare = head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")  # The keys, in any encoding.
    text = re.sub(rb"[^\t\r\n -~]", b"x", bare).decode()
    is_yaml = os.fspath(path).lower().endswith((".yaml", ".yml"))  # A task's may have any name.
    if not (is_yaml or "source_language" in text):
        return None
    try:
        root = yaml.compose(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        return None
    keys = [key.value for key, _ in root.value] if isinstance(root, yaml.MappingNode) else []
    if "source_language" in keys:
        return "task"
    return "ensemble" if is_yaml and "models" in keys else None


def note_links(path: Path) -> None:
    """For a local file that is read. If it is a model's, that may have links to files elsewhere."""
    for layout, folder in _folders_above(os.path.abspath(path), os.path.exists):
        for pattern in layout.files:
            for name in glob.glob(os.path.join(glob.escape(os.path.realpath(folder)), pattern)):
                if (place := os.path.realpath(name)) != name:
                    _LINKED[place] = layout.kind


def _folders_above(name: str, exists: Callable[[str], bool]) -> Iterator[tuple[_Layout, str]]:
    for layout in _LAYOUTS:
        for pattern in filter(pathlib.PurePath(name.lower()).match, layout.files):
            folder = name.rsplit("/", pattern.count("/") + 1)[0]
            if all(exists(f"{folder}/{mark}") for mark in layout.marks):
                yield layout, folder
