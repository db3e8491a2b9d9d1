"""Cuts a task file into train, dev and test by whole documents."""

import collections
import contextlib
import dataclasses
import fnmatch
import hashlib
import math
from collections.abc import Iterable, Mapping, Sequence

from tfpronoun.core.errors import InputError
from tfpronoun.core.io import document_ids, files, places, storage
from tfpronoun.core.io.storage import Path
from tfpronoun.data.taskfile import Line, is_for_translation, read_task_file

PARTS = ("train", "dev", "test")
DEFAULT_SHARE = 0.05


@dataclasses.dataclass
class Part:
    """One of the files that `split` wrote."""

    path: str
    documents: int = 0
    lines: int = 0
    placeholders: int = 0


def split(
    *,
    input: Path,
    output_dir: Path,
    doc_ids: Path | None = None,
    dev: str | Sequence[str] = (),
    test: str | Sequence[str] = (),
    dev_share: float | None = None,
    test_share: float | None = None,
    seed: int = 1,
) -> dict[str, Part]:
    """Writes train.tsv, dev.tsv and test.tsv, with six columns and in the input's order.

    Dev and test each take the documents whose ids match their shell-style patterns, or a share of
    all documents, drawn by `seed`. Train takes the rest. A share defaults to `DEFAULT_SHARE`, or
    to 0 if any pattern is given. All three files appear, or none does.
    """
    patterns = {"dev": storage.listed(dev), "test": storage.listed(test)}
    shares = _shares(patterns, {"dev": dev_share, "test": test_share})
    parts = {name: Part(storage.join(output_dir, f"{name}.tsv")) for name in PARTS}
    storage.refuse_shared_pipe([input, doc_ids])
    for part in parts.values():
        storage.refuse_overwrite(part.path, [input, doc_ids, document_ids.beside(input)])
    places.refuse_shared_output({f"{name}.tsv": part.path for name, part in parts.items()})

    with contextlib.ExitStack() as stack:
        data = stack.enter_context(storage.rereadable(input))
        ids = None if doc_ids is None else stack.enter_context(storage.rereadable(doc_ids))
        whole = is_for_translation(data)

        def lines() -> Iterable[Line]:
            return read_task_file(data, labels="optional", doc_ids=ids, quiet=True, whole=whole)

        try:
            homes = _assign(_documents(lines()), patterns, shares, seed)
        except InputError as error:
            raise error if error.path else InputError(error.cause, input) from None
        for name, count in collections.Counter(homes.values()).items():
            parts[name].documents = count
        stack.enter_context(storage.together())
        write = {name: stack.enter_context(files.write_lines(parts[name].path)) for name in PARTS}
        for line in _keeping_gaps(lines(), homes):
            name = homes[_document(line)]
            write[name](line.format())
            parts[name].lines += 1
            parts[name].placeholders += line.placeholders
    return parts


def _shares(
    patterns: Mapping[str, list[str]], given: Mapping[str, float | None]
) -> dict[str, float]:
    default = 0.0 if any(patterns.values()) else DEFAULT_SHARE
    for name, share in given.items():
        if share is not None and patterns[name]:
            raise InputError(f"--{name} and --{name}-share both choose {name}; keep one")
        if share is not None and not 0 <= share < 1:
            raise InputError(f"--{name}-share is {share}; give a fraction from 0 to below 1")
    shares = {name: default if share is None else share for name, share in given.items()}
    if sum(shares.values()) >= 1:
        raise InputError("the shares of dev and test leave nothing for train; lower them")
    return shares


def _document(line: Line) -> str:
    if line.document is None:
        raise InputError("there are no document ids to split by; give --doc-ids")
    return document_ids.whole_document(line.document)


def _documents(lines: Iterable[Line]) -> list[str]:
    if documents := list(dict.fromkeys(map(_document, lines))):
        return documents
    raise InputError("the file is empty; give one that `prepare` wrote")


def _assign(
    documents: list[str], patterns: Mapping[str, list[str]], shares: Mapping[str, float], seed: int
) -> dict[str, str]:
    homes: dict[str, str] = {}
    for name, pattern in ((part, p) for part in patterns for p in patterns[part]):
        matches = [d for d in documents if d == pattern or fnmatch.fnmatchcase(d, pattern)]
        if not matches:
            raise InputError(
                f"--{name} {pattern!r} matches no document; a pattern must cover a whole id, "
                f"such as {documents[0]!r}, and * stands for any text"
            )
        for document in matches:
            if homes.setdefault(document, name) != name:
                raise InputError(f"both --dev and --test match {document!r}; narrow one")

    # A hash draws the same documents in every Python version and for any order of the file.
    rest = [document for document in documents if document not in homes]
    rest.sort(key=lambda document: hashlib.sha256(f"{seed} {document}".encode()).digest())
    for name, share in shares.items():
        count = max(1, math.floor(share * len(documents) + 0.5)) if share else 0
        homes |= dict.fromkeys(rest[:count], name)
        del rest[:count]
    if not rest:
        raise InputError(
            f"with {len(documents)} document(s), train would be empty after dev and test took "
            "theirs; add documents, or hold out fewer"
        )
    return homes | dict.fromkeys(rest, "train")


def _keeping_gaps(lines: Iterable[Line], homes: Mapping[str, str]) -> Iterable[Line]:
    """Renames a stretch that would run on from an earlier one when the lines between them leave."""
    written: dict[str, str | None] = {}
    previous = document = None
    for line in lines:
        if line.document != previous:
            previous = document = line.document
            home = homes[_document(line)]
            if written.get(home) == document:
                document = f"{_document(line)}#{line.number}"
            written[home] = document
        yield dataclasses.replace(line, document=document, has_id_column=True)
