"""Writes a rule's candidate into its sentence and its file: whole, or not at all."""

import itertools
import re
from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple

from tfpronoun.checking.align import Sentence
from tfpronoun.checking.rules.verdict import Verdict
from tfpronoun.formats.bitext import Bitext
from tfpronoun.formats.original import Edit, apply
from tfpronoun.formats.passage import narrowed
from tfpronoun.languages.base import PRONOUN, Language
from tfpronoun.languages.writing import rewrite

_BEFORE, _AFTER = 12, 16
"""Elision looks at no more characters than these around the pronoun."""


class Fix(NamedTuple):
    """What must change for one finding."""

    changes: Sequence[tuple[str, str | None]]
    """The pronoun, then the words that agree with it, each with its new form if that is sure."""
    obstacle: str | None
    corrected: str | None = None
    """The sentence, if nothing is in the way."""
    edits: Sequence[Edit] = ()
    """Of the translation's file."""


def fix(
    bitext: Bitext,
    language: Language,
    verdicts: Mapping[Sentence, Sequence[Verdict]],
    threshold: float,
    accepted: Container[str],
) -> dict[tuple[Sentence, int], Fix]:
    """A fix for each verdict that is sure enough and not accepted, by its sentence and word."""
    text = "".join(target.text for _, target in itertools.chain(*bitext.documents))
    apostrophe = max("'’", key=text.count)  # As the document has it.
    fixes = {}
    for sentence, own in verdicts.items():
        made: list[Edit] = []
        doubted = [v for v in own if v.confidence >= min(0.5, threshold) and v.id not in accepted]
        for verdict in (v for v in doubted if v.confidence >= threshold):
            # To correct this one and not its likely twin would split one thing in two.
            swap = verdict.label, verdict.candidate
            twins = [v for v in doubted if (v.label, v.candidate) == swap]
            group = [verdict, *(twin for twin in twins if twin.confidence < threshold)]
            fixes[sentence, verdict.word] = new = _fix(bitext, language, apostrophe, group, made)
            made += new.edits
    return fixes


def _fix(
    bitext: Bitext, language: Language, apostrophe: str, group: list[Verdict], made: list[Edit]
) -> Fix:
    """For pronouns of one sentence that change together, after the edits already `made` in it."""
    sentence, words = group[0].sentence, group[0].sentence.target
    changes: list[tuple[str, str | None]] = []
    wanted: set[Edit] = set()
    for verdict in group:
        written, own = _replace(verdict, language, apostrophe)
        forms = [
            (k, new and _like(words.written(k), new, words.text)) for k, new in verdict.agreement
        ]
        changes += [(words.written(k), form) for k, form in [(verdict.word, written), *forms]]
        wanted |= own | {Edit(*words.spans[k], form) for k, form in forms if form}
    if obstacle := next((verdict.obstacle for verdict in group if verdict.obstacle), None):
        return Fix(changes, obstacle)
    if any(form is None for _, form in changes):
        return Fix(changes, "agreement")
    edits: list[Edit] = []
    for edit in wanted:
        if (in_file := sentence.passage.edits_in(sentence.file, edit)) is None:
            return Fix(changes, "markup")
        edits += in_file
    if any(start <= edit.start < end for edit in edits for start, end in bitext.locked):
        return Fix(changes, "locked")
    edits = [edit for edit in edits if edit not in made]  # Two pronouns may share a word.
    if any(a.start <= b.end and b.start <= a.end for a in edits for b in made):
        return Fix(changes, "agreement")
    return Fix(changes, None, apply(wanted, words.text), edits)


def _replace(verdict: Verdict, language: Language, apostrophe: str) -> tuple[str, set[Edit]]:
    """The new pronoun as it will stand, and the edits that put it there, with its elision."""
    words, text = verdict.sentence.target, verdict.sentence.target.text
    start, end = words.spans[verdict.word]
    is_joined = words.at(verdict.word).endswith("'") and text[end : end + 1] != " "
    first, last = max(0, start - _BEFORE), min(len(text), end + _AFTER)
    first = text.rfind(" ", 0, first) + 1  # Whole words, since the rules look at their starts.
    new = verdict.spelling or verdict.candidate
    marked = f"{text[first:start]}{PRONOUN}{new}{' ' * is_joined}{text[end:last]}"
    before, after = rewrite(language.elisions, marked).split(PRONOUN)

    match = re.match(r"\w+'?", after)
    assert match
    written = _like(words.written(verdict.word), match[0], text).replace("'", apostrophe)
    # A space comes after the pronoun if it is no longer elided, and goes if it now is.
    change = len(after) - match.end() - (last - end)
    edits = {Edit(start, end + (change < 0), written + " " * (change > 0))}
    if before != text[first:start]:
        elision = narrowed(Edit(first, start, before), text)
        letters = elision.text.replace("'", apostrophe)
        edits.add(elision._replace(text=letters.upper() if text.isupper() else letters))
    return written, edits


def _like(old: str, new: str, sentence: str) -> str:
    """In the old word's letter case."""
    if old.isupper() and (sum(map(str.isalpha, old)) > 1 or sentence.isupper()):
        return new.upper()
    return new.capitalize() if old[0].isupper() else new
