"""Damages parallel dialogues and talks, pairs them again, and counts the pronouns' sources.

python -m benchmarks.checking.pairing --corpora CORPORA

CORPORA holds PAIR/NAME/text.LANG.gz and doc-ids.gz. No model is needed: every word that could be
one of the task's pronouns counts. docs/results.md explains the columns.
"""

import argparse
import collections
import itertools
import pathlib
import random
import zlib
from collections.abc import Callable, Iterator

import numpy as np

from benchmarks.checking.damage import File, Sentences, Subtitles, Text
from tfpronoun.checking.formats import reading
from tfpronoun.checking.formats.bitext import Pair
from tfpronoun.checking.formats.original import Original
from tfpronoun.checking.formats.passage import Passage
from tfpronoun.checking.sentences import sentence_pairs
from tfpronoun.core.errors import InputError
from tfpronoun.core.io import document_ids, files
from tfpronoun.core.tasks import OTHER, Task
from tfpronoun.data.tasks import load_task
from tfpronoun.languages import language_of

CORPORA = {
    "dialogues": ["en-fr/diabla", "en-fr/opensubs-snippets", "en-de/chat-bcontrast"],
    "talks": ["en-fr/ted-iwslt", "en-fr/tedx-mtedx", "en-de/ted-iwslt"],
}
_RATES = (25 / 23.976, 23.976 / 25)
CONDITIONS: dict[str, Callable[[Sentences, random.Random], list[File]]] = {
    "same-times": Subtitles(),
    "shifted": Subtitles(offset=60, rates=_RATES, breaks=3),
    "damaged": Subtitles(offset=60, rates=_RATES, breaks=3, alone=0.1),
    "harsh": Subtitles(jitter=0.6, offset=60, rates=_RATES, breaks=3, scenes=3, alone=0.1),
    "unrelated": lambda sentences, rng: Subtitles()(_mismatched(sentences), rng),
    "text": Text(),
    "text-slipped": Text(slips=6),
    "text-unrelated": lambda sentences, rng: Text()(_mismatched(sentences), rng),
}
SENTENCES = 500


def rows(folder: pathlib.Path, part: str | None) -> Iterator[tuple[str, str, str]]:
    """A source, its translation and their document's id. A third of the documents are `tune`."""
    paths = [folder / f"text.{code}.gz" for code in folder.parent.name.split("-")]
    for _, (source, target, name) in files.read_parallel([*paths, folder / "doc-ids.gz"]):
        is_tune = zlib.crc32(document_ids.whole_document(name).encode()) % 3 == 0
        if part is None or is_tune == (part == "tune"):
            yield source, target, name


def films(folder: pathlib.Path, part: str) -> Iterator[Sentences]:
    """Documents, end to end."""
    held: list[tuple[str, str]] = []
    for *texts, _ in rows(folder, part):
        source, target = (Passage.standing_for(0, 0, text).cleaned() for text in texts)
        held += [(a.text, b.text) for a, b in sentence_pairs([Pair(source, target)])]
        if len(held) >= SENTENCES:
            yield held
            held = []


def _mismatched(sentences: Sentences) -> Sentences:
    """The source's first half, against the translation of the second."""
    later = sentences[len(sentences) // 2 :]
    return [(one[0], other[1]) for one, other in zip(sentences, later, strict=False)]


def _pronouns(task: Task, text: str) -> list[int]:
    words = (language := language_of(task.target_language)).split(text)
    return [
        words.spans[k][0]
        for k, form in enumerate(words.forms)
        if (task.class_of(form) or OTHER) != OTHER and language.is_choice(words, k)
    ]


def count(task: Task, sentences: Sentences, source: File, target: File) -> list[int]:
    """Pronouns: in the clean pair, left with a source, judged, right, and with no other source."""
    left = collections.Counter(source.origins)
    places = {(n, at) for n, (_, text) in enumerate(sentences) for at in _pronouns(task, text)}
    everywhere = enumerate(zip(target.origins, target.places, strict=True))
    pronouns = {offset for offset, place in everywhere if place in places}
    clean, possible = len(places), sum(left[target.origins[at]] > 0 for at in pronouns)
    try:
        bitext = reading.pair(Original("source", source.text), Original("target", target.text))
    except InputError:
        return [clean, possible, 0, 0, 0]
    judged = right = exact = 0
    for pair in sentence_pairs(itertools.chain(*bitext.documents)):
        given = collections.Counter(source.origins[at] for at in pair.source.starts)
        for at in () if pair.skip else pronouns.intersection(pair.target.starts):
            own = target.origins[at]
            is_right = 2 * given[own] > left[own]
            judged, right = judged + 1, right + is_right
            exact += is_right and given.keys() <= {own, -1}
    return [clean, possible, judged, right, exact]


def share(parts: np.ndarray, wholes: np.ndarray) -> str:
    """With a 95% interval, from drawing whole films again."""
    if not wholes.sum():
        return "–"
    drawn = np.random.default_rng(0).integers(len(parts), size=(2_000, len(parts)))
    low, high = np.percentile(
        parts[drawn].sum(1) / np.maximum(wholes[drawn].sum(1), 1), [2.5, 97.5]
    )
    return f"{parts.sum() / wholes.sum():.1%} ({100 * low:.1f}–{100 * high:.1f})"


def main() -> None:
    """Prints a table in Markdown."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", type=pathlib.Path, required=True)
    parser.add_argument("--part", choices=["tune", "test"], default="test")
    parser.add_argument("--films", type=int, default=3, help="from each corpus")
    parser.add_argument("--conditions", nargs="+", choices=CONDITIONS, default=list(CONDITIONS))
    flags = parser.parse_args()
    chosen = [
        (genre, load_task(name.split("/")[0]), film)
        for genre, names in CORPORA.items()
        for name in names
        for film in itertools.islice(films(flags.corpora / name, flags.part), flags.films)
    ]
    print("| files | text | pronouns | have a source | judged | right source | and no other |")
    print("|---|---|--:|--:|--:|--:|--:|")
    for condition in flags.conditions:
        groups = collections.defaultdict(list)
        for seed, (genre, task, film) in enumerate(chosen):
            written = CONDITIONS[condition](film, random.Random(f"{flags.part} {seed}"))
            is_related = "unrelated" not in condition
            counts = count(task, film if is_related else _mismatched(film), *written)
            for group in ("all", genre, task.name) if condition == "damaged" else ("all",):
                groups[group].append(counts)
        for group, own in groups.items():
            clean, possible, judged, right, exact = np.array(own).T
            cells = [f"{possible.sum() / clean.sum():.1%}", share(judged, clean)]
            cells += [share(right, judged), share(exact, judged).split()[0]]
            cells = cells if "unrelated" not in condition else ["–", cells[1], "–", "–"]
            print(f"| {condition} | {group} | {clean.sum():,} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
