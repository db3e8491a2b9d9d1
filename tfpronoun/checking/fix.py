"""Writes a rule's candidate into its sentence and its file: whole, or not at all."""

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tfpronoun.checking.formats.original import Edit, apply
from tfpronoun.checking.formats.passage import narrowed
from tfpronoun.checking.formats.stretches import Repeats, Stretches
from tfpronoun.checking.hidden import Hidden
from tfpronoun.checking.rules.verdict import Verdict
from tfpronoun.core.tasks import OTHER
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
    sentence_edits: Sequence[Edit] = ()
    """The same change, of the sentence's text."""
    writer: "_Writer | None" = None


class _Writer(NamedTuple):
    """What all the corrections of one translation share."""

    language: Language
    apostrophe: str
    """The kind that the whole translation prefers."""
    locked: Stretches
    repeats: Repeats
    hidden: Hidden


def fix(
    verdicts: list[Verdict],
    language: Language,
    threshold: float,
    unsafe: bool = False,
) -> Iterator[Fix]:
    """One for each verdict, in their order. With `unsafe`, unsure ones are written too."""
    if not verdicts:
        return
    bitext = verdicts[0].sentence.bitext
    text = "".join(target.text for _, target in itertools.chain(*bitext.documents))
    apostrophe = max("'’", key=text.count)
    writer = _Writer(
        language,
        apostrophe,
        Stretches(bitext.locked),
        Repeats(bitext.repeats),
        Hidden(bitext, language),
    )
    for _, group in itertools.groupby(verdicts, lambda verdict: verdict.sentence):
        own = list(group)
        likely = {
            v.word: _fix(v, writer)
            for v in own
            if v.confidence >= min(0.5, threshold) and not v.is_accepted
        }
        staying = [f for f in likely.values() if f.obstacle or f.verdict.confidence < threshold]
        # Equal pronouns in one sentence mostly stand for one thing: all must be sure, or none is.
        unsure = {v.label for v in own if not (unsafe or v.is_sure)}
        made: list[Edit] = []
        for verdict in own:
            if verdict.confidence >= threshold and verdict.word in likely:
                new = _with_equals(likely[verdict.word], staying)
                if verdict.label in unsure and not new.obstacle:
                    new = Fix(verdict, new.changes, "unsure", writer=writer)
                new = _after(made, new)
                made += new.edits
                yield new
            else:
                yield Fix(verdict, is_accepted=verdict.confidence >= threshold, writer=writer)


def choices(fix: Fix) -> list[Fix]:
    """For each pronoun that could take this one's place: the candidate, then by probability.

    Each is made from the file as it is, whatever becomes of the other pronouns.
    """
    verdict, writer = fix.verdict, fix.writer
    assert writer is not None
    ranked = sorted(verdict.probabilities, key=lambda name: -verdict.probabilities[name])
    others = [name for name in ranked if name not in (OTHER, verdict.label, verdict.candidate)]
    verdicts = [verdict, *(map(verdict.instead, others) if verdict.instead else ())]
    by_word: dict[str | None, Fix] = {}  # Two classes may be spelled alike.
    for choice in (_fix(one, writer) for one in verdicts):
        by_word.setdefault(choice.changes[0][1], choice)
    return list(by_word.values())


def _fix(verdict: Verdict, writer: _Writer) -> Fix:
    """For one pronoun and the words that agree with it."""
    sentence = verdict.sentence
    words, original = sentence.target, sentence.bitext.target
    if verdict.obstacle == "address":  # The candidate is a hint, which its rule has spelled.
        hint = words.written(verdict.word), verdict.candidate
        return Fix(verdict, [hint], verdict.obstacle, writer=writer)
    written, wanted = _replace(verdict, writer.language, writer.apostrophe)
    forms = [(k, form and _like(words, k, form)) for k, form in verdict.agreement]
    changes = [(words.written(k), form) for k, form in [(verdict.word, written), *forms]]
    wanted |= {Edit(*words.spans[k], form) for k, form in forms if form}
    left = Fix(verdict, changes, verdict.obstacle, writer=writer)
    if verdict.obstacle:
        return left
    if any(form is None for _, form in changes):
        return left._replace(obstacle="agreement")
    if _elides_over_markup(verdict, writer.language) or writer.hidden.may_agree(
        sentence, verdict.word
    ):
        return left._replace(obstacle="markup")
    edits: list[Edit] = []
    for edit in sorted(wanted):
        for passage, own in [(sentence.passage, edit), *writer.repeats.of(sentence.passage, edit)]:
            if (in_file := passage.edits_in(original, own)) is None:
                return left._replace(obstacle="markup")
            edits += in_file
        if any(
            at in writer.locked
            for at in sentence.passage.starts[edit.start : edit.end + (edit.start == edit.end)]
        ):
            return left._replace(obstacle="locked")
    corrected = apply(wanted, words.text)
    return left._replace(corrected=corrected, edits=edits, sentence_edits=sorted(wanted))


def _elides_over_markup(verdict: Verdict, language: Language) -> bool:
    """As `si *elle*` would, to become `s'il`."""
    words, word = verdict.sentence.target, verdict.word
    if not word or not words.text[words.spans[word - 1][1] : words.spans[word][0]].strip():
        return False
    before = words.at(word - 1) + " " * (not words.at(word - 1).endswith("'"))
    bare = f"{before}{PRONOUN}{verdict.spelling or verdict.candidate} {words.at(word + 1)}"
    return not rewrite(language.elisions, bare).startswith(before)


def _with_equals(fix: Fix, staying: list[Fix]) -> Fix:
    """To change one pronoun and not an equal one of its sentence would split one thing in two.

    So if the other stays, being no finding or having an obstacle, both are left to a reader.
    """
    swap = fix.verdict.label, fix.verdict.candidate
    equals = [one for one in staying if (one.verdict.label, one.verdict.candidate) == swap]
    if fix.obstacle or not equals:
        return fix
    changes = [change for one in (fix, *equals) for change in one.changes]
    return Fix(fix.verdict, changes, "twin", writer=fix.writer)


def _after(made: list[Edit], fix: Fix) -> Fix:
    """What is left of a fix after the edits made in its sentence: two pronouns may share a word."""
    edits = [edit for edit in fix.edits if edit not in made]
    if any(
        a.start <= b.end and b.start <= a.end for a in edits for b in made if b not in fix.edits
    ):
        return Fix(fix.verdict, fix.changes, "agreement", writer=fix.writer)
    return fix._replace(edits=edits)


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

    match = re.match(r"[^\W_]+'?", after)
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
