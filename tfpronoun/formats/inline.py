"""What stands in a string of a program or a web page and is not text: tags and placeholders.

Only what has the whole syntax of a tag is taken for one, so that no word is lost between a
less-than sign and a later greater-than sign.
"""

import re

from tfpronoun.formats import passage
from tfpronoun.formats.passage import Passage
from tfpronoun.languages import LANGUAGES, base_language

GAP = "\x1f"
"""Stands for a variable, a picture or a line break. It counts as a space."""

_VALUE = r"""\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s<>]+)"""
_FLAGS = "async|autoplay|checked|controls|disabled|download|hidden|nowrap|open|required|selected"
_ATTRIBUTE = rf"\s++(?:[\w:.-]++{_VALUE}|(?:{_FLAGS})\b|[%{{$][^\s<>]+)"
_HTML = rf"</?[\w:.-]++(?:{_VALUE})?+(?:{_ATTRIBUTE})*+\s*/?>"
_PHRASE_NAME = r"(?:\d{1,4}|[biu_^]{1,4})"
_PHRASE_PAIRED = rf"\{{{_PHRASE_NAME}>|<{_PHRASE_NAME}\}}"
"""Phrase writes formatting as `{1>…<1}` or `{b>…<b}`, and a tag that stands alone as `{2}`."""
_PHRASE_ALONE = r"(?<![{$%])\{(?:\d{1,4}|j)\}"
TAG = re.compile(f"{_HTML}|{_PHRASE_PAIRED}")
"""A tag of HTML or XML, or one of Phrase's paired codes."""
PLACEHOLDER = re.compile(
    r"(?<!\d)%(?:\(\w+\)|\d+\$)?[-#0-9.]*l{,2}[sdifuxg@]|%\d\b"
    r"|[$%]?\{\{? ?[\w.]*(?::[^{}\s]*)? ?\}\}?"
)
"""One of printf, or a name in braces."""

_TAGS = re.compile(f"(?:{TAG.pattern}|{_PHRASE_ALONE})+")
_BLOCK = re.compile(
    r"</?(?:blockquote|br|d[dlt]|div|h[1-6r]|li|[ou]l|p|section|t[dhr]|table|title)(?![\w:.-])",
    re.IGNORECASE,
)
_ALONE = re.compile(rf"/>|<img\b|{_PHRASE_ALONE}", re.IGNORECASE)
_TOUCHING = re.compile(rf"(?<=[\w.!?,;:…]){_TAGS.pattern}+(?=[^\W\d_])")
_CHOICE = re.compile(r"\{\s*\w+\s*,\s*(?:plural|select)")
_BRANCH = re.compile(r"(?:(?<=\bone)|(?<=\bother)|(?<=\bfew)|(?<=\bmany)|(?<=male)|(?<=\d)) ?\{")
_AFTER_ELISION = re.compile(f"(?<=\\w['’]){GAP}+")
_GAP = re.compile(GAP)
_KEY = re.compile("[_&~]")
_FIRST_KEY = re.compile(r"(?<![\w&~])[&~](?=[^\W\d_])")
_MARKUP = re.compile(
    r"""</?[A-Za-z]\w*(?: [\w-]+=(?:"[^"\s<>]*"|'[^'\s<>]*'))* ?/?>"""
    rf"|{_PHRASE_PAIRED}|{_PHRASE_ALONE}"
    r"|\\[nrt]|\*+|(?<![^\W_])_++|(?<!_)_++(?!\w)"
)


def blanked(text: str) -> str:
    """With spaces for emphasis, a written `\\n` and tags that hold no text. No word moves."""
    return _MARKUP.sub(lambda found: " " * len(found[0]), text)


def without_tags(text: Passage, language: str | None = None) -> Passage:
    """As a browser would show it, except that a tag never makes one word of two."""
    text = text.sub(_TOUCHING, lambda tags: _spacing(tags) or GAP).sub(_TAGS, _spacing)
    return _rejoined(text.unescaped(), _GAP, language)


def without_access_keys(text: Passage, language: str | None) -> Passage:
    """Without the mark of `&Open`, `Sa_ve` or `Sa~ve`. One between two words stays."""
    return _rejoined(text.sub(_FIRST_KEY, ""), _KEY, language)


def without_placeholders(text: Passage) -> Passage:
    """Their names must never be taken for words. The branches of an ICU message are text."""
    if _CHOICE.search(text.text):
        text = text.sub(_BRANCH, f" {{{GAP}")
    return text.sub(PLACEHOLDER, GAP)


def cleaned(text: Passage) -> Passage:
    """A gap is a space, but not after an elided word."""
    return text.sub(_AFTER_ELISION, "").cleaned()


def _spacing(tags: str) -> str:
    return " " if _BLOCK.search(tags) else GAP if _ALONE.search(tags) else ""


def _rejoined(text: Passage, mark: re.Pattern[str], language: str | None) -> Passage:
    """A mark between letters may stand within a word, or between two. The dictionary tells."""
    code = base_language(language or "")
    codes = (code,) if code in LANGUAGES else tuple(LANGUAGES)
    parts, done = [], 0
    for found in re.finditer(rf"(?<![^\W\d_])[^\W\d_]++(?:{mark.pattern}++[^\W\d_]++)+", text.text):
        import simplemma

        word = mark.sub("", found[0])
        if (word[1:].islower() or word.isupper()) and simplemma.is_known(word.lower(), codes):
            parts += [text[done : found.start()], text[slice(*found.span())].sub(mark, "")]
            done = found.end()
    return passage.concatenate([*parts, text[done:]]) if parts else text
