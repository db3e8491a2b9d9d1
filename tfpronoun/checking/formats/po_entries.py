"""The syntax of gettext's PO, as `msgfmt` reads it, with the place of each string in the file."""

import dataclasses
import re
from collections.abc import Iterator

from tfpronoun.checking.formats import passage
from tfpronoun.checking.formats.original import Original
from tfpronoun.checking.formats.passage import Passage

_JOINED_LINE = r"\\\r?\n"
_KEYWORD = "(?:{})".format(
    "|".join(
        f"(?:{_JOINED_LINE})*".join(word)
        for word in ("msgctxt", "msgid_plural", "msgid", "msgstr", "domain")
    )
)
_NO_TOKEN = rf'(?!\s*+(?:{_KEYWORD}[\s\[\]\d]*+)?"|#)'
"""A comment goes on after a backslash or a lone CR, but never swallows a message."""
_TOKEN = re.compile(
    rf"(?:[\s\ufeff]|{_JOINED_LINE})++"
    rf"|(?P<comment>#(?:(?:{_JOINED_LINE}|\r(?![\r\n])){_NO_TOKEN}|[^\r\n])*+)"
    rf"|(?P<keyword>{_KEYWORD}(?:\s*\[\s*\d+\s*\])?)"
    rf'|"(?P<string>(?:[^"\\\n]|{_JOINED_LINE}|\\.)*+)"'
)
_ESCAPE = re.compile(rf"{_JOINED_LINE}|(?:\\[0-7]{{1,3}}|\\x[0-9A-Fa-f]+)+|\\.")
_BYTES = re.compile("[\udc80-\udcff]+")
"""Those of one letter may be escaped in two strings."""
_CONTROLS = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
_FOLLOWS = {
    "": ("domain", "msgctxt", "msgid"),
    "domain": ("domain", "msgctxt", "msgid"),
    "msgctxt": ("msgid",),
    "msgid": ("msgid_plural", "msgstr"),
    "msgid_plural": ("msgstr",),
    "msgstr": ("msgstr",),
}
_BROKEN = "this is not a line of a PO file; look for a quotation mark too few or too many"


@dataclasses.dataclass
class Entry:
    """A message with its translations."""

    comments: list[str]
    strings: dict[str, Passage]
    """By their keywords, such as `msgid` and `msgstr[1]`, with their escapes read."""

    def text(self, keyword: str) -> str:
        """That of one string, or nothing if the entry lacks it."""
        return self.strings.get(keyword, Passage()).text

    def commented(self, *marks: str) -> str:
        """What the comments of these kinds say, such as `#:` for references."""
        return "\n".join(line[2:] for line in self.comments if line.startswith(marks))


def entries(original: Original) -> Iterator[Entry]:
    """The entries in the file's order, without the obsolete ones."""
    comments: list[str] = []
    parts: dict[str, list[Passage]] = {}
    own, key = comments, ""
    for token in _tokens(original):
        if token["comment"]:
            # The comments before an obsolete entry are its own.
            comments = [] if token[0].startswith("#~") else [*comments, token[0]]
        elif token["keyword"]:
            keyword = re.sub(r"[\s\\]", "", token[0])
            if key.startswith("msgstr") and keyword in _FOLLOWS[""]:
                yield _entry(original, own, parts)
                parts, key = {}, ""
            is_due = keyword.partition("[")[0] in _FOLLOWS[key.partition("[")[0]]
            if not is_due or (keyword in parts and keyword != "domain"):
                cause = f"{keyword} is out of place; each message needs one msgid, then its msgstr"
                raise original.error(cause, token.start())
            if key in ("", "domain"):
                own, comments = comments, []
            parts[key := keyword] = []
        elif key:
            parts[key].append(Passage.of(original, *token.span("string")))
        else:
            raise original.error(_BROKEN, token.start())
    if key.startswith("msgstr") and parts[key]:
        yield _entry(original, own, parts)
    elif key not in ("", "domain"):
        cause = "the last message has no msgstr; the file is cut off"
        raise original.error(cause, len(original.text))


def _tokens(original: Original) -> Iterator[re.Match[str]]:
    at = 0
    while at < len(original.text):
        if not (token := _TOKEN.match(original.text, at)):
            raise original.error(_BROKEN, at)
        if token.lastgroup:
            yield token
        at = token.end()


def _entry(original: Original, comments: list[str], parts: dict[str, list[Passage]]) -> Entry:
    def unescape(escape: str) -> str:
        if escape[1] in "\r\n":
            return ""
        if not re.match(r"\\([0-7]|x.)", escape):
            return _CONTROLS.get(escape[1], escape[1])
        codes = [int(c[1:], 16) if c[0] == "x" else int(c, 8) for c in escape.split("\\")[1:]]
        return bytes(code % 256 for code in codes).decode("ascii", "surrogateescape")

    def decode(run: str) -> str:
        return run.encode("ascii", "surrogateescape").decode(original.encoding, "replace")

    strings = {
        key: passage.concatenate(part.sub(_ESCAPE, unescape) for part in own).sub(_BYTES, decode)
        for key, own in parts.items()
    }
    return Entry(comments, strings)
