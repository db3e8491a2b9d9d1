"""Joins cues into sentences, and pairs those of two files by time."""

import bisect
import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from absl import logging

from tfpronoun.core.errors import InputError
from tfpronoun.formats import passage
from tfpronoun.formats.bitext import Bitext, Mark, Pair, Skip
from tfpronoun.formats.original import Original
from tfpronoun.formats.passage import Passage, is_abbreviation

_MOST_CUES = 6
"""In one sentence: captions may have no punctuation at all."""
_PAUSE = 2_500
"""Milliseconds of silence that end a sentence."""
_NEIGHBOURS = 16
_END = re.compile(r"""(?:[.?!…♪)\]])[ »"”“’']*$""")
_TRAILS_OFF = ("...", "…")


class Cue(NamedTuple):
    """One subtitle, of any format; or several, joined into whole sentences."""

    mark: Mark
    start: int
    end: int
    """In milliseconds."""
    offset: int
    text: Passage
    voice: str = ""
    """Who speaks, where the file says so."""


_Group = tuple[list[Cue], list[Cue]]


def bitext(source: Original, target: Original, sources: list[Cue], targets: list[Cue]) -> Bitext:
    """Pairs the cues of two files, which are one document. `targets` are in the file's order."""
    marks = [(cue.offset, cue.mark) for cue in targets]
    return Bitext(source.name, target, [pair(sources, targets, source.name, target.name)], marks)


def pair(sources: list[Cue], targets: list[Cue], source_name: str, target_name: str) -> list[Pair]:
    """Whole sentences that are shown together. Files whose times do not match are refused."""
    spoken, translated = list(_joined(sources)), list(_joined(targets))
    if spoken and not translated:
        raise InputError(f"it has no text, but {source_name} has; check the path", target_name)
    groups = list(_groups(spoken, translated))
    _check_times(groups, source_name, target_name)
    return [
        Pair(_text(one), _text(other), None if one else Skip.NO_SOURCE) for one, other in groups
    ]


def _joined(unsorted: Sequence[Cue]) -> Iterator[Cue]:
    spoken = sorted((cue for cue in unsorted if cue.text.text), key=lambda cue: cue.start)
    held: list[Cue] = []
    for cue, following in itertools.zip_longest(spoken, spoken[1:]):
        held.append(cue)
        if following is None or len(held) == _MOST_CUES or not _runs_on(cue, following):
            end = max(cue.start + 1, *(one.end for one in held))
            yield held[0]._replace(end=end, text=_text(held))
            held = []


def _runs_on(cue: Cue, following: Cue) -> bool:
    text, more = cue.text.text, following.text.text
    pause = _PAUSE * (4 if more[0].islower() else 1)
    if following.start - cue.end > pause or following.offset < cue.offset:
        return False
    if following.voice != cue.voice or following.start == cue.start:
        return False
    if text.endswith(_TRAILS_OFF):
        return more.startswith(_TRAILS_OFF) or more[0].islower()
    return not _END.search(text[-8:]) or is_abbreviation(text, len(text))


def _groups(sources: list[Cue], targets: list[Cue]) -> Iterator[_Group]:
    """Each cue goes with the one that it overlaps most, and so with that one's other partners."""
    partners = [set() if best is None else {best} for best in _best_partners(targets, sources)]
    for index, best in enumerate(_best_partners(sources, targets)):
        if best is not None:
            partners[best].add(index)
    shared: set[int] = set()
    held: list[Cue] = []
    for cue, own in zip(targets, partners, strict=True):
        if held and not own & shared:
            yield [sources[index] for index in sorted(shared)], held
            shared, held = set(), []
        shared |= own
        held.append(cue)
    if held:
        yield [sources[index] for index in sorted(shared)], held


def _best_partners(cues: list[Cue], others: list[Cue]) -> Iterator[int | None]:
    """A slight overlap with the next line of dialogue does not count."""
    starts = [other.start for other in others]
    for cue in cues:
        at = bisect.bisect(starts, cue.start)
        near = range(max(0, at - _NEIGHBOURS), min(len(others), at + _NEIGHBOURS))
        best = max(near, key=lambda index: _overlap(cue, others[index]), default=None)
        if best is not None:
            shorter = min(one.end - one.start for one in (cue, others[best]))
            best = best if _overlap(cue, others[best])[0] > shorter / 4 else None
        yield best


def _overlap(cue: Cue, other: Cue) -> tuple[int, int]:
    """The overlap, and of equal ones the shorter: a sign may be up through several lines."""
    return min(cue.end, other.end) - max(cue.start, other.start), other.start - other.end


def _check_times(groups: list[_Group], source: str, target: str) -> None:
    lags = sorted(abs(one[0].start - other[0].start) for one, other in groups if one)
    advice = "give subtitles for the same cut of the film, or shift one file's times"
    if len(lags) < len(groups) / 2:
        cause = f"only {len(lags)} of its {len(groups)} passages are shown with one of {source}"
        raise InputError(f"{cause}; {advice}", target)
    if (alone := len(groups) - len(lags)) > len(groups) / 10:
        logging.warning(
            "%s: %d of its %d passages are shown with none of %s, and are not checked",
            *(target, alone, len(groups), source),
        )
    if lags and (lag := lags[len(lags) // 2]) > 600:
        logging.warning(
            "%s and %s are typically %.1f s apart, so cues may be wrongly paired; %s",
            *(source, target, lag / 1000, advice),
        )


def _text(cues: list[Cue]) -> Passage:
    return passage.join(cue.text for cue in cues)
