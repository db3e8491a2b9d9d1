"""Says what was checked and what was not, of one review or of many."""

import collections
from collections.abc import Sequence
from typing import NamedTuple

from absl import logging

from tfpronoun.checking.formats.bitext import Note
from tfpronoun.checking.unchecked import ORDINARY, REASONS, Unchecked

REMARKS = {
    "offset": "times corrected",
    "drift": "times corrected",
    "cut": "times corrected",
    "slip": "lines realigned",
    "wrapped": "wrapped lines joined",
    "encoding": "encoding guessed",
    "guess": "judged without antecedents",
    "unmeasured": "not measured for these languages, so errors may be missed",
}
"""What a summary calls the notes of each kind. Any other note is a warning."""
_PLACES = 8


class Counts(NamedTuple):
    """What a summary is made from."""

    pronouns: int = 0
    findings: int = 0
    by_hand: int = 0
    unsure: int = 0
    accepted: int = 0
    unchecked: Sequence[Unchecked] = ()
    notes: Sequence[Note] = ()


def summarise(reviews: Sequence[Counts], is_fixed: bool) -> str:
    """Their sums. With `is_fixed`, also what a corrected copy changes."""
    count = sum(own.findings for own in reviews)
    pronouns = sum(own.pronouns for own in reviews)
    parts = [f"{counted(count, 'finding')} in {counted(pronouns, 'pronoun')}"]
    if accepted := sum(own.accepted for own in reviews):
        parts.append(f"{accepted:,} more accepted as right")
    if is_fixed and count:
        left = sum(own.by_hand for own in reviews)
        unsure = sum(own.unsure for own in reviews)
        parts.append(
            f"{count - left - unsure:,} fixed"
            + f", {unsure:,} too unsure to fix" * (unsure > 0)
            + f", {left:,} left to fix by hand" * (left > 0)
        )
    reasons = collections.Counter(one.reason for own in reviews for one in own.unchecked)
    if reasons:
        each = [f"{n:,} " * (len(reasons) > 1) + REASONS[key] for key, n in reasons.most_common()]
        parts.append(f"{reasons.total():,} unchecked: {', '.join(each)}")
    kinds = [note.kind for own in reviews for note in own.notes]
    parts += dict.fromkeys(REMARKS[kind] for kind in kinds if kind in REMARKS)
    if warnings := sum(kind not in REMARKS for kind in kinds):
        parts.append(counted(warnings, "warning"))
    return "; ".join(parts)


def log(notes: Sequence[Note], unchecked: Sequence[Unchecked]) -> None:
    """The notes of one file, and a line for each reason with its first places.

    An ordinary reason, as that a pronoun translates none of the task's words, gets no line.
    """
    for note in notes:
        if note.kind != "encoding":  # The decoder has warned, and named the flag.
            (logging.info if note.kind in REMARKS else logging.warning)("%s", note)
    for reason, clause in REASONS.items():
        if reason not in ORDINARY and (own := [one for one in unchecked if one.reason == reason]):
            lines = [str(n) for n in dict.fromkeys(one.line for one in own)]
            where = f"line{'s' * (len(lines) > 1)} {', '.join(lines[:_PLACES])}"
            where += f" and {len(lines) - _PLACES:,} more" * (len(lines) > _PLACES)
            count = counted(len(own), "pronoun")
            logging.warning("%s: not checked: %s %s, at %s", own[0].file, count, clause, where)


def counted(count: int, noun: str) -> str:
    """`1 file`, `1,200 files`."""
    return f"{count:,} {noun}{'s' * (count != 1)}"
