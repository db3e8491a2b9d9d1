"""The shared task's data files, in all three editions. docs/data.md describes the columns."""

import dataclasses
import itertools
import os
import re
from collections.abc import Iterable, Iterator
from typing import Literal

from absl import logging

from tfpronoun.text import files, storage
from tfpronoun.text.errors import InputError
from tfpronoun.text.example import Example
from tfpronoun.text.markup import NONE, count_placeholders, fill
from tfpronoun.text.storage import Path
from tfpronoun.text.tasks import OTHER, Task

Labels = Literal["required", "optional", "ignored"]
"""What a reader does with columns 1 and 2. `optional` also takes a blind file."""

_ALIGNMENTS = re.compile(r"(?:[0-9]+[-?p][0-9]+(?: |$))*")
# In tokenised text a quotation mark has a space beside it; a spreadsheet's quoting has none.
_QUOTED_CELL = re.compile(r'"(?! )((?:[^"]|"")*+)"')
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
        return count_placeholders(self.target)

    def plain_target(self) -> str:
        """The target with its words put back: those of column 2, or else the classes."""
        known = len(self.removed) == len(self.classes)
        return fill(
            self.target,
            self.removed if known else (NONE if c == OTHER else c for c in self.classes),
        )

    def format(self) -> str:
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
) -> Iterator[Line]:
    """Streams and checks a data file. With a task, its labels are folded into the task's classes.

    Document ids come from `doc_ids`, else from a sixth column, else from `NAME.doc-ids` beside the
    file. `quiet` leaves out the notice that there are none.
    """
    lines = _parse(path, task, labels)
    first = next(lines, None)
    if first is None:
        return
    lines = itertools.chain([first], lines)
    if doc_ids is None and first.document is None:
        doc_ids = ids_beside(path)
        if doc_ids is None and not quiet:
            logging.warning("%s has no document ids: it is read as one document", path)
    yield from lines if doc_ids is None else _with_ids(lines, path, doc_ids)


def with_context(lines: Iterable[Line]) -> Iterator[tuple[Line, Example]]:
    """Pairs each line with what a model may see of it. Context never crosses a change of id."""
    previous = None
    for line in lines:
        if previous is not None and previous.document == line.document:
            yield line, Example(line.source, line.target, previous.source, previous.target)
        else:
            yield line, Example(line.source, line.target)
        previous = line


def ids_beside(path: Path) -> str | None:
    """`NAME.doc-ids` or `NAME.doc-ids.gz`, if it stands beside `NAME.EXT` or `NAME.EXT.gz`."""
    stem = os.path.splitext(os.fspath(path).removesuffix(".gz"))[0]
    names = [] if stem == "-" else [f"{stem}.doc-ids", f"{stem}.doc-ids.gz"]
    return next(filter(storage.exists, names), None)


def document_id(line: str, path: Path, number: int) -> str:
    """The id on one line of an ids file: its first field."""
    if identifier := _cell(line.partition("\t")[0]):
        return identifier
    raise InputError("the document id is empty; give every sentence one", path, number)


def _with_ids(lines: Iterator[Line], path: Path, doc_ids: Path) -> Iterator[Line]:
    pairs = itertools.zip_longest(lines, files.read_lines(doc_ids))
    for number, (line, entry) in enumerate(pairs, 1):
        if line is None or entry is None:
            amount = "more" if line is None else "fewer"
            cause = f"there are {amount} ids than {path} has lines; give one id per line"
            raise InputError(cause, doc_ids, number)
        yield dataclasses.replace(
            line,
            document=document_id(entry, doc_ids, number),
            has_id_column=line.document is not None,
        )


def _cell(text: str) -> str:
    text = " ".join(text.split())
    if text.startswith('"') and (quoted := _QUOTED_CELL.fullmatch(text)):
        return quoted[1].replace('""', '"').strip()
    return text


def _parse(path: Path, task: Task | None, labels: Labels) -> Iterator[Line]:
    has_ids = None
    for number, text in enumerate(files.read_lines(path), 1):
        cells = [_cell(cell) for cell in text.split("\t")]
        while len(cells) > 5 and not cells[-1]:
            cells.pop()
        if number == 1 and _is_header(cells):
            continue
        try:
            _check_columns(cells, text, has_ids)
            has_ids = len(cells) == 6
            classes, removed = ((), ()) if labels == "ignored" else _labels(cells, task, labels)
        except InputError as error:
            raise InputError(error.cause, path, number) from None
        document = cells[5] if has_ids else None
        yield Line(classes, removed, cells[2], cells[3], cells[4], document, number)


def _is_header(cells: list[str]) -> bool:
    if len(cells) not in (5, 6) or count_placeholders(cells[3]) or not cells[0]:
        return False
    named = {cell.lower() for cell in cells} & _HEADER_WORDS
    return len(named) > 1 or not _ALIGNMENTS.fullmatch(cells[4])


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


def _labels(
    cells: list[str], task: Task | None, labels: Labels
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    classes, placeholders = cells[0].split(), count_placeholders(cells[3])
    if len(classes) != placeholders and (classes or labels == "required"):
        raise InputError(
            f"column 1 has {len(classes)} classes but the target has {placeholders} placeholders; "
            "give one class per REPLACE"
        )
    if task is not None:
        for index, label in enumerate(classes):
            if (name := task.class_of(label)) is None:
                raise InputError(
                    f"unknown class {label!r}; those of {task.name} are {' '.join(task.classes)}"
                )
            classes[index] = name
    return tuple(classes), tuple(cells[1].split())
