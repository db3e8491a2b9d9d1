"""Joins cues into sentences, and pairs those of two files by their times and their content."""

import dataclasses
import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tfpronoun.checking.formats import links, passage, sentences
from tfpronoun.checking.formats.bitext import Bitext, Mark, Note, Pair, Skip
from tfpronoun.checking.formats.original import Original
from tfpronoun.checking.formats.passage import Passage
from tfpronoun.checking.pairing import timed
from tfpronoun.checking.pairing.clock import Clock
from tfpronoun.checking.pairing.content import SURE
from tfpronoun.checking.pairing.lattice import Link
from tfpronoun.core.errors import InputError

_MOST_CUES = 6
"""In one sentence: captions may have no punctuation at all."""
_MOST_CHARACTERS = 1_000
"""In one cue. A screen holds a tenth of it."""
_PAUSE = 2_500
"""Milliseconds of silence that end a sentence."""
_SAME_TIME = 0.5
"""Seconds."""
_TRAILS_OFF = ("...", "…")


class Cue(NamedTuple):
    """One subtitle, of any format."""

    mark: Mark
    start: int
    end: int
    """In milliseconds."""
    offset: int
    text: Passage
    voice: str = ""
    """Who speaks, where the file says so."""


class _Sentence(NamedTuple):
    text: Passage
    start: float
    end: float
    """In seconds."""
    run: int
    """The number of the run of cues that it is in. No sentence crosses from one to the next."""


def bitext(source: Original, target: Original, sources: list[Cue], targets: list[Cue]) -> Bitext:
    """Pairs the cues of two files, which are one document."""
    if any(cue.text.text for cue in sources) and not any(cue.text.text for cue in targets):
        raise InputError(f"it has no text, but {source.name} has; check the path", target.name)
    spoken, shown = (list(_sentences(side)) for side in (sources, targets))
    found, clock = timed.align(
        *([timed.Timed(s.text.text, s.start, s.end) for s in side] for side in (spoken, shown))
    )
    texts = [[sentence.text for sentence in side] for side in (spoken, shown)]
    overlong = [cue for cue in targets if _is_overlong(cue)]
    pairs, time = [], 0.0
    for group in _groups(found, spoken, shown):
        for link in _as_shown(group, spoken, shown, clock):
            time = shown[link.targets[0]].start if link.targets else time
            if link.targets or not _is_during(spoken[link.sources[0]], overlong, clock):
                pair = dataclasses.replace(links.pair(link, *texts), is_aside=not link.targets)
                pairs.append((time, pair))
    pairs += [(c.start / 1000, Pair(Passage(), c.text, Skip.TOO_LONG)) for c in overlong]
    document = [pair for _, pair in sorted(pairs, key=lambda entry: entry[0])]
    notes = [*_overlong_notes(source, sources), *_overlong_notes(target, targets)]
    if links.mostly_sure(found):
        notes += _clock_notes(clock, target, shown)
    return Bitext(source.name, target, [document], notes=notes)


def _is_overlong(cue: Cue) -> bool:
    return len(cue.text.text) > _MOST_CHARACTERS


def _is_during(source: _Sentence, targets: Sequence[Cue], clock: Clock) -> bool:
    middle = (source.start + source.end) / 2
    return any(clock.at(c.start / 1000) <= middle <= clock.at(c.end / 1000) for c in targets)


def _sentences(cues: Sequence[Cue]) -> Iterator[_Sentence]:
    """Within a cue, time passes with the characters."""
    has_stops = sum(sentences.is_complete(cue.text.text, "") for cue in cues) > len(cues) / 10
    for number, run in enumerate(_runs(cues)):
        # In automatic captions and songs, the other file must show which cues go together.
        is_verse = len(run) > 2 and all(cue.text.text[0].isupper() for cue in run)
        for part in [run] if has_stops and not is_verse else [[cue] for cue in run]:
            times = [
                (cue.start + max(1, cue.end - cue.start) * k / len(cue.text.text)) / 1000
                for cue in part
                for k in range(len(cue.text.text) + 1)
            ]
            at = 0
            for text in sentences.split(passage.join(cue.text for cue in part)):
                yield _Sentence(text, times[at], times[at + len(text.text)], number)
                at += len(text.text) + 1


def _runs(unsorted: Sequence[Cue]) -> Iterator[list[Cue]]:
    usable = (cue for cue in unsorted if cue.text.text and not _is_overlong(cue))
    spoken = sorted(usable, key=lambda cue: cue.start)
    held: list[Cue] = []
    for cue, following in itertools.zip_longest(spoken, spoken[1:]):
        held.append(cue)
        if following is None or len(held) == _MOST_CUES or not _runs_on(cue, following):
            yield held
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
    return not sentences.is_complete(text, more)


def _groups(
    found: Sequence[Link], spoken: Sequence[_Sentence], shown: Sequence[_Sentence]
) -> Iterator[list[Link]]:
    """The links, cut wherever both files begin a run of cues."""
    held: list[Link] = []
    for link in found:
        held.append(link)
        ends = ((spoken, link.sources.stop), (shown, link.targets.stop))
        if all(at in (0, len(side)) or side[at - 1].run != side[at].run for side, at in ends):
            yield held
            held = []


def _as_shown(
    group: list[Link], spoken: Sequence[_Sentence], shown: Sequence[_Sentence], clock: Clock
) -> list[Link]:
    """A run of cues with exact counterparts stays one passage: finding ids depend on it."""
    whole = links.merged(group)
    if not all(whole.shape):
        return group
    sides = [
        (side[own[0]], side[own[-1]])
        for side, own in ((spoken, whole.sources), (shown, whole.targets))
    ]
    is_one = [first.run == last.run for first, last in sides]
    if any(is_one) and whole.confidence >= SURE:
        return [whole]
    (first, last), (first_shown, last_shown) = sides
    errors = (first.start - clock.at(first_shown.start), last.end - clock.at(last_shown.end))
    if all(is_one) and max(map(abs, errors)) < _SAME_TIME:
        return [whole._replace(confidence=max(link.confidence for link in group))]
    return group


def _overlong_notes(original: Original, cues: Sequence[Cue]) -> Iterator[Note]:
    for cue in filter(_is_overlong, cues):
        text = f"{cue.mark} has {len(cue.text.text):,} characters, and is left out; split it"
        yield Note("cue", text, original.name, original.line(cue.offset))


def _clock_notes(clock: Clock, target: Original, shown: Sequence[_Sentence]) -> Iterator[Note]:
    if abs(clock.rate - 1) > 1e-4:
        rates = (
            " (as with {:g} against {:g} frames a second)".format(*clock.frame_rates)
            if clock.frame_rates
            else ""
        )
        pace = "slower" if clock.rate < 1 else "faster"
        text = f"its times run {abs(1 / clock.rate - 1):.1%} {pace} than the source's{rates}"
        yield Note("drift", f"{text}; this was allowed for", target.name)
    if abs(clock.offsets[0]) >= _SAME_TIME:
        yield Note(
            "offset",
            f"its cues come {_lag(clock.offsets[0])} than the source's; this was allowed for",
            target.name,
        )
    for time, (before, after) in zip(clock.cuts, itertools.pairwise(clock.offsets), strict=True):
        if abs(after - before) >= _SAME_TIME:
            line = target.line(next(s for s in shown if s.start >= time).text.starts[0])
            text = f"from about here its cues come {_lag(after - before)}, as after a cut"
            yield Note("cut", f"{text}; this was allowed for", target.name, line)


def _lag(offset: float) -> str:
    return f"{abs(offset):.1f} s {'later' if offset < 0 else 'earlier'}"
