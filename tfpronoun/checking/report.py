"""Reports a wrong pronoun: its verdict, its fix and its place in the file become a finding."""

from tfpronoun.checking.findings import Finding
from tfpronoun.checking.fix import Fix


def finding(fix: Fix) -> Finding:
    """For a fix that has changes."""
    verdict, sentence = fix.verdict, fix.verdict.sentence
    bitext, offset = sentence.bitext, sentence.offset(verdict.word)
    (found, suggested), *agreement = fix.changes
    return Finding(
        bitext.target.name,
        *bitext.target.position(offset),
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
        rule=verdict.rule,
        **bitext.mark(offset)._asdict(),
    )
