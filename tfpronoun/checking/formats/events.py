"""Subtitles as their files have them, and how they become cues in which each line counts once."""

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pysubs2.time import timestamp_to_ms

from tfpronoun.checking.formats import passage, sentences
from tfpronoun.checking.formats.bitext import Mark
from tfpronoun.checking.formats.cues import Cue
from tfpronoun.checking.formats.passage import Passage

# Translating machines put spaces into times, and the colons of other scripts.
_TIME = re.compile(
    r"(?:(\d{1,4}) ?[:：] ?)?(\d\d?) ?[:：] ?(\d\d?)(?: ?[,.:，] ?(\d{1,3})\d*)?(?![\w:：,.])"
)
_ROLL = 500
"""Milliseconds between two cues within which a line seems to stay on the screen."""
_FLASH = 100
"""A cue that lasts no longer is not there to be read."""


class Line(NamedTuple):
    """One line of a subtitle, or the part of it that one voice speaks."""

    text: Passage
    voice: str = ""


class Event(NamedTuple):
    """One subtitle. It has no `times` if they cannot be read."""

    mark: Mark
    offset: int
    times: tuple[int, int] | None
    lines: list[Line]
    style: str = ""
    is_placed: bool = False
    """Whether it has a place on the screen where dialogue does not usually stand."""
    is_set_off: bool = False
    """Whether tags move it to the top or give it another font, as they may for dialogue too."""


Repeat = tuple[Passage, Passage]
_Timed = tuple[Event, int, int]


def time(text: str) -> tuple[str, int] | None:
    """The time that the text starts with, as written and in milliseconds."""
    found = _TIME.match(text.strip())
    return (found[0], timestamp_to_ms(found.groups("0"))) if found else None


def lines(text: Passage, line_break: re.Pattern[str]) -> Iterator[Passage]:
    """What stands between the breaks."""
    bounds = [0, *(at for found in line_break.finditer(text.text) for at in found.span()), None]
    return (text[start:end] for start, end in zip(bounds[::2], bounds[1::2], strict=True))


def cues(events: Sequence[Event]) -> tuple[list[Cue], list[Repeat]]:
    """A cue for each voice of each event that has times, and the lines that were shown again."""
    timed = [(event, *event.times) for event in events if event.times and event.lines]
    repeats: list[Repeat] = []
    layers: dict[object, Event] = {}  # An outline or a shadow is the same text once more.
    for event, start, end in timed:
        first = layers.setdefault((start, end, *_texts(event.lines)), event)
        if first is not event:
            repeats += [(a.text, b.text) for a, b in zip(first.lines, event.lines, strict=True)]
    timed = [entry for entry in timed if layers[(*entry[1:], *_texts(entry[0].lines))] is entry[0]]
    timed, parts = _grown(timed)
    repeats += parts

    found: list[Cue] = []
    shown: list[Line] = []
    for (event, start, end), count in zip(timed, _rolled(timed), strict=True):
        kept, new = shown[len(shown) - count :], event.lines[count:]
        repeats += [(a.text, b.text) for a, b in zip(kept, event.lines, strict=False)]
        shown = kept + new
        for voice, own in itertools.groupby(new, lambda line: line.voice):
            text = passage.join(line.text for line in own)
            voice = voice or (found[-1].voice if found else "")  # A speaker is often named once.
            found.append(Cue(event.mark, start, end, event.offset, text, voice))
    return found, _from_the_first(repeats)


def _grown(timed: list[_Timed]) -> tuple[list[_Timed], list[Repeat]]:
    """A caption that grows word by word is its last showing, from the start of its first."""
    kept: list[_Timed] = []
    repeats: list[Repeat] = []
    for event, start, end in reversed(timed):
        if kept and start < kept[-1][1] <= end + _FLASH and _grows(event.lines, kept[-1][0].lines):
            whole, _, until = kept.pop()
            repeats += [(a.text, b.text) for a, b in zip(whole.lines, event.lines, strict=False)]
            kept.append((whole, start, until))
        else:
            kept.append((event, start, end))
    return kept[::-1], repeats


def _grows(part: list[Line], whole: list[Line]) -> bool:
    """Whether the last line is unfinished, and the other cue has all of it and more."""
    (*same, last), texts = _texts(part), _texts(whole)
    if len(texts) <= len(same) or texts[: len(same)] != same or sentences.is_complete(last, ""):
        return False
    rest = texts[len(same)].removeprefix(last)
    is_longer = rest != texts[len(same)] and rest[:1] in (" ", ",", ".", "?", "!")
    return is_longer and part[0].voice == whole[0].voice


def _from_the_first(repeats: list[Repeat]) -> list[Repeat]:
    """A repeat of a repeat is one of the line that is checked, as far as it goes."""
    origins = {again.starts[0]: first for first, again in repeats}
    resolved = []
    for first, again in repeats:
        while first.starts[0] in origins:
            first = origins[first.starts[0]]
        resolved.append((first[: len(again.text)], again))
    return resolved


def _rolled(timed: list[_Timed]) -> Iterator[int]:
    """For each event, how many of its first lines are still there from the one before."""
    counts = [0] * bool(timed) + [
        _carried(_texts(before.lines), _texts(event.lines)) if since <= start <= end + _ROLL else 0
        for (before, since, end), (event, start, _) in itertools.pairwise(timed)
    ]
    for _, group in itertools.groupby(zip(counts, timed, strict=True), lambda entry: entry[0] > 0):
        run = list(group)
        # Cues that only say the same again, and stay long enough, are someone repeating it.
        rolls = any(n < len(event.lines) or end - start <= _FLASH for n, (event, start, end) in run)
        yield from (count if rolls else 0 for count, _ in run)


def _carried(before: list[str], now: list[str]) -> int:
    most = min(len(before), len(now), 8)  # No screen rolls more lines.
    return next((n for n in range(most, 0, -1) if before[-n:] == now[:n]), 0)


def _texts(lines: list[Line]) -> list[str]:
    return [line.text.text for line in lines]
