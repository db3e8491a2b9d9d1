"""What `check` gives back."""

from collections.abc import Sequence
from typing import Any

from tfpronoun.checking import page, report
from tfpronoun.checking.findings import Finding
from tfpronoun.checking.fix import Fix
from tfpronoun.checking.formats.bitext import Note
from tfpronoun.checking.formats.original import Original, apply
from tfpronoun.checking.summary import Counts, summarise
from tfpronoun.checking.unchecked import Unchecked
from tfpronoun.core.io import files, storage
from tfpronoun.core.io.storage import Path
from tfpronoun.core.tasks import Task


class Review:
    """The result of checking one translation."""

    task: Task
    findings: list[Finding]
    """The findings in the order of the text, without the accepted ones."""
    unchecked: list[Unchecked]
    """The pronouns that could not be checked, each with its reason and place."""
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
        notes: Sequence[Note] = (),
    ) -> None:
        self.unchecked, self._notes = list(unchecked), notes
        self.notes = [_placed(note, translation) for note in notes]
        self.task, self.file, self.fixes = task, translation.name, fixes
        self._translation, self._threshold = translation, threshold
        # Resolved now: the working folder may be another by the time that a file is written.
        self._inputs = [storage.canonical(path) for path in inputs if path is not None]
        self.findings = [report.finding(fix) for fix in fixes if fix.changes]
        self.edits = [edit for fix in fixes for edit in fix.edits]

    @property
    def pronouns(self) -> int:
        """How many pronouns were checked."""
        return len(self.fixes)

    @property
    def fixed(self) -> str:
        """The text that `write_fixed` writes."""
        return apply(self.edits, self._translation.text)

    def write_fixed(self, path: Path) -> None:
        """Writes a copy of the translation's file that differs only in the corrected words."""
        storage.refuse_overwrite(path, self._inputs)
        self._translation.write(path, self.edits)

    def write_page(self, path: Path) -> None:
        """Writes the review page as one HTML file. It names no folder, so it can be passed on."""
        storage.refuse_overwrite(path, self._inputs)
        with files.write_lines(path) as write:
            write(page.render(self.task, self._threshold, self.describe()))

    def describe(self, is_private: bool = False) -> dict[str, Any]:
        """What the page for review shows. Only a private page may hold the whole file."""
        return page.describe(
            self.task, self._translation, self.fixes, self.notes, self.unchecked, is_private
        )

    def summary(self, is_fixed: bool = False) -> str:
        """Gives the summary line. With `is_fixed`, it also counts what `write_fixed` corrects."""
        return summarise([self.counts], is_fixed)

    @property
    def counts(self) -> Counts:
        """What the summary is made from."""
        obstacles = [finding.obstacle for finding in self.findings if finding.obstacle]
        unsure = obstacles.count("unsure")
        accepted = sum(fix.is_accepted for fix in self.fixes)
        counts = self.pronouns, len(self.findings), len(obstacles) - unsure, unsure, accepted
        return Counts(*counts, self.unchecked, self._notes)


def _placed(note: Note, translation: Original) -> str:
    """A note may stand on a page that is passed on, so it names its side and not its file."""
    side = note.file and ("translation" if note.file == translation.name else "source")
    place = ", ".join(filter(None, [side, f"line {note.line}" if note.line else ""]))
    return f"{place}: {note.text}" if place else note.text
