"""A sentence as the encoder reads it."""

import bisect
from typing import NamedTuple

from tfpronoun.checking.formats import inline
from tfpronoun.languages.words import Words
from tfpronoun.xlmr.encoder import Encoder


class Pieces(NamedTuple):
    """Its ids, and by each word's index the places of those that spell it."""

    ids: list[int]
    places: dict[int, list[int]]

    @classmethod
    def of(cls, encoder: Encoder, words: Words) -> "Pieces":
        """Without the markup."""
        ids, spans = encoder.pieces(inline.blanked(words.text).replace("’", "'"))
        ends, places = [end for _, end in words.spans], dict[int, list[int]]()
        for place, (start, end) in enumerate(spans):
            word = bisect.bisect_right(ends, start)
            while word < len(ends) and words.spans[word][0] < end:
                places.setdefault(word, []).append(place)
                word += 1
        return cls(ids, places)

    def cut(self, start: int, end: int) -> "Pieces":
        """Those from `start` to `end`, with the words that lie wholly among them."""
        kept = {w: own for w, own in self.places.items() if start <= own[0] and own[-1] < end}
        return Pieces(self.ids[start:end], {w: [p - start for p in own] for w, own in kept.items()})
