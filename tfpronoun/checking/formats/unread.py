"""The kinds of file that are not read. Each is refused by its name, with a way to convert it."""

import os
import re

from tfpronoun.core.errors import InputError

_AS_SRT = "save it as SRT, as Subtitle Edit can"
_AS_CSV = "save the sheet as CSV, with the source and the translation in two columns"
_AS_TEXT = "export it from your translation tool as XLIFF, or save each language as plain text"
_AS_XLIFF = "export it from your translation tool as XLIFF"
_XML = r"(?:<[?!](?:[^>]*+)>\s*)*+<(?:\w+:)?"

_TEXTS = (
    (rf"{_XML}tmx\b", "a TMX translation memory", f"{_AS_XLIFF}, or as a table of two columns"),
    (rf"{_XML}tt\b[^>]*ttml", "a TTML subtitle file", _AS_SRT),
    (rf"{_XML}TS\b", "a Qt Linguist file", "convert it to XLIFF with Qt's lconvert"),
    (rf"(?=<\?xml){_XML}(?:resources|plist)\b", "an app's resource file", _AS_XLIFF),
    (rf"{_XML}Workbook\b", "an Excel workbook", _AS_CSV),
    (rf"{_XML}(?:wordDocument\b|document\b[^>]*opendocument)", "an office document", _AS_TEXT),
    (r"(?i:<sami>)", "a SAMI subtitle file", _AS_SRT),
    (r"\d+:\d\d:\d\d\.\d+,\d+:\d\d:\d\d\.\d+[ \t]*[\r\n]", "an SBV subtitle file", _AS_SRT),
    (r"\[INFORMATION\]", "a SubViewer subtitle file", _AS_SRT),
    (r"\{\d+\}\{\d+\}.*[\r\n]+\{\d+\}\{", "a MicroDVD subtitle file", _AS_SRT),
    (r"\{\\rtf", "an RTF document", _AS_TEXT),
)
_OFFICE = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_BY_SUFFIX = (
    (r"xl[st][xmb]?", "an Excel workbook", _AS_CSV),
    (r"ods|numbers", "a spreadsheet", _AS_CSV),
    (r"do[ct][xm]?", "a Word document", _AS_TEXT),
    (r"pptx?", "a PowerPoint presentation", _AS_TEXT),
    (r"od[tp]|pages", "an office document", _AS_TEXT),
    (r"sdl[pr]px|mqxlz|mqout|xlz|zip", "a package of files", "unpack it, and give those within"),
)


def refuse_binary(name: str, data: bytes) -> None:
    """Office files are all archives, so their names tell them apart."""
    if data.startswith(b"%PDF-"):
        raise InputError(f"this is a PDF; {_AS_TEXT}", name)
    if data.startswith((b"\xde\x12\x04\x95", b"\x95\x04\x12\xde")):
        raise InputError("this is a compiled MO catalogue; make a PO file with msgunfmt", name)
    suffix = os.path.splitext(name)[1][1:].lower()
    for pattern, kind, advice in _BY_SUFFIX if data.startswith(_OFFICE) else ():
        if re.fullmatch(pattern, suffix):
            raise InputError(f"this is {kind}, which is not read; {advice}", name)


def refuse_text(name: str, head: str) -> None:
    """By how the file starts, whatever its name."""
    for pattern, kind, advice in _TEXTS:
        if re.match(pattern, head):
            raise InputError(f"this is {kind}, which is not read; {advice}", name)
