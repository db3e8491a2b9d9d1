"""SubRip and WebVTT. pysubs2 reads the times; it gives no offsets, so the cues are found here."""

import re
from collections.abc import Iterator

from pysubs2.formats.subrip import SubripFormat
from pysubs2.formats.webvtt import WebVTTFormat

from tfpronoun.core.errors import InputError
from tfpronoun.formats import cues
from tfpronoun.formats.bitext import Bitext, Mark
from tfpronoun.formats.cues import Cue
from tfpronoun.formats.original import Original
from tfpronoun.formats.passage import Passage

_ARROW = "-->"
_TAG = re.compile(r"</?\w[^<>\n]{,200}>|\{\\[^{}\n]{,200}\}")
_HARD_SPACE = re.compile(r"\\[Nh]")
_LANGUAGE = re.compile(r"^Language: *([A-Za-z]{2}(?:-\w+)*)\s*$", re.IGNORECASE)
_STARTS_WITH_TIME = re.compile(r"\d+:\d+:\d+[,.]\d+\s*[-–—]*>?\s*\d+:\d")


def matches(original: Original) -> bool:
    """By its first lines, or else by its name."""
    if original.text[:100].lstrip("\ufeff").lstrip().startswith("[Script Info]"):
        raise InputError("these are SubStation subtitles; save them as SRT", original.name)
    return _kind(original) is not None


def read(source: Original, target: Original) -> Bitext:
    """Pairs the two files' cues by time. They are one document."""
    translated = list(_cues(target))
    pairs = cues.pair(list(_cues(source)), translated, source.name, target.name)
    marks = [(cue.offset, cue.mark) for cue in translated]
    return Bitext(source.name, target, [pairs], marks, (_language(source), _language(target)))


def _kind(original: Original) -> str | None:
    """`srt`, `vtt`, or None."""
    head = original.text[:4096].lstrip("\ufeff").strip()
    first = "\n".join(line for line in re.split(r"[\r\n]+", head)[:3] if _ARROW in line)
    named = re.search(r"\.(srt|vtt)(?:\.gz)?$", original.name.lower())
    found = WebVTTFormat.guess_format(head) or SubripFormat.guess_format(first)
    return found or (named[1] if named else None)


def _language(original: Original) -> str | None:
    """That of a WebVTT header."""
    for start, end in original.lines if _kind(original) == "vtt" else ():
        if stated := _LANGUAGE.match(line := original.text[start:end]):
            return stated[1]
        if not line.strip() or _ARROW in line:
            break
    return None


def _cues(original: Original) -> Iterator[Cue]:
    spans, is_vtt = original.lines, _kind(original) == "vtt"
    lines = [original.text[start:end].strip().lstrip("\ufeff") for start, end in spans]
    timings = [n for n in range(len(lines)) if _is_timing(lines, n)]
    if not timings and original.text.strip("\ufeff \t\r\n") and "WEBVTT" not in original.text[:20]:
        raise original.error("it has no cues; give SubRip or WebVTT subtitles", 0)
    for count, (n, following) in enumerate(zip(timings, [*timings, None][1:], strict=True), 1):
        times = [_time(side) for side in lines[n].split(_ARROW, 1)]
        if len(times) < 2 or times[0] is None or times[1] is None:
            cause = "these are not a cue's times; write them as 00:01:02,500 --> 00:01:04,000"
            raise original.error(cause.replace(",", "." if is_vtt else ","), spans[n][0])
        last = len(lines) if following is None else following - _is_number(lines, following - 1)
        if is_vtt:  # Notes and names come after a blank line. YouTube starts a cue with a space.
            first = n + 1 + (n + 1 < last and original.text[slice(*spans[n + 1])] == " ")
            last = next((k for k in range(first, last) if not lines[k]), last)
        text = Passage.of(original, spans[n][1], spans[max(n, last - 1)][1])
        text = text.sub(_TAG, "").sub(_HARD_SPACE, " ").unescaped().cleaned()
        number = int(lines[n - 1]) if _is_number(lines, n - 1) else count
        yield Cue(Mark(number, times[0][0]), times[0][1], times[1][1], spans[n][0], text)


def _is_timing(lines: list[str], n: int) -> bool:
    """A damaged one too, so that it is reported and its cue not added to the one before."""
    has_arrow = _ARROW in lines[n] and re.match(r"\d+:|\d.*\d:\d", lines[n][:100]) is not None
    return has_arrow or (_is_number(lines, n - 1) and _STARTS_WITH_TIME.match(lines[n]) is not None)


def _is_number(lines: list[str], n: int) -> bool:
    return n >= 0 and lines[n].isdecimal() and len(lines[n]) < 10


def _time(text: str) -> tuple[str, int] | None:
    for form in (SubripFormat, WebVTTFormat):
        if found := form.TIMESTAMP.match(text.strip()):
            return found[0], form.timestamp_to_ms(found.groups())
    return None
