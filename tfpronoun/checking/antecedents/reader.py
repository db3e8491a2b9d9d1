"""Asks a model's `point` and `align` signatures about the sentences of one text."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from tfpronoun import pointing
from tfpronoun.checking.formats import inline
from tfpronoun.checking.sentences import Sentence
from tfpronoun.core.errors import RunError
from tfpronoun.core.io import files
from tfpronoun.core.limits import OK
from tfpronoun.languages.words import Words
from tfpronoun.languages.writing import without_shouting
from tfpronoun.pointing.windows import Pieces
from tfpronoun.predictors.signature import SignaturePredictor

_ROWS = 32
"""So many are in memory at once."""


class Reader:
    """The model may run in this process, or on a server."""

    def __init__(self, finder: SignaturePredictor, sentences: Sequence[Sentence]) -> None:
        self.sentences, self._finder = sentences, finder
        self.source = functools.lru_cache(1024)(lambda n: self.pieces(sentences[n].source))

    def pieces(self, words: Words) -> Pieces:
        """Without the markup."""
        text = without_shouting(inline.blanked(words.text))
        return Pieces.of(self._finder.vocabulary, words._replace(text=text))

    def ask(self, signature: str, rows: Iterable[Sequence[str]]) -> Iterator[dict[str, Any]]:
        """The outputs for each row of inputs. They may be padded."""
        for batch in files.batched(rows, _ROWS):
            columns = dict(zip(pointing.INPUTS[signature], zip(*batch, strict=True), strict=True))
            outputs = self._finder.run(signature, columns)
            for status in set(outputs["status"]) - {OK}:
                raise RunError(f"the model refuses to {signature}: {status}")
            yield from (
                dict(zip(outputs, row, strict=True)) for row in zip(*outputs.values(), strict=True)
            )
