"""Tells from a table's header which columns hold the source and the translation."""

import re
from typing import NamedTuple

from tfpronoun.languages import LANGUAGES, base_language

_SOURCE = "source sources src original originale quelle ausgangstext quelltext origen fuente msgid"
_TARGET = """target targets tgt trg translation translations translated cible traduction ziel
    zieltext übersetzung destino traducción traduzione msgstr"""
_FILLERS = "text texte texto testo sentence sentences segment string"
_NAMES = {
    "en": "english anglais englisch inglés inglese",
    "fr": "french français francais französisch francés francese",
    "de": "german allemand deutsch alemán tedesco",
    "es": "spanish espagnol spanisch español spagnolo",
    "it": "italian italien italienisch italiano",
}
_REGION = re.compile(r"(?<=^[a-z]{2})[-_][a-z]{2}$|(?<=[ (][a-z]{2})-[a-z]{2}\b")


class Heading(NamedTuple):
    """What a cell of a header says of its column."""

    column: int
    side: int | None
    """0 for the source, 1 for the target."""
    language: str | None


def headings(cells: list[str]) -> list[Heading]:
    """Two or more, the source first and then its translations; or none if this is no header."""
    named = [heading for n, cell in enumerate(cells) if (heading := _heading(n, cell))]
    if {0, 1} <= {heading.side for heading in named}:
        named = [heading for heading in named if heading.side is not None]
    # `English` beside `Anglais` is a word and its translation.
    if len({heading[1:] for heading in named}) < 2:
        return []
    return sorted(named, key=lambda heading: 0.5 if heading.side is None else heading.side)


def _heading(column: int, cell: str) -> Heading | None:
    text = _REGION.sub("", cell.lower()) if len(cell) < 60 else ""
    side, language = None, None
    for bracket, word in re.findall(r"(\()?([^\W_]+|[.?!])(?:(?(1)[^()]*\)))", text):
        names = (code for code, own in _NAMES.items() if word in own.split())
        if word in _SOURCE.split() or word in _TARGET.split():
            side = int(word in _TARGET.split())
        elif (code := next(names, base_language(word))) in LANGUAGES:
            language = language or code
        elif word not in _FILLERS.split() and not bracket:
            return None
    return None if side is None and language is None else Heading(column, side, language)
