"""The shared task's data files, in all three editions. See docs/reference/data.md."""

import collections
import dataclasses
import itertools
import os
import re
from collections.abc import Iterable, Iterator
from typing import Literal

from absl import logging

from tfpronoun.core.errors import InputError
from tfpronoun.core.example import MAX_CONTEXT_SENTENCES, Example
from tfpronoun.core.io import document_ids, files
from tfpronoun.core.io.cells import cell, sentence
from tfpronoun.core.io.storage import Path
from tfpronoun.core.markup import (
    NONE,
    PLACEHOLDER_PATTERN,
    count_placeholders,
    fill,
    has_numbered_placeholder,
)
from tfpronoun.core.tasks import OTHER, Task, require_classes

Labels = Literal["required", "optional", "ignored"]
"""What a reader does with columns 1 and 2. `optional` also takes a blind file."""

_ALIGNMENTS = re.compile(r"(?:[0-9]+[-?p][0-9]+(?: |$))*")
_LOWERED = re.compile(PLACEHOLDER_PATTERN.lower())
_HEADER_WORDS = {"class", "classes", "label", "labels", "source", "target", "alignments"}


@dataclasses.dataclass(frozen=True)
class Line:
    """One line of a data file."""

    classes: tuple[str, ...]
    removed: tuple[str, ...]
    source: str
    target: str
    alignments: str = ""
    document: str | None = None
    """The id from the sixth column or the ids file; None if the file has neither."""
    number: int = 0
    """Its place in the file, from 1."""
    has_id_column: bool = True

    @property
    def placeholders(self) -> int:
        """How many the target has."""
        return count_placeholders(self.target)

    def plain_target(self) -> str:
        """The target with its words put back: those of column 2, or else the classes."""
        if not self.classes:
            return self.target
        known = len(self.removed) == len(self.classes)
        return fill(
            self.target,
            self.removed if known else (NONE if c == OTHER else c for c in self.classes),
        )

    def format(self) -> str:
        """The line as it stands in a file, without its line end."""
        cells = [" ".join(self.classes), " ".join(self.removed), self.source, self.target]
        cells.append(self.alignments)
        if self.has_id_column and self.document is not None:
            cells.append(self.document)
        return "\t".join(cells)


def read_task_file(
    path: Path,
    task: Task | None = None,
    *,
    labels: Labels = "required",
    doc_ids: Path | None = None,
    quiet: bool = False,
    whole: bool = False,
) -> Iterator[Line]:
    """Streams and checks a data file. With a task, its labels are folded into the task's classes.

    Document ids come from `doc_ids`, else from a sixth column, else from `NAME.doc-ids` beside the
    file. `quiet` leaves out the notice that there are none. `whole` is for a translation task's
    file: its sentences are taken as they are, and no word in them is a placeholder.
    """
    lines = _read_whole(path, labels) if whole else read_without_ids(path, task, labels=labels)
    first = next(lines, None)
    if first is None:
        return
    lines = itertools.chain([first], lines)
    if doc_ids is None and first.document is None:
        doc_ids = document_ids.beside(path)
        if doc_ids is None and not quiet:
            name = "standard input" if os.fspath(path) == "-" else path
            logging.warning("%s has no document ids: it is read as one document", name)
    yield from lines if doc_ids is None else with_ids(lines, path, doc_ids)


def read_without_ids(
    path: Path, task: Task | None = None, *, labels: Labels = "required"
) -> Iterator[Line]:
    """As `read_task_file`, for work that needs no context: no ids file is looked for."""
    if task is not None:
        require_classes(task)
    has_ids = None
    for number, text, cells in _rows(path):
        try:
            _check_columns(cells, text, has_ids)
            _check_sides(cells)
            has_ids = len(cells) == 6
            cells[3] = _raised(cells[3], 0 if labels == "ignored" else len(cells[0].split()))
            classes, removed = ((), ()) if labels == "ignored" else _labels(cells, task, labels)
        except InputError as error:
            raise _located(error, cells, path, number) from None
        document = cells[5] if has_ids else None
        yield Line(classes, removed, cells[2], cells[3], cells[4], document, number)


def _read_whole(path: Path, labels: Labels) -> Iterator[Line]:
    has_ids = None
    for number, text, cells in _rows(path):
        try:
            _check_columns(cells, text, has_ids)
            if labels != "ignored" and any(cells[:2]):
                raise InputError(
                    "the line has a pronoun task's labels; give that task, or "
                    "`prepare` the text with --task translate:SOURCE-TARGET"
                )
        except InputError as error:
            raise _located(error, cells, path, number) from None
        has_ids = len(cells) == 6
        source, target = map(sentence, text.split("\t")[2:4])
        yield Line((), (), source, target, cells[4], cells[5] if has_ids else None, number)


def is_for_translation(path: Path) -> bool:
    """Whether no line has labels or alignments."""
    return not any(any(cells[:2] + cells[4:5]) for *_, cells in _rows(path))


