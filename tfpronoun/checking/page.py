"""The page for review, and its twin with a form, which `serve` shows."""

import dataclasses
import itertools
import os
from collections.abc import Iterable
from typing import Any

from tfpronoun import pages
from tfpronoun.checking import report
from tfpronoun.checking.findings import OBSTACLES
from tfpronoun.checking.fix import Fix
from tfpronoun.checking.rules import RULES
from tfpronoun.core.tasks import Task


def render(task: Task, threshold: float, file: str = "", fixes: Iterable[Fix] = ()) -> str:
    """The review of a file, or without one the form."""
    data = {
        "languages": [task.source_language, task.target_language],
        "obstacles": OBSTACLES,
        "rules": {name: (rule.__doc__ or name).partition("\n")[0] for name, rule in RULES.items()},
        "review": file and {"sentences": describe(fixes)},
    }
    values: dict[str, Any] = {"task": task, "file": file, "threshold": threshold}
    return pages.render("check", data=data, is_served=not file, **values)


def describe(fixes: Iterable[Fix]) -> list[dict[str, Any]]:
    """The sentences, for the page's script. It counts characters otherwise, so they go in parts."""
    groups = itertools.groupby(fixes, lambda fix: fix.verdict.sentence)
    return [_sentence(list(own)) for _, own in groups]


def _sentence(fixes: list[Fix]) -> dict[str, Any]:
    sentence = fixes[0].verdict.sentence
    words, bitext, offset = sentence.target, sentence.bitext, sentence.offset(fixes[0].verdict.word)
    bounds = [0, *(at for fix in fixes for at in words.spans[fix.verdict.word]), None]
    return {
        "place": str(bitext.mark(offset)) or f"line {bitext.target.line(offset)}",
        "previous": sentence.previous,
        "source": sentence.source.text,
        "between": [words.text[a:b] for a, b in zip(bounds[::2], bounds[1::2], strict=True)],
        "pronouns": [_pronoun(fix) for fix in fixes],
    }


def _pronoun(fix: Fix) -> dict[str, Any]:
    ranked = sorted(fix.verdict.probabilities.items(), key=lambda entry: -entry[1])
    described: dict[str, Any] = {
        "word": fix.verdict.sentence.target.written(fix.verdict.word),
        "label": fix.verdict.label,
        "probabilities": [(name, round(share, 4)) for name, share in ranked],
        "accepted": fix.is_accepted,
    }
    if fix.changes:
        finding = report.finding(fix)
        keys = ("id", "rule", "found", "suggested", "confidence", "agreement", "obstacle", "mended")
        entry = dataclasses.replace(finding, file=os.path.basename(finding.file)).to_json()
        described["finding"] = {key: getattr(finding, key) for key in keys} | {"entry": entry}
    return described
