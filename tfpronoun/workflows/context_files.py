"""Files of context in ContraPro's layout: so many lines for each sentence, the oldest first."""

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

from absl import logging

from tfpronoun.core.errors import InputError
from tfpronoun.core.example import MAX_CONTEXT_SENTENCES
from tfpronoun.core.io import cells, files
from tfpronoun.core.io.storage import Path


class Extent(NamedTuple):
    """How many sentences a text has."""

    total: int
    filled: int
    """Without the blank ones at its end, which need no context."""
    has_header: bool = False


class ContextFile(NamedTuple):
    """One language's context for each sentence of a text."""

    path: Path
    lines_each: int
    has_header: bool

    @classmethod
    def fit(cls, path: Path, text: Extent) -> "ContextFile":
        """Finds the lines for each sentence from the file's length, or refuses the file."""
        total = filled = 0
        for total, line in enumerate(_lines(path, text.has_header), 1):
            filled = total if line.strip() else filled
        exact = [total // n for n in (text.total, text.filled) if n and total and not total % n]
        each = exact[0] if exact else max(1, math.ceil(filled / max(1, text.total)))
        if total < each * text.filled or filled > each * text.total:
            cause = f"{total} lines of context for {text.total} sentences"
            advice = "give each the same number, and count a contrastive set's variants too"
            raise InputError(f"{cause}; {advice}", path)
        if each > 1:
            logging.info("%s has %d lines of context for each sentence", path, each)
        return cls(path, each, text.has_header)

    def contexts(self) -> Iterator[tuple[str, str]]:
        """For each sentence, the one before it and those before that. It never ends."""
        for group in files.batched(_lines(self.path, self.has_header), self.lines_each):
            sentences = filter(None, (cells.sentence(line).replace("\t", " ") for line in group))
            *earlier, previous = ["", *sentences][-MAX_CONTEXT_SENTENCES:]
            yield previous, "\n".join(filter(None, earlier))
        yield from itertools.repeat(("", ""))

    def line_of(self, index: int) -> int:
        """The last line of the context of the sentence with that index."""
        return self.has_header + (index + 1) * self.lines_each


def _lines(path: Path, has_header: bool) -> Iterator[str]:
    return itertools.islice(files.read_lines(path, blank_end=True), has_header, None)
