"""`compare --html`: a comparison as one page, with a list of errors to explore."""

import math
import pathlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from tfpronoun.core import pages
from tfpronoun.core.explanation import Explanation
from tfpronoun.core.markup import PLACEHOLDER, strip_tags
from tfpronoun.core.tasks import Task
from tfpronoun.evaluation import report, significance
from tfpronoun.evaluation.cases import Case
from tfpronoun.evaluation.comparison import Comparison, Difference
from tfpronoun.evaluation.page import figures

Marked = tuple[str, str, str]
"""A sentence: what comes before the marked word, the word, and what follows."""


def shown_cases(comparison: Comparison) -> list[int]:
    """The indices into `comparison.gold.cases` that at least one system gets wrong."""
    return [
        index
        for index, right in enumerate(comparison.gold.labels)
        if any(system.chosen[index] != right for system in comparison.systems)
    ]


def render(
    comparison: Comparison, explanations: Mapping[int, Explanation] | None = None, model: str = ""
) -> str:
    """The page. `explanations` go by index into the gold's cases, and all come from `model`."""
    gold, systems, differences = comparison.gold, comparison.systems, comparison.differences
    names = [system.name for system in systems]
    tags = figures.tags(len(names))
    pairs = [(names.index(d.first), names.index(d.second)) for d in differences]
    errors = [_error(comparison, i, (explanations or {}).get(i)) for i in shown_cases(comparison)]
    return pages.render(
        pathlib.Path(__file__).with_name("compare"),
        data={
            "classes": gold.task.classes,
            "languages": (gold.task.source_language, gold.task.target_language),
            "names": names,
            "tags": tags,
            "model": model,
            "errors": errors,
        },
        comparison=comparison,
        task=gold.task,
        score_name=report.SCORE_NAMES[gold.task.score],
        absence=report.absence_notice(systems[0].scores),
        level=significance.LEVEL,
        tags=tags,
        pairs=[
            (a, b, d, _verdict(d, tags[a], tags[b], systems[a].chosen == systems[b].chosen))
            for (a, b), d in zip(pairs, differences, strict=True)
        ],
        score_axis=figures.Axis.around(
            x for s in systems for x in (s.scores.official, *s.interval)
        ),
        gain_axis=figures.Axis.around(
            [0, *(x for d in differences for x in (d.gain, *d.interval))]
        ),
        documents=list(dict.fromkeys(error["document"] for error in errors)),
        explained=any("why" in error for error in errors),
        model=model,
        **figures.macros(),
    )


def _verdict(difference: Difference, first: str, second: str, is_same: bool) -> str:
    if is_same:
        return "The same choices throughout"
    if difference.significant:
        return f"{second} is {'better' if difference.gain > 0 else 'worse'} than {first}"
    if difference.p < significance.LEVEL:
        return "Could be chance, given the number of tests"
    return "Could be chance"


def _error(comparison: Comparison, index: int, why: Explanation | None) -> dict[str, Any]:
    """One entry of the list. Classes go by their place in the task."""
    task, case = comparison.gold.task, comparison.gold.cases[index]
    target = case.example.target
    placeholder = list(PLACEHOLDER.finditer(target))[case.position]
    error = {
        "line": case.line.number,
        "document": case.document,
        "context": case.example.context,
        "source": _marked_source(task, case, placeholder[0]),
        "targetContext": case.example.target_context,
        "target": (target[: placeholder.start()], placeholder[0], target[placeholder.end() :]),
        "gold": task.classes.index(case.gold),
        "chosen": [task.classes.index(system.chosen[index]) for system in comparison.systems],
    }
    return error if why is None else error | {"why": _explanation(why)}


def _marked_source(task: Task, case: Case, placeholder: str) -> Marked:
    """`REPLACE_n` names its source token. A bare one has a token only if no other could be it."""
    tokens = case.example.source.split()
    if number := placeholder.partition("_")[2]:
        places = [i for i in range(len(tokens)) if str(i).zfill(len(number)) == number]
    else:
        places = [i for i, t in enumerate(tokens) if strip_tags(t).lower() in task.source_words]
    if len(places) != 1 or (not number and case.example.placeholders > 1):
        return case.example.source, "", ""
    (at,) = places
    return " ".join([*tokens[:at], ""]), tokens[at], " ".join(["", *tokens[at + 1 :]])


def _explanation(why: Explanation) -> dict[str, Any]:
    return {
        "probabilities": _rounded(sorted(why.probabilities.items(), key=lambda item: -item[1])),
        "source": _rounded(why.source),
        "context": _rounded(why.context),
        "gates": _rounded((name, *openings) for name, openings in why.gates.items()),
    }


def _rounded(rows: Iterable[Sequence[Any]]) -> list[list[Any]]:
    """Rows of a name and its numbers. JSON has no NaN, which a diverged model gives."""
    return [
        [name, *(round(float(x), 3) if math.isfinite(x) else None for x in numbers)]
        for name, *numbers in rows
    ]
