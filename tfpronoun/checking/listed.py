"""Sentences that a program gives in two lists. They are read as two files of lines would be."""

import bisect
import dataclasses
import functools
import itertools
import re
from collections.abc import Sequence

from tfpronoun.checking.formats import plain
from tfpronoun.checking.formats.bitext import Bitext, Pair, Skip
from tfpronoun.checking.formats.original import Edit, Original, apply
from tfpronoun.checking.unchecked import SKIPS, Unchecked
from tfpronoun.core.errors import InputError
from tfpronoun.core.limits import MAX_BYTES
from tfpronoun.core.tasks import Task
from tfpronoun.languages import base_language, identify

_NOT_IN_A_LINE = re.compile("[\0\n\r\ud800-\udfff]")
_SHOWN = 240
"""Characters of a sentence that is not checked."""


class Listed:
    """`source[n]` and `target[n]` are line `n + 1` of the files `source` and `target`."""

    def __init__(
        self,
        source: Sequence[str],
        target: Sequence[str],
        doc_ids: Sequence[str] | None = None,
        context: int = 0,
    ) -> None:
        """Refuses anything but lists of text, of one length."""
        given = {"source": source, "target": target} | (
            {} if doc_ids is None else {"doc_ids": doc_ids}
        )
        for name, own in given.items():
            if isinstance(own, str) or not all(isinstance(text, str) for text in own):
                raise InputError(f"{name} must be a list of strings, with one for each sentence")
            if len(own) != len(source):
                cause = f"{name} has {len(own)} entries, but source has {len(source)}"
                raise InputError(f"{cause}; give one for each sentence")
        if context not in range(len(source) + 1):
            cause = f"context must be from 0 to {len(source)}"
            raise InputError(f"{cause}: it counts the first sentences, which are context only")
        self._source, self._target, self._context = list(source), list(target), context
        self._ids = None if doc_ids is None else list(doc_ids)
        self._skips = [_skip(*pair) for pair in zip(source, target, strict=True)]
        # A missing translation reads as a copy of its source, so that the lines stay paired.
        filled = [x if x.strip() else original for original, x in zip(source, target, strict=True)]
        self._files = [self._file("source", source), self._file("target", filled)]

    def _file(self, name: str, texts: Sequence[str]) -> Original:
        """Each character keeps its place in its line, unless the line is too long to be read."""
        pairs = zip(texts, self._skips, strict=True)
        kept = (text[:_SHOWN] if skip is Skip.TOO_LONG else text for text, skip in pairs)
        return Original(name, "".join(_NOT_IN_A_LINE.sub(" ", text) + "\n" for text in kept))

    @functools.cached_property
    def bitext(self) -> Bitext:
        """Where `check` would refuse the two files, each pair of lines is doubtful."""
        try:
            return plain.read(self._files[0], self._files[1], self._ids)
        except InputError:
            pairs = zip(*map(plain.passages, self._files), strict=True)
            return Bitext("source", self._files[1], [[Pair(a, b, Skip.DOUBTFUL) for a, b in pairs]])

    def for_task(self, task: Task) -> tuple[Bitext, list[Unchecked]]:
        """The pairs, and an entry for each sentence that is not to be checked."""
        wanted = [base_language(task.source_language), base_language(task.target_language)]
        skips = [
            skip or _other_language(pair, wanted)
            for skip, *pair in zip(self._skips, self._source, self._target, strict=True)
        ]

        def marked(pair: Pair) -> Pair:
            sides = zip(self._files, pair, strict=True)
            lines = [own.line(side.starts[k]) for own, side in sides if side.text for k in (0, -1)]
            skip = next(filter(None, (skips[line - 1] for line in lines)), pair.skip)
            return dataclasses.replace(pair, skip=skip)

        documents = [list(map(marked, document)) for document in self.bitext.documents]
        starts = [start for start, _ in self._files[1].lines]
        skipped = [
            Unchecked("target", n, 1, "", SKIPS[skip], self._target[n - 1][:_SHOWN])
            for n, skip in enumerate(skips, 1)
            if skip and n > self._context
        ]
        first = [*starts, len(self._files[1].text)][self._context]
        return self.bitext._replace(documents=documents, judged_from=first), skipped

    def edited(self, edits: Sequence[Edit]) -> list[str]:
        """The target sentences, with edits that were made for the file."""
        starts, found = [start for start, _ in self._files[1].lines], list(self._target)
        by_line = itertools.groupby(sorted(edits), lambda x: bisect.bisect(starts, x.start) - 1)
        for n, own in by_line:
            moved = (Edit(x.start - starts[n], x.end - starts[n], x.text) for x in own)
            found[n] = apply(moved, found[n])
        return found


def _skip(source: str, target: str) -> Skip | None:
    if max(len(text.encode(errors="replace")) for text in (source, target)) > MAX_BYTES:
        return Skip.TOO_LONG
    is_copy = source.split() == target.split() and re.search(r"\w [a-z]", source)  # Not a name.
    return Skip.UNTRANSLATED if is_copy or (source.strip() and not target.strip()) else None


def _other_language(pair: Sequence[str], wanted: Sequence[str]) -> Skip | None:
    sides = zip(pair, pair[::-1], wanted, strict=True)
    is_other = any(identify.Evidence([text], [other]).instead_of(own) for text, other, own in sides)
    return Skip.OTHER_LANGUAGE if is_other else None
