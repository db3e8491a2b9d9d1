"""The table of formats. It tells from their content how a source and its translation are read."""

from collections.abc import Callable
from typing import NamedTuple

from tfpronoun.checking.formats import plain, po, subtitles, table, unread, xliff
from tfpronoun.checking.formats.bitext import Bitext, Note
from tfpronoun.checking.formats.original import Original
from tfpronoun.core.errors import InputError
from tfpronoun.core.io.storage import Path


class Format(NamedTuple):
    """A kind of document. `read` takes the source and the target, or the one bilingual file."""

    name: str
    matches: Callable[[Original], bool]
    read: Callable[..., Bitext]
    is_bilingual: bool = False
    takes_doc_ids: bool = False
    suffixes: tuple[str, ...] = ()
    """Those by which its files are known in a folder."""


_XLIFF = (".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff", ".txlf")
TABLE = Format("a table", table.matches, table.read, is_bilingual=True, suffixes=table.SUFFIXES)
FORMATS = (  # The first that matches is taken.
    Format("XLIFF", xliff.matches, xliff.read, is_bilingual=True, suffixes=_XLIFF),
    Format("PO", po.matches, po.read, is_bilingual=True, suffixes=(".po",)),
    Format(
        "subtitles", subtitles.matches, subtitles.read, suffixes=(".srt", ".vtt", ".ass", ".ssa")
    ),
    TABLE,
    Format("text", lambda _: True, plain.read, takes_doc_ids=True, suffixes=(".txt",)),
)


def read(source: Path, target: Path | None = None, doc_ids: Path | None = None) -> Bitext:
    """Opens the files and pairs them."""
    return pair(Original.read(source), None if target is None else Original.read(target), doc_ids)


def pair(source: Original, target: Original | None, doc_ids: Path | None = None) -> Bitext:
    """Reads two files of one format, or a bilingual one as `source`."""
    bitext = _pair(source, target, doc_ids)
    text = "it is not Unicode, and was read as Windows-1252"
    guessed = {one.name: None for one in (source, target) if one and one.is_guessed}
    return bitext._replace(notes=[*(Note("encoding", text, one) for one in guessed), *bitext.notes])


def _pair(source: Original, target: Original | None, doc_ids: Path | None) -> Bitext:
    if target is not None and _is_blank(source) != _is_blank(target):
        empty, other = (source, target) if _is_blank(source) else (target, source)
        raise InputError(f"it has no text, but {other.name} has; check the path", empty.name)
    is_alone = target is None or target.text == source.text
    kind = _format(source, is_alone)
    if doc_ids is not None and not kind.takes_doc_ids:
        raise InputError(f"document ids go with line-parallel text, not with {kind.name}", doc_ids)
    if kind.is_bilingual:
        if not is_alone:
            cause = f"{kind.name} holds the translation too, so give it alone; leave out --target"
            raise InputError(cause, source.name)
        return kind.read(source)
    if target is None:
        cause = f"this is {kind.name}, in one language: {table.NEEDS_BOTH}"
        raise InputError(cause, source.name)
    if (its := _format(target, is_alone)) != kind:
        cause = f"the translation is {its.name}, but the original is {kind.name}"
        raise InputError(f"{cause}; give two files of one kind", target.name)
    return kind.read(source, target, doc_ids) if kind.takes_doc_ids else kind.read(source, target)


def _is_blank(original: Original) -> bool:
    return not original.text.lstrip("\ufeff").strip()


def _format(original: Original, is_alone: bool) -> Format:
    """One of two files is text, whatever tabs and commas it has."""
    unread.refuse_text(original.name, original.head)
    return next(row for row in FORMATS if (is_alone or row is not TABLE) and row.matches(original))
