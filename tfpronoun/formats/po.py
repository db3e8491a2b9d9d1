"""Gettext's PO. polib reads the entries; it gives no offsets, so their strings are found here."""

import re
from collections.abc import Iterator

import polib

from tfpronoun.core.errors import InputError
from tfpronoun.formats import inline, passage
from tfpronoun.formats.bitext import Bitext, Pair, Skip
from tfpronoun.formats.original import Original
from tfpronoun.formats.passage import Passage

_START = re.compile(r'(?:#[^\r\n]*+\s*+)*+(?:msgctxt|msgid)\s+"')
_STRING = re.compile(r'[\s\ufeff]*(msg\w+(?:\[\d+\])?)?\s*"((?:[^"\\]|\\.)*+)"\s*')
_ESCAPE = re.compile(r"(?:\\[0-3][0-7]{2}|\\x[0-9A-Fa-f]{2})+|\\.")
_NOT_A_LINE_END = re.compile("[\r\x0b\x0c\x1c-\x1e\x85\u2028\u2029]")
_ACCESS_KEY = re.compile(r"[_&](?=[^\W\d_])")

_LANGUAGES = ("x-source-language", "language")
_BROKEN = "this is not a line of a PO file; look for a quotation mark too few or too many"

_Strings = dict[str, Passage]
"""An entry's, by their keywords."""


def matches(original: Original) -> bool:
    """By its first entry, or else by its name."""
    return _START.match(original.head) is not None or original.suffix in (".po", ".pot")


def read(original: Original) -> Bitext:
    """Pairs each message with its translation, in the order of the file, which is one document."""
    catalogue = _parse(original)
    fuzzy = {(entry.msgctxt, entry.msgid) for entry in catalogue.fuzzy_entries()}
    pairs = []
    for strings in _entries(original):
        context, message = (strings.get(key) for key in ("msgctxt", "msgid"))
        if message is None or not message.text:  # The header.
            continue
        name = context and polib.unescape(context.text), polib.unescape(message.text)
        for key in (key for key in strings if key.startswith("msgstr")):
            written = message if key == "msgstr[0]" else strings.get("msgid_plural", message)
            source, target = _text(original, written), _text(original, strings[key])
            skip = Skip.UNTRANSLATED if not target.text else Skip.STALE if name in fuzzy else None
            pairs.append(Pair(source, target, skip))
    if not any(pair.target.text for pair in pairs):
        raise InputError("no message is translated; give the translated file", original.name)
    stated = {key.lower(): value for key, value in catalogue.metadata.items()}
    codes = (re.match("[a-z]{2,3}(?![a-z])", stated.get(key, "")) for key in _LANGUAGES)
    source_code, target_code = (code[0] if code else None for code in codes)
    return Bitext(original.name, original, [pairs], languages=(source_code, target_code))


def _parse(original: Original) -> polib.POFile:
    lines = (_NOT_A_LINE_END.sub(" ", original.text[start:end]) for start, end in original.lines)
    try:
        # With a line end it is no file's name, and after a last comment no entry is lost.
        return polib.pofile("\n".join([*lines, "# "]), encoding="utf-8")
    except OSError as error:
        line = re.search(r"\(line (\d+)\)", str(error))
        raise InputError(_BROKEN, original.name, int(line[1]) if line else None) from None


def _entries(original: Original) -> Iterator[_Strings]:
    """Obsolete ones are comments."""
    parts: dict[str, list[Passage]] = {}
    key = ""
    for start, end in original.lines:
        if original.text[start:end].lstrip("\ufeff").strip()[:1] in ("", "#"):
            continue
        if not (found := _STRING.fullmatch(original.text, start, end)):
            raise original.error(_BROKEN, start)
        if found[1] in ("msgctxt", "msgid") and key.startswith("msgstr"):
            yield {name: passage.concatenate(own) for name, own in parts.items()}
            parts = {}
        key = found[1] or key
        parts.setdefault(key, []).append(Passage.of(original, *found.span(2)))
    if parts and not key.startswith("msgstr"):
        raise original.error(
            "the last message has no msgstr; the file is cut off", len(original.text)
        )
    yield {name: passage.concatenate(own) for name, own in parts.items()}


def _text(original: Original, written: Passage) -> Passage:
    def unescape(escape: str) -> str:
        if len(escape) == 2:
            return polib.unescape(escape)
        data = escape.encode().decode("unicode_escape").encode("latin-1")
        return data.decode(original.encoding, "replace")

    text = inline.without_placeholders(inline.without_tags(written.sub(_ESCAPE, unescape)))
    if len(_ACCESS_KEY.findall(text.text)) == 1:  # As in `_Open` or `Sa&ve`.
        text = text.sub(_ACCESS_KEY, "")
    return inline.cleaned(text)
