"""Files of accepted findings, and the one pronoun that each of their entries names.

An entry of version 2 has an anchor. One of version 1 has none, and its id is shared by every
pronoun of that form under the same English, so its sentences and its line tell them apart.
"""

import collections
import difflib
import os
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tfpronoun.checking import identity
from tfpronoun.checking.findings import FORMAT_VERSION
from tfpronoun.checking.identity import Anchor, Source, bare
from tfpronoun.checking.rules.verdict import Verdict
from tfpronoun.checking.sentences import Sentence, words_of
from tfpronoun.core.errors import InputError
from tfpronoun.core.io import files
from tfpronoun.core.io.manifests import check_version, parse_json
from tfpronoun.core.io.storage import Path
from tfpronoun.core.markup import straightened
from tfpronoun.languages.base import Language
from tfpronoun.languages.words import Words

_REACH = 20
"""A pronoun's noun stands no more sentences before it than these."""


class Entry(NamedTuple):
    """An accepted finding, by the keys of `--format jsonl`. It may have nothing but its id."""

    id: str
    anchor: Anchor | None = None
    file: str = ""
    line: int = 0
    source: str = ""
    target: str = ""
    previous_source: str = ""
    previous_target: str = ""
    antecedent: str = ""


def read_accepted(paths: Iterable[Path]) -> list[Entry]:
    """The entries of all these files."""
    return [entry for path in paths for entry in parse_accepted(files.read_lines(path), path)]


def parse_accepted(lines: Iterable[str], path: Path) -> Iterator[Entry]:
    """Blank lines and comments are skipped."""
    for number, line in enumerate(lines, 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        try:
            stored = parse_json(line)
            check_version(stored.get("format_version", 1), FORMAT_VERSION, path, number)
            own = {key: stored[key] for key in Entry._fields if stored.get(key) is not None}
            if any(type(value) is not (int if k == "line" else str) for k, value in own.items()):
                raise ValueError(line)
            if not {"source", "target", "previous_source", "previous_target"} <= own.keys():
                own.pop("source", None)
            if "anchor" in own:
                own["anchor"] = Anchor.parse(own["anchor"])
            yield Entry(**own)
        except InputError:
            raise
        except (ValueError, TypeError, AttributeError):
            cause = "this is not a finding; copy whole lines from `check --format jsonl`"
            raise InputError(cause, path, number) from None


def mark(
    verdicts: Sequence[Verdict],
    sentences: Sequence[Sentence],
    language: Language,
    entries: Sequence[Entry] = (),
) -> list[Verdict]:
    """The verdicts, each with its id and its anchor, and with whether an entry names it."""
    if not verdicts:
        return []
    source, by_text = Source(sentences), collections.defaultdict(list)
    for sentence in sentences:
        by_text[bare(sentence.source.text)].append(sentence)
    marked, by_id = {}, collections.defaultdict(list)
    for verdict in verdicts:
        place = sentence, word = verdict.sentence, verdict.word
        anchor = str(source.anchor(*place))
        marked[place] = verdict._replace(id=source.id(*place, language), anchor=anchor)
        if entries:
            old = sentence.previous[0], sentence.source.text, sentence.target, word
            for one in (marked[place].id, _first_version_id(*old)):
                by_id[one].append(place)

    name, named = sentences[0].bitext.target.name, set()
    for entry in entries:
        if not (source.has(entry.anchor) if entry.anchor else _may_be_copy(entry.file, name)):
            continue
        if not entry.source:
            places = sorted(by_id[entry.id], key=lambda place: _lines_away(entry, place[0]))
            named.update(places[:1] if entry.line else places)
        elif (found := _place(entry, by_text[bare(entry.source)], source, language)) in marked:
            end = source.numbers[found[0]] + 1
            if _has_same_noun(entry, marked[found], sentences[max(0, end - _REACH) : end]):
                named.add(found)
    return [verdict._replace(is_accepted=place in named) for place, verdict in marked.items()]


def _place(
    entry: Entry, alike: Sequence[Sentence], source: Source, language: Language
) -> tuple[Sentence, int] | None:
    """The entry's pronoun, if it still stands as it was accepted in one of these sentences."""
    before = bare(entry.previous_source)
    alike = [s for s in alike if s.target.text and _is_same(before, bare(s.previous[0]))]
    if not alike:
        return None

    def likeness(sentence: Sentence) -> tuple[int, ...]:
        stored = entry.anchor.neighbours if entry.anchor else ()
        return (
            before == bare(sentence.previous[0]),
            sum(a == b for a, b in zip(stored, source.neighbours(sentence), strict=False)),
            not nouns_changed(sentence),
            -_lines_away(entry, sentence),
        )

    def nouns_changed(sentence: Sentence) -> bool:
        return not identity.nouns_before(sentence, _moved(word, old, sentence), language) <= known

    old = words_of(entry.target, language)
    word = entry.anchor.word if entry.anchor else _first_version_word(entry, old)
    known = {*old.forms, *words_of(entry.previous_target, language).forms}
    sentence = max(alike, key=likeness)
    now = _moved(word, old, sentence)
    is_there = old.at(word) and sentence.target.at(now) == old.at(word)
    return (sentence, now) if is_there and not nouns_changed(sentence) else None


def _is_same(one: str, other: str) -> bool:
    """Of two sentences before a pronoun's. The first of a text has none."""
    return one == other or not one or not other


def _moved(word: int, old: Words, sentence: Sentence) -> int:
    """A word's index after the sentence was edited, or -1 if it is gone."""
    new = sentence.target
    if len(old.forms) == len(new.forms) and old.at(word) == new.at(word):
        return word
    blocks = difflib.SequenceMatcher(None, old.forms, new.forms, False).get_matching_blocks()
    return next((b + word - a for a, b, size in blocks if a <= word < a + size), -1)


def _has_same_noun(entry: Entry, verdict: Verdict, near: Sequence[Sentence]) -> bool:
    """The noun that the model named may stand further back than the entry's sentences."""
    if not entry.antecedent:
        return True
    if entry.anchor and verdict.antecedent:
        return verdict.antecedent.noun == entry.antecedent
    return any(f" {bare(entry.antecedent)} " in f" {bare(one.target.text)} " for one in near)


def _lines_away(entry: Entry, sentence: Sentence) -> int:
    ends = sentence.passage.starts[0], sentence.passage.starts[-1]
    first, last = map(sentence.bitext.target.line, ends)
    return max(first - entry.line, entry.line - last, 0)


def _may_be_copy(path: str, other_path: str) -> bool:
    """Names that differ in a number alone are those of two texts."""
    one, other = (identity.uncopied(os.path.basename(own)) for own in (path, other_path))
    return one == other or identity.unnumbered(one) != identity.unnumbered(other)


def _first_version_word(entry: Entry, words: Words) -> int:
    texts = entry.previous_source, entry.source
    indices = range(len(words.forms))
    return next((k for k in indices if _first_version_id(*texts, words, k) == entry.id), -1)


def _first_version_id(previous_source: str, source: str, target: Words, word: int) -> str:
    """It counts the earlier words of the same form; below zero if they touch markup."""

    def touches_markup(index: int) -> bool:
        text, (start, end) = target.text, target.spans[index]
        return text.endswith(("_", "\\n", "\\r", "\\t"), 0, start) or text.startswith("_", end)

    form, touches = target.at(word), touches_markup(word)
    count = sum(target.at(k) == form and touches_markup(k) == touches for k in range(word))
    texts = (" ".join(straightened(text).split()) for text in (previous_source, source, form))
    return identity.digest(*texts, -1 - count if touches else count)[:16]
