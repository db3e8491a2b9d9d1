"""What stands in a string of a program or a web page and is not text: tags and placeholders.

Only what has the whole syntax of a tag is taken for one, so that no word is lost between a
less-than sign and a later greater-than sign. One word between the two signs is text too, unless
HTML has a tag of that name or the text closes it.
"""

import re

from tfpronoun.checking.formats import passage
from tfpronoun.checking.formats.passage import Passage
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

_NAMES = (
    "[abcgipqsuv]|abbr|address|article|aside|big|blockquote|body|br|button|caption|center|cite|code"
    "|d[dlt]|del|div|em|figcaption|figure|font|footer|head|header|hr|html|img|ins|kbd|label|li|mark"
    "|nav|nobr|[ou]l|pre|qt|r[pt]|ruby|section|small|span|strong|su[bp]|t[dhrt]|table|tbody|thead"
    "|title|var|wbr"
)
_WORD = (
    rf"<(?!(?i:{_NAMES})>)(?P<word>[^\W\d_]++(?:-[^\W\d_]++)*+)[.:]*>"
    r"(?!(?s:.){,500}?</(?P=word)>)"
)
"""As in `Ils sont <partis>`, and in `B<Ils>` from a manual page."""
_TAGS = re.compile(f"(?:(?!{_WORD})(?:{TAG.pattern})|{_PHRASE_ALONE})+")
_BLOCK = re.compile(
    r"</?(?:blockquote|br|d[dlt]|div|h[1-6r]|li|[ou]l|p|section|t[dhr]|table|title)(?![\w:.-])",
    re.IGNORECASE,
)
_ALONE = re.compile(rf"/>|<img\b|{_PHRASE_ALONE}", re.IGNORECASE)
_TOUCHING = re.compile(rf"(?<=[\w.!?,;:…]){_TAGS.pattern}+(?=[^\W\d_])")
_WITHIN_WORD = re.compile(rf"(?:(?!(?i:{_BLOCK.pattern}))(?:{TAG.pattern}))")
_AFTER_ELISION = re.compile(f"(?<=\\w['’]){GAP}+")
_GAP = re.compile(GAP)
_KEY = re.compile("[_&~]")
_FIRST_KEY = re.compile(r"(?<![\w&~])[&~](?=[^\W\d_])")
_BRACED = re.compile(r"\{\W*([^\W\d_]+)")
_CODES = (
    r"(?:\\(?:033|e|x1[bB]))?\[\d\d?(?:;\d+)*m(?![^\[]{,80}\])",  # A terminal's colours.
    r"\\f(?:[BIRP]|\(\w\w)|(?<!\w)[BCFIL](?=<[^<>]{,200}>)",  # Manual pages.
    r"§[\da-fk-or](?=[^\W\d_]|§)|§r|\^\d(?=[^\W\d_])|\|c[\da-fA-F]{8}|\|r\b",  # Colours in games.
    r"(?<!\d)%(?:\(\w+\)|\d+\$)?[sd@](?=[^\W\d_])",
    r"(?:[\\§^|%]\w{1,9}?|[$@#&~][a-z\d]{1,2})(?<=[a-z\d])(?=[A-ZÀ-Ý][a-zà-ÿ])",
)
"""Each ends in a letter or a digit, and would make one word with the next. The last is any such."""
_MARKUP = re.compile(
    rf"""(?!{_WORD})</?[A-Za-z]\w*(?: [\w-]+=(?:"[^"\s<>]*"|'[^'\s<>]*'))* ?/?>"""
    rf"|{_PHRASE_PAIRED}|{_PHRASE_ALONE}|{'|'.join(_CODES)}"
    r"|\\[Nnrt]|\*+|(?<![^\W_])_++|(?<!_)_++(?!\w)"
)


def blanked(text: str) -> str:
    """With spaces for emphasis, a written `\\n`, codes and simple tags. No word moves."""
    return _MARKUP.sub(lambda found: " " * len(found[0]), text)


def without_tags(text: Passage, language: str | None = None) -> Passage:
    """As a browser would show it, except that a tag never makes one word of two."""
    text = text.sub(_TOUCHING, lambda tags: _spacing(tags) or GAP).sub(_TAGS, _spacing)
    return with_whole_words(_rejoined(text.unescaped(), _GAP, language))


def with_whole_words(text: Passage) -> Passage:
    """Without the tags that stand within a word, as in `<u>I</u>ls`. All others stay."""
    return _rejoined(text, _WITHIN_WORD, None) if "<" in text.text or "{" in text.text else text


def without_access_keys(text: Passage, language: str | None) -> Passage:
    """Without the mark of `&Open`, `Sa_ve` or `Sa~ve`. One between two words stays."""
    return _rejoined(text.sub(_FIRST_KEY, ""), _KEY, language)


def without_placeholders(text: Passage, counterpart: Passage) -> Passage:
    """Their names must never be taken for words.

    A translation keeps a placeholder's name. So a word in braces that the other side does not have
    in braces is text, as in `\\emph{Ils}` or in a branch of an ICU message.
    """
    names = set(_BRACED.findall(counterpart.text))

    def is_text(found: str) -> bool:
        word = _BRACED.match(found)
        return bool(word and counterpart.text and word[1] not in names)

    return text.sub(PLACEHOLDER, lambda found: found if is_text(found) else GAP)


def bare_tag(tag: str) -> str:
    """A tag that is never taken for text, and parts words as this one does."""
    return {" ": "<p>", GAP: "<g/>", "": "<g>"}[_spacing(tag)]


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
