"""Pairs two columns of lines or cells that are meant to be parallel, and notes where they slip."""

import itertools
from collections.abc import Iterator, Sequence

from tfpronoun.checking.formats import links, sentences, units
from tfpronoun.checking.formats.bitext import Note, Pair
from tfpronoun.checking.formats.original import Original
from tfpronoun.checking.formats.passage import Passage
from tfpronoun.checking.pairing import content
from tfpronoun.checking.pairing.lattice import Link

Sides = Sequence[Sequence[Passage]]
"""The source's lines, and the translation's."""

_MOST_NOTES = 20
_MOST_MOVED = 6
"""So many lines in a row may hand a sentence on to the next."""
_STEADY = 5
"""Between skipped lines, fewer sure pairs in a row may have met by chance."""
_MOVED = 0.95
"""How sure each pair of sentences must be, to overrule the lines."""


def as_written(sides: Sides) -> list[Pair] | None:
    """Line by line, unless the content speaks against it. A blank line may face a full one."""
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
    straight = [Link(own := range(n, n + 1), own, confidences.get(n, 0)) for n in range(len(rows))]
    return _pairs(straight, [sources, targets])


def anew(originals: tuple[Original, Original], sides: Sides) -> tuple[list[Pair], list[Note]]:
    """By their content alone, without the blank lines."""
    sources, targets = ([line for line in side if line.text] for side in sides)
    texts = [[line.text for line in side] for side in (sources, targets)]
    found = content.align(texts[0], texts[1], content.LINES)
    notes = list(_slips(found, originals, sources, targets)) if links.mostly_sure(found) else []
    if len(notes) > _MOST_NOTES:
        text = f"the lines are out of step in {len(notes) - _MOST_NOTES + 1:,} more places"
        notes[_MOST_NOTES - 1 :] = [Note("slip", text, originals[1].name)]
    pairs = _pairs(found, [sources, targets])
    for n, link in enumerate(found):
        if link.shape != (1, 1):  # What looks like a split line may be a stray one.
            pairs[n : n + 2] = units.unordered(pairs[n : n + 2])
    return pairs, notes


def by_sentence(sides: Sides) -> list[Pair]:
    """Of sentences, which translators split and join more freely than lines."""
    sources, targets = ([sentence.text for sentence in side] for side in sides)
    return _pairs(content.align(sources, targets, content.SENTENCES), sides)


def with_moved_sentences(pairs: Sequence[Pair]) -> Iterator[Pair]:
    """Pairs by sentence where a line has a sentence whose translation is on the next or last."""
    split = [[sentences.split(side) if side.text else [] for side in pair] for pair in pairs]
    surplus = [0, *itertools.accumulate(len(one) - len(other) for one, other in split)]
    start = 0
    while start < len(pairs):
        stops = range(start + 1, min(start + _MOST_MOVED, len(pairs)) + 1)
        stop = next((n for n in stops if surplus[n] == surplus[start]), start + 1)
        own, found = split[start:stop], []
        if len(own) > 1 and all(map(all, own)):
            sides = [list(itertools.chain(*side)) for side in zip(*own, strict=True)]
            found = by_sentence(sides)
            if len(found) != len(sides[0]) or min(pair.confidence for pair in found) < _MOVED:
                found = []
        is_in_order = all(pair.is_in_order for pair in pairs[start:stop])
        yield from (found if is_in_order else units.unordered(found)) or [pairs[start]]
        start = stop if found else start + 1


def ends(sides: Sides) -> list[int]:
    """How many lines each side has, without the blank ones at its end."""
    return [max((n for n, line in enumerate(side, 1) if line.text), default=0) for side in sides]


def _pairs(found: Sequence[Link], sides: Sides) -> list[Pair]:
    pairs = (links.pair(link, *sides) for link in found)
    runs = (list(run) for _, run in itertools.groupby(pairs, lambda pair: pair.skip))
    least = min(_STEADY, len(found))
    return [pair for run in runs for pair in (run if len(run) >= least else units.unordered(run))]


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
        yield Note(
            "slip",
            f"the lines are out of step: {text}; this was allowed for",
            originals[1].name,
            line,
        )


def _place(original: Original, lines: Sequence[Passage], own: range) -> str:
    numbers = [str(original.line(lines[n].starts[0])) for n in sorted({*own[:1], *own[-1:]})]
    return f"line{'s' * (len(own) > 1)} {' to '.join(numbers)}"