def read_predictions(path: Path, task: Task) -> Iterator[Line]:
    """Streams a prediction file: its classes, sentences and ids. The rest is not looked at."""
    require_classes(task)
    for number, text, cells in _rows(path):
        try:
            if len(cells) < 4:
                _check_columns(cells, text, None)
            _check_sides(cells)
            classes = _classes(cells[0].split(), task)
        except InputError as error:
            raise _located(error, cells, path, number) from None
        target, document = _raised(cells[3], len(classes)), cells[5] if len(cells) == 6 else None
        yield Line(classes, (), cells[2], target, document=document, number=number)


def with_context(lines: Iterable[Line]) -> Iterator[tuple[Line, Example]]:
    """Pairs each line with what a model may see of it. Context never crosses a change of id."""
    before: collections.deque[tuple[str, str]] = collections.deque(maxlen=MAX_CONTEXT_SENTENCES)
    document = None
    for line in lines:
        if line.document != document:
            before.clear()
        yield line, Example.after(before, line.source, line.target)
        before.append((line.source, line.target))
        document = line.document


def with_ids(lines: Iterable[Line], path: Path, doc_ids: Path) -> Iterator[Line]:
    """The lines of `path`, each with its id from the file `doc_ids`."""
    for line, document in document_ids.attach(lines, path, doc_ids):
        yield dataclasses.replace(line, document=document, has_id_column=line.document is not None)


def _rows(path: Path) -> Iterator[tuple[int, str, list[str]]]:
    for number, text in enumerate(files.read_lines(path), 1):
        cells = [cell(part) for part in text.split("\t")]
        while len(cells) > 5 and not cells[-1]:
            cells.pop()
        if number > 1 or not _is_header(cells):
            yield number, text, cells


def _located(error: InputError, cells: list[str], path: Path, number: int) -> InputError:
    is_title = number == 1 and len(cells) > 1 and cells[0] and not any(cells[1:])
    cause = "only column 1 is filled, as in a title; remove the line" if is_title else error.cause
    return InputError(cause, path, number)


def _is_header(cells: list[str]) -> bool:
    if len(cells) not in (5, 6) or not cells[0] or count_placeholders(_raised(cells[3])):
        return False
    if any(len(text.split()) > 3 for text in cells):  # A sentence: a bad line, to be reported.
        return False
    named = {text.lower() for text in cells} & _HEADER_WORDS
    return len(named) > 1 or not _ALIGNMENTS.fullmatch(cells[4])


def _raised(target: str, expected: int = 0) -> str:
    """The target with the placeholders of a lower-cased file put back in capitals.

    A bare `replace` is also a word, so it counts only if that gives the `expected` number.
    """
    if "replace" not in target or "REPLACE" in target:
        return target
    raised, count = _LOWERED.subn(lambda match: match[0].upper(), target)
    if count == expected and target.islower():
        return raised
    return _LOWERED.sub(lambda match: match[0].upper() if "_" in match[0] else match[0], target)


def _check_columns(cells: list[str], text: str, has_ids: bool | None) -> None:
    if not text.strip() and len(cells) < 5:
        raise InputError("the line is blank; remove it")
    if len(cells) == 1 and (mark := next((m for m in ";," if text.count(m) >= 4), None)):
        raise InputError(f"no tabs, but several {mark!r}; save the file with tabs between columns")
    if len(cells) not in (5, 6):
        raise InputError(
            f"expected 5 or 6 tab-separated columns, found {len(cells)}; they are classes, "
            "removed words, source, target, alignments and, optionally, the document id"
        )
    if not _ALIGNMENTS.fullmatch(cells[4]):
        raise InputError(
            f"column 5 holds {cells[4][:30]!r}, not alignments such as '0-0 1-2'; "
            "look for a missing column or a stray tab"
        )
    if has_ids is not None and has_ids != (len(cells) == 6):
        raise InputError(
            f"{len(cells)} columns, but the lines before have {5 + has_ids}; "
            "give a document id on every line or on none"
        )


def _check_sides(cells: list[str]) -> None:
    if has_numbered_placeholder(cells[2]) and not count_placeholders(_raised(cells[3])):
        raise InputError(
            "the placeholders are in column 3, so source and target are swapped; "
            "put the source in column 3 and the target in column 4"
        )


def _labels(
    cells: list[str], task: Task | None, labels: Labels
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    given, removed = cells[0].split(), cells[1].split()
    placeholders = count_placeholders(cells[3])
    if placeholders and not given and labels == "required":
        raise InputError(
            "column 1 is empty, as in a blind file, but the target has placeholders; "
            "give a file with one class per REPLACE"
        )
    if given and len(given) != placeholders:
        raise InputError(
            f"column 1 has {len(given)} classes but the target has {placeholders} placeholders; "
            "give one class per REPLACE"
        )
    if OTHER.lower() in given:  # The file was lower-cased, and NONE with it.
        removed = [NONE if word == NONE.lower() else word for word in removed]
    return tuple(given) if task is None else _classes(given, task), tuple(removed)


def _classes(labels: list[str], task: Task) -> tuple[str, ...]:
    classes = []
    for label in labels:
        if (name := task.class_of(label)) is None:
            raise InputError(
                f"unknown class {label!r}; those of {task.name} are {' '.join(task.classes)}"
            )
        classes.append(name)
    return tuple(classes)
