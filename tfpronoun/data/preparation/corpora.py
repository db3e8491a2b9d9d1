"""The parallel files that `prepare` reads, and the names that keep their documents apart."""

import dataclasses
import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tfpronoun.core.errors import InputError
from tfpronoun.core.io import document_ids, files
from tfpronoun.core.io.cells import cell
from tfpronoun.core.io.storage import Path
from tfpronoun.data.preparation.links import Links, parse_links


class Pair(NamedTuple):
    """A sentence and its translation, with the links that the user gave, if any."""

    source: str
    target: str
    document: str
    links: Links | None = None

    @property
    def characters(self) -> int:
        """Its size, for a budget of memory. A blank pair takes some too."""
        return len(self.source) + len(self.target) + 2


@dataclasses.dataclass(frozen=True)
class Corpus:
    """A source file, its target, and the files that go with them."""

    name: str
    source: Path
    target: Path
    doc_ids: Path | None
    alignments: Path | None
    prefix: str
    """What goes before each document id."""

    def pairs(self) -> Iterator[Pair]:
        """Streams and checks the corpus."""
        number = 0
        for (number, row), document in self._rows():
            links = None
            if self.alignments is not None:
                try:
                    links = parse_links(cell(row[-1]), *(len(side.split()) for side in row[:2]))
                except InputError as error:
                    raise InputError(error.cause, self.alignments, number) from None
            yield Pair(row[0], row[1], document, links)
        if not number:
            raise InputError("the file is empty; give one sentence a line", self.source)

    def _rows(self) -> Iterator[tuple[files.Row, str]]:
        paths = [path for path in (self.source, self.target, self.alignments) if path is not None]
        rows = files.read_parallel(paths, blank_end=self.doc_ids is not None)
        if self.doc_ids is None:
            return ((row, self.name) for row in rows)
        named = document_ids.attach(rows, self.source, self.doc_ids, lambda row: not any(row.texts))
        return ((row, self.prefix + (document or self.name)) for row, document in named)


def corpus_names(sources: Sequence[Path]) -> list[str]:
    """A different name for each source file: its own up to the first dot, or else its folder's."""
    paths = [os.path.abspath("stdin" if os.fspath(path) == "-" else path) for path in sources]
    stems = [_plain(os.path.basename(path).lstrip(".").partition(".")[0]) for path in paths]
    folders = [_plain(os.path.basename(os.path.dirname(path))) for path in paths]
    whole = [_plain(os.path.basename(path)) for path in paths]
    both = [f"{folder}-{stem}" for folder, stem in zip(folders, stems, strict=True)]
    for names in (stems, folders, whole, both):
        if len(set(names)) == len(names):
            return names
    return [f"{name}-{number}" for number, name in enumerate(both, 1)]


def _plain(name: str) -> str:
    """Leaves out what has a meaning in an id or in a pattern of ids."""
    return re.sub(r"[^\w.-]+", "_", name) or "corpus"
