"""Gives places in the file: a fix becomes a finding, and an omission an unchecked pronoun."""

from collections.abc import Iterator, Sequence

from tfpronoun.checking.findings import Finding
from tfpronoun.checking.fix import Fix
from tfpronoun.checking.rules.verdict import Omission
from tfpronoun.checking.sentences import Sentence
from tfpronoun.checking.unchecked import Unchecked

_AROUND = 120
"""So many characters on each side of an unchecked pronoun are shown."""


def finding(fix: Fix) -> Finding:
    """For a fix that has changes."""
    verdict, sentence = fix.verdict, fix.verdict.sentence
    bitext, offset = sentence.bitext, sentence.offset(verdict.word)
    (found, suggested), *agreement = fix.changes
    noun, gender = verdict.antecedent or (None, None)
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
        anchor=verdict.anchor,
        rule=verdict.rule,
        antecedent=noun,
        gender=gender,
        **bitext.mark(offset)._asdict(),
    )


def unchecked(omissions: Sequence[Omission], sentences: Sequence[Sentence]) -> Iterator[Unchecked]:
    """A pronoun of the source is placed where its translation should be."""
    starts, last = {}, 0
    for sentence in sentences:
        if sentence.target.text:
            starts[sentence], last = sentence.passage.starts[0], sentence.passage.starts[-1]
        elif sentence.source.text and sentence.bitext.source_name == sentence.bitext.target.name:
            starts[sentence] = sentence.source_passage.starts[0]
        else:
            starts[sentence] = last
    for sentence, word, reason, is_in_source in omissions:
        bitext, words = sentence.bitext, sentence.source if is_in_source else sentence.target
        offset = starts[sentence] if is_in_source else sentence.offset(word)
        start, end = words.spans[word]
        yield Unchecked(
            bitext.target.name,
            *bitext.target.position(offset),
            found=words.written(word),
            reason=reason,
            text=words.text[max(0, start - _AROUND) : end + _AROUND],
            **bitext.mark(offset)._asdict(),
        )
