"""How often `check` refuses a sound translation, and how often it notices swapped sides.

    python -m benchmarks.checking.refusals FOLDER...

Each folder holds `text.XX.gz` for the two languages of a built-in task, and `doc-ids.gz`.
"""

import argparse
import collections
import itertools
import pathlib
import random
from collections.abc import Iterator

from tfpronoun.checking.fit import Survey
from tfpronoun.core.errors import InputError
from tfpronoun.core.tasks import Task
from tfpronoun.data.tasks import load_task
from tfpronoun.formats.bitext import Bitext, Pair
from tfpronoun.formats.original import Original
from tfpronoun.formats.passage import Passage
from tfpronoun.io import files

_SNIPPETS = {1: 60, 2: 40, 5: 20}
"""How many of each length, from each folder."""
_DOCUMENTS, _DOCUMENT_LINES, _LINES = 8, 200, 8_000


def texts(folder: pathlib.Path, task: Task) -> Iterator[tuple[str, list[tuple[str, ...]]]]:
    """Snippets and documents, each with its kind."""
    names = (f"text.{task.source_language}.gz", f"text.{task.target_language}.gz", "doc-ids.gz")
    lines = zip(*(files.read_lines(folder / name) for name in names), strict=True)
    rows, chance = list(itertools.islice(lines, _LINES)), random.Random(1)
    for length, count in _SNIPPETS.items():
        for start in chance.choices(range(len(rows) - length), k=count):
            yield f"{length} lines", rows[start : start + length]
    documents = [list(own) for _, own in itertools.groupby(rows, lambda row: row[2])]
    for document in chance.sample(documents, min(len(documents), _DOCUMENTS)):
        yield "documents", document[:_DOCUMENT_LINES]


def objection(rows: list[tuple[str, ...]], task: Task, step: int = 1) -> str | None:
    """The cause of a refusal, or a note. With a `step` of -1, the sides are swapped."""
    sides = [Original("text", "".join(f"{row[n]}\n" for row in rows)) for n in (0, 1)][::step]
    passages = ([Passage.of(side, *span) for span in side.lines] for side in sides)
    try:
        survey = Survey(Bitext("text", sides[1], [list(map(Pair, *passages))]))
        survey.confirm(task)
    except InputError as error:
        return error.cause
    return next((note.text for note in survey.notes(task, None)), None)


def main() -> None:
    """Prints each objection to a sound text, and then the counts."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=pathlib.Path)
    counts: dict[str, collections.Counter[str]] = collections.defaultdict(collections.Counter)
    for folder in parser.parse_args().folders:
        codes = {path.name.split(".")[1] for path in folder.glob("text.*.gz")}
        task = load_task("es-en" if "es" in codes else f"en-{(codes - {'en'}).pop()}")
        for kind, rows in texts(folder, task):
            if cause := objection(rows, task):
                print(folder.name, kind, cause.partition(";")[0], [side[:60] for side in rows[0]])
            swapped = objection(rows, task, -1)
            counts[kind].update(texts=1, refused=int(bool(cause)), swaps_noticed=int(bool(swapped)))
    for kind, own in counts.items():
        print(kind, dict(own))


if __name__ == "__main__":
    main()
