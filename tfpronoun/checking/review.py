"""What `check` gives back."""

import functools
from collections.abc import Iterable, Sequence
from typing import Any

from tfpronoun.checking import page
from tfpronoun.checking.findings import Finding
from tfpronoun.checking.reporting import CheckedSentence
from tfpronoun.core.tasks import Task
from tfpronoun.formats.original import Edit, Original, apply
from tfpronoun.io import files, storage
from tfpronoun.io.storage import Path


class Review:
    """A checked translation."""

    task: Task

    def __init__(
        self,
        task: Task,
        translation: Original,
        sentences: Iterable[CheckedSentence],
        threshold: float,
        inputs: Sequence[Path | None],
    ) -> None:
        self.task, self._sentences = task, list(sentences)
        self._translation, self._threshold, self._inputs = translation, threshold, inputs

    @functools.cached_property
    def findings(self) -> list[Finding]:
        """In the order of the text, without the accepted ones."""
        return [p.finding for sentence in self._sentences for p in sentence.pronouns if p.finding]

    @property
    def pronouns(self) -> int:
        """How many were checked."""
        return sum(len(sentence.pronouns) for sentence in self._sentences)

    def write_fixed(self, path: Path) -> None:
        """A copy of the translation's file that differs only in the mended words."""
        storage.refuse_overwrite(path, self._inputs)
        self._translation.write(path, self._edits())

    def write_page(self, path: Path) -> None:
        """One self-contained HTML file."""
        storage.refuse_overwrite(path, self._inputs)
        with files.write_lines(path) as write:
            write(page.render(self.task, self._translation.name, self._sentences, self._threshold))

    def summary(self, is_fixed: bool = False) -> str:
        count = len(self.findings)
        parts = [f"{_counted(count, 'finding')} in {_counted(self.pronouns, 'pronoun')}"]
        if accepted := sum(p.is_accepted for s in self._sentences for p in s.pronouns):
            parts.append(f"{accepted:,} more accepted")
        if is_fixed and count:
            left = sum(finding.obstacle is not None for finding in self.findings)
            parts.append(
                f"{count - left:,} mended" + f", {left:,} left to mend by hand" * (left > 0)
            )
        return "; ".join(parts)

    def _edits(self) -> list[Edit]:
        return [edit for sentence in self._sentences for edit in sentence.edits]


def for_form(review: Review) -> dict[str, Any]:
    """What the page of `serve` shows: the sentences, and the mended text."""
    fixed = apply(review._edits(), review._translation.text)
    return page.describe(review._sentences) | {"fixed": fixed}


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
