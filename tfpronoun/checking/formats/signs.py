"""Tells the dialogue of subtitles from their signs: titles, captions, songs and other text."""

import bisect
import collections
import itertools
import re
from collections.abc import Sequence

from tfpronoun.checking.formats import sentences
from tfpronoun.checking.formats.events import Event
from tfpronoun.checking.formats.stretches import Stretches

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
    places = [event.is_placed for event in unnamed if event.style == style]
    has_places = sum(places) > 0.8 * len(places)
    is_set_off = sum(event.is_set_off for event in usual) > len(usual) / 2
    is_shouted = sum(map(_is_in_capitals, usual)) > len(usual) / 2

    def looks(event: Event) -> tuple[bool, ...]:
        """How it differs from the dialogue: in its style, its place, its tags and its case."""
        return (
            event.style != style,
            event.is_placed and not has_places,
            event.is_set_off and not is_set_off,
            _is_in_capitals(event) and not is_shouted,
        )

    speech = sorted((e for e in unnamed if not any(looks(e))), key=_when)
    spoken, starts = Stretches(e.times for e in speech if e.times), list(map(_when, speech))
    has_stops = sum(map(_is_whole, speech)) > len(speech) / 4
    ordered = sorted(timed, key=_when)
    following = {a.offset: b for a, b in itertools.pairwise(ordered)}

    def is_sign(event: Event) -> bool:
        assert event.times
        is_restyled, is_placed, *_ = own = looks(event)
        if _is_named(event) or (is_restyled and is_placed):
            return True
        if not any(own):
            return False
        start, end = event.times
        is_during = any(start + (end - start) * k // 8 in spoken for k in range(1, 8))
        is_label = not _is_whole(event) and not _text(event).endswith(",")
        if is_during and (is_placed or is_label):
            return True
        at = bisect.bisect(starts, _when(event))
        before, after = speech[max(0, at - 1) : at], speech[at : at + 1]
        if not has_stops or _goes_on(event):
            return False
        if before and not _is_whole(before[0]):  # It interrupts a sentence, or else it ends it.
            return any(map(_goes_on, after)) and (is_during or any(own[:-1]))
        more = following.get(event.offset)
        return is_label and not (
            more and (_goes_on(more) or (looks(more) == own and _is_whole(more)))
        )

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


def _is_whole(event: Event) -> bool:
    return sentences.is_complete(_text(event), "")


def _goes_on(event: Event) -> bool:
    return _text(event).lstrip(".… ")[:1].islower()


def _is_in_capitals(event: Event) -> bool:
    return _text(event).isupper() and sum(map(str.isalpha, _text(event))) > 2


def _text(event: Event) -> str:
    return " ".join(line.text.text for line in event.lines)


def _when(event: Event) -> tuple[int, ...]:
    """In the hundredths of a second that ASS has."""
    return tuple(round(time / 10) for time in event.times or ())
