"""Asks the pretrained model which word fits a gap, and so which gender a noun has."""

from collections.abc import Sequence

import numpy as np

from tfpronoun.checking.antecedents.pieces import Pieces
from tfpronoun.evaluation.decision import normalise
from tfpronoun.languages.nouns import Nouns
from tfpronoun.languages.words import Words
from tfpronoun.xlmr.encoder import Encoder

_AROUND = 64
"""So many pieces on each side of a gap are read."""


def genders(encoder: Encoder, nouns: Nouns, words: Sequence[str]) -> dict[str, dict[str, float]]:
    """Each noun's probability of each gender, by its ending and the words that go with it."""
    if not words:
        return {}
    scores = np.array([nouns.by_ending(word) for word in words])
    for before, fillers, after in nouns.frames:
        starts, ends = (
            [encoder.pieces(side.format(word))[0][:_AROUND] for word in words]
            for side in (before, after)
        )
        sides = zip(starts, ends, strict=True)
        rows = [[encoder.open, *start, encoder.mask, *end, encoder.close] for start, end in sides]
        hidden = encoder.states(rows, tuned=False, at=[[1 + len(start)] for start in starts])
        ids = [encoder.pieces(filler)[0][0] for filler in fillers]
        scores += encoder.logits(np.concatenate(hidden), ids)
    shares = (
        dict(zip(nouns.genders, row, strict=True)) for row in np.exp(normalise(scores)).tolist()
    )
    return dict(zip(words, shares, strict=True))


def fill(
    encoder: Encoder, before: str, words: Words, index: int, forms: Sequence[str]
) -> dict[str, float]:
    """The logit of each form in place of a word. Empty unless each of them is one piece."""
    pieces, start = Pieces.of(encoder, words), words.spans[index][0]
    space = "▁" * (not words.text[:start].endswith("-"))
    cased = map(str.capitalize, forms) if words.written(index).istitle() else forms
    ids = [number for form in cased if (number := encoder.vocabulary.id_of(space + form))]
    if len(ids) < len(forms) or len(places := pieces.places.get(index, [])) != 1:
        return {}
    left = [*encoder.pieces(before)[0], *pieces.ids[: places[0]]][-_AROUND:]
    row = [encoder.open, *left, encoder.mask, *pieces.ids[places[0] + 1 :][:_AROUND], encoder.close]
    hidden = encoder.states([row], tuned=False, at=[[1 + len(left)]])[0]
    return dict(zip(forms, encoder.logits(hidden, ids)[0].tolist(), strict=True))
