"""Pairs each sentence of a translation with its source, and cuts both into words."""

import dataclasses
import itertools
import re
from collections.abc import Iterable, Iterator

from tfpronoun.core.limits import MAX_BYTES
from tfpronoun.core.tasks import Task
from tfpronoun.formats.bitext import Bitext, Pair, Skip, as_pair
from tfpronoun.formats.passage import Passage, is_abbreviation
from tfpronoun.languages import language_of
from tfpronoun.languages.words import Words

# Finding ids are made from the source sentences: a change to the splitting changes them.
_BREAK = re.compile(r"""[.?!…](?: ?[»"”“’')\]])* (?=(?:[-–—«"“„(\[¿¡] ?)*(\w))""")


@dataclasses.dataclass(frozen=True, eq=False)
class Sentence:
    """A translated sentence and its source."""

    source: Words
    target: Words
    bitext: Bitext
    passage: Passage
    """Where the target stands in the translation's file."""
    earlier: int
    """How many sentences of its document come before it."""
    previous: tuple[str, str]
    """The source and the target of the last of those."""
    skip: Skip | None = None
    """Why it is only context."""
    confidence: float = 1.0
    """That the source is its own."""

    def offset(self, word: int = 0) -> int:
        """Where a word of the target starts in the translation's file."""
        return self.passage.starts[self.target.spans[word][0]]


def align(bitext: Bitext, task: Task) -> Iterator[Sentence]:
    """The sentences of all documents, in the order of the text."""
    sources, targets = language_of(task.source_language), language_of(task.target_language)
    for document in bitext.documents:
        previous = ("", "")
        for earlier, pair in enumerate(sentence_pairs(document)):
            source, target = pair
            if max(len(source.text), len(target.text)) > MAX_BYTES:
                cause = f"a sentence or its source is over {MAX_BYTES} bytes; split it"
                raise bitext.target.error(cause, target.starts[0] if target.text else 0)
            words = sources.split(source.text), targets.split(target.text)
            yield Sentence(*words, bitext, target, earlier, previous, pair.skip, pair.confidence)
            previous = source.text, target.text


def sentence_pairs(passages: Iterable[Pair]) -> Iterator[Pair]:
    """Splits a passage and its translation into sentences, if they match in number and length."""
    for pair in map(as_pair, passages):
        source, target = pair
        sources, targets = _sentences(source), _sentences(target)
        if len(sources) > 1 and _match(sources, targets):
            for one, other in zip(sources, targets, strict=True):
                yield dataclasses.replace(pair, source=one, target=other)
        elif source.text:
            yield pair
        elif target.text:
            yield dataclasses.replace(pair, skip=pair.skip or Skip.NO_SOURCE)


def _match(sources: list[Passage], targets: list[Passage]) -> bool:
    ends = [list(itertools.accumulate(len(s.text) + 1 for s in own)) for own in (sources, targets)]
    shares = zip(*([end / side[-1] for end in side] for side in ends), strict=True)
    return len(sources) == len(targets) and all(abs(one - other) < 0.15 for one, other in shares)


def _sentences(passage: Passage) -> list[Passage]:
    starts = [
        found.end()
        for found in _BREAK.finditer(passage.text)
        if found[1].isupper() and not is_abbreviation(passage.text, found.start() + 1)
    ]
    bounds = itertools.pairwise([0, *starts, len(passage.text) + 1])
    return [passage[start : following - 1] for start, following in bounds]
