"""A set of task files: checked, known again by digest, and streamed."""

import dataclasses
import hashlib
import os
from collections.abc import Iterator, Sequence
from typing import Any

from tfpronoun.artifacts.teacher_scores import TeacherScores
from tfpronoun.core.errors import InputError
from tfpronoun.core.example import Example
from tfpronoun.core.io import decoding, document_ids, storage
from tfpronoun.core.io.storage import Path
from tfpronoun.core.markup import straightened
from tfpronoun.core.tasks import TRANSLATE, Task
from tfpronoun.data import mismatch
from tfpronoun.data.taskfile import Line, read_task_file, with_context

_FACTS = {"content", "ids", "lines", "placeholders", "lemmatized"}


@dataclasses.dataclass(frozen=True)
class Corpus:
    """The task files of one role, training or dev. Each pass reads them again."""

    task: Task
    paths: Sequence[Path]
    teacher: TeacherScores | None = None
    doc_ids: Sequence[Path | None] = ()
    """One for each of `paths`. Without them, a file's ids are in it or beside it."""

    def __post_init__(self) -> None:
        if self.doc_ids and len(self.doc_ids) != len(self.paths):
            cause = f"there are {len(self.doc_ids)} files of ids for {len(self.paths)} task files"
            raise InputError(f"{cause}; give one for each, in the same order")

    def _ids(self, path: Path) -> Path | None:
        return self.doc_ids[self.paths.index(path)] if self.doc_ids else None

    def __iter__(self) -> Iterator[tuple[Path, Line, Example]]:
        for path in self.paths:
            for line, example in self._read(path, quiet=True):
                yield path, line, example

    def _read(self, path: Path, quiet: bool = False) -> Iterator[tuple[Line, Example]]:
        ids, whole = self._ids(path), not self.task.classes
        return with_context(read_task_file(path, self.task, doc_ids=ids, quiet=quiet, whole=whole))

    def survey(self, known: Sequence[dict[str, Any]] = ()) -> list[dict[str, Any]]:
        """Checks every line, and describes each file.

        `content` is a digest of what training reads, however the file was saved, and `ids` of
        what only weights read. A file whose bytes are those of a `known` one is not parsed again,
        which keeps resuming quick.
        """
        by_bytes = {entry.get("bytes"): entry for entry in known if entry.keys() >= _FACTS}
        entries = []
        for path in self.paths:
            digest = _digest_bytes(path, self._ids(path))
            if digest not in by_bytes:
                by_bytes[digest] = {"bytes": digest, **self._describe(path)}
            entries.append(by_bytes[digest] | {"name": os.path.basename(path)})
        if not entries or (self.task.classes and not any(e["placeholders"] for e in entries)):
            cause = "no line has a placeholder; give a task file such as `tfpronoun prepare` writes"
            cause += f", or, to train for translation alone, --task {TRANSLATE}SOURCE-TARGET"
            raise InputError(cause, self.paths[0] if self.paths else None)
        return entries

    def _describe(self, path: Path) -> dict[str, Any]:
        digest, ids, lines, placeholders = hashlib.sha256(), hashlib.sha256(), 0, 0
        sample = mismatch.Sample(path, path)
        for line, example in self._read(path):
            sample.add(line)
            read = (*line.classes, *line.removed, line.source, line.target, example.context[:1])
            text = "\t".join(read) + "\n"
            digest.update((straightened(text) if self.task.classes else text).encode())
            ids.update(f"{line.document}\n".encode())
            lines += 1
            placeholders += len(line.classes)
        if not lines:
            raise InputError("the file is empty; give a task file with sentences in it", path, 1)
        digests = {"content": digest.hexdigest(), "ids": ids.hexdigest()}
        sample.confirm(self.task)
        counts = {"lines": lines, "placeholders": placeholders}
        return digests | counts | {"lemmatized": sample.is_lemmatized(self.task)}


def _digest_bytes(path: Path, ids: Path | None) -> str:
    """Of all that decides a file's text: its bytes, those of its ids, and `--encoding`."""
    digest = hashlib.sha256((decoding.ENCODING.get() or "").encode())
    for part in filter(None, (path, ids or document_ids.beside(path))):
        with storage.open_input(part) as stream:
            while block := stream.read(1 << 20):
                digest.update(block)
    return digest.hexdigest()
