"""XLIFF 1.2 and 2.x. Each `<file>` is a document."""

import dataclasses
import itertools
import re
from collections.abc import Container, Iterator

from lxml import etree

from tfpronoun.checking.formats import inline, passage, units, xliff_marks
from tfpronoun.checking.formats.bitext import Bitext, Mark, Pair, Skip
from tfpronoun.checking.formats.original import Original
from tfpronoun.checking.formats.passage import Passage
from tfpronoun.checking.formats.xml_tree import Element, Tree, name
from tfpronoun.languages import base_language

_Languages = tuple[str | None, str | None]

_MARKERS = {"bx", "ex", "sc", "ec", "sm", "em"}
"""Each is empty, and marks where formatting or an annotation starts or ends."""
_CODES = {"bpt", "ept", "it", "ut"}
"""These hold the original's tags, and no text."""
_STAND_ALONE = {"x", "ph", "cp", "ch"}
"""A variable, a picture or a line break: it parts the words on either side."""


def matches(original: Original) -> bool:
    """Any XML does, so that another kind is refused by its name."""
    is_named = re.fullmatch(r"\.\w*xli?ff?", original.suffix) is not None
    start = re.match(r"<\?xml|(<!.*>\s*)?<(\w+:)?xliff", original.head[:4096], re.DOTALL)
    return is_named or start is not None


def read(original: Original) -> Bitext:
    """Pairs the source and the target of each segment."""
    tree = Tree(original)
    if name(tree.root) != "xliff":
        raise tree.error(f"this is <{name(tree.root)}>, not XLIFF; export it as that", tree.root)
    files = tree.root.findall("{*}file")
    languages = _languages(tree, files)
    documents, marks, locked = [], [], []
    for file in files:
        own = list(file.iter("{*}trans-unit", "{*}unit"))
        marks += [(tree.spans[unit].start, Mark(unit=unit.get("id"))) for unit in own]
        locked += [span for unit in own for span in xliff_marks.locked(tree, unit)]
        documents.append(_document(tree, own, languages))
        if embedded := [pair for unit in own for pair in _embedded(tree, unit, languages)]:
            documents.append(units.unordered(embedded))
    pairs = [pair for document in documents for pair in document]
    if any(source.text for source, _ in pairs) and not any(target.text for _, target in pairs):
        raise tree.error("no unit has a <target>; give the translated file", tree.root)
    documents = units.with_doubts(documents)
    return Bitext(original.name, original, documents, marks, languages, locked, part="unit")


def _languages(tree: Tree, files: list[Element]) -> _Languages:
    stated = [tree.root.get("srcLang"), tree.root.get("trgLang")]
    for file in files:
        for side, key in enumerate(("source-language", "target-language")):
            own = file.get(key)
            if own and (first := stated[side]) and base_language(own) != base_language(first):
                raise tree.error(f"its {key} is {own}, after {first}; check one at a time", file)
            stated[side] = stated[side] or own
    return stated[0], stated[1]


def _document(tree: Tree, own: list[Element], languages: _Languages) -> list[Pair]:
    """A catalogue of a program's messages names them, or says which of its files each is from."""
    segments = [list(_pairs(tree, unit, languages)) for unit in own]
    is_running = not xliff_marks.is_catalogue(own)
    is_running &= units.is_running_text(list(itertools.chain(*segments)))
    document: list[Pair] = []
    before: set[str] = set()
    for files, pairs in zip(map(xliff_marks.source_files, own), segments, strict=True):
        is_unrelated = bool(files and before) and files.isdisjoint(before)
        for pair in pairs[:1]:
            pairs[0] = dataclasses.replace(pair, is_unrelated=is_unrelated, is_in_order=is_running)
        document += pairs
        before = files
    return document


