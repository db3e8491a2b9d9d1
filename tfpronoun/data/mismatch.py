"""Notices text that is wrong for a task or a model: swapped sides, another language, lemmas."""

import dataclasses
import itertools
from collections.abc import Iterable, Sequence
from typing import Protocol

from absl import logging

from tfpronoun.core.errors import InputError
from tfpronoun.core.io import files
from tfpronoun.core.io.storage import Path
from tfpronoun.core.markup import PLACEHOLDER, unescape
from tfpronoun.core.tasks import Task
from tfpronoun.data.taskfile import Line
from tfpronoun.languages import LANGUAGES, base_language, identify

Pair = tuple[str | None, str | None]

FORMS = {True: "lemmatised", False: "inflected"}
_LINES, _CHARACTERS = 300, 2_000
_STRETCH, _SHORTEST_STRETCH = 30, 5
"""In lines. A shorter document may be no more than a quotation."""


class Row(Protocol):
    """A sentence and its translation."""

    @property
    def source(self) -> str:
        """The sentence."""

    @property
    def target(self) -> str:
        """Its translation."""


@dataclasses.dataclass
class Sample:
    """The first sentences of a text, and the files that its two sides are in."""

    source_path: Path
    target_path: Path
    sources: list[str] = dataclasses.field(default_factory=list)
    targets: list[str] = dataclasses.field(default_factory=list)

    @classmethod
    def of(cls, rows: Iterable[Row], path: Path, target_path: Path | None = None) -> "Sample":
        """Reads all the rows, so that a reader checks every line."""
        sample = cls(path, target_path or path)
        for row in rows:
            sample.add(row)
        return sample

    def add(self, row: Row) -> None:
        """Keeps the row, until there are enough."""
        if len(self.sources) < _LINES and row.source:
            self.sources.append(row.source[:_CHARACTERS])
            self.targets.append(row.target[:_CHARACTERS])

    def is_lemmatized(self, task: Task) -> bool | None:
        """Of the translation. None if its words do not tell."""
        return identify.are_lemmas(self.targets, task.target_language)

    def confirm(self, task: Task, lemmatized: bool | None = None) -> None:
        """Refuses a swap or another language, and warns of another form.

        `lemmatized` tells what a model was trained on, if that is known.
        """
        wanted = (base_language(task.source_language), base_language(task.target_language))
        source = _other_language(self.sources, self.targets, wanted[0], task)
        target = _other_language(self.targets, self.sources, wanted[1], task)
        if (target, source) == wanted:
            source, target = map(identify.name, wanted[::-1])
            cause = f"the source is in {source} and the translation in {target}"
            advice = "swap the two, or take a task for that direction"
            raise InputError(f"{cause}, but the task is {task.name}; {advice}", self.source_path)
        if target:
            raise InputError(_refusal("translation", wanted[1], target, task), self.target_path)
        if source:
            raise InputError(_refusal("source", wanted[0], source, task), self.source_path)
        if doubt := other_form(self.targets, task, lemmatized):
            logging.warning("%s: %s", self.target_path, doubt)


def confirm_throughout(lines: Iterable[Line], task: Task, path: Path) -> None:
    """Refuses a stretch whose translation is in another language, which a `Sample` may miss."""
    wanted = base_language(task.target_language)
    for _, document in itertools.groupby(lines, lambda line: line.document):
        for stretch in files.batched(document, _STRETCH):
            if len(stretch) < _SHORTEST_STRETCH or not any(x.placeholders for x in stretch):
                continue
            targets = [line.target[:_CHARACTERS] for line in stretch]
            sources = [line.source[:_CHARACTERS] for line in stretch]
            if other := _other_language(targets, sources, wanted, task):
                role = f"translation from here to line {stretch[-1].number}"
                raise InputError(_refusal(role, wanted, other, task), path, stretch[0].number)


def _other_language(
    texts: list[str], counterpart: list[str], wanted: str, task: Task
) -> str | None:
    texts, counterpart = (
        [PLACEHOLDER.sub("", unescape(text)) for text in side] for side in (texts, counterpart)
    )
    if not identify.has_words(texts):
        return None
    found = identify.Evidence(texts, counterpart).instead_of(wanted)
    # A translation task may be for any dialect or script, which the identifier may not know.
    return found if task.classes or wanted in LANGUAGES or found in LANGUAGES else None


def _refusal(role: str, wanted: str, found: str, task: Task) -> str:
    cause = f"the {role} is not in {identify.name(wanted)}, as the task {task.name} needs"
    advice = "check the text, or take a task and a model for its languages"
    return f"{cause}: it seems to be {identify.name(found)}; {advice}"


def other_form(targets: Sequence[str], task: Task, lemmatized: bool | None) -> str | None:
    """What to say if a model that was trained on lemmas gets inflected text, or the reverse."""
    if lemmatized is None or identify.are_lemmas(targets, task.target_language) != (not lemmatized):
        return None
    cause = f"is {FORMS[not lemmatized]}, but the model was trained on {FORMS[lemmatized]} text"
    return f"the translation {cause}; its answers will be poor"
