"""Document ids: their files, which have one id for each line of a text."""

import itertools
import os
import re
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from tfpronoun.core.errors import InputError
from tfpronoun.core.io import cells, files, storage
from tfpronoun.core.io.storage import Path

T = TypeVar("T")

_CONTINUATION = re.compile(r"#[0-9]+$")
_OFFICIAL_ENDING = re.compile(r"\.data(\.\w+)+$")
_HEADER = re.compile(r"(?:(?:doc|document|talk)[ _-]?)?ids?|documents?", re.IGNORECASE)


def beside(path: Path) -> str | None:
    """`NAME.doc-ids` or `NAME.doc-ids.gz`, if it stands beside `NAME.EXT` or `NAME.EXT.gz`.

    The shared task's files have several extensions, as in `NAME.data.filtered.gz`.
    """
    name = os.fspath(path).removesuffix(".gz")
    stems = () if name == "-" else (os.path.splitext(name)[0], _OFFICIAL_ENDING.sub("", name))
    names = (f"{stem}.doc-ids{packed}" for stem in stems for packed in ("", ".gz"))
    return next(filter(storage.exists, names), None)


def whole_document(identifier: str) -> str:
    """`talk#2` goes on after a gap in `talk`: a new context, but the same document."""
    return _CONTINUATION.sub("", identifier)


def attach(
    rows: Iterable[T], path: Path, doc_ids: Path, is_blank: Callable[[T], bool] = lambda _: False
) -> Iterator[tuple[T, str]]:
    """Pairs the rows of `path` with their ids.

    A blank row needs none. It stays in the document before it, or is left out after the last id.
    """

    def unequal(amount: str, number: int) -> InputError:
        cause = f"there are {amount} ids than {path} has lines; give one id per line"
        return InputError(cause, doc_ids, number)

    entries, document, number = _entries(doc_ids), "", 0
    for row in rows:
        number, entry = next(entries, (number, None))
        if not entry and not is_blank(row):
            if entry is None:
                raise unequal("fewer", number + 1)
            raise InputError("the document id is empty; give every sentence one", doc_ids, number)
        if entry is not None:
            yield row, (document := entry or document)
    for number, _ in entries:
        raise unequal("more", number)


def _entries(path: Path) -> Iterator[tuple[int, str]]:
    """Each line's number and first field. Ids repeat, so they pack far better than text does."""
    lines = files.read_lines(path, is_bounded=True)
    found = (cells.cell(line.partition("\t")[0]) for line in lines)
    head = list(itertools.islice(found, 2))
    has_header = len(set(head)) == 2 and _HEADER.fullmatch(head[0]) is not None
    return itertools.islice(enumerate(itertools.chain(head, found), 1), has_header, None)
