"""Sentences as the encoder reads them: pieces that know their words, and a pronoun's window."""

import bisect
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from tfpronoun.languages.words import Words
from tfpronoun.pointing import LONGEST
from tfpronoun.xlmr.vocabulary import CLOSE, MARK, OPEN, Vocabulary

Place = tuple[int, int]
"""A sentence's number, and a word's index in it."""

_TITLE, _CONTEXT, _PREVIOUS, _SENTENCE = 32, 80, 100, 360
"""The most pieces of a title, of the sentences before, of the last of them, and of its own."""


class Pieces(NamedTuple):
    """A sentence's ids, and for each the index of its word, if it has one."""

    ids: list[int]
    words: list[int | None]

    @classmethod
    def of(cls, vocabulary: Vocabulary, words: Words) -> "Pieces":
        """A piece belongs to the first word that it touches."""
        ids, spans = vocabulary.spans(words.text.replace("’", "'").replace(MARK, " "))
        ends = [end for _, end in words.spans]
        nearest = ((bisect.bisect_right(ends, start), end) for start, end in spans)
        return cls(
            ids, [k if k < len(ends) and words.spans[k][0] < end else None for k, end in nearest]
        )

    def cut(self, part: slice) -> "Pieces":
        """Only those in `part`."""
        return Pieces(self.ids[part], self.words[part])


class Window(NamedTuple):
    """A sentence after its context. Its first piece, which opens any text, stands for no noun."""

    ids: list[int]
    places: list[Place | None]
    sentences: list[int]
    """For each piece, how many sentences before the last it stands."""

    @classmethod
    def of(cls, pieces: Callable[[int], Pieces], number: int, earlier: int) -> "Window":
        """For the sentence of that number, which has `earlier` sentences of context."""
        window = cls([OPEN], [None], [0])
        for n, own in reversed(list(_in_view(pieces, number, number - earlier))):
            window.ids.extend(own.ids)
            window.places.extend(None if word is None else (n, word) for word in own.words)
            window.sentences.extend([min(number - n, LONGEST - 1)] * len(own.ids))
        return cls([*window.ids, CLOSE], [*window.places, None], [*window.sentences, 0])

    def row(self, pronouns: Iterable[Place]) -> tuple[str, str, str]:
        """The inputs of `point`."""
        columns = [self.places.index(place) for place in pronouns]
        return spelt(self.ids), spelt(self.sentences), spelt(columns)


def _in_view(
    pieces: Callable[[int], Pieces], number: int, first: int
) -> Iterator[tuple[int, Pieces]]:
    """Backwards: the sentence, those before it, and its document's first if that is short."""
    yield number, pieces(number).cut(slice(_SENTENCE))
    used = 0
    for n in range(number - 1, first - 1, -1):
        count = len((own := pieces(n)).ids)
        if used and used + count > _CONTEXT:
            if len((title := pieces(first)).ids) < _TITLE:
                yield first, title
            return
        used += max(count, 1)
        yield n, own.cut(slice(-_PREVIOUS, None))


def spelt(numbers: Iterable[int]) -> str:
    """As a signature takes them: a server can batch strings of any length."""
    return " ".join(map(str, numbers))
