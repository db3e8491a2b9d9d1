"""XML, parsed by lxml, with the place of each element in the file, which lxml does not give."""

import html
import re
from typing import NamedTuple

from lxml import etree

from tfpronoun.checking.formats import inline, passage
from tfpronoun.checking.formats.original import Original
from tfpronoun.checking.formats.passage import Passage
from tfpronoun.core.errors import InputError
from tfpronoun.core.limits import MAX_XML_DEPTH

Element = etree._Element

_TOO_DEEP = f"elements are nested over {MAX_XML_DEPTH} deep"
_HIDDEN = r"<!--.*?-->|<\?.*?\?>"
_CDATA = r"<!\[CDATA\[.*?\]\]>"
_MARKUP = re.compile(
    rf"""{_HIDDEN}|{_CDATA}|<(?P<kind>[/!]?)(?:[^"'>]++|"[^"]*"|'[^']*')*+>""", re.DOTALL
)
_NOT_TEXT = re.compile(rf"{_HIDDEN}|{_CDATA}|&#?\w+;", re.DOTALL)
# XML forbids them, but tools copy them from Word, where they are hyphens and breaks.
_CONTROL = re.compile(
    r"[\x01-\x08\x0b\x0c\x0e-\x1f]|&#x0*(?:[1-8bcef]|1[0-9a-f]);|&#0*(?:[1-8]|1[124-9]|2\d|3[01]);",
    re.IGNORECASE,
)
_OWN_DTD = re.compile(
    rf"""(?:[\s\ufeff]|{_HIDDEN})*+(<!DOCTYPE)(?:[^"'>\[]|"[^"]*"|'[^']*')*+\[""", re.DOTALL
)


class Span(NamedTuple):
    """From the start of an element's first tag to the end of its last."""

    start: int
    content_start: int
    content_end: int
    end: int


class Tree:
    """A parsed file: its `root`, and the `spans` of its elements."""

    def __init__(self, original: Original) -> None:
        self._original = original
        self.root = _parse(original)
        # The file is well-formed, so its start tags come in the order of its elements.
        self.spans = dict(zip(self.root.iter(etree.Element), _spans(original), strict=True))

    def text(self, start: int, end: int) -> Passage:
        """Between two tags."""
        parts, done = [], start
        for found in _NOT_TEXT.finditer(self._original.text, start, end):
            parts.append(Passage.of(self._original, done, found.start()))
            if found[0].startswith("&"):
                read = inline.GAP if _CONTROL.match(found[0]) else html.unescape(found[0])
                parts.append(Passage.standing_for(*found.span(), read))
            elif found[0].startswith(opening := "<![CDATA["):
                inner = (found.start() + len(opening), found.end() - len("]]>"))
                parts.append(Passage.of(self._original, *inner))
            done = found.end()
        return passage.concatenate([*parts, Passage.of(self._original, done, end)])

    def error(self, cause: str, element: Element) -> InputError:
        """One that names the element's line."""
        return self._original.error(cause, self.spans[element].start)


def name(element: Element) -> str:
    """Without its namespace."""
    return element.tag.rpartition("}")[2]


def attributes(element: Element) -> dict[str, str]:
    """By their names without a namespace: each tool has its own."""
    return {str(key).rpartition("}")[2]: str(value) for key, value in element.items()}


def _parse(original: Original) -> Element:
    if own := _OWN_DTD.match(original.text):
        cause = "it declares entities of its own, which are not read; remove its DOCTYPE"
        raise original.error(cause, own.start(1))
    # An embedded file is huge. With no entities, the limits on a file's size and depth suffice.
    parser = etree.XMLParser(
        encoding="utf-8", resolve_entities=False, no_network=True, huge_tree=True, collect_ids=False
    )
    text = "\n".join(original.text[start:end] for start, end in original.lines).lstrip("\ufeff")
    skipped = text[: len(text) - len(text.lstrip())]  # A declaration must come first.
    try:
        return etree.fromstring(_CONTROL.sub(" ", text).lstrip().encode(errors="replace"), parser)
    except etree.XMLSyntaxError as error:
        detail = re.sub(r",? (use XML_PARSE_HUGE|line \d+, column).*", "", str(error.msg))
        line = (error.lineno or 1) + skipped.count("\n")
        cause = f"not well-formed XML ({detail.strip()}); correct it, or export it again"
        is_deep = detail.startswith("Excessive depth")
        raise InputError(_TOO_DEEP if is_deep else cause, original.name, line) from None


def _spans(original: Original) -> list[Span]:
    spans: list[Span] = []
    open_ones: list[int] = []
    for tag in _MARKUP.finditer(original.text):
        if tag["kind"] == "":
            spans.append(Span(tag.start(), tag.end(), tag.end(), tag.end()))
            if not tag[0].endswith("/>"):
                open_ones.append(len(spans) - 1)
            if len(open_ones) > MAX_XML_DEPTH:
                raise original.error(_TOO_DEEP, tag.start())
        elif tag["kind"] == "/":
            index = open_ones.pop()
            spans[index] = spans[index]._replace(content_end=tag.start(), end=tag.end())
    return spans
