"""XLIFF 1.2 and 2.x. Each `<file>` is a document."""

import re
from collections.abc import Iterator

from lxml import etree

from tfpronoun.formats import passage
from tfpronoun.formats.bitext import Bitext, Mark
from tfpronoun.formats.original import Original
from tfpronoun.formats.passage import Passage
from tfpronoun.formats.xml_tree import Element, Tree, name
from tfpronoun.languages import base_language

_HOLD_TEXT = {"g", "pc", "mrk"}
_STAND_ALONE = {"x", "ph", "cp"}
"""A variable, a picture or a line break: it parts the words on either side."""
_GAP = "\x1f"  # No XML text holds it, and it counts as a space.
_AFTER_ELISION = re.compile(f"(?<=\\w['’]){_GAP}+")
_ESCAPED_TAG = re.compile(r"</?[A-Za-z][^<>]{,200}>")


def matches(original: Original) -> bool:
    """Any XML does, so that another kind is refused by its name."""
    head = original.text[:4096].lstrip("\ufeff").lstrip()
    is_named = re.search(r"\.\w*xli?ff?(\.gz)?$", original.name.lower()) is not None
    return is_named or re.match(r"<\?xml|(<!.*>\s*)?<(\w+:)?xliff", head, re.DOTALL) is not None


def read(original: Original) -> Bitext:
    """Pairs the source and the target of each segment."""
    tree = Tree(original)
    if name(tree.root) != "xliff":
        raise tree.error(f"this is <{name(tree.root)}>, not XLIFF; export it as that", tree.root)
    files = tree.root.findall("{*}file")
    documents, marks = [], []
    for file in files:
        units = list(file.iter("{*}trans-unit", "{*}unit"))
        marks += [(tree.spans[unit].start, Mark(unit=unit.get("id"))) for unit in units]
        segments = (pair for unit in units if _is_translated(unit) for pair in _segments(unit))
        documents.append([(_text(tree, a), _text(tree, b)) for a, b in segments])
    pairs = [pair for document in documents for pair in document]
    if any(source.text for source, _ in pairs) and not any(target.text for _, target in pairs):
        raise tree.error("no unit has a <target>; give the translated file", tree.root)
    locked = [(span.start, span.end) for element, span in tree.spans.items() if _is_locked(element)]
    return Bitext(original.name, original, documents, marks, _languages(tree, files), locked)


def _is_locked(element: Element) -> bool:
    """By the standard's marks, or by those of Trados and memoQ."""
    if name(element) == "mrk":
        return element.get("translate") == "no" or element.get("mtype") == "protected"
    holders = [element, *element.iterfind(".//{*}seg")] if name(element) == "trans-unit" else []
    return any(
        etree.QName(key).localname == "locked" and value in ("true", "locked")
        for holder in holders
        for key, value in holder.attrib.items()
    )


def _languages(tree: Tree, files: list[Element]) -> tuple[str | None, str | None]:
    stated = [tree.root.get("srcLang"), tree.root.get("trgLang")]
    for file in files:
        for side, key in enumerate(("source-language", "target-language")):
            own = file.get(key)
            if own and (first := stated[side]) and base_language(own) != base_language(first):
                raise tree.error(f"its {key} is {own}, after {first}; check one at a time", file)
            stated[side] = stated[side] or own
    return stated[0], stated[1]


def _is_translated(unit: Element) -> bool:
    answers = (element.get("translate") for element in (unit, *unit.iterancestors()))
    return next(filter(None, answers), "yes") != "no"


def _segments(unit: Element) -> Iterator[tuple[Element | None, Element | None]]:
    """Only a unit's own children count: `alt-trans` and `matches` hold other translations."""
    for holder in unit.findall("{*}segment") if name(unit) == "unit" else [unit]:
        source, target = holder.find("{*}source"), holder.find("{*}target")
        sources, targets = _marked(holder.find("{*}seg-source")), _marked(target)
        if sources and sources.keys() == targets.keys():
            yield from ((sources[key], targets[key]) for key in sources)
        else:
            yield source, target


def _marked(element: Element | None) -> dict[str | None, Element]:
    marks = () if element is None else element.iter("{*}mrk")
    return {mark.get("mid"): mark for mark in marks if mark.get("mtype") == "seg"}


def _text(tree: Tree, element: Element | None) -> Passage:
    if element is None:
        return Passage()
    text = passage.concatenate(_parts(tree, element)).sub(_ESCAPED_TAG, _spacing).unescaped()
    return text.sub(_AFTER_ELISION, "").cleaned()


def _spacing(tag: str) -> str:
    return " " if re.match(r"</?(br|p|div|li|td)\b", tag, re.IGNORECASE) else ""


def _parts(tree: Tree, element: Element) -> Iterator[Passage]:
    done = tree.spans[element].content_start
    for child in element.iterchildren(etree.Element):
        span = tree.spans[child]
        yield tree.text(done, span.start)
        if name(child) in _STAND_ALONE:
            yield Passage.standing_for(span.start, span.end, _GAP)
        elif name(child) in _HOLD_TEXT and child.get("mtype") != "x-sdl-deleted":
            yield from _parts(tree, child)
        done = span.end
    yield tree.text(done, tree.spans[element].content_end)
