"""Text that is line-parallel, or nearly: a line may be missing, added, split or wrapped."""

import itertools
import re
from collections.abc import Iterator, Sequence

from tfpronoun.core.errors import InputError
from tfpronoun.formats import links, wrapping
from tfpronoun.formats.bitext import Bitext, Note, Pair
from tfpronoun.formats.original import Original
from tfpronoun.formats.passage import Passage
from tfpronoun.io import cells, document_ids, files
from tfpronoun.io.storage import Path
from tfpronoun.pairing import content
from tfpronoun.pairing.lattice import Link

_BLANK = Passage()
_APOSTROPHE = re.compile("&apos;|&#39;")  # As Moses and web translators write it.
_DOUBLED_QUOTE = re.compile('""')
_MOST_NOTES = 20


def read(source: Original, target: Original, doc_ids: Path | None) -> Bitext:
    """Pairs the lines. A change of id starts a document."""
    originals, sides = (source, target), [_lines(source), _lines(target)]
    if any(line.text for line in sides[0]) != any(line.text for line in sides[1]):
        empty, other = originals if any(line.text for line in sides[1]) else originals[::-1]
        raise InputError(f"it has no text, but {other.name} has; check the path", empty.name)
    has_header = all(sides) and cells.is_header(sides[0][0].text, sides[1][0].text)
    sides = [side[has_header:] for side in sides]
    pairs, notes = _pair(originals, sides)
    if doc_ids is None:
        return Bitext(source.name, target, [pairs] if pairs else [], notes=notes)
    side, ids = _ids(originals, sides, doc_ids)
    documents: list[list[Pair]] = []
    current = None
    for pair in pairs:
        own = tuple(pair)[side]
        name = ids[originals[side].line(own.starts[0]) - 1 - has_header] if own.text else current
        if not documents or (current is not None and name != current):
            documents.append([])
        documents[-1].append(pair)
        current = name
    return Bitext(source.name, target, documents, notes=notes)


def _pair(
    originals: tuple[Original, Original], sides: list[list[Passage]]
) -> tuple[list[Pair], list[Note]]:
    if wrapped := [
        o for o, side in zip(originals, sides, strict=True) if wrapping.is_wrapped(side)
    ]:
        sources, targets = (list(wrapping.unwrapped(side)) for side in sides)
        found = content.align(_texts(sources), _texts(targets), content.SENTENCES)
        text = "its sentences run over lines, so they were paired by content"
        notes = [Note("wrapped", text, original.name) for original in wrapped]
        return [links.pair(link, sources, targets) for link in found], notes
    if (pairs := _as_written(sides)) is not None:
        return pairs, []
    sources, targets = ([line for line in side if line.text] for side in sides)
    found = content.align(_texts(sources), _texts(targets), content.LINES)
    notes = list(_slips(found, originals, sources, targets)) if links.mostly_sure(found) else []
    if len(notes) > _MOST_NOTES:
        text = f"the lines are out of step in {len(notes) - _MOST_NOTES + 1:,} more places"
        notes[_MOST_NOTES - 1 :] = [Note("slip", text, originals[1].name)]
    return [links.pair(link, sources, targets) for link in found], notes


def _as_written(sides: list[list[Passage]]) -> list[Pair] | None:
    """Line by line, unless the content speaks against it. A blank line may face a full one."""
    ends = [max((n for n, line in enumerate(side, 1) if line.text), default=0) for side in sides]
    # A blank line or two at the end may only make up for as many that were lost.
    if min(map(len, sides)) < max(ends) or abs(ends[0] - ends[1]) in (1, 2):
        return None
    rows = [row for row in zip(*sides, strict=False) if row[0].text or row[1].text]
    full = [n for n, row in enumerate(rows) if row[0].text and row[1].text]
    sources, targets = ([row[side] for row in rows] for side in (0, 1))
    if len(full) < min(sum(bool(line.text) for line in side) for side in sides) / 2:
        return None
    texts = [[side[n].text for n in full] for side in (sources, targets)]
    found = content.align(texts[0], texts[1], content.LINES)
    if any(link.shape != (1, 1) for link in found) or not links.mostly_sure(found):
        return None
    confidences = {n: link.confidence for n, link in zip(full, found, strict=True)}
    return [
        links.pair(Link(own := range(n, n + 1), own, confidences.get(n, 0.0)), sources, targets)
        for n in range(len(rows))
    ]


def _slips(
    found: Sequence[Link],
    originals: tuple[Original, Original],
    sources: Sequence[Passage],
    targets: Sequence[Passage],
) -> Iterator[Note]:
    """One for each stretch that is not one line against one."""
    for is_even, group in itertools.groupby(found, key=lambda link: link.shape == (1, 1)):
        if is_even:
            continue
        link = links.merged(list(group))
        there = _place(originals[0], sources, link.sources)
        here = _place(originals[1], targets, link.targets)
        if not link.targets:
            text = f"nothing here translates {there} of the source"
        elif not link.sources:
            text = f"nothing in the source corresponds to {here}"
        else:
            text = f"{there} of the source became {here}"
        line = originals[1].line(targets[min(link.targets.start, len(targets) - 1)].starts[0])
        yield Note("slip", f"the lines slip: {text}; this was allowed for", originals[1].name, line)


def _place(original: Original, lines: Sequence[Passage], own: range) -> str:
    numbers = [str(original.line(lines[n].starts[0])) for n in sorted({*own[:1], *own[-1:]})]
    return f"line{'s' * (len(own) > 1)} {' to '.join(numbers)}"


def _ids(
    originals: tuple[Original, Original], sides: list[list[Passage]], doc_ids: Path
) -> tuple[int, list[str]]:
    """Which side they were written for, and the id of each of its lines."""

    def of(side: int) -> tuple[int, list[str]]:
        named = document_ids.attach(
            sides[side], originals[side].name, doc_ids, lambda line: not line.text
        )
        return side, [name for _, name in named]

    try:
        return of(0)
    except InputError as error:
        try:
            return of(1)
        except InputError:
            raise error from None


def _texts(lines: Sequence[Passage]) -> list[str]:
    return [line.text for line in lines]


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
