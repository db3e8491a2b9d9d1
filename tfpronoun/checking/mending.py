"""What must change in a sentence for one pronoun to take another's place."""

import dataclasses
import re

from tfpronoun.checking.grammar.base import Grammar
from tfpronoun.checking.sentences import Pronoun, Sentence
from tfpronoun.formats.original import Edit
from tfpronoun.formats.passage import narrowed
from tfpronoun.languages.orthography import PRONOUN, orthography
from tfpronoun.languages.writing import rewrite

_BEFORE, _AFTER = 12, 16
"""Elision looks at no more characters than these around the pronoun."""


@dataclasses.dataclass(frozen=True)
class Mend:
    found: str
    written: str
    """The new pronoun, as it will stand."""
    edits: frozenset[Edit]
    agreement: tuple[tuple[str, str | None], ...]
    """Each word that must change too, with its new form if that is sure."""
    fits: bool
    """Whether the rest of the sentence can stay."""

    def along_with(self, other: "Mend") -> "Mend":
        """The other pronoun becomes one of the words that agree with this one."""
        agreement = (*self.agreement, (other.found, other.written), *other.agreement)
        edits, fits = self.edits | other.edits, self.fits and other.fits
        return Mend(self.found, self.written, edits, agreement, fits)


def mend(
    grammar: Grammar, sentence: Sentence, pronoun: Pronoun, new: str, apostrophe: str = "'"
) -> Mend:
    words, text = sentence.target, sentence.target.text
    start, end = words.spans[pronoun.word]
    is_elided = words.at(pronoun.word).endswith("'")
    is_joined = is_elided and text[end : end + 1] != " "
    first, last = max(0, start - _BEFORE), min(len(text), end + _AFTER)
    first = text.rfind(" ", 0, first) + 1  # Whole words, since the rules look at their starts.
    marked = f"{text[first:start]}{PRONOUN}{new}{' ' * is_joined}{text[end:last]}"
    before, after = rewrite(orthography(grammar.language).sandhi, marked).split(PRONOUN)

    match = re.match(r"\w+'?", after)
    assert match
    written = _like(words.written(pronoun.word), match[0], text).replace("'", apostrophe)
    # A space comes after the pronoun if it is no longer elided, and goes if it now is.
    change = len(after) - match.end() - (last - end)
    own = Edit(start, end + (change < 0), written + " " * (change > 0))
    elision = narrowed(Edit(first, start, before), text)
    letters = elision.text.replace("'", apostrophe)
    elision = elision._replace(text=letters.upper() if text.isupper() else letters)
    dependents = _dependents(grammar, sentence, pronoun, new)
    edits = {own, *(Edit(*words.spans[index], form) for index, form in dependents if form)}
    return Mend(
        words.written(pronoun.word),
        written,
        frozenset(edits if before == text[first:start] else {*edits, elision}),
        tuple((words.written(index), form) for index, form in dependents),
        grammar.fits(words, pronoun.word, new, pronoun.anchor),
    )


def _dependents(
    grammar: Grammar, sentence: Sentence, pronoun: Pronoun, new: str
) -> tuple[tuple[int, str | None], ...]:
    words, gender = sentence.target, grammar.genders.get(new)
    is_same = gender == grammar.genders.get(pronoun.label)
    others = {other.word for other in sentence.pronouns}
    changes: list[tuple[int, str | None]] = []
    for dependent in grammar.dependents(words, pronoun.word, sentence.source):
        form = dependent.forms.get(gender or "")
        if not (is_same or form == words.at(dependent.word) or dependent.word in others):
            written = words.written(dependent.word)
            changes.append((dependent.word, form and _like(written, form, words.text)))
    return tuple(changes)


def _like(old: str, new: str, sentence: str) -> str:
    """In the old word's letter case."""
    if old.isupper() and (sum(map(str.isalpha, old)) > 1 or sentence.isupper()):
        return new.upper()
    return new.capitalize() if old[0].isupper() else new
