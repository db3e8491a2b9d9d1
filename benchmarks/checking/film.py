"""Cuts parallel dialogue into 1,500 cues, and times `tfpronoun check` on them from start to end.

python -m benchmarks.checking.film --source text.en --target text.fr --model masked-lm
"""

import argparse
import itertools
import math
import pathlib
import resource
import subprocess
import sys
import tempfile
import time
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


def main() -> None:
    """Writes the two subtitle files, and prints the time and the peak memory."""
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("--source", "--target", "--model"):
        parser.add_argument(name, required=True)
    flags = parser.parse_args()
    film = list(itertools.islice(cues(flags.source, flags.target), CUES))
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "tfpronoun", "check", "--model", flags.model]
        command += write(film, folder)
        started = time.monotonic()
        status = subprocess.run([*command, "--fix", f"{folder}/fixed.srt"], capture_output=True)
        seconds = time.monotonic() - started
    print(status.stderr.decode().strip())
    if status.returncode > 1:
        sys.exit(status.returncode)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 2**20
    print(f"{len(film):,} cues in {seconds:.0f} s, with a peak of {peak:.1f} GiB")


if __name__ == "__main__":
    main()
