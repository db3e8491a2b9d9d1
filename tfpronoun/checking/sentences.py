"""Pairs each sentence of a translation with its source, and cuts both into words."""

import dataclasses
import itertools
from collections.abc import Iterable, Iterator

from tfpronoun.checking.formats import inline
from tfpronoun.checking.formats.bitext import Bitext, Pair, Skip
from tfpronoun.checking.formats.passage import Passage
from tfpronoun.checking.formats.sentences import split_cautiously
from tfpronoun.core.limits import MAX_BYTES, MAX_TOKENS
from tfpronoun.core.tasks import Task
from tfpronoun.languages import language_of
from tfpronoun.languages.base import Language
from tfpronoun.languages.words import Words


@dataclasses.dataclass(frozen=True, eq=False)
class Sentence:
    """A translated sentence and its source."""

    source: Words
    target: Words
    bitext: Bitext
    passage: Passage
    """Where the target stands in the translation's file."""
    earlier: int
    """How many of the sentences before it are its context."""
    previous: tuple[str, str]
    """The source and the target of the sentence before it in its document, context or not."""
    skip: Skip | None = None
    """Why it is only context."""
    is_in_order: bool = True
    """Whether its context, if it has any, is soundly paired and known to come just before."""
    source_passage: Passage = dataclasses.field(default_factory=Passage)
    """Where the source stands in its file."""
    is_context: bool = True
    """If not, it is there only to have its pronouns counted, and is not one of the `earlier`."""

    @property
    def is_asked(self) -> bool:
        """Whether it reaches past what the caller has given as context only."""
        return not self.target.text or self.passage.starts[-1] >= self.bitext.judged_from

    def offset(self, word: int = 0) -> int:
        """Where a word of the target starts in the translation's file."""
        return self.passage.starts[self.target.spans[word][0]]

    def touches_markup(self, word: int) -> bool:
        """Whether a word of the target looks like part of another, as in `_il_` or `\\nIl`."""
        text, (start, end) = self.target.text, self.target.spans[word]
        before = text[start - 1 : start]
        return before.isalnum() or before == "_" or text.startswith("_", end)


def split_into_sentences(bitext: Bitext, task: Task) -> Iterator[Sentence]:
    """The sentences of all documents, in the order of the text."""
    sources, targets = language_of(task.source_language), language_of(task.target_language)
    for document in bitext.documents:
        earlier, previous, was_skipped = 0, ("", ""), False
        for pair in sentence_pairs(document):
            source, target = pair
            earlier = 0 if pair.is_unrelated else earlier
            is_long = max(len(side.text.encode(errors="replace")) for side in pair) > MAX_BYTES
            words = words_of(source.text, sources), words_of(target.text, targets)
            is_long = is_long or max(len(side.forms) for side in words) > MAX_TOKENS
            skip = Skip.TOO_LONG if is_long else pair.skip
            is_in_order = not earlier or (pair.is_in_order and not was_skipped)
            one = Sentence(*words, bitext, target, earlier, previous, skip, is_in_order, source)
            if pair.is_aside and not target.text:
                yield dataclasses.replace(one, is_context=False)
                continue
            yield one
            earlier, was_skipped = 0 if skip is Skip.TOO_LONG else earlier + 1, bool(skip)
            previous = previous if pair.is_aside else (source.text, target.text)


def words_of(text: str, language: Language) -> Words:
    """Markup must hide neither a pronoun nor what agrees with it. Ids need the text as it is."""
    return language.split(inline.blanked(text))._replace(text=text)


def sentence_pairs(passages: Iterable[Pair]) -> Iterator[Pair]:
    """Splits a passage and its translation into sentences, if they match in number and length."""
    for pair in passages:
        source, target = pair
        sources, targets = split_cautiously(source), split_cautiously(target)
        if len(sources) > 1 and _match(sources, targets):
            for one, other in zip(sources, targets, strict=True):
                own = pair if one is sources[0] else pair.continued()
                yield dataclasses.replace(own, source=one, target=other)
        elif source.text:
            yield pair
        elif target.text:
            yield dataclasses.replace(pair, skip=pair.skip or Skip.NO_SOURCE)


def _match(sources: list[Passage], targets: list[Passage]) -> bool:
    ends = [list(itertools.accumulate(len(s.text) + 1 for s in own)) for own in (sources, targets)]
    shares = zip(*([end / side[-1] for end in side] for side in ends), strict=True)
    return len(sources) == len(targets) and all(abs(one - other) < 0.15 for one, other in shares)
