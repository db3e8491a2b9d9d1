"""Turns verdicts into findings, and into the edits that mend them."""

import collections
import dataclasses
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from tfpronoun.checking import findings
from tfpronoun.checking.findings import Finding
from tfpronoun.checking.grammar import grammar_of
from tfpronoun.checking.judging import Verdict
from tfpronoun.checking.mending import Mend, mend
from tfpronoun.checking.sentences import Pronoun, Sentence
from tfpronoun.core.tasks import Task
from tfpronoun.formats.bitext import Bitext
from tfpronoun.formats.original import Edit, apply


class Checked(NamedTuple):
    """A pronoun, right or wrong."""

    span: tuple[int, int]
    label: str
    probabilities: dict[str, float]
    finding: Finding | None = None
    is_accepted: bool = False


@dataclasses.dataclass(frozen=True)
class CheckedSentence:
    place: str
    source: str
    target: str
    previous: tuple[str, str]
    pronouns: list[Checked]
    edits: list[Edit]
    """Of the translation's file."""


class Reporter:
    def __init__(
        self,
        task: Task,
        bitext: Bitext,
        sentences: Sequence[Sentence],
        threshold: float,
        accepted: Container[str],
    ) -> None:
        self._bitext, self._sentences = bitext, sentences
        self._threshold, self._accepted = threshold, accepted
        self._grammar = grammar_of(task.target_language)
        # What is written follows the document's habits.
        text = "".join(sentence.target.text for sentence in sentences)
        self._apostrophe = max("'’", key=text.count)
        counts = collections.Counter(form for s in sentences for form in s.target.forms)
        self._synonym = max(self._grammar.synonyms, key=counts.__getitem__, default="")

    def report(self, verdicts: Sequence[Sequence[Verdict]]) -> Iterator[CheckedSentence]:
        for n, (sentence, own) in enumerate(zip(self._sentences, verdicts, strict=True)):
            if own:
                before = self._sentences[n - 1]
                previous = (
                    (before.source.text, before.target.text) if sentence.earlier else ("", "")
                )
                yield self._sentence(sentence, previous, own)

    def _sentence(
        self, sentence: Sentence, previous: tuple[str, str], verdicts: Sequence[Verdict]
    ) -> CheckedSentence:
        words, pronouns = sentence.target, []
        edits: list[Edit] = []
        judged = list(zip(sentence.pronouns, verdicts, strict=True))
        for pronoun, verdict in judged:
            checked = Checked(words.spans[pronoun.word], pronoun.label, verdict.probabilities)
            if verdict.confidence >= self._threshold:
                change = self._mend(sentence, pronoun, verdict.rival)
                # To mend this one and not its likely twin would split one thing in two.
                for other, its in judged:
                    is_alike = (other.label, its.rival) == (pronoun.label, verdict.rival)
                    is_open = _id(sentence, previous, other) not in self._accepted
                    if is_alike and is_open and 0.5 <= its.confidence < self._threshold:
                        change = change.along_with(self._mend(sentence, other, its.rival))
                obstacle, own = self._edits(sentence, change, edits)
                finding = self._finding(sentence, previous, pronoun, verdict, change, obstacle)
                if finding.id in self._accepted:
                    checked = checked._replace(is_accepted=True)
                else:
                    checked = checked._replace(finding=finding)
                    edits += own
            pronouns.append(checked)
        offset = sentence.passage.starts[pronouns[0].span[0]]
        place = findings.place(*self._bitext.mark(offset)[1:])
        place = place or f"line {self._bitext.target.line(offset)}"
        return CheckedSentence(place, sentence.source.text, words.text, previous, pronouns, edits)

    def _mend(self, sentence: Sentence, pronoun: Pronoun, new: str) -> Mend:
        if new in self._grammar.synonyms:
            new = self._grammar.synonym(sentence.target, pronoun.word, self._synonym)
        return mend(self._grammar, sentence, pronoun, new, self._apostrophe)

    def _finding(
        self,
        sentence: Sentence,
        previous: tuple[str, str],
        pronoun: Pronoun,
        verdict: Verdict,
        change: Mend,
        obstacle: str | None,
    ) -> Finding:
        words, original = sentence.target, self._bitext.target
        offset = sentence.passage.starts[words.spans[pronoun.word][0]]
        return Finding(
            original.name,
            *original.position(offset),
            found=change.found,
            suggested=change.written,
            confidence=round(verdict.confidence, 4),
            agreement=change.agreement,
            obstacle=obstacle,
            source=sentence.source.text,
            target=words.text,
            mended=None if obstacle else apply(change.edits, words.text),
            previous_source=previous[0],
            previous_target=previous[1],
            id=_id(sentence, previous, pronoun),
            **{k: v for k, v in self._bitext.mark(offset)._asdict().items() if k != "offset"},
        )

    def _edits(
        self, sentence: Sentence, change: Mend, made: Sequence[Edit]
    ) -> tuple[str | None, list[Edit]]:
        """All of a mend, or what is in its way."""
        if not change.fits:
            return "verb", []
        if any(form is None for _, form in change.agreement):
            return "agreement", []
        edits: list[Edit] = []
        for edit in change.edits:
            if (own := sentence.passage.edits_in(self._bitext.target, edit)) is None:
                return "markup", []
            edits += own
        if any(self._bitext.is_locked(edit.start) for edit in edits):
            return "locked", []
        edits = [edit for edit in edits if edit not in made]  # Two pronouns may share a word.
        if any(a.start <= b.end and b.start <= a.end for a in edits for b in made):
            return "agreement", []
        return None, edits


def _id(sentence: Sentence, previous: tuple[str, str], pronoun: Pronoun) -> str:
    form = sentence.target.at(pronoun.word)
    occurrence = sentence.target.forms[: pronoun.word].count(form)
    return findings.identify(previous[0], sentence.source.text, form, occurrence)
