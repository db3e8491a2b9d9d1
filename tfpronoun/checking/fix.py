"""Writes a rule's candidate into its sentence and its file: whole, or not at all."""

import itertools
import re
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from tfpronoun.checking.rules.verdict import Verdict
from tfpronoun.formats.original import Edit, apply
from tfpronoun.formats.passage import narrowed
from tfpronoun.languages.base import PRONOUN, Language
from tfpronoun.languages.words import Words
from tfpronoun.languages.writing import rewrite

_BEFORE, _AFTER = 12, 16
"""Elision looks at no more characters than these around the pronoun."""


class Fix(NamedTuple):
    """What is done about a verdict. It has no changes if the pronoun passes or was accepted."""

    verdict: Verdict
    changes: Sequence[tuple[str, str | None]] = ()
    """The pronoun, then the words that agree with it, each with its new form if that is sure."""
    obstacle: str | None = None
    corrected: str | None = None
    """The sentence, if nothing is in the way."""
    edits: Sequence[Edit] = ()
    """Of the translation's file."""
    is_accepted: bool = False


def fix(
    verdicts: list[Verdict], language: Language, threshold: float, accepted: Container[str]
) -> Iterator[Fix]:
    """One for each verdict, in their order."""
    documents = verdicts[0].sentence.bitext.documents if verdicts else []
    text = "".join(target.text for _, target in itertools.chain(*documents))
    apostrophe = max("'’", key=text.count)  # The kind that the whole translation prefers.
    for _, group in itertools.groupby(verdicts, lambda verdict: verdict.sentence):
        own = list(group)
        made: list[Edit] = []
        # To correct one pronoun and not its likely twin would split one thing in two.
        likely = [v for v in own if 0.5 <= v.confidence < threshold and v.id not in accepted]
        for verdict in own:
            if verdict.confidence >= threshold and verdict.id not in accepted:
                swap = verdict.label, verdict.candidate
                twins = [v for v in likely if (v.label, v.candidate) == swap]
                new = _fix([verdict, *twins], language, apostrophe, made)
                made += new.edits
                yield new
            else:
                yield Fix(verdict, is_accepted=verdict.confidence >= threshold)


def _fix(group: list[Verdict], language: Language, apostrophe: str, made: list[Edit]) -> Fix:
    """For pronouns of one sentence that change together, after the edits already `made` in it."""
    first, sentence = group[0], group[0].sentence
    words, bitext = sentence.target, sentence.bitext
    changes: list[tuple[str, str | None]] = []
    wanted: set[Edit] = set()
    for verdict in group:
        written, own = _replace(verdict, language, apostrophe)
        forms = [(k, form and _like(words, k, form)) for k, form in verdict.agreement]
        changes += [(words.written(k), form) for k, form in [(verdict.word, written), *forms]]
        wanted |= own | {Edit(*words.spans[k], form) for k, form in forms if form}
    if obstacle := next((verdict.obstacle for verdict in group if verdict.obstacle), None):
        return Fix(first, changes, obstacle)
    if any(form is None for _, form in changes):
        return Fix(first, changes, "agreement")
    edits: list[Edit] = []
    for edit in wanted:
        if (in_file := sentence.passage.edits_in(bitext.target, edit)) is None:
            return Fix(first, changes, "markup")
        edits += in_file
    if any(start <= edit.start < end for edit in edits for start, end in bitext.locked):
        return Fix(first, changes, "locked")
    edits = [edit for edit in edits if edit not in made]  # Two pronouns may share a word.
    if any(a.start <= b.end and b.start <= a.end for a in edits for b in made):
        return Fix(first, changes, "agreement")
    return Fix(first, changes, None, apply(wanted, words.text), edits)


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
    written = _like(words, verdict.word, match[0]).replace("'", apostrophe)
    # A space comes after the pronoun if it is no longer elided, and goes if it now is.
    change = len(after) - match.end() - (last - end)
    edits = {Edit(start, end + (change < 0), written + " " * (change > 0))}
    if before != text[first:start]:
        elision = narrowed(Edit(first, start, before), text)
        letters = elision.text.replace("'", apostrophe)
        edits.add(elision._replace(text=letters.upper() if text.isupper() else letters))
    return written, edits


def _like(words: Words, index: int, new: str) -> str:
    """In the letter case of the word that stands there."""
    old = words.written(index)
    if old.isupper() and (sum(map(str.isalpha, old)) > 1 or words.text.isupper()):
        return new.upper()
    return new.capitalize() if old[0].isupper() else new
