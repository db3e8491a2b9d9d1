"""A task is data: its languages, classes, folds, source words and official score."""

import dataclasses
import functools
import os
import pathlib
import re
import unicodedata
from typing import Literal

from tfpronoun.text import schema, storage
from tfpronoun.text.errors import InputError, suggest
from tfpronoun.text.markup import NONE, straightened, strip_tags

OTHER = "OTHER"
FORMAT_VERSION = 1
_BUILT_IN = pathlib.Path(__file__).parent.parent / "tasks"


@dataclasses.dataclass(frozen=True)
class Task:
    """One pronoun prediction task. docs/data.md describes the file that it is read from."""

    name: str
    source_language: str
    target_language: str
    classes: tuple[str, ...]
    source_words: tuple[str, ...] = ()
    folds: dict[str, str] = dataclasses.field(default_factory=dict, hash=False)
    score: Literal["macro_recall", "macro_f1"] = "macro_recall"
    coarse: dict[str, str] = dataclasses.field(default_factory=dict, hash=False)
    subjects_only: bool = False
    dropped_subjects: bool = False
    format_version: int = FORMAT_VERSION

    @functools.cached_property
    def _spellings(self) -> dict[str, str]:
        spellings = {NONE: OTHER} | self.folds | {name: name for name in self.classes}
        return {_key(spelling): name for spelling, name in spellings.items()}

    def class_of(self, word: str) -> str | None:
        """The class that a label or a word spells, in any letter case; None if there is none."""
        return self._spellings.get(_key(word))


def _key(word: str) -> str:
    return straightened(unicodedata.normalize("NFC", strip_tags(word))).lower()


def built_in_tasks() -> list[str]:
    return sorted(path.stem for path in _BUILT_IN.glob("*.yaml"))


def load_task(task: Task | storage.Path) -> Task:
    """The built-in task of that name, or the one in that YAML file."""
    if isinstance(task, Task):
        return task
    name = os.fspath(task)
    if name in built_in_tasks():
        name = str(_BUILT_IN / f"{name}.yaml")
    elif not storage.exists(name):
        raise InputError(f"no such task or task file; {suggest(name, built_in_tasks())}", name)
    return build_task(schema.read_document(name))


def build_task(document: schema.Document) -> Task:
    document.check_version(FORMAT_VERSION)
    task = schema.build(Task, document)
    for key in ("source_language", "target_language"):
        if not re.fullmatch(r"[a-z][\w-]*", getattr(task, key), re.ASCII):
            raise document.error(key, f"{key} must be a lower-case language code such as fr")
    if OTHER not in task.classes or len(task.classes) < 2:
        raise document.error("classes", f"classes must hold {OTHER} and at least one pronoun")
    if len({_key(name) for name in task.classes}) < len(task.classes):
        raise document.error("classes", "two classes are equal but for letter case; keep one")
    if any(name.split() != [name] for name in task.classes):
        raise document.error("classes", "a class must be one word; separate classes by commas")
    named = [("folds", name) for name in task.folds.values()]
    named += [("coarse", name) for pair in task.coarse.items() for name in pair]
    for key, name in named:
        if name not in task.classes:
            raise document.error(key, f"{name!r} is not a class; {suggest(name, task.classes)}")
    for word, name in task.folds.items():
        if task.class_of(word) != name and _key(word) in map(_key, task.classes):
            raise document.error("folds", f"{word!r} is a class itself; remove it or its fold")
    for name in task.coarse.values():
        if task.coarse.get(name, name) != name:
            raise document.error("coarse", f"{name!r} is itself merged; name the final class")
    return task
