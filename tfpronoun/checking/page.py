"""The page for review, and its twin with a form, which `serve` shows."""

import dataclasses
import os
from collections.abc import Sequence
from typing import Any

from tfpronoun import pages
from tfpronoun.checking.findings import OBSTACLES
from tfpronoun.checking.reporting import Checked, CheckedSentence
from tfpronoun.core.tasks import Task


def render(task: Task, file: str, sentences: Sequence[CheckedSentence], threshold: float) -> str:
    """A page is passed on, so it names the file without the folders above it."""
    name = "standard input" if file == "-" else os.path.basename(file)
    data = _constants(task) | {"review": describe(sentences)}
    return pages.render("check", data=data, task=task, file=name, threshold=threshold)


def render_form(task: Task, threshold: float) -> str:
    return pages.render(
        "check", data=_constants(task), is_served=True, task=task, threshold=threshold
    )


def describe(sentences: Sequence[CheckedSentence]) -> dict[str, Any]:
    return {"sentences": [_sentence(sentence) for sentence in sentences]}


def _constants(task: Task) -> dict[str, Any]:
    return {"languages": [task.source_language, task.target_language], "obstacles": OBSTACLES}


def _sentence(sentence: CheckedSentence) -> dict[str, Any]:
    """The target goes in parts, since a script would count its characters otherwise."""
    bounds = [0, *(at for pronoun in sentence.pronouns for at in pronoun.span), None]
    return {
        "place": sentence.place,
        "previous": sentence.previous,
        "source": sentence.source,
        "between": [sentence.target[a:b] for a, b in zip(bounds[::2], bounds[1::2], strict=True)],
        "pronouns": [_pronoun(pronoun, sentence.target) for pronoun in sentence.pronouns],
    }


def _pronoun(pronoun: Checked, target: str) -> dict[str, Any]:
    ranked = sorted(pronoun.probabilities.items(), key=lambda entry: -entry[1])
    described = {
        "word": target[slice(*pronoun.span)],
        "label": pronoun.label,
        "probabilities": [(name, round(share, 4)) for name, share in ranked],
        "accepted": pronoun.is_accepted,
    }
    if (finding := pronoun.finding) is None:
        return described
    keys = ("id", "found", "suggested", "confidence", "agreement", "obstacle", "mended")
    entry = dataclasses.replace(finding, file=os.path.basename(finding.file)).to_json()
    return described | {"finding": {key: getattr(finding, key) for key in keys} | {"entry": entry}}
