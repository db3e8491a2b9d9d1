"""Reads a task from its YAML file, and checks it."""

import os
import pathlib
import re

from tfpronoun.core.errors import InputError, suggest
from tfpronoun.core.io import schema, storage
from tfpronoun.core.tasks import OTHER, TRANSLATE, Task, spelling_key

_BUILT_IN = pathlib.Path(__file__).parent.parent / "tasks"
_CODE = r"[a-z]{2,3}(?:_[A-Za-z0-9]+)*"
_TRANSLATION = re.compile(rf"{TRANSLATE}({_CODE})-({_CODE})")


def built_in_tasks() -> list[str]:
    """The names that `--task` takes."""
    return sorted(path.stem for path in _BUILT_IN.glob("*.yaml"))


def load_task(task: Task | storage.Path) -> Task:
    """Gives the task for a built-in name, a YAML file, or a name such as `translate:en-it`."""
    if isinstance(task, Task):
        return task
    name = os.fspath(task)
    if name in built_in_tasks():  # A test checks these, so that `evaluate` starts without pydantic.
        values = schema.read_document(_BUILT_IN / f"{name}.yaml").values
        values |= {key: tuple(x) for key, x in values.items() if isinstance(x, list)}
        values |= {key: x == "true" for key, x in values.items() if x in ("true", "false")}
        return Task(**values)
    if languages := _TRANSLATION.fullmatch(name):
        return Task(name, languages[1], languages[2], classes=())
    if name.partition(":")[0] + ":" == TRANSLATE and not os.path.isfile(name):
        cause = "expected two language codes, as in translate:en-it or translate:pt_BR-zh_Hant"
        raise InputError(cause, name)
    if not storage.exists(name):
        known = ", ".join(built_in_tasks())  # The nearest name may be for the other direction.
        raise InputError(f"no such task or task file; choose from {known}", name)
    return build_task(schema.read_document(name))


def build_task(document: schema.Document) -> Task:
    """Checks a task's keys, and that its classes, folds and merges agree."""
    task = schema.build(Task, document)
    if _TRANSLATION.fullmatch(task.name) and task == load_task(task.name):
        return task
    for key in ("source_language", "target_language"):
        if not re.fullmatch(r"[a-z][\w-]*", getattr(task, key), re.ASCII):
            raise document.error(key, f"{key} must be a lower-case language code such as fr")
    if OTHER not in task.classes or len(task.classes) < 2:
        raise document.error("classes", f"classes must hold {OTHER} and at least one pronoun")
    if len({spelling_key(name) for name in task.classes}) < len(task.classes):
        raise document.error("classes", "two classes are equal but for letter case; keep one")
    if any(name.split() != [name] for name in task.classes):
        raise document.error("classes", "a class must be one word; separate classes by commas")
    named = [("folds", name) for name in task.folds.values()]
    named += [("coarse", name) for pair in task.coarse.items() for name in pair]
    for key, name in named:
        if name not in task.classes:
            raise document.error(key, f"{name!r} is not a class; {suggest(name, task.classes)}")
    for word, name in task.folds.items():
        if task.class_of(word) != name and spelling_key(word) in map(spelling_key, task.classes):
            raise document.error("folds", f"{word!r} is a class itself; remove it or its fold")
    for name in task.coarse.values():
        if task.coarse.get(name, name) != name:
            raise document.error("coarse", f"{name!r} is itself merged; name the final class")
    return task
