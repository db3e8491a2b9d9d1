"""Generates a small synthetic English-French corpus in which context decides the pronoun.

A document is a sentence that brings in a noun and a sentence with a pronoun. A sentence whose
pronoun stands for the noun is always used twice in its file, once after a noun of each gender, so
a model that sees no context gets exactly half of those pronouns right, at best.
"""

import dataclasses
import itertools
import random
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from tfpronoun.core.io import files, storage
from tfpronoun.core.io.storage import Path
from tfpronoun.core.tasks import OTHER, Task
from tfpronoun.data.taskfile import Line
from tfpronoun.data.tasks import load_task
from tfpronoun.workflows.demo import phrases
from tfpronoun.workflows.demo.phrases import Pair

T = TypeVar("T")

TASK = "en-fr"
CONTEXT_CLASSES = ("il", "elle", "ils", "elles")
"""In this corpus these classes, and no others, depend on the previous sentence."""

FILES = {
    "synthetic-README.txt": "generated from templates by tfpronoun",
    **{f"synthetic-{part}.tsv": f"\tsynthetic-{part}-1-" for part in ("train", "dev", "test")},
}
"""What `write_corpus` writes, each with words that it always holds."""

_GENDERS = {False: ("il", "elle"), True: ("ils", "elles")}  # By whether the noun is plural.
_SELF_CONTAINED_SHARE = 0.2
_README = """\
SYNTHETIC DATA, generated from templates by tfpronoun.
Scores on it show that a model can use context. They say nothing about real text.

synthetic-train.tsv, synthetic-dev.tsv and synthetic-test.tsv are task files for the task en-fr.
Each document has two sentences: one brings in a noun, and the next has "it" or "they".

il, elle, ils, elles   depend on that noun's gender alone. Each such sentence occurs equally often
                       with both genders, so without context half of them is the best one can do.
                       The ids of these documents end in "-context".
ce, cela, on, OTHER    follow from their own sentence.

No pronoun sentence of the dev or test file is in another file. All their words are in train.
"""


@dataclasses.dataclass(frozen=True)
class CorpusPaths:
    """The paths of the three task files."""

    train: str
    dev: str
    test: str


def needs_context(line: Line) -> bool:
    """Whether a gold line's pronouns depend on the previous sentence. All of them do, or none."""
    return any(name in CONTEXT_CLASSES for name in line.classes)


def write_corpus(folder: Path) -> CorpusPaths:
    """Writes the corpus, which is always the same, and a note on it into `folder`."""
    generator = _Generator()
    test = generator.documents(400, held_out=True)
    dev = generator.documents(200, held_out=True)
    train = generator.documents(3000, held_out=False)
    paths = {}
    with storage.together():
        for part, documents in (("train", train), ("dev", dev), ("test", test)):
            paths[part] = storage.join(folder, f"synthetic-{part}.tsv")
            with files.write_lines(paths[part]) as write:
                for number, document in enumerate(documents, 1):
                    kind = "context" if needs_context(document[1]) else "plain"
                    for line in document:
                        name = f"synthetic-{part}-{number}-{kind}"
                        write(dataclasses.replace(line, document=name).format())
        storage.write_bytes(storage.join(folder, "synthetic-README.txt"), _README.encode())
    return CorpusPaths(**paths)


class _Generator:
    def __init__(self) -> None:
        self._random = random.Random(0)
        self._task = load_task(TASK)
        self._anaphoric = {
            False: self._sentences(phrases.SINGULAR_CLAUSES),
            True: self._sentences(phrases.PLURAL_CLAUSES),
        }
        self._self_contained = {
            words: self._sentences(clauses) for words, clauses in phrases.SELF_CONTAINED.items()
        }
        nouns = (phrases.MASCULINE, phrases.FEMININE) * 2
        self._nouns = dict(zip(CONTEXT_CLASSES, map(self._rounds, nouns), strict=True))

    def documents(self, count: int, *, held_out: bool) -> list[tuple[Line, Line]]:
        """About `count` documents. Held-out sentences are never given out again."""
        made = []
        each = max(1, round(count * _SELF_CONTAINED_SHARE / len(self._self_contained)))
        for words, pool in self._self_contained.items():
            for sentence in self._take(pool, each, held_out):
                introduction = self._introduction(self._random.choice(CONTEXT_CLASSES))
                made.append((introduction, _pronoun_line(sentence, words, self._task)))
        each = max(1, round((count - len(made)) / len(CONTEXT_CLASSES)))
        for plural, pool in self._anaphoric.items():
            sentences = self._take(pool, each, held_out)
            for sentence, pronoun in itertools.product(sentences, _GENDERS[plural]):
                line = _pronoun_line(sentence, [pronoun] * sentence[1].count("@"), self._task)
                made.append((self._introduction(pronoun), line))
        self._random.shuffle(made)
        return made

    def _sentences(self, clauses: Iterable[Pair]) -> list[Pair]:
        parts = itertools.product(phrases.OPENERS, clauses, phrases.PLACES)
        sentences = [
            (f"{opener[0]} {clause[0].format(at[0])} .", f"{opener[1]} {clause[1].format(at[1])} .")
            for opener, clause, at in parts
        ]
        self._random.shuffle(sentences)
        return sentences

    def _take(self, pool: list[Pair], count: int, held_out: bool) -> list[Pair]:
        if not held_out:
            return list(itertools.islice(self._rounds(pool), count))
        return [pool.pop() for _ in range(count)]

    def _rounds(self, items: Sequence[T]) -> Iterator[T]:
        """The items over and over in new orders, so that all are used about equally often."""
        while True:
            yield from self._random.sample(items, len(items))

    def _introduction(self, pronoun: str) -> Line:
        """A sentence with a noun that `pronoun` could stand for."""
        plural, feminine = pronoun in _GENDERS[True], pronoun.startswith("elle")
        noun, ending = next(self._nouns[pronoun]), "s" * plural
        frame = self._random.choice(phrases.INTRODUCTIONS)
        english, french = self._random.choice(phrases.DETERMINERS)
        source = frame[0].format(f"{english[plural]} {noun[0]}{ending}")
        target = frame[1].format(f"{french[2 if plural else feminine]} {noun[1]}{ending}")
        return Line((), (), source, target)


def _pronoun_line(sentence: Pair, words: Sequence[str], task: Task) -> Line:
    source, target = sentence[0].strip(), sentence[1].strip()
    removed = list(words)
    if target.startswith("@"):
        removed[0] = removed[0].capitalize()
    if words[0][0] in "eio":
        target = target.replace("que @", "qu' @")
    for index, token in enumerate(source.split()):
        if token in task.source_words:
            target = target.replace("@", f"REPLACE_{index}", 1)
    classes = tuple(task.class_of(word) or OTHER for word in words)
    return Line(classes, tuple(removed), source[0].upper() + source[1:], target)
