"""The scores of translations as text for a person and as JSON for a program."""

import dataclasses
from typing import Any

from tfpronoun.checking.summary import counted
from tfpronoun.checking.unchecked import REASONS
from tfpronoun.evaluation.report import bracketed, table
from tfpronoun.scoring.apt import WEIGHTS
from tfpronoun.scoring.comparison import TranslationComparison
from tfpronoun.scoring.sampling import Change
from tfpronoun.scoring.scores import TranslationScores
from tfpronoun.scoring.system import APT, FINDINGS, TITLES

_OF_APT = ("apt", "apt_interval", "cases", "other_noun", "confusion")


def as_text(scores: TranslationScores) -> str:
    """The scores with their 95% intervals, what they rest on, and APT's tables."""
    findings = _figure(scores.findings_per_100, scores.findings_interval)
    lines = [
        f"{TITLES[FINDINGS]} {findings} (lower is better): "
        f"{len(scores.findings):,} in {counted(scores.checked, 'checked pronoun')}"
    ]
    if scores.unchecked:
        each = ", ".join(f"{count:,} {REASONS[key]}" for key, count in scores.unchecked.items())
        lines.append(f"pronouns not checked: {each}")
    if scores.unchecked_lines:
        count = scores.unchecked_lines
        lines.append(f"lines untranslated, too long or in another language: {count:,}")
    sections = []
    if scores.cases and scores.confusion:
        total = counted(scores.source_pronouns, "source pronoun")
        lines.insert(0, f"APT {_figure(scores.apt, scores.apt_interval)} of {total}")
        sections = [_cases(scores.cases, scores.other_noun), _confusion(scores.confusion)]
    return "\n\n".join(["\n".join(lines), *sections, scores.signature])


def as_json(scores: TranslationScores) -> dict[str, Any]:
    """docs/reference/reports.md lists the keys. Those of APT are there only with a reference."""
    fields = vars(scores) | {"findings": len(scores.findings)}
    return {key: x for key, x in fields.items() if scores.cases or key not in _OF_APT}


def comparison_as_text(comparison: TranslationComparison) -> str:
    """A table of the systems, and one of the differences in each score."""
    drawn, first = comparison.drawn, comparison.systems[0]
    headline = (
        f"{first.task}: {counted(first.source_pronouns, 'source pronoun')}; "
        f"{counted(len(drawn.members), drawn.unit)} with pronouns, "
        f"resampled {drawn.samples:,} times"
    )
    rows = [_row(system) for system in comparison.systems]
    sections = [headline, table([list(rows[0]), *(list(row.values()) for row in rows)])]
    for key, title in TITLES.items():
        if own := [_change(one) for one in comparison.differences if one.score == key]:
            sections.append(table([[title, "change [95%]", "p", "adjusted", "significant"], *own]))
    return "\n\n".join([*sections, first.signature])


def comparison_as_json(comparison: TranslationComparison) -> dict[str, Any]:
    """docs/reference/reports.md lists the keys."""
    first = comparison.systems[0]
    return {
        "task": first.task,
        "signature": first.signature,
        **comparison.sampling,
        "systems": [as_json(system) for system in comparison.systems],
        "differences": [
            dataclasses.asdict(one) | {"significant": one.significant}
            for one in comparison.differences
        ],
    }


def _figure(value: float | None, interval: tuple[float, float] | None) -> str:
    return "n/a" if value is None or interval is None else bracketed(value, interval, ".2f")


def _cases(cases: dict[str, int], other_noun: int | None) -> str:
    rows = [[key.replace("_", " "), f"{WEIGHTS[key]:g}", str(n)] for key, n in cases.items()]
    note = (
        "This model finds no antecedents, so it cannot tell which different pronouns are right."
        if other_noun is None
        else f"Right for a noun of another gender: {other_noun} of {cases['different']} different."
    )
    return f"{table([['case', 'weight', 'pronouns'], *rows])}\n{note}"


def _confusion(confusion: dict[str, dict[str, int]]) -> str:
    rows = [[name, *map(str, row.values())] for name, row in confusion.items()]
    title = "Confusion matrix (the reference in rows, the hypothesis in columns)"
    return f"{title}\n{table([['', *next(iter(confusion.values()))], *rows])}"


def _row(scores: TranslationScores) -> dict[str, str]:
    row = {"system": scores.name}
    if scores.cases:
        row[f"{TITLES[APT]} [95%]"] = _figure(scores.apt, scores.apt_interval)
        row["other noun"] = "n/a" if scores.other_noun is None else str(scores.other_noun)
    return row | {
        "findings per 100 [95%]": _figure(scores.findings_per_100, scores.findings_interval),
        "checked": str(scores.checked),
        "unchecked": str(sum(scores.unchecked.values())),
        "unchecked lines": str(scores.unchecked_lines),
    }


def _change(one: Change) -> list[str]:
    return [
        f"{one.first} → {one.second}",
        bracketed(one.change, one.interval, "+.2f"),
        f"{one.p:.4f}",
        f"{one.adjusted_p:.4f}",
        "yes" if one.significant else "no",
    ]
