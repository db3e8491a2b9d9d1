"""Line-parallel text."""

import itertools
import re

from tfpronoun.text import files, taskfile
from tfpronoun.text.documents.bitext import Bitext, sentence_pairs
from tfpronoun.text.documents.original import Original
from tfpronoun.text.documents.passage import Passage
from tfpronoun.text.errors import InputError
from tfpronoun.text.storage import Path

_BLANK = Passage()
_APOSTROPHE = re.compile("&apos;|&#39;")  # As Moses and web translators write it.


def read(source: Original, target: Original, doc_ids: Path | None) -> Bitext:
    sides = [_lines(source), _lines(target)]
    length = max(len(side) for side in sides)
    for original, other in ((source, target), (target, source)):
        if len(original.lines) < length:
            raise files.ends_early(original.name, other.name, len(original.lines))
    rows = list(itertools.zip_longest(sides[0], sides[1], fillvalue=_BLANK))
    ids = [""] * length if doc_ids is None else _ids(doc_ids, rows)
    groups = itertools.groupby(zip(ids, rows, strict=True), key=lambda entry: entry[0])
    documents = [sentence_pairs(row for _, row in group) for _, group in groups]
    return Bitext(source.name, target, documents)


def _lines(original: Original) -> list[Passage]:
    """Without the blank ones at the end."""
    lines = []
    for number, (start, end) in enumerate(original.lines, 1):
        files.check_line(original.text[start:end], original.name, number)
        line = Passage.of(original, start, end) if start < end else _BLANK
        lines.append(line.sub(_APOSTROPHE, "'").cleaned())
    while lines and not lines[-1].text:
        lines.pop()
    return lines


def _ids(path: Path, rows: list[tuple[Passage, Passage]]) -> list[str]:
    """A blank line needs no id."""
    lines, ids = list(itertools.islice(files.read_lines(path), len(rows) + 1)), [""]
    if len(lines) != len(rows):
        amount = "more" if len(lines) > len(rows) else "fewer"
        cause = f"there are {amount} ids than the text has lines; give one id per line"
        raise InputError(cause, path, min(len(lines), len(rows)) + 1)
    for number, (line, row) in enumerate(zip(lines, rows, strict=True), 1):
        is_blank = not any(side.text for side in row)
        ids.append(ids[-1] if is_blank else taskfile.document_id(line, path, number))
    return ids[1:]
