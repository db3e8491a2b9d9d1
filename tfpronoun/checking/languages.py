"""Holds a file's languages against a model's task."""

from absl import logging

from tfpronoun.text import languages
from tfpronoun.text.documents.bitext import Bitext
from tfpronoun.text.errors import InputError
from tfpronoun.text.languages import base_language
from tfpronoun.text.tasks import Task, built_in_tasks, load_task

Pair = tuple[str | None, str | None]


def of(bitext: Bitext) -> Pair:
    """As the files state them, or else as their words suggest."""
    pairs = [pair for document in bitext.documents for pair in document]
    sides = ((pair.source for pair in pairs), (pair.target.text for pair in pairs))
    source, target = (
        base_language(stated) if stated else languages.guess(sentences)
        for stated, sentences in zip(bitext.languages, sides, strict=True)
    )
    return source, target


def task_for(found: Pair) -> Task | None:
    name = "{}-{}".format(*found)
    return load_task(name) if name in built_in_tasks() else None


def confirm(task: Task, bitext: Bitext, found: Pair) -> None:
    """A stated language must be the task's. A guessed one stops nothing but a swap."""
    wanted = (base_language(task.source_language), base_language(task.target_language))
    if found == wanted[::-1] != wanted:
        cause = f"the source is in {found[0]} and the translation in {found[1]}"
        advice = "swap --source and --target, or give a model for that direction"
        raise InputError(f"{cause}, but the task is {task.name}; {advice}", bitext.source_name)
    files = (bitext.source_name, bitext.target.name)
    for side, (role, file) in enumerate(zip(("source", "translation"), files, strict=True)):
        if found[side] in (None, wanted[side]):
            continue
        cause = f"in {found[side]}, but the task {task.name} wants {wanted[side]}"
        if bitext.languages[side]:
            raise InputError(f"its {role} is {cause}; give a model for its languages", file)
        logging.warning("%s: the %s seems to be %s", file, role, cause)
