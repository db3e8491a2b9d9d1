"""Asks the model about a long document a little at a time, so that others get their turn."""

import itertools
from collections.abc import Iterator

from tfpronoun.predictors.signature import Columns, LocalPredictor, Outputs

SLICE_ROWS = 64
SLICE_CHARACTERS = 16_000


class SlicingPredictor(LocalPredictor):
    """Gives what a `LocalPredictor` gives, in several short calls."""

    def run(self, signature: str, inputs: Columns) -> Outputs:
        """Each row keeps the padding of its own slice."""
        run = super().run
        parts = [
            run(signature, {key: column[start:end] for key, column in inputs.items()})
            for start, end in itertools.pairwise(_bounds(inputs))
        ]
        return {key: [row for part in parts for row in part[key]] for key in parts[0]}


def _bounds(inputs: Columns) -> Iterator[int]:
    sizes = [sum(map(len, row)) for row in zip(*inputs.values(), strict=True)]
    start = characters = 0
    yield start
    for index, size in enumerate(sizes):
        if index - start == SLICE_ROWS or (index > start and characters + size > SLICE_CHARACTERS):
            start, characters = index, 0
            yield start
        characters += size
    yield len(sizes)
