"""Finds a source word's translation by the likeness of their states, and a noun's gender."""

import collections
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from tfpronoun.checking.align import Sentence
from tfpronoun.checking.antecedents.pieces import Pieces
from tfpronoun.checking.antecedents.resolve import ALIGNING_DEPTH, Place
from tfpronoun.evaluation.decision import normalise
from tfpronoun.io import files
from tfpronoun.languages.nouns import Nouns

if TYPE_CHECKING:
    from tfpronoun.models.masked.encoder import Encoder

_LONGEST = 500
_DISTANCE = 0.05
"""What it takes from a cosine to lie a whole sentence away."""
_SENTENCES = 128
"""So many are in memory at once."""


def likeness(
    encoder: "Encoder", sentences: Sequence[Sentence], states: Mapping[Place, np.ndarray]
) -> Iterator[tuple[Place, dict[int, float]]]:
    """For each of these source words, how like it each word of its sentence's translation is."""
    wanted = collections.defaultdict(list)
    for number, word in states:
        wanted[number].append(word)
    for numbers in files.batched(wanted, _SENTENCES):
        cut = [Pieces.of(encoder, sentences[n].target).cut(0, _LONGEST) for n in numbers]
        rows = [[encoder.open, *pieces.ids, encoder.close] for pieces in cut]
        found = encoder.states(rows, ALIGNING_DEPTH, tuned=False)
        for number, pieces, own in zip(numbers, cut, found, strict=True):
            source, target = sentences[number].source, sentences[number].target
            theirs = {k: _unit(own[1:][places].mean(0)) for k, places in pieces.places.items()}
            for word in wanted[number]:
                ours, at = _unit(states[number, word]), word / len(source.forms)
                cosines = {
                    k: float(ours @ state) - _DISTANCE * abs(at - k / len(target.forms))
                    for k, state in theirs.items()
                }
                yield (number, word), cosines


def genders(encoder: "Encoder", nouns: Nouns, words: Iterable[str]) -> dict[str, dict[str, float]]:
    """Each noun's probability of each gender, by the word that the model puts before it."""
    frames = {word: nouns.frame(word) for word in words}
    starts = [[encoder.open, *encoder.pieces(frame.before)[0]] for frame in frames.values()]
    rows = [
        [*start, encoder.mask, *encoder.pieces(frame.after)[0][:_LONGEST], encoder.close]
        for start, frame in zip(starts, frames.values(), strict=True)
    ]
    hidden = encoder.states(rows, tuned=False, at=[[len(start)] for start in starts])
    found = {}
    for (word, frame), state in zip(frames.items(), hidden, strict=True):
        ids = [encoder.pieces(filler)[0][0] for filler in frame.fillers.values()]
        shares = np.exp(normalise(encoder.logits(state, ids)))[0]
        found[word] = dict(zip(frame.fillers, shares.tolist(), strict=True))
    return found


def _unit(state: np.ndarray) -> np.ndarray:
    return state / max(float(np.linalg.norm(state)), 1e-6)
