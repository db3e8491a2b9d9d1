"""Cuts parallel dialogue into the cues of a film, for the speed benchmark."""

import math
import pathlib
from collections.abc import Iterator, Sequence

import pysubs2

from tfpronoun.core.io import files

CUES = 1_500
_WORDS = 10
"""The most in one cue."""


def cues(source: str, target: str) -> Iterator[tuple[str, ...]]:
    """Each line of both files, cut into equally many cues."""
    for _, pair in files.read_parallel([source, target]):
        sides = [text.split() for text in pair]
        parts = math.ceil(max(map(len, sides)) / _WORDS)
        for k in range(parts):
            yield tuple(" ".join(w[len(w) * k // parts : len(w) * (k + 1) // parts]) for w in sides)


def write(film: Sequence[tuple[str, ...]], folder: str) -> list[str]:
    """Writes the two subtitle files, and gives the flags that name them."""
    flags = []
    for side, name in enumerate(("source", "target")):
        subtitles = pysubs2.SSAFile()
        for n, cue in enumerate(film):
            subtitles.append(pysubs2.SSAEvent(4000 * n, 4000 * n + 3500, text=cue[side]))
        subtitles.save(path := str(pathlib.Path(folder, f"{name}.srt")))
        flags += [f"--{name}", path]
    return flags
