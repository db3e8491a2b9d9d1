"""A table with the source and the translation in two columns, as CSV or TSV."""

import collections
import csv
import dataclasses
import itertools
import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from tfpronoun.checking.formats import inline, lines, passage, table_header, units
from tfpronoun.checking.formats.bitext import Bitext, Note, Pair, Skip
from tfpronoun.checking.formats.original import Original
from tfpronoun.checking.formats.passage import Passage
from tfpronoun.core.errors import InputError

SUFFIXES = (".csv", ".tsv", ".tab")
NEEDS_BOTH = "both the original and its translation are needed; give them as --source and --target"

_SEPARATORS = "\t;|,"
"""Of two that fit as well, the rarer in a sentence is taken."""
_HINT = re.compile(r'"?sep=(.)"?[ \t]*[\r\n]', re.IGNORECASE)
_POOR_FIT, _GOOD_FIT = 0.2, 0.4
"""Sentences with a comma in each would fit by a third, so only the name makes them a table."""
_SAMPLE = 200
_HEADER_WITHIN = 10
_SLIPPED = 0.99
"""How sure a pair of cells from two rows must be, where the rows would do as they are."""
_REVERSED: dict[Skip | None, Skip] = {
    Skip.NO_SOURCE: Skip.UNTRANSLATED,
    Skip.UNTRANSLATED: Skip.NO_SOURCE,
}
_STOPS = (".", "?", "!")
_SPACED = re.compile(r"\s[^\"]|\d")
_WORDS = re.compile(r"[^\W\d_]\W* \W*[^\W\d_]")


class _Row(NamedTuple):
    offset: int
    end: int
    cells: list[str]

    @property
    def filled(self) -> list[int]:
        return [n for n, cell in enumerate(self.cells) if cell.strip()]


def matches(original: Original) -> bool:
    """By its name, or if most lines have a separator where no sentence would."""
    return original.suffix in SUFFIXES or _separator(original)[1] > _GOOD_FIT


def read(original: Original) -> Bitext:
    """Pairs the two cells of each row, unless a column has slipped. The table is one document."""
    if not original.text.lstrip("\ufeff").strip():
        raise InputError("the file is empty; give the translated file", original.name)
    separator, fit = _separator(original)
    if fit < _POOR_FIT:
        raise InputError(f"it has one column: {NEEDS_BOTH}", original.name)
    rows = [row for row in _rows(original, separator) if row.filled]
    first, headings = _header(rows)
    if len(headings) > 2:
        cause = "it has more than one translation; keep the source and one of them"
        raise original.error(cause, rows[first].offset)
    if headings:
        header, width = rows[first].cells, len(rows[first].cells)
        rows = [row for row in rows[first:] if row.cells != header]
        columns = [heading.column for heading in headings]
        languages = headings[0].language, headings[1].language
    else:
        rows = list(itertools.dropwhile(_is_title, rows))
        width = _width(rows)
        columns, languages = _text_columns(original, rows, width), (None, None)

    sources, targets, notes = [], [], []
    overrun: set[int] = set()
    for row in rows:
        cells = list(_located(original, row))
        one, other = (cells[n] if n < len(cells) else Passage() for n in columns)
        source, target = _text(one, other), _text(other, one)
        if row.filled[-1] >= width:  # A separator within a sentence has shifted the cells.
            target = passage.join(_text(cell, one) for cell in cells[min(columns[1], width - 1) :])
            overrun.update(target.starts[:1])
            text = "this row has more cells than the others, and is not checked"
            notes.append(Note("row", text, original.name, original.line(row.offset)))
        sources.append(source)
        targets.append(target)
    if not any(target.text for target in targets):
        raise InputError("no row is translated; give the translated file", original.name)
    if not any(source.text for source in sources):
        raise InputError("no row has a source; export the table with its original", original.name)
    found, slips = _pairs(original, [sources, targets])
    pairs = [
        pair
        if overrun.isdisjoint(pair.target.starts)
        else dataclasses.replace(pair, skip=Skip.DOUBTFUL, is_aside=True)
        for pair in lines.with_moved_sentences(found)
    ]
    if not (_is_numbered(rows) and units.is_running_text(pairs)):
        pairs = units.unordered(pairs)
    return Bitext(
        original.name,
        original,
        [pairs],
        languages=languages,
        notes=notes + slips,
        is_reversible=bool(headings) and all(h.side is None for h in headings),
        part="row",
    )


def reverse(bitext: Bitext) -> Bitext:
    """With the second column as the source."""
    pairs = [
        dataclasses.replace(
            pair, source=pair.target, target=pair.source, skip=_REVERSED.get(pair.skip, pair.skip)
        )
        for pair in bitext.documents[0]
    ]
    text = "the header names only languages, and by the task the second is the original"
    notes = [*bitext.notes, Note("columns", text, bitext.target.name)]
    return bitext._replace(documents=[pairs], languages=bitext.languages[::-1], notes=notes)


