"""Asks the encoder about the translation: where a source word went, and which word fits a gap."""

import collections
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from tfpronoun.checking.align import Sentence
from tfpronoun.checking.antecedents.pieces import Pieces
from tfpronoun.checking.antecedents.resolve import Place
from tfpronoun.evaluation.decision import normalise
from tfpronoun.io import files
from tfpronoun.languages.nouns import Nouns
from tfpronoun.languages.words import Words

if TYPE_CHECKING:
    from tfpronoun.models.masked.encoder import Encoder

_LONGEST, _AROUND = 500, 64
_DEPTH, _SHARPNESS = 8, 30.0
"""After so many layers a word's state is most like its translation's; and the cosines' scale."""
_DISTANCE = 0.05
"""What it takes from a cosine to lie a whole sentence away."""
_SENTENCES = 128
"""So many are in memory at once."""


def likeness(
    encoder: "Encoder", sentences: Sequence[Sentence], places: Iterable[Place], meaning: float = 0
) -> Iterator[tuple[Place, dict[int, float]]]:
    """For each source word, a score for each word of the translation, as a logarithm.

    Two words score well if each is more like the other than the rest of its sentence is.
    `meaning` weighs a word's own embedding against its state. Nouns need it: by its state alone,
    `garden chair` would end as `chaise de jardin` does, and `chair` be taken for `jardin`.
    """
    wanted = collections.defaultdict(list)
    for number, word in places:
        wanted[number].append(word)
    for numbers in files.batched(wanted, _SENTENCES):
        sources = _states(encoder, [sentences[n].source for n in numbers], meaning)
        targets = _states(encoder, [sentences[n].target for n in numbers], meaning)
        for number, source, target in zip(numbers, sources, targets, strict=True):
            if not (source and target):
                continue
            cosines = np.einsum("sw,tw->st", [*source.values()], [*target.values()])
            rows, columns = (np.linspace(0, 1, count) for count in cosines.shape)
            scaled = _SHARPNESS * (cosines - _DISTANCE * abs(rows[:, None] - columns))
            scores = dict(zip(source, normalise(scaled) + normalise(scaled.T).T, strict=True))
            for word in (word for word in wanted[number] if word in scores):
                yield (number, word), dict(zip(target, scores[word].tolist(), strict=True))


def _states(
    encoder: "Encoder", sentences: Sequence[Words], meaning: float
) -> list[dict[int, np.ndarray]]:
    """Each sentence's, of length 1, by the word's index."""
    cut = [Pieces.of(encoder, words).cut(0, _LONGEST) for words in sentences]
    rows = [[encoder.open, *pieces.ids, encoder.close] for pieces in cut]
    found = []
    for pieces, row, states in zip(cut, rows, encoder.states(rows, _DEPTH, False), strict=True):
        parts = (1.0, states[1:]), (meaning, encoder.weights.rows(np.array(row[1:])))
        found.append(
            {
                word: _unit(np.concatenate([w * _unit(part[places].mean(0)) for w, part in parts]))
                for word, places in pieces.places.items()
            }
        )
    return found


def genders(encoder: "Encoder", nouns: Nouns, words: Sequence[str]) -> dict[str, dict[str, float]]:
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
    encoder: "Encoder", before: str, words: Words, index: int, forms: Sequence[str]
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


def _unit(state: np.ndarray) -> np.ndarray:
    return state / max(float(np.linalg.norm(state)), 1e-6)
