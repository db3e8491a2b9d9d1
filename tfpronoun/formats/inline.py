"""What stands in a string of a program or a web page and is not text: tags and placeholders."""

import re

from tfpronoun.formats.passage import Passage

GAP = "\x1f"
"""Stands for a variable, a picture or a line break. It counts as a space."""

_TAG = re.compile(r"</?[A-Za-z][^<>]{,200}>")
_PLACEHOLDER = re.compile(
    r"(?<!\d)%(?:\(\w+\)|\d+\$)?[-#0-9.]*l{,2}[sdifuxg@]|%\d\b"
    r"|[$%]?\{\{? ?[\w.]*(?::[^{}\s]*)? ?\}\}?"
)
_AFTER_ELISION = re.compile(f"(?<=\\w['’]){GAP}+")
_MARKUP = re.compile(
    r"""</?[A-Za-z]\w*(?: [\w-]+=(?:"[^"\s<>]*"|'[^'\s<>]*'))* ?/?>"""
    r"|\\[nrt]|\*+|(?<![^\W_])_++|(?<!_)_++(?!\w)"
)


def blanked(text: str) -> str:
    """With spaces for emphasis, a written `\\n` and tags that hold no text. No word moves."""
    return _MARKUP.sub(lambda found: " " * len(found[0]), text)


def without_tags(text: Passage) -> Passage:
    """As a browser would show it."""
    return text.sub(_TAG, _spacing).unescaped()


def without_placeholders(text: Passage) -> Passage:
    """Those of printf and in braces, whose names must never be taken for words."""
    return text.sub(_PLACEHOLDER, GAP)


def cleaned(text: Passage) -> Passage:
    """A gap is a space, but not after an elided word."""
    return text.sub(_AFTER_ELISION, "").cleaned()


def _spacing(tag: str) -> str:
    return " " if re.match(r"</?(br|p|div|li|td)\b", tag, re.IGNORECASE) else ""
