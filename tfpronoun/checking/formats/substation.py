"""SubStation Alpha: ASS and SSA. pysubs2 has the syntax but no offsets, which are found here."""

import re
from collections.abc import Iterator

from pysubs2.formats.substation import EVENT_FIELDS, SECTION_HEADING

from tfpronoun.checking.formats import events, inline
from tfpronoun.checking.formats.bitext import Mark
from tfpronoun.checking.formats.events import Event, Line
from tfpronoun.checking.formats.original import Original
from tfpronoun.checking.formats.passage import Passage

_START = re.compile(r"(?:;.*[\r\n]\s*)*+\[(?:Script Info|V4\+? Styles|Events)\]", re.IGNORECASE)
_DRAWING = re.compile(r"\{(?=[^{}]*\\p[1-9])[^{}]*\}(?:[^{]|\{(?![^{}]*\\p0))*")
_OVERRIDE = re.compile(r"\{[^{}]*\}")
_PLACED = re.compile(r"\{[^{}]*\\(?:pos\(|move\(|i?clip\(|an[134-79]|fr[xyz]?-?[1-9])")
_SET_OFF = re.compile(r"\{[^{}]*\\(?:an8|a[5-7]|fn|fs\d)")
_BREAK = re.compile(r"\\[Nn]")
_HARD_SPACE = re.compile(r"\\h")
_NOT_SHOWN = ("comment", "picture", "sound", "movie", "command")


def matches(original: Original) -> bool:
    """By its first section, or else by its name."""
    return _START.match(original.head) is not None or original.suffix in (".ass", ".ssa")


def read(original: Original) -> Iterator[Event]:
    """The dialogue, numbered as Aegisub does. Any other text among the events has no times."""
    fields, is_within, number = EVENT_FIELDS["ass"], False, 0
    if not re.search(r"(?i)\[Events\]", original.text):
        raise original.error("it has no [Events]; give ASS or SSA subtitles", 0)
    for start, end in original.lines:
        line = original.text[start:end].lstrip("\ufeff").strip()
        kind, _, rest = line.partition(":")
        if SECTION_HEADING.match(line) or line.upper() == "[EVENTS]":
            is_within = line.lower().startswith("[events]")
        elif not is_within or not line or line.startswith((";", "!:")):
            continue
        elif kind.lower() == "format":
            fields = [field.strip() for field in rest.lower().split(",")]
        else:
            number += 1
            if kind.lower() not in _NOT_SHOWN:
                yield _event(Passage.of(original, start, end), fields, number)


def _event(line: Passage, fields: list[str], number: int) -> Event:
    *values, text = line.text.split(",", len(fields) - 1)
    named = dict(zip(fields, values, strict=False))
    kind, _, named[fields[0]] = named.get(fields[0], "").partition(":")
    is_whole = len(values) == len(fields) - 1 and kind.lower().strip() == "dialogue"
    start, end = (events.time(named.get(key, "")) for key in ("start", "end"))
    spoken = line[len(line.text) - len(text) :] if is_whole else line[line.text.rfind(",,") + 1 :]
    is_placed, is_set_off = (bool(tag.search(spoken.text)) for tag in (_PLACED, _SET_OFF))
    spoken = spoken.sub(_DRAWING, "").sub(_OVERRIDE, "")
    spoken = inline.with_whole_words(spoken)
    lines = (part.sub(_HARD_SPACE, " ").cleaned() for part in events.lines(spoken, _BREAK))
    voice = named.get("name", named.get("actor", "")).strip()
    mark = Mark(number, start[0] if start else None)
    times = (start[1], end[1]) if is_whole and start and end else None
    shown = [Line(text, voice) for text in lines if text.text]
    style = " ".join(named.get(key, "").strip() for key in ("style", "effect")).strip()
    return Event(mark, line.starts[0], times, shown, style, is_placed, is_set_off)
