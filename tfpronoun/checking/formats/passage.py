"""Text as a reader sees it, with the way back from each character to its place in the file."""

import array
import dataclasses
import html
import itertools
import re
import unicodedata
from collections.abc import Callable, Iterable

from tfpronoun.checking.formats.original import Edit, Original

_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff\u202a-\u202e\u2066-\u2069]+")
_SPACE = re.compile(r"[\s\x00-\x1f\x7f-\x9f]{2,}|[^\S ]|[\x00-\x1f\x7f-\x9f]")
_ACCENTED = re.compile("[^\u0300-\u036f][\u0300-\u036f]+")
_REMOVABLE = re.compile(r"[\w'’\u0300-\u036f \t\u00a0\u202f-]*|&(amp;)?#?\w+;")
_ACCESS_KEYS = ("_", "&", "~", "&amp;")
_ENTITY = re.compile(r"&#?\w{1,10};")


@dataclasses.dataclass(frozen=True)
class Passage:
    """Text of which `text[i]` stands for `starts[i]:ends[i]` of the original."""

    text: str = ""
    starts: array.array = dataclasses.field(default_factory=lambda: array.array("i"))
    ends: array.array = dataclasses.field(default_factory=lambda: array.array("i"))

    @classmethod
    def of(cls, original: Original, start: int, end: int) -> "Passage":
        """A stretch of the file, as it is."""
        places = array.array("i", range(start, end + 1))
        return cls(original.text[start:end], places[:-1], places[1:])

    @classmethod
    def standing_for(cls, start: int, end: int, text: str) -> "Passage":
        """Text that takes the place of a stretch of the file, such as an entity."""
        return cls(text, array.array("i", [start] * len(text)), array.array("i", [end] * len(text)))

    def __getitem__(self, part: slice) -> "Passage":
        return Passage(self.text[part], self.starts[part], self.ends[part])

    def sub(self, pattern: re.Pattern[str], new: str | Callable[[str], str]) -> "Passage":
        """Like `re.sub`, but a function is given the matched text."""
        parts, done = [], 0
        for match in pattern.finditer(self.text):
            start, end = match.span()
            text = new if isinstance(new, str) else new(match[0])
            replaced = Passage.standing_for(self.starts[start], self.ends[end - 1], text)
            parts += [self[done:start], replaced]
            done = end
        return concatenate([*parts, self[done:]]) if parts else self

    def unescaped(self) -> "Passage":
        """With HTML's entities read."""
        return self.sub(_ENTITY, html.unescape)

    def cleaned(self) -> "Passage":
        """In NFC, with single spaces, and with nothing that a terminal would act on."""
        passage = self.sub(_INVISIBLE, "").sub(_SPACE, " ")
        passage = passage.sub(_ACCENTED, lambda text: unicodedata.normalize("NFC", text))
        return passage[int(passage.text.startswith(" ")) : len(passage.text.rstrip(" "))]

    def edits_in(self, original: Original, edit: Edit) -> list[Edit] | None:
        """An edit of this text as edits of the file, one character at a time, so that tags stay.

        None if it would take away a line break, a tag or the letter of an access key, or if the
        encoding lacks a letter.
        """
        start, end, text = narrowed(edit, self.text)
        if start == end:  # An insertion goes with the letters that were kept.
            at = self.ends[start - 1] if start > edit.start else self.starts[start]
            spans = [(at, at)]
        else:
            spans = sorted(set(zip(self.starts[start:end], self.ends[start:end], strict=True)))
        is_safe = all(_REMOVABLE.fullmatch(original.text[a:b]) for a, b in spans)
        emptied = (a for a, _ in spans[bool(text) :])
        loses_key = any(original.text.endswith(_ACCESS_KEYS, 0, at) for at in emptied)
        if loses_key or not is_safe or not original.can_hold(text):
            return None
        texts = itertools.chain([text], itertools.repeat(""))
        return [Edit(*span, new) for span, new in zip(spans, texts, strict=False)]


def narrowed(edit: Edit, text: str) -> Edit:
    """Without the characters at either end that it would not change."""
    old, new = text[edit.start : edit.end], edit.text
    head = _common_start(old, new)
    tail = _common_start(old[head:][::-1], new[head:][::-1])
    return Edit(edit.start + head, edit.end - tail, new[head : len(new) - tail])


def _common_start(one: str, other: str) -> int:
    differing = (k for k, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))


def concatenate(passages: Iterable[Passage]) -> Passage:
    """With nothing between them."""
    texts, starts, ends = [], array.array("i"), array.array("i")
    for passage in passages:
        texts.append(passage.text)
        starts += passage.starts
        ends += passage.ends
    return Passage("".join(texts), starts, ends)


def join(passages: Iterable[Passage]) -> Passage:
    """With a space that stands for all that lies between two of them."""
    parts: list[Passage] = []
    for passage in (passage for passage in passages if passage.text):
        if parts:
            parts.append(Passage.standing_for(parts[-1].ends[-1], passage.starts[0], " "))
        parts.append(passage)
    return concatenate(parts)
