"""Word alignment from the encoder's states: where a word of the source went."""

import collections
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from tfpronoun.checking.antecedents.pieces import Pieces
from tfpronoun.checking.antecedents.resolve import Place
from tfpronoun.checking.sentences import Sentence
from tfpronoun.core.io import files
from tfpronoun.evaluation.decision import normalise
from tfpronoun.languages.words import Words
from tfpronoun.xlmr.encoder import Encoder

_LONGEST = 500
_DEPTH, _SHARPNESS = 8, 30.0
"""After so many layers a word's state is most like its translation's; and the cosines' scale."""
_DISTANCE = 0.05
"""What it takes from a cosine to lie a whole sentence away."""
_SENTENCES = 128
"""So many are in memory at once."""


def likeness(
    encoder: Encoder, sentences: Sequence[Sentence], places: Iterable[Place], meaning: float = 0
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
    encoder: Encoder, sentences: Sequence[Words], meaning: float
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


def _unit(state: np.ndarray) -> np.ndarray:
    return state / max(float(np.linalg.norm(state)), 1e-6)
