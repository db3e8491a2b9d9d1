"""A comparison as text for a person and as JSON for a program."""

import dataclasses
from typing import Any

from tfpronoun.evaluation import gender, report
from tfpronoun.evaluation.comparison import Comparison, Difference
from tfpronoun.evaluation.report import SCORE_NAMES, bracketed, table


def as_text(comparison: Comparison) -> str:
    """A table of the systems, and a verdict on each difference."""
    gold = comparison.gold
    headline = (
        f"{gold.task.name}: {len(gold.cases):,} placeholders in {gold.units:,} {gold.unit}s, "
        f"resampled {comparison.samples:,} times with seed {comparison.seed}"
    )
    rows = [["system", f"{SCORE_NAMES[gold.task.score]} [95%]", "accuracy"]]
    for system in comparison.systems:
        official = bracketed(system.scores.official, system.interval, ".2f")
        rows.append([system.name, official, f"{system.scores.accuracy:.2f}"])
    tables = [table(rows)]
    if known := {s.name: s.gender for s in comparison.systems if s.gender}:
        rows = [[name, str(g.total), *gender.cells(g)] for name, g in known.items()]
        tables.append(table([["system", "pronouns", *gender.HEADINGS], *rows]))
    several = len(comparison.differences) > 1
    differences = [_difference(difference, several) for difference in comparison.differences]
    return "\n\n".join([headline, *tables, *differences])


def _difference(difference: Difference, is_one_of_several: bool) -> str:
    adjusted = f" ({difference.adjusted_p:.4f} adjusted)" if is_one_of_several else ""
    verdict = "significant" if difference.significant else "not significant"
    rows = [["gold class", *difference.mended, "all"]]
    for name, counts in (("fixed", difference.mended), ("broken", difference.broken)):
        rows.append([name, *map(str, counts.values()), str(sum(counts.values()))])
    genders = ""
    if difference.gender:
        genders = "gender: accuracy {}, log-loss {}\n".format(*gender.cells(difference.gender, "+"))
    return (
        f"From {difference.first} to {difference.second}: "
        f"{bracketed(difference.gain, difference.interval, '+.2f')}, "
        f"p = {difference.p:.4f}{adjusted}, {verdict}\n{genders}{table(rows)}"
    )


def as_json(comparison: Comparison) -> dict[str, Any]:
    """docs/reference/reports.md lists the keys."""
    gold = comparison.gold
    return {
        "task": gold.task.name,
        "official_score": gold.task.score,
        **comparison.sampling,
        "systems": [
            {"name": system.name, "interval": system.interval}
            | {"gender": system.gender and dataclasses.asdict(system.gender)}
            | report.as_json(system.scores)
            for system in comparison.systems
        ],
        "differences": [
            dataclasses.asdict(difference) | {"significant": difference.significant}
            for difference in comparison.differences
        ],
    }
