"""Scores as text for a person and as JSON for a program."""

from collections.abc import Sequence
from typing import Any

from tfpronoun.core import printable
from tfpronoun.evaluation.scores import Scores

SCORE_NAMES = {"macro_recall": "macro recall", "macro_f1": "macro F1"}


def as_text(scores: Scores) -> str:
    """The official score, a table of the classes, and the confusion matrix."""
    task = scores.task
    headline = f"{task.name}: {SCORE_NAMES[task.score]} {scores.official:.2f} (official score)"
    sections = [f"{headline}\n{_summary(scores)}", _class_table(scores), _confusion_table(scores)]
    if task.coarse:
        merges = ", ".join(f"{name} as {merged}" for name, merged in task.coarse.items())
        sections.append(f"Coarse score (counting {merges})\n{_summary(scores.coarse())}")
    return "\n\n".join(sections)


def as_json(scores: Scores) -> dict[str, Any]:
    """Everything in `as_text`, unrounded. docs/reference/reports.md lists the keys."""
    task = scores.task
    report = {
        "task": task.name,
        "official_score": task.score,
        "official": scores.official,
        "macro_precision": scores.macro_precision,
        "macro_recall": scores.macro_recall,
        "macro_f1": scores.macro_f1,
        "accuracy": scores.accuracy,
        "correct": scores.correct,
        "total": scores.total,
        "classes": list(task.classes),
        "confusion": [list(row) for row in scores.confusion],
        "per_class": {name: _class_row(scores, name) for name in task.classes},
        "absent_classes": list(scores.absent),
    }
    return report | {"coarse": as_json(scores.coarse())} if task.coarse else report


def absence_notice(scores: Scores) -> str:
    """Says which classes the gold lacks and what that costs; empty if it has them all."""
    if not scores.absent:
        return ""
    best = 100 * (1 - len(scores.absent) / len(scores.task.classes))
    return (
        f"absent from the gold: {', '.join(scores.absent)}. An absent class counts 0, "
        f"so no macro score can pass {best:.2f}"
    )


def _summary(scores: Scores) -> str:
    return (
        f"macro precision {scores.macro_precision:.2f}, macro recall {scores.macro_recall:.2f}, "
        f"macro F1 {scores.macro_f1:.2f}, "
        f"accuracy {scores.accuracy:.2f} ({scores.correct}/{scores.total})"
    )


def _class_row(scores: Scores, name: str) -> dict[str, float]:
    return {
        "precision": scores.precision(name),
        "recall": scores.recall(name),
        "f1": scores.f1(name),
        "gold": scores.in_gold(name),
        "predicted": scores.in_predictions(name),
    }


def _class_table(scores: Scores) -> str:
    rows = [["class", "precision", "recall", "F1", "gold", "predicted"]]
    for name in scores.task.classes:
        values = _class_row(scores, name).values()
        rows.append([name, *(f"{v:.2f}" if isinstance(v, float) else str(v) for v in values)])
    return table(rows)


def _confusion_table(scores: Scores) -> str:
    classes = scores.task.classes
    rows = [[name, *map(str, row)] for name, row in zip(classes, scores.confusion, strict=True)]
    title = "Confusion matrix (gold in rows, predictions in columns)"
    return f"{title}\n{table([['', *classes], *rows])}"


def bracketed(value: float, interval: tuple[float, float], form: str) -> str:
    """`value [low, high]`, each in the format `form`."""
    return f"{value:{form}} [{interval[0]:{form}}, {interval[1]:{form}}]"


def table(rows: Sequence[Sequence[str]]) -> str:
    """Aligns the first column to the left, and the others to the right."""
    rows = [[printable.line(cell) for cell in row] for row in rows]
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join(
        "  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in rows
    )
