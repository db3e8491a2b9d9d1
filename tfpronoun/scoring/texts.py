"""A source and its translations, as files that have one line for each of the source's."""

import dataclasses
import os
from collections.abc import Sequence
from typing import NamedTuple

from tfpronoun.checking.formats import plain
from tfpronoun.checking.formats.bitext import Bitext, Pair
from tfpronoun.checking.formats.original import Original
from tfpronoun.checking.listed import Listed
from tfpronoun.checking.survey import Survey
from tfpronoun.core.errors import InputError
from tfpronoun.core.io import document_ids, files, storage
from tfpronoun.core.io.storage import Path
from tfpronoun.core.tasks import Task


class Text(NamedTuple):
    """A file. `lines[n]` is its line `n + 1`."""

    path: str
    lines: Sequence[str]

    def original(self) -> Original:
        """In the checker's form."""
        return Original(self.path, "".join(f"{line}\n" for line in self.lines))


@dataclasses.dataclass(frozen=True)
class Texts:
    """They have equally many lines."""

    source: Text
    hypotheses: Sequence[Text]
    reference: Text | None = None
    doc_ids: Sequence[str] | None = None

    @classmethod
    def read(
        cls, source: Path, hypotheses: Sequence[Path], reference: Path | None, doc_ids: Path | None
    ) -> "Texts":
        """Refuses files of unequal length, and a source with no text."""
        paths = [source, *hypotheses, *([] if reference is None else [reference])]
        storage.refuse_shared_pipe([*paths, doc_ids])
        rows = list(files.read_parallel(paths, blank_end=True))
        if not any(row.texts[0] for row in rows):
            raise InputError("it has no text; check the path", source)
        header, ids = [""] * (rows[0].number - 1), None
        if doc_ids is not None:
            named = list(document_ids.attach(rows, source, doc_ids, lambda row: not any(row.texts)))
            rows, ids = [row for row, _ in named], [*header, *(name for _, name in named)]
        first, *others = (
            Text(os.fspath(path), [*header, *(row.texts[n] for row in rows)])
            for n, path in enumerate(paths)
        )
        return cls(first, others[: len(hypotheses)], None if reference is None else others[-1], ids)

    def survey(self, translation: Text, task: Task | None = None) -> tuple[Survey, list[int]]:
        """The pairs as `check` makes them, and the lines that it cannot check for the task."""
        listed = Listed(self.source.lines, translation.lines, self.doc_ids)
        bitext, skipped = listed.for_task(task) if task else (listed.bitext, [])
        target = dataclasses.replace(bitext.target, name=translation.path)
        named = bitext._replace(source_name=self.source.path, target=target)
        return Survey(named), [one.line for one in skipped]

    def by_line(self, translation: Text) -> Bitext:
        """The pairs as they are written. APT must not excuse a line that seems out of place."""
        source, target = self.source.original(), translation.original()
        documents: list[list[Pair]] = []
        for n, pair in enumerate(map(Pair, plain.passages(source), plain.passages(target))):
            if not n or (self.doc_ids and self.doc_ids[n] != self.doc_ids[n - 1]):
                documents.append([])
            documents[-1].append(pair)
        return Bitext(source.name, target, documents)
