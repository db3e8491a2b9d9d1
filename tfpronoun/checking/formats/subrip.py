"""SubRip and WebVTT. pysubs2 reads the times; it gives no offsets, so the cues are found here."""

import itertools
import re
from collections.abc import Iterator

from tfpronoun.checking.formats import events, inline
from tfpronoun.checking.formats.bitext import Mark
from tfpronoun.checking.formats.events import Event, Line
from tfpronoun.checking.formats.original import Original
from tfpronoun.checking.formats.passage import Passage

_ARROW = re.compile(r"(?<![-–— ])[-–— ]*+(?:>+|&gt;|→)|(?<=\d) [-–—]+ (?=\d)")
# A damaged one too. A line of dialogue may give hours and minutes, but hardly seconds as well.
_TIMING = re.compile(
    r"(?:\d+:|\d.*\d:\d).*-->|-->\s*\d+:"
    r"|\W{,3}\d+ ?[:：] ?\d+ ?[:：.] ?\d+(?: ?[,.:，] ?\d+)?\W+(?:gt; ?)?"
    r"\d+ ?[:：] ?\d+ ?[:：.] ?\d"
)
_NUMBER = re.compile(r"\d{1,9}")
_OWN_TAG = re.compile(r"<(?:v|lang)(?:\.[^\s<>]*)?\s[^<>\n]{,200}>|\{\\[^{}\n]{,200}\}|<\d[\d:.]*>")
_RUBY = re.compile(r"<r[tp]\b[^<>]*>(?:(?!</r|<r[tp]\b).){,200}(?=</r|<r[tp]\b)")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s+([^<>\n]{,200})>")
_BREAK = re.compile(rf"\n|\r|\\N|(?i:<br ?/?>)|(?={_VOICE.pattern})")
_HARD_SPACE = re.compile(r"\\h")
_NOT_A_CUE = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)\b")
_LANGUAGE = re.compile(r"^Language: *([A-Za-z]{2}(?:-\w+)*)\s*$", re.IGNORECASE)


def matches(original: Original) -> bool:
    """By its first lines, or else by its name."""
    first = [line.strip() for line in original.head.splitlines() if line.strip()][:8]
    has_cue = any("-->" in line and _times(line) for line in first[:3]) or any(
        _NUMBER.fullmatch(number) and _TIMING.match(line[:100]) and _times(line)
        for number, line in itertools.pairwise(first)
    )
    return has_cue or original.head.startswith("WEBVTT") or original.suffix in (".srt", ".vtt")


def language(original: Original) -> str | None:
    """That of a WebVTT header."""
    for line in original.head.splitlines() if _is_vtt(original) else ():
        if stated := _LANGUAGE.match(line):
            return stated[1]
        if "-->" in line:
            break
    return None


def read(original: Original) -> Iterator[Event]:
    """The cues, and with no times all other text that may have been one."""
    spans, is_vtt = original.lines, _is_vtt(original)
    lines = [original.text[start:end].lstrip("\ufeff").strip() for start, end in spans]
    if not any(lines[1::2]) and len(lines) > 2:  # Each line end was doubled.
        spans, lines = spans[::2], lines[::2]
    timings = [n for n, line in enumerate(lines) if _TIMING.match(line[:100])]
    if not timings and original.head and not original.head.startswith("WEBVTT"):
        raise original.error("it has no cues; give SubRip or WebVTT subtitles", 0)

    def event(number: int | None, first: int, last: int, timing: int | None = None) -> Event:
        text = Passage.of(original, spans[first][0], spans[last - 1][1]) if first < last else None
        times = None if timing is None else _times(lines[timing])
        mark = Mark(number, times[0] if times else None)
        offset = spans[min(first, last - 1) if timing is None else timing][0]
        return Event(mark, offset, times[1:] if times else None, list(_lines(text or Passage())))

    heads = [_head(lines, n, is_vtt) for n in timings]
    for count, (n, end) in enumerate(zip([-1, *timings], [*heads, len(lines)], strict=True)):
        is_named = n > 0 and _NUMBER.fullmatch(lines[heads[count - 1]])
        number = int(lines[heads[count - 1]]) if is_named else count
        # YouTube starts a cue with a line of one space.
        first = n + 1 + (0 <= n < end - 1 and original.text[slice(*spans[n + 1])] == " ")
        strays = _blocks(lines, first, end) if is_vtt else _lost(lines, first, end, number)
        bounds = [*strays, end]
        if n >= 0:
            yield event(number, first, bounds[0], n)
        for start, stop in itertools.pairwise(bounds):
            if not (is_vtt and _NOT_A_CUE.match(lines[start])):
                is_numbered = _NUMBER.fullmatch(lines[start]) is not None
                own = int(lines[start]) if is_numbered else None
                yield event(own, start + is_numbered, stop)


def _is_vtt(original: Original) -> bool:
    is_named = original.suffix == ".vtt" and not re.search(r"\d,\d+ *-->", original.head)
    return original.head.startswith("WEBVTT") or is_named


def _head(lines: list[str], timing: int, is_vtt: bool) -> int:
    """Where a cue starts: at its number or its name, if it has one."""
    n = next((n for n in range(timing - 1, -1, -1) if lines[n]), None)
    if n is None:
        return timing
    is_next, is_alone = n == timing - 1, n == 0 or not lines[n - 1]
    if is_vtt and is_next and is_alone and n > 1:
        return n
    return n if _NUMBER.fullmatch(lines[n]) and (is_next or is_alone) else timing


def _blocks(lines: list[str], first: int, end: int) -> list[int]:
    """In WebVTT a blank line ends a cue. These lines start what follows one."""
    return [
        n for n in range(first, end) if lines[n] and (n == 0 or (n > first and not lines[n - 1]))
    ]


def _lost(lines: list[str], first: int, end: int, number: int) -> list[int]:
    """In SubRip, only the next number shows a cue whose times are gone or past recognition."""
    starts = []
    for n in range(first, end):
        if lines[n] == str(number + 1) and (n == 0 or not lines[n - 1]) and any(lines[n + 1 : end]):
            starts.append(n)
            number += 1
    return starts


def _times(line: str) -> tuple[str, int, int] | None:
    """The start as written, then the start and the end."""
    start, *rest = map(events.time, _ARROW.split(line[:200], 1))
    return (*start, rest[0][1]) if start and rest and rest[0] else None


def _lines(text: Passage) -> Iterator[Line]:
    named = _VOICE.search(text.text)
    voice = named[1].strip() if named else ""
    for line in events.lines(text.sub(_RUBY, ""), _BREAK):
        if named := _VOICE.match(line.text):
            voice = named[1].strip()
        if (read := _shown(line)).text:
            yield Line(read, voice)


def _shown(line: Passage) -> Passage:
    return inline.cleaned(inline.without_tags(line.sub(_OWN_TAG, "").sub(_HARD_SPACE, " ")))
