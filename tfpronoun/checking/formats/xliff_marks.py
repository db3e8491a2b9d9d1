"""What an XLIFF file says of its text, by the standard or in the way of Trados, memoQ or Phrase."""

import re
from collections.abc import Iterator, Sequence

from lxml import etree

from tfpronoun.checking.formats.xml_tree import Element, Tree, attributes, name

_CLOSED = {
    "locked": ("true", "locked", "yes"),
    "approved": ("yes",),
    "state": ("signed-off", "final", "reviewed"),
    "conf": ("ApprovedTranslation", "ApprovedSignOff"),
    "status": ("Proofread", "Reviewer1Confirmed"),
}
_MACHINE = ("mt-suggestion", "leveraged-mt")
_KEY = re.compile(r"[^\W\d_]{2,}[._/ ][^\W\d_]{2}|[a-z]{3}[A-Z][a-z]{3}")
"""As `menu.open` and `menuOpen` are."""


def is_deleted(element: Element) -> bool:
    """Whether it is a tracked deletion."""
    own = attributes(element)
    is_marked = own.get("mtype", "").endswith("-deleted") or own.get("tctype") == "del"
    return is_marked or name(element) == "del"


def is_stale(target: Element | None) -> bool:
    """Whether the source has changed since this was its translation, and not a machine's draft."""
    own = {} if target is None else attributes(target)
    return own.get("state") == "needs-translation" and own.get("state-qualifier") not in _MACHINE


def source_files(unit: Element) -> set[str]:
    """The files of the program in which a message stands, as Angular and gettext's tools say."""
    places = unit.findall("{*}context-group/{*}context[@context-type='sourcefile']")
    places += unit.findall("{*}notes/{*}note[@category='location']")
    return {re.sub(r":[\d,]+$", "", (place.text or "").strip()) for place in places}


def is_catalogue(units: Sequence[Element]) -> bool:
    """Whether most are a program's messages, which have keys or name their source files."""
    keys = ("id", "resname", "name")
    messages = [u for u in units if source_files(u) or any(_KEY.search(u.get(k, "")) for k in keys)]
    return 2 * len(messages) > len(units)


def holders(unit: Element) -> list[Element]:
    """The elements of a unit that have a source and a target."""
    return list(unit.iterchildren("{*}segment", "{*}ignorable")) if name(unit) == "unit" else [unit]


def is_translatable(unit: Element) -> bool:
    """The nearest `translate` decides."""
    answers = (element.get("translate") for element in (unit, *unit.iterancestors()))
    return next(filter(None, answers), "yes") != "no"


def segment_marks(element: Element | None) -> dict[str | None, Element]:
    """The segments of an XLIFF 1.2 source or target, by their `mid`."""
    marks = () if element is None else element.iter("{*}mrk")
    return {
        mark.get("mid"): mark
        for mark in marks
        if mark.get("mtype") == "seg" and not any(map(is_deleted, mark.iterancestors("{*}mrk")))
    }


def locked(tree: Tree, unit: Element) -> Iterator[tuple[int, int]]:
    """The stretches of a unit that are locked, signed off or not to be translated."""
    parts = unit.iterchildren("{*}segment", "{*}target")
    closed = [part for part in parts if _is_closed(part)]
    if any(map(_is_closed, (unit, *unit.iterancestors("{*}group", "{*}file")))):
        closed.append(unit)
    marks = segment_marks(unit.find("{*}target"))
    for segment in filter(_is_closed, unit.iterfind("{*}seg-defs/{*}seg")):
        mid = segment.get("id", "").replace(" ", "_x0020_")  # Of a segment that was split.
        if mid in marks or not marks:
            closed.append(marks.get(mid, unit))
    yield from ((tree.spans[element].start, tree.spans[element].end) for element in closed)
    yield from _protected(tree, unit)


def _is_closed(element: Element) -> bool:
    return any(value in _CLOSED.get(key, ()) for key, value in attributes(element).items())


def _protected(tree: Tree, unit: Element) -> Iterator[tuple[int, int]]:
    """The innermost mark decides. One that `<sm>` opens may end in a later segment."""
    rules: dict[object, bool] = {unit: is_translatable(unit)}
    done = tree.spans[unit].start
    for target in (target for holder in holders(unit) for target in holder.iterfind("{*}target")):
        for side, mark in etree.iterwalk(target, ("start", "end"), ("{*}mrk", "{*}sm", "{*}em")):
            at = tree.spans[mark].start if side == "start" else tree.spans[mark].end
            if not next(reversed(rules.values())):
                yield done, at
            done = at
            rule = "no" if mark.get("mtype") == "protected" else mark.get("translate")
            if side == "start" and rule:
                rules[mark.get("id") if name(mark) == "sm" else mark] = rule != "no"
            elif side == "end":
                rules.pop(mark.get("startRef") if name(mark) == "em" else mark, None)
    if not next(reversed(rules.values())):
        yield done, tree.spans[unit].end
