"""Finds the noun that an English pronoun stands for, from XLM-RoBERTa base's attention.

A few of its heads look from a pronoun to its antecedent. Each word in view gets a score from those
and from four plain features, and so does "no noun". A pronoun that points at an earlier one takes
that one's nouns, so a run of them shares its evidence and keeps a noun that is out of view.
"""

import collections
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tfpronoun.checking.antecedents.pieces import Pieces
from tfpronoun.checking.sentences import Sentence
from tfpronoun.core.io import files
from tfpronoun.evaluation.decision import normalise
from tfpronoun.languages.en import nouns as english
from tfpronoun.xlmr.encoder import Encoder

Place = tuple[int, int]
"""A sentence's number, and a word's index in its source."""
Shares = dict[Place | None, float]
"""The probability of each noun. None stands for no noun, as in `it is hard to say`."""

# The weights of a log-linear model; docs/rules.md says what they were fitted on. Heads are named by
# their layer and number, from 0, and weigh the logarithm of their attention.
_FROM_PRONOUN = {(6, 8): 0.47, (7, 0): 0.29, (7, 11): -0.48, (8, 0): -0.6, (8, 5): 0.4}
_FROM_PRONOUN |= {(8, 7): 0.12, (9, 9): 0.78}
_TO_PRONOUN = {(9, 8): 0.49}
_TO_LATER_WORDS = {(8, 11): 0.85}
"""Speaks for no noun."""
_NO_NOUN = {False: -0.04, True: -1.66}
"""By whether the pronoun is plural."""
_PRONOUN, _OTHER_NUMBER, _LATER, _REPEATED, _MODIFIER = 1.05, -1.76, -0.84, 0.76, -1.23
_LEAST_ATTENTION = -9.0
_HEADS = (*_FROM_PRONOUN, *_TO_PRONOUN, *_TO_LATER_WORDS)
_DEPTHS = sorted({layer for layer, _ in _HEADS})

_TITLE, _CONTEXT, _PREVIOUS, _SENTENCE = 32, 80, 100, 360
"""The most pieces of a title, of the sentences before, of the last of them, and of its own."""
_AHEAD = 12
"""A noun may come so many words after its pronoun."""
_LEAST_SHARE = 0.02
_WINDOWS = 32
"""So many are in memory at once."""


class _Window(NamedTuple):
    ids: tuple[int, ...]
    places: list[Place]
    columns: list[list[int]]


class Resolver:
    """`shares` fills as sentences are read, which must be in their order."""

    def __init__(self, encoder: Encoder, sentences: Sequence[Sentence]) -> None:
        self._encoder, self._sentences = encoder, sentences
        self.shares: dict[Place, Shares] = {}
        """For each pronoun."""

    def read(self, numbers: Iterable[int]) -> None:
        """Resolves the pronouns of these sentences."""
        for windows in files.batched(map(self._window, numbers), _WINDOWS):
            found = self._encoder.states_at([w.ids for w in windows], _DEPTHS, tuned=False)
            for window, *states in zip(windows, *found, strict=True):
                self._resolve(window, dict(zip(_DEPTHS, states, strict=True)))

    def _window(self, number: int) -> _Window:
        ids, places, columns = [self._encoder.open], [], []
        for n, pieces in reversed(list(self._in_view(number))):
            places += [(n, word) for word in pieces.places]
            columns += [[len(ids) + place for place in own] for own in pieces.places.values()]
            ids += pieces.ids
        return _Window((*ids, self._encoder.close), places, columns)

    def _in_view(self, number: int) -> Iterator[tuple[int, Pieces]]:
        """Backwards: the sentence, those before it, and its document's first if that is short."""

        def pieces(n: int) -> Pieces:
            return Pieces.of(self._encoder, self._sentences[n].source)

        yield number, pieces(number).cut(0, _SENTENCE)
        first, used = number - self._sentences[number].earlier, 0
        for n in range(number - 1, first - 1, -1):
            count = len((own := pieces(n)).ids)
            if used and used + count > _CONTEXT:
                if len((title := pieces(first)).ids) < _TITLE:
                    yield first, title
                return
            used += max(count, 1)
            yield n, own.cut(max(0, count - _PREVIOUS), count)

    def _resolve(self, window: _Window, states: dict[int, np.ndarray]) -> None:
        forms = [self._sentences[n].source.at(word) for n, word in window.places]
        attention = {head: self._encoder.attention(states[head[0]], *head) for head in _HEADS}
        for index, place in enumerate(window.places):
            if (
                forms[index] not in english.SINGULAR_PRONOUNS | english.PLURAL_PRONOUNS
                or place in self.shares
            ):
                continue
            others, scores = zip(*self._scores(window, forms, attention, index), strict=True)
            shares: Shares = collections.defaultdict(float)
            for other, share in zip(others, np.exp(normalise(np.array([scores])))[0], strict=True):
                nouns = self.shares.get(other, {other: 1.0}) if other else {None: 1.0}
                for noun, part in nouns.items():
                    shares[noun] += float(share) * part
            self.shares[place] = {k: v for k, v in shares.items() if v >= _LEAST_SHARE}

    def _scores(
        self,
        window: _Window,
        forms: list[str],
        attention: dict[tuple[int, int], np.ndarray],
        pronoun: int,
    ) -> Iterator[tuple[Place | None, float]]:
        column, is_plural = window.columns[pronoun][0], forms[pronoun] in english.PLURAL_PRONOUNS
        later = (
            weight * math.log(np.exp(attention[head][column, column + 1 : -1]).sum() + 1e-3)
            for head, weight in _TO_LATER_WORDS.items()
        )
        yield None, -99.0 if forms[pronoun] == "its" else _NO_NOUN[is_plural] + sum(later)
        looks = [attention[head][column] for head in _FROM_PRONOUN]
        looks += [attention[head][:, column] for head in _TO_PRONOUN]
        clipped = np.maximum(looks, _LEAST_ATTENTION)
        weights = np.array([*_FROM_PRONOUN.values(), *_TO_PRONOUN.values()])
        same = english.PLURAL_PRONOUNS if is_plural else {"it"}
        for index, (n, word) in enumerate(window.places[: pronoun + _AHEAD]):
            form = forms[index]
            if index < pronoun and form in same:
                score = _PRONOUN
            elif (
                english.may_be_head(self._sentences[n].source, word)
                and n <= window.places[pronoun][0]
                and (is_plural or not english.is_person(form))
            ):
                score = (
                    _OTHER_NUMBER * (english.is_plural(form) != is_plural)
                    + _LATER * (index > pronoun)
                    + _REPEATED * math.log(forms.count(form))
                    + _MODIFIER * english.may_modify(self._sentences[n].source, word)
                )
            else:
                continue
            yield (n, word), score + float(weights @ clipped[:, window.columns[index]].max(1))
