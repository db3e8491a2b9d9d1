"""Refuses texts about which "no finding" would mean nothing: they do not fit, or not the task."""

import bisect
import collections
import functools
import itertools
import re
from collections.abc import Sequence

from tfpronoun.checking.formats import table
from tfpronoun.checking.formats.bitext import Bitext, Note, Skip
from tfpronoun.checking.unchecked import ORDINARY, REASONS, Unchecked
from tfpronoun.core.errors import InputError
from tfpronoun.core.tasks import Task
from tfpronoun.data import mismatch
from tfpronoun.data.tasks import built_in_tasks, load_task
from tfpronoun.languages import base_language, identify

_SAMPLE, _CHARACTERS = 200, 300
"""So many passages, from all over the text, show its language: so much of each."""
_STRETCH = 40
"""So many passages in a row are read together, to find a part in another language."""
_KEY = re.compile(r"(?=.*(?:\w[._:/]\w|\d|[a-z][A-Z]))[!-~]*\w")
_BARE_KEY = re.compile("[a-z-]+")
_PROSE = re.compile(r"\w [a-z]")
_SIDES = ("source", "translation")
_SAME_TEXT = "check that both are the same version of the same text, in the same order"
_REMEDIES = {
    "untranslated": "bring the translation up to date",
    "too-long": "split the text into shorter sentences",
    "refused": "split the text into shorter sentences",
}


