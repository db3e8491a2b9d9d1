"""What `check` gives back."""

from collections.abc import Container, Sequence

from tfpronoun.checking import page, report
from tfpronoun.checking.findings import Finding
from tfpronoun.checking.fix import Fix
from tfpronoun.checking.unchecked import Unchecked
from tfpronoun.core.tasks import Task
from tfpronoun.formats.original import Original
from tfpronoun.io import files, storage
from tfpronoun.io.storage import Path


class Review:
    """A checked translation."""

    task: Task
    findings: list[Finding]
    """In the order of the text, without the accepted ones."""
    unchecked: list[Unchecked]
    """The pronouns that could have been judged and were not, each with its reason and place."""
    notes: list[str]
    """What was assumed or corrected in reading, such as an encoding or the subtitles' times."""

    def __init__(
        self,
        task: Task,
        translation: Original,
        fixes: Sequence[Fix],
        threshold: float,
        inputs: Sequence[Path | None],
        unchecked: Sequence[Unchecked] = (),
        notes: Sequence[str] = (),
        accepted: Container[str] = (),
    ) -> None:
        self._accepted = accepted
        self.unchecked, self.notes = list(unchecked), list(notes)
        self.task, self._fixes = task, fixes
        self._translation, self._threshold = translation, threshold
        # Resolved now: the working folder may be another by the time that a file is written.
        self._inputs = [storage.canonical(path) for path in inputs if path is not None]
        self.findings = [report.finding(fix) for fix in fixes if fix.changes]
        self._edits = [edit for fix in fixes for edit in fix.edits]

    @property
    def pronouns(self) -> int:
        """How many were checked."""
        return len(self._fixes)

    def write_fixed(self, path: Path) -> None:
        """A copy of the translation's file that differs only in the corrected words."""
        storage.refuse_overwrite(path, self._inputs)
        self._translation.write(path, self._edits)

    def write_page(self, path: Path) -> None:
        """One self-contained HTML file. It is passed on, so it names no folder."""
        storage.refuse_overwrite(path, self._inputs)
        with files.write_lines(path) as write:
            write(page.render(self.task, self._threshold, page.describe(self)))

    def summary(self, is_fixed: bool = False) -> str:
        """The counts in one line; with `is_fixed`, also those of what `write_fixed` corrects."""
        count = len(self.findings)
        parts = [f"{_counted(count, 'finding')} in {_counted(self.pronouns, 'pronoun')}"]
        if accepted := sum(fix.is_accepted for fix in self._fixes):
            parts.append(f"{accepted:,} more accepted")
        if is_fixed and count:
            left = sum(finding.obstacle is not None for finding in self.findings)
            parts.append(f"{count - left:,} fixed" + f", {left:,} left to fix by hand" * (left > 0))
        return "; ".join(parts)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
