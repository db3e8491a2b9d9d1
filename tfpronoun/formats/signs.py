"""Tells the dialogue of subtitles from their signs: titles, captions, songs and other text."""

import collections
import re
from collections.abc import Sequence

from tfpronoun.formats import sentences
from tfpronoun.formats.events import Event
from tfpronoun.formats.stretches import Stretches

_NAMED = re.compile(
    r"(?<![a-z])(?:signs?|titles?|typeset\w*|ts|(?:on)?screen|notes?|credits?|songs?|lyrics?"
    r"|karaoke|op|(?-i:ED)|opening|ending|banner|scroll|panneaux?|titres?|schild(?:er)?|cartel(?:es)?)"
    r"(?![a-z])",
    re.IGNORECASE,
)
_CAMEL = re.compile("(?<=[a-z])(?=[A-Z])")
_VOICES = ("sign", "signs", "text", "title")

Parted = tuple[list[Event], list[Event]]
"""The dialogue and the signs of one file."""


def apart(source: Sequence[Event], target: Sequence[Event]) -> tuple[Parted, Parted]:
    """Parts the events of both files. What one file shows to be a sign is one in the other too."""
    one, other = _parted(source), _parted(target)
    return _following(one, other), _following(other, one)


def _parted(events: Sequence[Event]) -> Parted:
    timed = [event for event in events if event.times and event.lines]
    unnamed = [event for event in timed if not _is_named(event)]
    if not unnamed:  # Then the names mean something else, or the file has only signs.
        return timed, []
    usual = [event for event in unnamed if not event.is_placed] or unnamed
    styles = collections.Counter[str]()
    for event in usual:
        styles[event.style] += len(_text(event))
    ((style, _),) = styles.most_common(1)
    # Captions from a broadcast give every line a place.
    own = [event.is_placed for event in unnamed if event.style == style]
    has_places = sum(own) > 0.8 * len(own)
    speech = Stretches(e.times for e in usual if e.times and e.style == style)

    def is_sign(event: Event) -> bool:
        assert event.times
        signals = (event.style != style) + (event.is_placed and not has_places)
        start, end = event.times
        is_during = any(start + (end - start) * k // 8 in speech for k in range(1, 8))
        is_label = not sentences.is_complete(_text(event), "") and not _text(event).endswith(",")
        return _is_named(event) or bool(signals and signals + (is_during and is_label) > 1)

    return _split(timed, [is_sign(event) for event in timed])


def _following(own: Parted, other: Parted) -> Parted:
    """A format without styles has its signs among the dialogue, at the other file's times."""
    dialogue, signs = own
    times = {_when(event) for event in other[1]} - {_when(event) for event in (*other[0], *signs)}
    dialogue, more = _split(dialogue, [_when(event) in times for event in dialogue])
    return dialogue, sorted(signs + more, key=lambda event: event.offset)


def _split(events: list[Event], are_signs: list[bool]) -> Parted:
    marked = list(zip(events, are_signs, strict=True))
    return [e for e, is_sign in marked if not is_sign], [e for e, is_sign in marked if is_sign]


def _is_named(event: Event) -> bool:
    is_voiced = bool(event.style) and event.lines[0].voice.lower() in _VOICES
    return is_voiced or _NAMED.search(_CAMEL.sub(" ", event.style)) is not None


def _text(event: Event) -> str:
    return " ".join(line.text.text for line in event.lines)


def _when(event: Event) -> tuple[int, ...]:
    """In the hundredths of a second that ASS has."""
    return tuple(round(time / 10) for time in event.times or ())
