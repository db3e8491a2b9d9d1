"""Word alignment from the encoder's states: where a word of the source went."""

import collections
from collections.abc import Iterable, Iterator

import numpy as np

from tfpronoun.artifacts.judge_files import Following
from tfpronoun.checking.antecedents.reader import Reader
from tfpronoun.evaluation.decision import normalise
from tfpronoun.pointing import LONGEST
from tfpronoun.pointing.windows import Pieces, Place, spelt
from tfpronoun.xlmr.vocabulary import CLOSE, OPEN


def likeness(
    reader: Reader, places: Iterable[Place], following: Following
) -> Iterator[tuple[Place, dict[int, float]]]:
    """For each source word, a score for each word of the translation, as a logarithm.

    Two words score well if each is more like the other than the rest of its sentence is. A noun's
    own meaning counts too: by its state alone, `garden chair` would end as `chaise de jardin` does,
    and `chair` be taken for `jardin`.
    """
    wanted = collections.defaultdict(list)
    for number, word in places:
        wanted[number].append(word)
    pairs = {
        n: (_Side(reader.source(n)), _Side(reader.pieces(reader.sentences[n].target)))
        for n in wanted
    }
    pairs = {n: pair for n, pair in pairs.items() if all(side.words for side in pair)}
    answers = reader.ask("align", (source.row + target.row for source, target in pairs.values()))
    for (number, (source, target)), answer in zip(pairs.items(), answers, strict=True):
        shape = len(source.words), len(target.words)
        states, meanings = (
            np.array(answer[k])[: shape[0], : shape[1]] for k in ("states", "meanings")
        )
        rows, columns = (np.linspace(0, 1, count) for count in shape)
        cosines = (1 - following.meaning) * states + following.meaning * meanings
        scaled = following.sharpness * (cosines - following.distance * abs(rows[:, None] - columns))
        scores = dict(zip(source.words, normalise(scaled) + normalise(scaled.T).T, strict=True))
        for word in (word for word in wanted[number] if word in scores):
            yield (number, word), dict(zip(target.words, scores[word].tolist(), strict=True))


class _Side:
    """A sentence as `align` takes it, and the words that have a piece in it."""

    def __init__(self, whole: Pieces) -> None:
        pieces = whole.cut(slice(LONGEST - 2))
        self.words = [word for word in dict.fromkeys(pieces.words) if word is not None]
        numbers: dict[int | None, int] = {word: k for k, word in enumerate(self.words, 1)}
        own = (numbers.get(word, 0) for word in pieces.words)
        self.row = spelt([OPEN, *pieces.ids, CLOSE]), spelt([0, *own, 0])