class Survey:
    """What a source and its translation show of themselves, without a model."""

    def __init__(self, bitext: Bitext) -> None:
        """Refuses them if nothing is translated, or if the sources are keys."""
        self.bitext, self._paths = bitext, (bitext.source_name, bitext.target.name)
        pairs = list(itertools.chain(*bitext.documents))
        self._pairs = [
            pair
            for pair in pairs
            if pair.skip != Skip.UNTRANSLATED and pair.source.text != pair.target.text
        ]
        if self._pairs and len(set(self._paths)) > 1 and not any(p.source.text for p in pairs):
            cause = f"it has no text, but {self._paths[1]} has; check the path"
            raise InputError(cause, self._paths[0])
        # A list of names may rightly equal its translation.
        lacking = (p for p in pairs if not p.target.text or _PROSE.search(p.source.text))
        if not any(p.target.text for p in self._pairs) and any(p.source.text for p in lacking):
            cause = "nothing is translated: the translation is empty, or a copy of the source"
            raise InputError(f"{cause}; check that this is the translated file", self._paths[1])
        texts = [
            (p.source.text, p.target.text) for p in self._pairs if p.target.text.count(" ") > 1
        ]
        keys = [source for source, target in texts if _is_key(source, target)]
        if 2 * len(keys) > len(texts) and (len(keys) > 1 or _KEY.fullmatch(keys[0][:_CHARACTERS])):
            cause = f"the sources are keys, such as {keys[0][:40]!r}, not text"
            raise InputError(f"{cause}; export the file with its original text", self._paths[0])

    @functools.cached_property
    def _evidence(self) -> list[identify.Evidence]:
        sides = [[side.text for side in own] for own in zip(*self._pairs, strict=True)] or [[], []]
        sources, targets = (_spread([text for text in side if text]) for side in sides)
        return [identify.Evidence(sources, targets), identify.Evidence(targets, sources)]

    @property
    def languages(self) -> tuple[str | None, str | None]:
        """As the files state them, or else as their words clearly show."""
        sides = zip(self.bitext.languages, self._evidence, strict=True)
        source, target = (base_language(own) if own else seen.language for own, seen in sides)
        return source, target

    @functools.cached_property
    def task(self) -> Task | None:
        """The built-in one for these languages."""
        orders = (self.languages, self.languages[::-1])[: 1 + self.bitext.is_reversible]
        names = ("{}-{}".format(*order) for order in orders)
        return next((load_task(name) for name in names if name in built_in_tasks()), None)

    def facing(self, task: Task) -> "Survey":
        """A table may have its columns in either order: this has the task's."""
        other_way = base_language(task.target_language), base_language(task.source_language)
        is_reversed = self.bitext.is_reversible and self.languages == other_way
        return Survey(table.reverse(self.bitext)) if is_reversed else self

    def require_task(self) -> Task:
        """The built-in one, for a model that has no task of its own."""
        if task := self.task:
            return task
        source, target = self.languages
        if f"{target}-{source}" in built_in_tasks():
            self.confirm(load_task(f"{target}-{source}"))
        if source and target:
            cause = f"{_both(source, target)}, and no task is built in for that"
        else:
            cause = f"the {_SIDES[bool(source)]} does not show what language it is in"
        raise InputError(
            f"{cause}; check the text; or add --task, as in --task en-fr", self._paths[1]
        )

    def confirm(self, task: Task) -> None:
        """Refuses swapped sides, another language, and texts that do not fit together."""
        wanted = [base_language(task.source_language), base_language(task.target_language)]
        found = [self._language(side, code) for side, code in enumerate(wanted)]
        # One side may be too short to rule a language out, and still lean to the other.
        leaning = [
            seen.prefers(other, code) if own == code else own == other
            for seen, own, code, other in zip(
                self._evidence, found, wanted, wanted[::-1], strict=True
            )
        ]
        if found != wanted and all(leaning):
            cause = f"{_both(*wanted[::-1])}, but the task is {task.name}"
            advice = "swap the two, or take a task for that direction"
            raise InputError(f"{cause}; {advice}", self._paths[0])
        for side in (1, 0):
            if found[side] != wanted[side]:
                verb = "is marked as" if found[side] == self._stated(side) else "seems to be"
                cause = (
                    f"the {_SIDES[side]} is not in {identify.name(wanted[side])}, as the task "
                    f"{task.name} needs: it {verb} {identify.name(found[side])}"
                )
                advice = "check the text, or take a model for its languages"
                raise InputError(f"{cause}; {advice}", self._paths[side])
        _require_fit(self.bitext)

    def notes(self, task: Task, lemmatized: bool | None) -> list[Note]:
        """The doubts that stop nothing. `lemmatized` tells what the model was trained on."""
        target, notes = self.bitext.target, []
        if not any(itertools.chain(*self.bitext.documents)):
            notes.append(Note("empty", "there is no text to check", target.name))
        pairs = [pair for pair in self._pairs if pair.target.text]
        texts = _spread([pair.target.text for pair in pairs])
        if doubt := mismatch.other_form(texts, task, lemmatized):
            notes.append(Note("lemmas", doubt, target.name))
        wanted, last = base_language(task.target_language), None
        for start in range(0, len(pairs) - _STRETCH // 4, _STRETCH):
            own = pairs[start : start + _STRETCH]
            sources, targets = ([s.text[:_CHARACTERS] for s in x] for x in zip(*own, strict=True))
            other = identify.Evidence(targets, sources).instead_of(wanted)
            if other and other != last:
                text = f"a part from about here on seems to be {identify.name(other)}"
                line = target.line(own[0].target.starts[0])
                notes.append(Note("language", text, target.name, line))
            last = other
        return notes

    def _stated(self, side: int) -> str | None:
        return base_language(stated) if (stated := self.bitext.languages[side]) else None

    def _language(self, side: int, wanted: str) -> str:
        """The wanted one, unless the file or its words speak against it."""
        if (stated := self._stated(side)) and stated != wanted:
            return stated
        return self._evidence[side].instead_of(wanted) or wanted


def require_checked(checked: int, unchecked: Sequence[Unchecked], task: Task) -> None:
    """Refuses a translation that has pronouns to check, if not one of them could be checked.

    A source pronoun whose sentence is not translated yet is no pronoun of the translation.
    """
    source_words = set(map(str.lower, task.source_words))
    missed = [
        one
        for one in unchecked
        if one.reason not in ORDINARY
        and not (one.reason == "untranslated" and one.found.lower() in source_words)
    ]
    if checked or not missed:
        return
    reasons = collections.Counter(one.reason for one in missed).most_common()
    each = ", ".join(f"{n:,} {'is' if n == 1 else 'are'} {REASONS[key]}" for key, n in reasons)
    advice = _REMEDIES.get(reasons[0][0], _SAME_TEXT)
    raise InputError(
        f"no pronoun could be checked: {each}; {advice}", missed[0].file, missed[0].line
    )


def _require_fit(bitext: Bitext) -> None:
    """Refuses texts if most of the translation's lines, cues, units or rows have no source."""
    target, noun = bitext.target, bitext.part
    is_table = noun in ("row", "message")
    firsts = [offset for offset, _ in (bitext.marks if noun in ("cue", "unit") else target.lines)]
    matched: collections.Counter[int] = collections.Counter()
    repeats, before = 0, ""
    pairs = list(itertools.chain(*bitext.documents))
    # A translation may have many signs that its source lacks.
    for pair in [p for p in pairs if is_table or not (p.is_aside and p.skip)] or pairs:
        if pair.target.text:
            has_source = pair.source.text and pair.skip not in (Skip.DOUBTFUL, Skip.NO_SOURCE)
            repeats += not has_source and pair.target.text == before
            before = pair.target.text
            first, last = (bisect.bisect(firsts, pair.target.starts[n]) for n in (0, -1))
            for place in range(first, (first if is_table else last) + 1):
                matched[place] += 1 if has_source else -1
    unmatched = [place for place, balance in matched.items() if balance < 0]
    # A line that a translation system repeats in a loop counts once.
    repeats = min(repeats, max(0, len(unmatched) - 1))
    if 2 * len(unmatched) - repeats <= len(matched):
        return
    which = f"{len(unmatched):,} of the translation's {len(matched):,} {noun}s"
    which = which if len(matched) > 1 else f"the translation's only {noun}"
    cause = f"the source and the translation do not fit together: no source was found for {which}"
    line = target.line(firsts[max(0, min(unmatched) - 1)])
    raise InputError(f"{cause}; {_SAME_TEXT}", target.name, line)


def _spread(texts: list[str]) -> list[str]:
    return [text[:_CHARACTERS] for text in texts[:: 1 + len(texts) // _SAMPLE]]


def _is_key(source: str, target: str) -> bool:
    """As `menu.open` is, and as `welcome` is beside a whole sentence."""
    source = source[:_CHARACTERS]
    return bool(_KEY.fullmatch(source) or (_BARE_KEY.fullmatch(source) and target.count(" ") > 3))


def _both(source: str, target: str) -> str:
    return (
        f"the source is in {identify.name(source)} and the translation in {identify.name(target)}"
    )
