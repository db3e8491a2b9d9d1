"""How often `check` refuses a sound translation, and how often it passes one that does not fit.

python -m benchmarks.checking.refusals --corpora CORPORA

CORPORA is as for `benchmarks.checking.pairing`. No model runs. docs/results.md explains the rows.
"""

import argparse
import collections
import csv
import io
import itertools
import pathlib
import random
from collections.abc import Callable, Sequence

from benchmarks.checking.pairing import rows
from tfpronoun.checking.formats import reading
from tfpronoun.checking.formats.original import Original
from tfpronoun.checking.survey import Survey
from tfpronoun.core.errors import InputError
from tfpronoun.core.tasks import Task
from tfpronoun.data.tasks import load_task

CORPORA = [
    "en-fr/diabla",
    "en-fr/opensubs-snippets",
    "en-fr/ted-iwslt",
    "en-fr/ntrex",
    "en-de/chat-bcontrast",
    "en-de/ted-iwslt",
    "es-en/ted-iwslt",
]
_TEXTS = {1: 40, 2: 20, 3: 20, 5: 15, 20: 4}
"""How many of each length, from each corpus."""

Lines = list[str]


def _files(*sides: Lines) -> list[Original]:
    return [Original("text", "".join(f"{line}\n" for line in side)) for side in sides]


def _table(sources: Lines, targets: Lines) -> list[Original]:
    cells = itertools.zip_longest(sources, targets, fillvalue="")
    csv.writer(text := io.StringIO()).writerows([("source", "target"), *cells])
    return [Original("table.csv", text.getvalue())]


def _looping(lines: Lines) -> Lines:
    middle = len(lines) // 2
    loop = f" {' '.join(lines[middle].rstrip('.?! ').split()[-4:])}," * 60
    return [*lines[:middle], lines[middle].rstrip(".?! ") + loop, *lines[middle + 1 :]]


CONDITIONS: dict[str, tuple[int, Callable[[Lines, Lines, Lines], list[Original]]]] = {
    "sound": (1, lambda sources, targets, _: _files(sources, targets)),
    "sound table": (1, lambda sources, targets, _: _table(sources, targets)),
    "one paragraph": (2, lambda sources, targets, _: _files([" ".join(sources)], targets)),
    "a looping line": (2, lambda sources, targets, _: _files(sources, _looping(targets))),
    "slipped table": (3, lambda sources, targets, _: _table(sources, targets[1:])),
    "unrelated": (1, lambda sources, _, others: _files(sources, others)),
    "sorted table": (5, lambda sources, targets, _: _table(sources, sorted(targets))),
    "sides swapped": (1, lambda sources, targets, _: _files(targets, sources)),
}
"""The fewest lines, and the files from a text, its translation and that of another text."""


def is_refused(originals: Sequence[Original], task: Task) -> bool:
    """Whether `check` would stop before it loads a model."""
    source, *target = originals
    try:
        Survey(reading.pair(source, target[0] if target else None)).confirm(task)
    except InputError:
        return True
    return False


def main() -> None:
    """Prints the share of the texts that are refused, as a table in Markdown."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", type=pathlib.Path, required=True)
    parser.add_argument("--part", choices=["tune", "test"], default="test")
    parser.add_argument("--conditions", nargs="+", choices=CONDITIONS, default=list(CONDITIONS))
    flags = parser.parse_args()
    texts, chance = collections.defaultdict(list), random.Random(1)
    for name in CORPORA:
        task, lines = load_task(name.split("/")[0]), list(rows(flags.corpora / name, flags.part))
        for length, count in _TEXTS.items():
            for start in chance.choices(range(len(lines) - length), k=count):
                other = (start + len(lines) // 2) % (len(lines) - length)
                places = (start, 0), (start, 1), (other, 1)
                sides = [[row[side] for row in lines[at : at + length]] for at, side in places]
                texts[length].append((task, sides))
    print(f"| lines | {' | '.join(map(str, texts))} |\n|---|{'--:|' * len(texts)}")
    print(f"| texts | {' | '.join(str(len(own)) for own in texts.values())} |")
    for condition in flags.conditions:
        fewest, write = CONDITIONS[condition]
        cells = [
            f"{sum(is_refused(write(*sides), task) for task, sides in own) / len(own):.1%}"
            if length >= fewest
            else "–"
            for length, own in texts.items()
        ]
        print(f"| {condition} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
