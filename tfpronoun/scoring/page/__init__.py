"""`compare --html` for translations: the scores, their tests, and the lines behind them."""

import collections
import pathlib
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from tfpronoun.core import pages
from tfpronoun.evaluation import significance
from tfpronoun.evaluation.page import figures
from tfpronoun.scoring.alignment import Word
from tfpronoun.scoring.apt import NONE, WEIGHTS
from tfpronoun.scoring.sampling import Change, Sampling
from tfpronoun.scoring.scores import TranslationScores
from tfpronoun.scoring.system import APT, FINDINGS, TITLES, System
from tfpronoun.scoring.texts import Text, Texts

KINDS = {
    "finding": "The checker's finding",
    "different": "Differs from the reference",
    "other_noun": "Right for another noun",
    "none_in_hypothesis": "None in the hypothesis",
}


class _Remark(NamedTuple):
    """On one pronoun of a hypothesis."""

    kind: str
    text: str
    span: tuple[int, int] | None


def render(
    scores: Sequence[TranslationScores],
    differences: Sequence[Change],
    systems: Sequence[System],
    texts: Texts,
    sampling: Sampling,
) -> str:
    """The page. It lists each line on which some system has a finding or misses the reference."""
    tags = dict(zip((one.name for one in scores), figures.tags(len(scores)), strict=True))
    estimates = {
        APT: [(x.name, x.apt, x.apt_interval) for x in scores],
        FINDINGS: [(x.name, x.findings_per_100, x.findings_interval) for x in scores],
    }
    sections = []
    for key, rows in estimates.items():
        if known := [x for _, value, interval in rows if interval for x in (value or 0, *interval)]:
            own = [one for one in differences if one.score == key]
            changes = [0, *(x for one in own for x in (one.change, *one.interval))]
            axes = figures.Axis.around(known), figures.Axis.around(changes)
            verdicts = [(one, _verdict(one, tags)) for one in own]
            sections.append((key, TITLES[key], rows, verdicts, *axes))
    task = systems[0].review.task
    return pages.render(
        pathlib.Path(__file__).with_name("translations"),
        data={},
        scores=scores,
        tags=tags,
        sections=sections,
        sampling=sampling,
        level=significance.LEVEL,
        weights=WEIGHTS,
        kinds={k: x for k, x in KINDS.items() if texts.reference or k == "finding"},
        lines=list(_lines(systems, texts)),
        languages=(task.source_language, task.target_language),
        **figures.macros(),
    )


def _verdict(one: Change, tags: dict[str, str]) -> str:
    if one.significant:
        is_better = (one.change > 0) == (one.score == APT)
        return f"{tags[one.second]} is {'better' if is_better else 'worse'} than {tags[one.first]}"
    return "Could be chance" + ", given the number of tests" * (one.p < significance.LEVEL)


def _remarks(system: System) -> dict[int, list[_Remark]]:
    """By line."""
    found = collections.defaultdict(list)
    for one in system.review.findings:
        span = one.column - 1, one.column - 1 + len(one.found)
        noun = f", for {one.antecedent}" if one.antecedent else ""
        found[one.line].append(_Remark("finding", f"{one.found} → {one.suggested}{noun}", span))
    for source, right, word, case, has_other_noun in system.apt.outcomes if system.apt else ():
        if right and case in KINDS:
            text = f"{word.name if word else NONE} where the reference has {right.name}"
            text += ", but right for its own noun" * has_other_noun
            kind = "other_noun" if has_other_noun else case
            found[source.line].append(_Remark(kind, text, (word.start, word.end) if word else None))
    return found


def _lines(systems: Sequence[System], texts: Texts) -> Iterator[dict[str, Any]]:
    remarks, ids = [_remarks(system) for system in systems], texts.doc_ids
    sources: dict[int, list[Word]] = collections.defaultdict(list)
    references: dict[int, list[Word]] = collections.defaultdict(list)
    for one in systems[0].apt.outcomes if systems[0].apt else ():
        sources[one.source.line].append(one.source)
        references[one.source.line] += [one.reference] if one.reference else []

    def shown(text: Text, line: int, spans: Iterable[tuple[int, int] | None]) -> dict[str, Any]:
        has_previous = line > 1 and (not ids or ids[line - 2] == ids[line - 1])
        pieces = _pieces(text.lines[line - 1], filter(None, spans))
        return {"previous": text.lines[line - 2] if has_previous else "", "pieces": pieces}

    def spans(words: Iterable[Word]) -> list[tuple[int, int]]:
        return [(word.start, word.end) for word in words]

    for line in sorted({line for own in remarks for line in own}):
        yield {
            "number": line,
            "document": ids[line - 1] if ids else "",
            "source": shown(texts.source, line, spans(sources[line])),
            "reference": texts.reference and shown(texts.reference, line, spans(references[line])),
            "systems": [
                shown(system.text, line, (remark.span for remark in own.get(line, ())))
                | {"name": system.name, "remarks": own.get(line, ())}
                for system, own in zip(systems, remarks, strict=True)
            ],
        }


def _pieces(text: str, spans: Iterable[tuple[int, int]]) -> list[tuple[str, str]]:
    """The text as pairs: a plain stretch, and the marked word after it."""
    pieces, done = [], 0
    for start, end in sorted(spans):
        if start >= done:
            pieces.append((text[done:start], text[start:end]))
            done = end
    return [*pieces, (text[done:], "")]
