"""Text that is line-parallel, or nearly: lines may be missing, added or broken elsewhere."""

import bisect
import itertools
import re
from collections.abc import Iterator, Sequence

from tfpronoun.checking.formats import inline, lines, sentences, wrapping
from tfpronoun.checking.formats.bitext import Bitext, Note, Pair
from tfpronoun.checking.formats.lines import Sides
from tfpronoun.checking.formats.original import Original
from tfpronoun.checking.formats.passage import Passage
from tfpronoun.core.errors import InputError
from tfpronoun.core.io import cells, document_ids, files
from tfpronoun.core.io.storage import Path

_BLANK = Passage()
_APOSTROPHE = re.compile("&apos;|&#39;")  # As Moses and web translators write it.
_DOUBLED_QUOTE = re.compile('""')
_RECAST = 0.15
"""In up to this share of its lines, a translation has more or fewer sentences than its source."""
_STRAY = 0.15
"""So many of the sentences may pair across lines by mistake."""


def read(source: Original, target: Original, doc_ids: Path | list[str] | None) -> Bitext:
    """Pairs the lines. A change of id starts a document. The ids are in a file, or in a list."""
    originals, sides = (source, target), [passages(source), passages(target)]
    if any(line.text for line in sides[0]) != any(line.text for line in sides[1]):
        empty, other = originals if any(line.text for line in sides[1]) else originals[::-1]
        raise InputError(f"it has no text, but {other.name} has; check the path", empty.name)
    has_header = all(sides) and cells.is_header(sides[0][0].text, sides[1][0].text)
    sides = [side[has_header:] for side in sides]
    pairs, notes = _pair(originals, sides)
    if doc_ids is None:
        return Bitext(source.name, target, [pairs] if pairs else [], notes=notes)
    side, ids = (
        (0, doc_ids[has_header:]) if isinstance(doc_ids, list) else _ids(originals, sides, doc_ids)
    )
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


def _pair(originals: tuple[Original, Original], sides: Sides) -> tuple[list[Pair], list[Note]]:
    if wrapped := [
        o for o, side in zip(originals, sides, strict=True) if wrapping.is_wrapped(side)
    ]:
        text = "its sentences run over lines, so they were paired by content"
        notes = [Note("wrapped", text, original.name) for original in wrapped]
        return lines.by_sentence([list(wrapping.unwrapped(side)) for side in sides]), notes
    ends = lines.ends(sides)
    # A blank line or two at the end may only make up for as many that were lost.
    is_parallel = min(map(len, sides)) >= max(ends) and abs(ends[0] - ends[1]) not in (1, 2)
    written = lines.as_written(sides) if is_parallel else None
    pairs, notes = lines.anew(originals, sides) if written is None else (written, [])
    if written is None or _sentence_counts_differ(written):
        fewer, more = sorted(map(wrapping.breaks, sides))
        split = [_sentences(side, runs_over=more > 2 * fewer) for side in sides]
        if _is_better(by_sentence := lines.by_sentence(split), pairs, sides):
            text = "the two texts break their lines differently, so they were paired by sentence"
            return by_sentence, [Note("slip", text, originals[1].name)]
    return list(lines.with_moved_sentences(pairs)), notes


def _sentences(side: Sequence[Passage], runs_over: bool) -> list[Passage]:
    if runs_over:
        return list(wrapping.unwrapped(side))
    return [sentence for line in side if line.text for sentence in sentences.split(line)]


def _sentence_counts_differ(pairs: Sequence[Pair]) -> bool:
    """In more lines than translators split or join sentences in."""
    counts = [[len(sentences.split(side)) for side in pair] for pair in pairs]
    return sum(one != other for one, other in counts) > _RECAST * len(pairs)


def _is_better(by_sentence: Sequence[Pair], by_line: Sequence[Pair], sides: Sides) -> bool:
    """Whether it surely pairs parts of lines that were not paired with each other by line."""
    firsts = [[line.starts[0] for line in side if line.text] for side in sides]

    def joined(pair: Pair) -> Iterator[tuple[int, ...]]:
        spans = (
            range(bisect.bisect(own, side.starts[0]), bisect.bisect(own, side.starts[-1]) + 1)
            for own, side in zip(firsts, pair, strict=True)
        )
        return itertools.product(*spans)

    known = {both for pair in by_line if not pair.skip for both in joined(pair)}
    bounds = [{at for line in side for at in (*line.starts[:1], *line.ends[-1:])} for side in sides]
    sure = [pair for pair in by_sentence if not pair.skip]
    of_parts = [
        pair
        for pair in sure
        if any(
            {side.starts[0], side.ends[-1]} - own for own, side in zip(bounds, pair, strict=True)
        )
    ]
    gained = sum(not {min(joined(pair)), max(joined(pair))} <= known for pair in of_parts)
    left = [sum(bool(p.skip and p.target.text) for p in own) for own in (by_sentence, by_line)]
    is_gain = gained > max(_STRAY * len(sure), left[0] - left[1])
    return is_gain and 2 * len(sure) >= sum(not pair.skip for pair in by_line)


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


def passages(original: Original) -> list[Passage]:
    """One for each line."""
    return [_line(original, number, *span) for number, span in enumerate(original.lines, 1)]


def _line(original: Original, number: int, start: int, end: int) -> Passage:
    files.check_line(text := original.text[start:end], original.name, number)
    if not text.strip():
        return _BLANK
    line = inline.with_whole_words(Passage.of(original, start, end)).sub(_APOSTROPHE, "'").cleaned()
    if cells.is_quoted_sentence(line.text):
        return line[1:-1].sub(_DOUBLED_QUOTE, '"').cleaned()
    return line
