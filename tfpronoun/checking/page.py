"""The page for review, and its twin with a form, which `serve` shows."""

import dataclasses
import itertools
import os
from collections.abc import Iterable
from typing import Any

from tfpronoun import pages
from tfpronoun.checking.findings import OBSTACLES
from tfpronoun.checking.report import Checked
from tfpronoun.checking.rules import RULES
from tfpronoun.core.tasks import Task


def render(task: Task, threshold: float, file: str = "", checked: Iterable[Checked] = ()) -> str:
    """The review of a file, or without one the form."""
    data = {
        "languages": [task.source_language, task.target_language],
        "obstacles": OBSTACLES,
        "rules": {name: (rule.__doc__ or name).partition("\n")[0] for name, rule in RULES.items()},
        "review": file and {"sentences": describe(checked, threshold)},
    }
    values: dict[str, Any] = {"task": task, "file": file, "threshold": threshold}
    return pages.render("check", data=data, is_served=not file, **values)


def describe(checked: Iterable[Checked], threshold: float) -> list[dict[str, Any]]:
    """The sentences, for the page's script. It counts characters otherwise, so they go in parts."""
    groups = itertools.groupby(checked, lambda pronoun: pronoun.verdict.sentence)
    return [_sentence(list(pronouns), threshold) for _, pronouns in groups]


def _sentence(pronouns: list[Checked], threshold: float) -> dict[str, Any]:
    sentence, words = pronouns[0].verdict.sentence, pronouns[0].verdict.sentence.target
    bounds = [0, *(at for pronoun in pronouns for at in words.spans[pronoun.verdict.word]), None]
    return {
        "place": pronouns[0].place,
        "previous": sentence.previous,
        "source": sentence.source.text,
        "between": [words.text[a:b] for a, b in zip(bounds[::2], bounds[1::2], strict=True)],
        "pronouns": [_pronoun(pronoun, threshold) for pronoun in pronouns],
    }


def _pronoun(pronoun: Checked, threshold: float) -> dict[str, Any]:
    verdict, finding = pronoun.verdict, pronoun.finding
    ranked = sorted(verdict.probabilities.items(), key=lambda entry: -entry[1])
    described: dict[str, Any] = {
        "word": verdict.sentence.target.written(verdict.word),
        "label": verdict.label,
        "probabilities": [(name, round(share, 4)) for name, share in ranked],
        "accepted": pronoun.is_accepted(threshold),
    }
    if finding:
        keys = ("id", "rule", "found", "suggested", "confidence", "agreement", "obstacle", "mended")
        entry = dataclasses.replace(finding, file=os.path.basename(finding.file)).to_json()
        described["finding"] = {key: getattr(finding, key) for key in keys} | {"entry": entry}
    return described
