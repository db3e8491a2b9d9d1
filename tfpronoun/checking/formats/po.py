"""Gettext's PO: which translations are current, and which messages are each other's context."""

import re

from tfpronoun.checking.formats import inline, po_entries, units
from tfpronoun.checking.formats.bitext import Bitext, Pair, Skip
from tfpronoun.checking.formats.original import Original
from tfpronoun.checking.formats.passage import Passage
from tfpronoun.checking.formats.po_entries import Entry
from tfpronoun.core.errors import InputError

_START = re.compile(r'(?:#[^\r\n]*+\s*+)*+(?:msgctxt|msgid|domain)\s*"')
_ACCESS_KEY = re.compile(r"(?<!\w)_(?=[^\W\d_])")
_REFERENCE = re.compile(r"(?<!\S)(\u2068.*?\u2069|\S+?)(?::(\d+))*(?!\S)")
_DOCUMENT = re.compile(r"(?i)\.(?:adoc|docbook|html?|md|page|pod|rst|tex|txt|xml)\W?$")
_NEAR = 60
"""Messages that stand more lines apart in their file are about different things."""


def matches(original: Original) -> bool:
    """By its first entry, or else by its name."""
    return _START.match(original.head) is not None or original.suffix in (".po", ".pot")


def read(original: Original) -> Bitext:
    """Pairs each message with its translation, in the order of the file, which is one document."""
    entries = list(po_entries.entries(original))
    messages = [entry for entry in entries if not _is_header(entry)]
    header = next((entry.text("msgstr") for entry in entries if _is_header(entry)), "")
    languages = _language(header, "X-Source-Language"), _language(header, "Language")
    pairs: list[Pair] = []
    before = None
    for entry in messages:
        is_unrelated = before is not None and not _follows(entry, before)
        message, before = entry.strings["msgid"], entry
        for key in (key for key in entry.strings if key.startswith("msgstr")):
            written = message if key == "msgstr[0]" else entry.strings.get("msgid_plural", message)
            source = _text(written, entry.strings[key], languages[0] or "en")
            target = _text(entry.strings[key], written, languages[1])
            stale = Skip.STALE if _is_stale(entry) else None
            skip = stale if target.text else Skip.UNTRANSLATED
            pairs.append(Pair(source, target, skip, is_unrelated=is_unrelated))
    if not any(pair.target.text for pair in pairs):
        raise InputError("no message is translated; give the translated file", original.name)
    if 2 * sum(map(_is_of_program, messages)) > len(messages) or not units.is_running_text(pairs):
        pairs = units.unordered(pairs)
    documents = units.with_doubts([pairs])
    return Bitext(original.name, original, documents, languages=languages, part="message")


def _is_header(entry: Entry) -> bool:
    return not entry.text("msgid") and "msgctxt" not in entry.strings


def _language(header: str, field: str) -> str | None:
    stated = re.search(rf"(?m)^(?i:{field}):[ \t]*([a-z]{{2,3}})(?![a-z])", header)
    return stated[1] if stated else None


def _is_stale(entry: Entry) -> bool:
    """Tools mark machine translations fuzzy too, so only a changed source makes one out of date."""
    if "fuzzy" not in re.split(r"[\s,]+", entry.commented("#,", "#=")):
        return False
    previous = Original("", f'{entry.commented("#|")}\nmsgstr ""')
    try:
        old = next(po_entries.entries(previous))
    except InputError:  # It names no earlier source.
        return False
    return any(
        old.text(key).split() != entry.text(key).split() for key in ("msgid", "msgid_plural")
    )


def _follows(entry: Entry, before: Entry) -> bool:
    """Unless their contexts or their references show that they stand apart."""
    # Some tools number every message in its context.
    if len({re.sub(r"\d+", "", one.text("msgctxt")) for one in (entry, before)}) > 1:
        return False
    places, earlier = _places(entry), _places(before)
    return not (places and earlier) or any(
        abs(line - other) <= _NEAR
        for file in places.keys() & earlier.keys()
        for line in places[file]
        for other in earlier[file]
    )


def _is_of_program(entry: Entry) -> bool:
    """A program's messages stand in the order of its code, which is not how a user meets them."""
    return any(not _DOCUMENT.search(file) for file in _places(entry))


def _places(entry: Entry) -> dict[str, list[int]]:
    places: dict[str, list[int]] = {}
    for file, line in _REFERENCE.findall(entry.commented("#:")):
        places.setdefault(file, []).append(int(line[:9] or 0))
    return places


def _text(written: Passage, counterpart: Passage, language: str | None) -> Passage:
    text = inline.without_placeholders(inline.without_tags(written, language), counterpart)
    if len(_ACCESS_KEY.findall(text.text)) == 1:  # As in `_Open`.
        text = text.sub(_ACCESS_KEY, "")
    return inline.cleaned(inline.without_access_keys(text, language))