def _pairs(original: Original, sides: lines.Sides) -> tuple[list[Pair], list[Note]]:
    """Row by row if the content agrees. A column that ends early may have lost a cell."""
    written, ends = lines.as_written(sides), lines.ends(sides)
    if written is not None and abs(ends[0] - ends[1]) not in (1, 2):
        return written, []
    pairs, notes = lines.anew((original, original), sides)
    rows = {(source.text, target.text) for source, target in zip(*sides, strict=True)}
    has_slipped = any(
        pair.confidence > _SLIPPED and (pair.source.text, pair.target.text) not in rows
        for pair in pairs
    )
    return (pairs, notes) if written is None or has_slipped else (written, [])


def _separator(original: Original) -> tuple[str, float]:
    """The one that parts the first rows best, and how well: the share that it parts alike."""

    def fit(separator: str) -> float:
        found = _rows(original, separator, skips_spaces=False)
        rows = list(itertools.islice((row for row in found if row.filled), _SAMPLE))
        if _header(rows)[1]:
            return math.inf
        width = _width(rows)
        parted = [row.cells for row in rows if len(row.cells) == width]
        bare = [own for own in parted if separator == "\t" or not _is_punctuation(own)]
        return (len(parted) + 2 * len(bare)) / 3 / max(1, len(rows))

    if hint := _HINT.match(original.head):  # Excel's way to name it.
        return hint[1], 1.0
    return max(((one, fit(one)) for one in _SEPARATORS), key=lambda entry: entry[1])


def _header(rows: list[_Row]) -> tuple[int, list[table_header.Heading]]:
    """Its index and its headings. It stands above the first sentence and its translation."""
    for n, row in enumerate(rows[:_HEADER_WITHIN]):
        if headings := table_header.headings(row.cells):
            return n, headings
        if sum(cell.strip().endswith(_STOPS) for cell in row.cells) > 1:
            break
    return 0, []


def _is_punctuation(cells: list[str]) -> bool:
    """In a sentence, a space or a digit follows a comma."""
    return all(map(_SPACED.match, cells[1:]))


def _width(rows: list[_Row]) -> int:
    """How many cells most rows have, of those that have several."""
    widths = collections.Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    return min(widths, key=lambda n: (-widths[n], n), default=0)


def _rows(original: Original, separator: str, skips_spaces: bool = True) -> Iterator[_Row]:
    spans, n = original.lines, 0

    def line(number: int) -> str:
        text = original.text[slice(*spans[number])].lstrip("\ufeff").replace("\r", " ")
        return text.rstrip(" \t".replace(separator, "")) + "\n"

    while n < len(spans):
        rest = map(line, range(n, len(spans)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=skips_spaces, strict=True)
        try:
            cells, count = next(reader), reader.line_num
        except csv.Error:
            cells, count = [], 0
        # Many programs quote nothing, and then a quotation mark is the sentence's own.
        if not count or (separator == "\t" and any("\t" in c and "\n" in c for c in cells)):
            cells, count = line(n)[:-1].split(separator), 1
        if not _HINT.match(line(n)):
            yield _Row(spans[n][0], spans[n + count - 1][1], cells)
        n += count


def _is_numbered(rows: list[_Row]) -> bool:
    """Whether a column counts the rows, which shows that none was moved or filtered out."""
    return any(
        all(re.fullmatch(r"\s*\d{1,9}\s*", cell) for cell in column)
        and all(int(one) + 1 == int(other) for one, other in itertools.pairwise(column))
        for column in zip(*(row.cells for row in rows), strict=False)
    )


def _is_title(row: _Row) -> bool:
    """One cell alone, unless it is a sentence that is not yet translated."""
    return len(row.filled) == 1 and not row.cells[row.filled[0]].strip().endswith(_STOPS)


def _text_columns(original: Original, rows: list[_Row], width: int) -> list[int]:
    """With no header: the two that hold sentences, and not ids, times or a few remarks."""
    whole = [row for row in rows if row.filled[-1] < width]
    counts = collections.Counter(n for row in whole for n in row.filled)
    worded = {n for row in whole for n in row.filled if _WORDS.search(row.cells[n])}
    usual = {n for n in worded if counts[n] > len(whole) / 2}
    for columns in (counts.keys(), worded, usual):
        if len(columns) == 2:
            return sorted(columns)
    if len(counts) < 2:
        raise InputError(f"it has one column: {NEEDS_BOTH}", original.name)
    cause = f"it has {len(counts)} columns; head two of them `source` and `target`"
    raise original.error(cause, rows[0].offset)


def _located(original: Original, row: _Row) -> Iterator[Passage]:
    """`csv` gives no offsets. But a cell is the file's text with some quoting left out."""
    offset, at = row.offset, 0
    text = original.text[offset : row.end].replace("\r", " ")
    for cell in row.cells:
        parts = []
        for line in cell.split("\n"):
            pieces = []
            for piece in re.findall('[^"]+|"', line):
                start = text.index(piece, at)
                pieces.append(
                    Passage.of(original, offset + start, offset + (at := start + len(piece)))
                )
            parts.append(passage.concatenate(pieces))
        yield passage.join(parts)


def _text(cell: Passage, counterpart: Passage) -> Passage:
    return inline.cleaned(inline.without_placeholders(inline.without_tags(cell), counterpart))
