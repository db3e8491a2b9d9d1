"""Tells from their content what kind of files a source and its translation are."""

from tfpronoun.core.errors import InputError
from tfpronoun.formats import cues, plain, subtitles, xliff
from tfpronoun.formats.bitext import Bitext
from tfpronoun.formats.original import Original
from tfpronoun.io.storage import Path


def read(source: Path, target: Path | None = None, doc_ids: Path | None = None) -> Bitext:
    return pair(Original.read(source), None if target is None else Original.read(target), doc_ids)


def pair(source: Original, target: Original | None, doc_ids: Path | None = None) -> Bitext:
    kind = _kind(source)
    if doc_ids is not None and kind != "text":
        raise InputError(f"document ids go with line-parallel text, not with {kind}", doc_ids)
    if kind == "XLIFF":
        if target is not None and target.text != source.text:
            raise InputError("XLIFF holds the translation too; leave out --target", source.name)
        return xliff.read(source)
    if target is None:
        raise InputError(
            f"this is {kind}, not XLIFF; give its translation as --target", source.name
        )
    if (other := _kind(target)) != kind:
        cause = f"this is {other}, but {source.name} is {kind}; give two files of one kind"
        raise InputError(cause, target.name)
    return plain.read(source, target, doc_ids) if kind == "text" else subtitles.read(source, target)


def _kind(original: Original) -> str:
    if original.text[:100].lstrip("\ufeff").lstrip().startswith("[Script Info]"):
        raise InputError("these are SubStation subtitles; save them as SRT", original.name)
    return "XLIFF" if xliff.is_xml(original) else "subtitles" if cues.kind(original) else "text"
