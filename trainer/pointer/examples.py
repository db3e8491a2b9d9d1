"""The pointer's data: pronouns with the words that they may stand for, read by the encoder once.

A file has one passage a line, as JSON: `sentences`, a list of English texts, and `pronouns`. A
pronoun has its place `at`, `[sentence, character]`; `fits`, a list of `[sentence, character,
weight]`; and the weight `no_noun`. A weight, from 0 to 1, says how well that answer fits.
"""

import dataclasses
import functools
import hashlib
import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from absl import logging

from tfpronoun.core.errors import InputError
from tfpronoun.core.io import files, manifests, schema, storage
from tfpronoun.core.io.storage import Path
from tfpronoun.languages import language_of
from tfpronoun.languages.words import Words
from tfpronoun.pointing import runtime
from tfpronoun.pointing.windows import Pieces, Place, Window
from tfpronoun.xlmr.encoder import Encoder

_WINDOWS = 256
"""So many are read, and stored, at once."""


@dataclasses.dataclass(frozen=True)
class _Pronoun:
    at: list[int]
    fits: list[list[float]]
    no_noun: float


@dataclasses.dataclass(frozen=True)
class _Passage:
    sentences: list[str]
    pronouns: list[_Pronoun]
    nouns: list[list[int]] = dataclasses.field(default_factory=list)
    """The places of all its nouns, which only a baseline reads."""


class Example(NamedTuple):
    """The pointer's inputs for one pronoun, in half precision, and each piece's weight."""

    pronoun: np.ndarray
    states: np.ndarray
    looks: np.ndarray
    offsets: np.ndarray
    fits: np.ndarray


class _Asked(NamedTuple):
    window: Window
    columns: list[int]
    fits: list[list[float]]


def read_examples(path: Path, encoder: Encoder, cache: str) -> list[Example]:
    """Those that have an answer in view. What the encoder gives is kept in the folder `cache`."""
    examples = []
    for number, batch in enumerate(files.batched(_windows(path, encoder), _WINDOWS)):
        rows = [(one.window.ids, one.window.sentences, one.columns) for one in batch]
        stored = storage.join(cache, f"{hashlib.sha256(repr(rows).encode()).hexdigest()[:16]}.npz")
        if not storage.exists(stored):
            logging.info("%s: reading from window %d on", path, number * _WINDOWS + 1)
            readings = runtime.read(encoder, *zip(*rows, strict=True))
            with storage.open_output(stored, own="job") as stream:
                np.savez(stream, *(x.astype(np.float16) for one in readings for x in one[1:]))
        with storage.open_input(stored) as stream, np.load(stream) as arrays:
            for k, one in enumerate(batch):
                states, looks, offsets = (arrays[f"arr_{3 * k + part}"] for part in range(3))
                own = zip(one.columns, looks, offsets, np.array(one.fits), strict=True)
                examples += [Example(states[column], states, *rest) for column, *rest in own]
    if not examples:
        raise InputError("no pronoun has an answer in view", path)
    return examples


def _windows(path: Path, encoder: Encoder) -> Iterator[_Asked]:
    for number, line in enumerate(files.read_lines(path), 1):
        try:
            passage = schema.build(_Passage, schema.Document(manifests.parse_json(line)))
            yield from list(_asked(passage, encoder))
        except (InputError, ValueError, IndexError) as error:
            raise InputError(f"this is no passage with pronouns ({error})", path, number) from None


def _asked(passage: _Passage, encoder: Encoder) -> Iterator[_Asked]:
    words = [language_of("en").split(text) for text in passage.sentences]
    pieces = functools.cache(lambda n: Pieces.of(encoder.vocabulary, words[n]))
    for number, pronouns in itertools.groupby(passage.pronouns, lambda one: one.at[0]):
        asked = _Asked(Window.of(pieces, number, number), [], [])
        for one in pronouns:
            weights = {place_of(words, *at): weight for *at, weight in one.fits}
            fits = [
                one.no_noun,
                *(weights.get(p, 0.0) if p else 0.0 for p in asked.window.places[1:]),
            ]
            if any(fits) and (place := place_of(words, *one.at)) in asked.window.places:
                asked.columns.append(asked.window.places.index(place))
                asked.fits.append(fits)
        if asked.columns:
            yield asked


def place_of(words: list[Words], sentence: float, character: float) -> Place:
    """The word that holds this character, or else the one before it."""
    return int(sentence), sum(start <= character for start, _ in words[int(sentence)].spans) - 1
