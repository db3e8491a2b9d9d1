"""Writes parallel sentences as subtitles or text, damaged as files are, and keeps the truth."""

import dataclasses
import itertools
import math
import random
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pysubs2.formats.subrip import SubripFormat

Sentences = Sequence[tuple[str, str]]
Word = tuple[str, int, int]
"""With the number of the sentence that it is from, and where it starts there."""


class File(NamedTuple):
    text: str
    origins: list[int]
    """The sentence that each character is from, or -1."""
    places: list[int]
    """Where it stands in that sentence."""


class Cue(NamedTuple):
    start: float
    end: float
    words: list[Word]


@dataclasses.dataclass(frozen=True)
class Subtitles:
    """Each side is cut into cues on its own. All times are in seconds."""

    jitter: float = 0.2
    offset: float = 0.0
    rates: tuple[float, ...] = (1.0,)
    breaks: int = 0
    """Of 5 to 120 s, each in one of the files, as for advertisements."""
    scenes: int = 0
    """Of 20 to 60 s, each cut out of one of the files with its text."""
    alone: float = 0.0
    """The share of cues that only one side has."""

    def __call__(self, sentences: Sentences, rng: random.Random) -> list[File]:
        spans = list(_spoken(sentences, rng))
        sides = [list(_cues([pair[k] for pair in sentences], spans, rng)) for k in (0, 1)]
        edits = [rng.uniform(5, 120) for _ in range(self.breaks)]
        for length in [*edits, *(-rng.uniform(20, 60) for _ in range(self.scenes))]:
            at = rng.choice(sides[side := rng.randrange(2)]).start
            sides[side] = [
                cue if cue.start < at else Cue(cue.start + length, cue.end + length, cue.words)
                for cue in sides[side]
                if not at <= cue.start < at - length
            ]
        clocks = [(1.0, 0.0), (rng.choice(self.rates), rng.uniform(-self.offset, self.offset))]
        return [self._file(side, *clock, rng) for side, clock in zip(sides, clocks, strict=True)]

    def _file(self, cues: list[Cue], rate: float, offset: float, rng: random.Random) -> File:
        words: list[Word] = []
        earliest = 0.0
        for number, cue in enumerate((c for c in cues if rng.random() >= self.alone / 2), 1):
            start = max(earliest, rate * cue.start + offset + rng.gauss(0, self.jitter))
            end = rate * cue.end + offset + rng.gauss(0.2, self.jitter)
            times = (start, max(end, earliest := start + 0.3))
            stamps = " --> ".join(SubripFormat.ms_to_timestamp(round(1000 * t)) for t in times)
            words += [(f"\n\n{number}\n{stamps}\n", -1, 0), *cue.words]
        return _written(words)


@dataclasses.dataclass(frozen=True)
class Text:
    """A sentence on each line."""

    slips: int = 0
    """Lines that are dropped, merged with the next or split. The line counts stay equal."""

    def __call__(self, sentences: Sentences, rng: random.Random) -> list[File]:
        sides = [[_words(pair[k], n) for n, pair in enumerate(sentences)] for k in (0, 1)]
        for turn in range(self.slips):
            kind = rng.choice(["drop", "merge", "split"])
            lines = sides[(turn + (kind == "split")) % 2]
            at = rng.choice([n for n, line in enumerate(lines[:-1]) if len(line) > 1])
            line, following = lines[at : at + 2]
            lines[at : at + 2] = {
                "drop": [following],
                "merge": [line + following],
                "split": [line[: len(line) // 2], line[len(line) // 2 :], following],
            }[kind]
        return [_written([w for line in side for w in (*line, ("\n", -1, 0))]) for side in sides]


def _words(text: str, number: int) -> list[Word]:
    """A mark that French sets off stays with its word."""
    found = re.finditer(r"\S+(?: [?!:;»]\S*)*", text)
    return [(f"{word[0]} ", number, word.start()) for word in found]


def _written(words: Sequence[Word]) -> File:
    return File(
        "".join(text for text, *_ in words),
        [number for text, number, _ in words for _ in text],
        [start + k for text, _, start in words for k in range(len(text))],
    )


def _spoken(sentences: Sentences, rng: random.Random) -> Iterator[tuple[float, float]]:
    """At about 15 characters a second, with mostly short pauses."""
    time = 70.0
    for source, _ in sentences:
        end = time + 0.4 + len(source) / 15 * rng.lognormvariate(0, 0.2)
        yield time, end
        time = end + rng.lognormvariate(-0.9, 1.1)


def _cues(texts: list[str], spans: list[tuple[float, float]], rng: random.Random) -> Iterator[Cue]:
    """Long sentences are cut at random, and neighbours that fit often share a cue."""
    width, held = rng.randint(60, 84), None
    for number, (text, (start, end)) in enumerate(zip(texts, spans, strict=True)):
        words, parts = _words(text, number), math.ceil(len(text) / width / rng.uniform(0.7, 1))
        bounds = {round(len(words) * (k + rng.uniform(-0.3, 0.3)) / parts) for k in range(1, parts)}
        for first, last in itertools.pairwise(sorted({0, *bounds, len(words)})):
            times = (start + (end - start) * k / len(words) for k in (first, last))
            cue = Cue(next(times), next(times), words[first:last])
            if held and cue.start - held.end < 1 and rng.random() < 0.5:
                both = held.words + cue.words
                if sum(len(word) for word, *_ in both) <= width:
                    cue, held = Cue(held.start, cue.end, both), None
            if held:
                yield held
            held = cue
    if held:
        yield held
