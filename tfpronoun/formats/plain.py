"""Line-parallel text."""

import itertools
import re
from collections.abc import Iterable

from tfpronoun.formats.bitext import Bitext, Pair
from tfpronoun.formats.original import Original
from tfpronoun.formats.passage import Passage
from tfpronoun.io import cells, document_ids, files
from tfpronoun.io.storage import Path

_BLANK = Passage()
_APOSTROPHE = re.compile("&apos;|&#39;")  # As Moses and web translators write it.
_DOUBLED_QUOTE = re.compile('""')


def read(source: Original, target: Original, doc_ids: Path | None) -> Bitext:
    """Pairs the lines. A change of id starts a document."""
    sides = [_lines(source), _lines(target)]
    length = max((n for side in sides for n, line in enumerate(side, 1) if line.text), default=0)
    for original, other in ((source, target), (target, source)):
        if len(original.lines) < length:
            raise files.ends_early(original.name, other.name, len(original.lines))
    rows = [Pair(*row) for row in zip(sides[0], sides[1], strict=False)]
    if rows and cells.is_header(rows[0].source.text, rows[0].target.text):
        del rows[0]
    named: Iterable[tuple[Pair, str]] = ((row, "") for row in rows)
    if doc_ids is not None:
        named = document_ids.attach(rows, source.name, doc_ids, _is_blank)
    groups = itertools.groupby(named, key=lambda entry: entry[1])
    documents = [[row for row, _ in group if not _is_blank(row)] for _, group in groups]
    return Bitext(source.name, target, documents)


def _lines(original: Original) -> list[Passage]:
    return [_line(original, number, *span) for number, span in enumerate(original.lines, 1)]


def _line(original: Original, number: int, start: int, end: int) -> Passage:
    files.check_line(text := original.text[start:end], original.name, number)
    if not text.strip():
        return _BLANK
    line = Passage.of(original, start, end).sub(_APOSTROPHE, "'").cleaned()
    if cells.is_quoted_sentence(line.text):
        return line[1:-1].sub(_DOUBLED_QUOTE, '"').cleaned()
    return line


def _is_blank(row: Pair) -> bool:
    return not any(side.text for side in row)
