"""Turns verdicts and their fixes into findings, each with its place in the file."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from tfpronoun.checking.align import Sentence
from tfpronoun.checking.findings import Finding, place
from tfpronoun.checking.fix import Fix
from tfpronoun.checking.rules.verdict import Verdict
from tfpronoun.formats.bitext import Bitext
from tfpronoun.formats.original import Edit


class Checked(NamedTuple):
    """A pronoun, right or wrong, and the edits of the file that correct it."""

    verdict: Verdict
    place: str
    finding: Finding | None = None
    edits: Sequence[Edit] = ()

    def is_accepted(self, threshold: float) -> bool:
        """Whether it would be a finding, had a reader not said that it is right."""
        return self.finding is None and self.verdict.confidence >= threshold


def report(
    bitext: Bitext,
    verdicts: Mapping[Sentence, Sequence[Verdict]],
    fixes: Mapping[tuple[Sentence, int], Fix],
) -> Iterator[Checked]:
    """Each pronoun that was judged, in the order of the text."""
    for sentence, verdict in ((s, verdict) for s, own in verdicts.items() for verdict in own):
        offset = sentence.passage.starts[sentence.target.spans[verdict.word][0]]
        _, cue, time, unit = bitext.mark(offset)
        where = place(cue, time, unit) or f"line {sentence.file.line(offset)}"
        if (fix := fixes.get((sentence, verdict.word))) is None:
            yield Checked(verdict, where)
            continue
        (found, suggested), *agreement = fix.changes
        finding = Finding(
            sentence.file.name,
            *sentence.file.position(offset),
            found=found,
            suggested=str(suggested),
            confidence=round(verdict.confidence, 4),
            agreement=tuple(agreement),
            obstacle=fix.obstacle,
            source=sentence.source.text,
            target=sentence.target.text,
            mended=fix.corrected,
            previous_source=sentence.previous[0],
            previous_target=sentence.previous[1],
            id=verdict.id,
            cue=cue,
            time=time,
            unit=unit,
            rule=verdict.rule,
        )
        yield Checked(verdict, where, finding, fix.edits)