def _pairs(tree: Tree, unit: Element, languages: _Languages) -> Iterator[Pair]:
    """Only a unit's own children count: `alt-trans` and `matches` hold other translations."""
    is_translatable = xliff_marks.is_translatable(unit)
    for holder in xliff_marks.holders(unit):
        is_stale = xliff_marks.is_stale(holder.find("{*}target"))
        for written in _segments(tree, holder):
            source, target = _read(*written, languages)
            skip = Skip.UNTRANSLATED if not target.text else Skip.STALE if is_stale else None
            if is_translatable and name(holder) != "ignorable":
                yield Pair(source, target, skip)
            elif target.text not in ("", source.text):  # Else it is code, or a name.
                yield Pair(source, target, skip, is_aside=True)


def _segments(tree: Tree, holder: Element) -> Iterator[tuple[Passage, Passage]]:
    source, target = holder.find("{*}source"), holder.find("{*}target")
    sources = xliff_marks.segment_marks(holder.find("{*}seg-source"))
    targets = xliff_marks.segment_marks(target)
    if sources and targets and targets.keys() <= sources.keys():
        rest = _text(tree, target, without=set(targets.values()))
        has_rest = any(map(str.isalpha, inline.without_tags(rest).text))
        if not has_rest or len(targets) == len(sources):
            yield from ((_text(tree, sources[k]), _text(tree, targets.get(k))) for k in sources)
            yield from [(Passage(), rest)] * has_rest
            return
    yield _text(tree, source), _text(tree, target)


def _embedded(tree: Tree, unit: Element, languages: _Languages) -> Iterator[Pair]:
    """The texts within XLIFF 1.2's tags, such as a picture's description or a footnote."""
    sources, targets = (
        [sub for sub in unit.iterfind(f"{{*}}{side}//{{*}}sub") if _is_in_code(sub)]
        for side in ("source", "target")
    )
    skip = Skip.STALE if xliff_marks.is_stale(unit.find("{*}target")) else None
    for n, target in enumerate(targets):
        source = sources[n] if len(sources) == len(targets) else None
        texts = _read(_text(tree, source), _text(tree, target), languages)
        yield Pair(*texts, Skip.NO_SOURCE if source is None else skip, is_aside=source is None)


def _is_in_code(element: Element) -> bool:
    """HTML has a `sub` too."""
    return name(next(element.iterancestors())) in _CODES | _STAND_ALONE


def _read(source: Passage, target: Passage, languages: _Languages) -> tuple[Passage, Passage]:
    source, target = (
        inline.cleaned(inline.without_access_keys(inline.without_tags(text, code), code))
        for text, code in ((source, languages[0] or "en"), (target, languages[1]))
    )
    return source, target


def _text(tree: Tree, element: Element | None, without: Container[Element] = ()) -> Passage:
    return Passage() if element is None else passage.concatenate(_parts(tree, element, without))


def _parts(tree: Tree, element: Element, without: Container[Element]) -> Iterator[Passage]:
    """Markup is given as a bare tag, so that it reads the same whether or not it is escaped."""
    done = tree.spans[element].content_start
    for child in element.iterchildren(etree.Element):
        span, kind = tree.spans[child], name(child)
        yield tree.text(done, span.start)
        if child.get("ctype") == "lb" or child.get("subType") == "xlf:lb":
            yield Passage.standing_for(span.start, span.end, " ")
        elif kind in _STAND_ALONE:
            yield Passage.standing_for(span.start, span.end, inline.GAP)
        elif kind in _CODES:
            yield Passage.standing_for(span.start, span.end, inline.bare_tag(child.text or ""))
        elif not (child in without or xliff_marks.is_deleted(child)):
            is_empty = span.content_start == span.end and kind not in _MARKERS
            tag = inline.bare_tag(f"<{kind}/>" if is_empty else f"<{kind}>")
            yield Passage.standing_for(span.start, span.content_start, tag)
            yield from _parts(tree, child, without)
            yield Passage.standing_for(span.content_end, span.end, tag)
        done = span.end
    yield tree.text(done, tree.spans[element].content_end)
