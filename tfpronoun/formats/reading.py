"""The table of formats. It tells from their content how a source and its translation are read."""

from collections.abc import Callable
from typing import NamedTuple

from tfpronoun.core.errors import InputError
from tfpronoun.formats import plain, subtitles, xliff
from tfpronoun.formats.bitext import Bitext
from tfpronoun.formats.original import Original
from tfpronoun.io.storage import Path


class Format(NamedTuple):
    """A kind of document. `read` takes the source and the target, or the one bilingual file."""

    name: str
    matches: Callable[[Original], bool]
    read: Callable[..., Bitext]
    is_bilingual: bool = False
    takes_doc_ids: bool = False


FORMATS = (  # The first that matches is taken.
    Format("XLIFF", xliff.matches, xliff.read, is_bilingual=True),
    Format("subtitles", subtitles.matches, subtitles.read),
    Format("text", lambda _: True, plain.read, takes_doc_ids=True),
)


def read(source: Path, target: Path | None = None, doc_ids: Path | None = None) -> Bitext:
    """Opens the files and pairs them."""
    return pair(Original.read(source), None if target is None else Original.read(target), doc_ids)


def pair(source: Original, target: Original | None, doc_ids: Path | None = None) -> Bitext:
    """Reads two files of one format, or a bilingual one as `source`."""
    kind = _format(source)
    if doc_ids is not None and not kind.takes_doc_ids:
        raise InputError(f"document ids go with line-parallel text, not with {kind.name}", doc_ids)
    if kind.is_bilingual:
        if target is not None and target.text != source.text:
            cause = f"{kind.name} holds the translation too; leave out --target"
            raise InputError(cause, source.name)
        return kind.read(source)
    if target is None:
        bilingual = " or ".join(row.name for row in FORMATS if row.is_bilingual)
        cause = f"this is {kind.name}, not {bilingual}; give its translation as --target"
        raise InputError(cause, source.name)
    if (other := _format(target)) != kind:
        cause = f"this is {other.name}, but {source.name} is {kind.name}"
        raise InputError(f"{cause}; give two files of one kind", target.name)
    return kind.read(source, target, doc_ids) if kind.takes_doc_ids else kind.read(source, target)


def _format(original: Original) -> Format:
    return next(row for row in FORMATS if row.matches(original))
