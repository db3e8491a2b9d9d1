"""What a target sentence holds besides words: placeholders, part-of-speech tags and escapes.

The patterns are valid in both Python and RE2, so the reader and the graph agree on them.
"""

import re
from collections.abc import Iterable

NONE = "NONE"
"""Stands in column 2 for a pronoun that has no translation."""

PLACEHOLDER_PATTERN = r"\bREPLACE(?:_[0-9]+)?\b"
PLACEHOLDER = re.compile(PLACEHOLDER_PATTERN, re.ASCII)
_NUMBERED = re.compile(r"\bREPLACE_[0-9]+\b", re.ASCII)

TAG_PATTERN = r"([^ ])\|(?:[A-Z][A-Za-z0-9:$+_-]*|[.,:$(]+)( |$)"
"""`lemma|TAG`, split at the last bar. Replace a match with its two groups."""
_TAG = re.compile(TAG_PATTERN)

_ESCAPES = {"&apos;": "'", "&quot;": '"', "&amp;": "&", "&lt;": "<", "&gt;": ">"}
_ESCAPES |= {"&#91;": "[", "&#93;": "]", "&#124;": "|"}
_ESCAPE = re.compile("|".join(_ESCAPES))


def count_placeholders(target: str) -> int:
    """Counts `REPLACE` and `REPLACE_n`."""
    return len(PLACEHOLDER.findall(target)) if "REPLACE" in target else 0


def has_numbered_placeholder(text: str) -> bool:
    """Unlike a bare REPLACE, this is no word of any language."""
    return "REPLACE_" in text and _NUMBERED.search(text) is not None


def straightened(text: str) -> str:
    """For telling whether two texts are the same. Models read both apostrophes alike."""
    return text.replace("’", "'")


def disarm(text: str) -> str:
    """A sentence's own REPLACE is only a word, and there is no way to quote it."""
    return PLACEHOLDER.sub(lambda match: match[0].capitalize(), text) if "REPLACE" in text else text


def unescape(text: str) -> str:
    """Undoes the Moses tokeniser's escapes."""
    return _ESCAPE.sub(lambda match: _ESCAPES[match[0]], text) if "&" in text else text


def strip_tags(text: str) -> str:
    """Turns each `lemma|TAG` into `lemma`."""
    return _TAG.sub(r"\1\2", text) if "|" in text else text


def fill(target: str, words: Iterable[str]) -> str:
    """Puts one word in the place of each placeholder; `NONE` leaves nothing."""
    remaining = ("" if strip_tags(word) == NONE else word for word in words)
    return " ".join(PLACEHOLDER.sub(lambda _: next(remaining), target).split())
