"""The page on which a review is done, from a file or from `serve`, and what its script is given."""

import dataclasses
import hashlib
import itertools
import json
import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from tfpronoun import pages
from tfpronoun.checking import report
from tfpronoun.checking.findings import FORMAT_VERSION, OBSTACLES
from tfpronoun.checking.fix import Fix, choices
from tfpronoun.checking.rules import RULES
from tfpronoun.checking.unchecked import ORDINARY, REASONS, Unchecked
from tfpronoun.core.limits import MAX_REQUEST_BYTES
from tfpronoun.core.tasks import Task
from tfpronoun.formats.bitext import Mark

if TYPE_CHECKING:
    from tfpronoun.checking.review import Review


def render(
    task: Task,
    threshold: float,
    is_chance: bool = False,
    review: Mapping[str, Any] | None = None,
    rules: Mapping[str, bool] | None = None,
) -> str:
    """With what `describe` gives, or else with the form that asks the server for it.

    `is_chance` says that a confidence is the chance of being right. The form offers `rules`, each
    on or off.
    """
    data = {
        "languages": [task.source_language, task.target_language],
        "obstacles": OBSTACLES,
        "rules": {name: (rule.__doc__ or name).partition("\n")[0] for name, rule in RULES.items()},
        "formatVersion": FORMAT_VERSION,
        "maxBytes": MAX_REQUEST_BYTES,
        "review": review,
    }
    file = review["name"] if review else ""
    return pages.render(
        "check",
        data=data,
        is_served=review is None,
        task=task,
        file=file,
        threshold=threshold,
        is_chance=is_chance,
        rules=rules or {},
    )


def describe(review: "Review") -> dict[str, Any]:
    """All that the script needs to show a review and to write the corrected file by itself."""
    original, accepted = review._translation, review._accepted
    groups = itertools.groupby(review._fixes, lambda fix: fix.verdict.sentence)
    sentences = [_sentence(list(own)) for _, own in groups]
    offered = (c for s in sentences for pronoun in s["pronouns"] for c in pronoun["choices"])
    letters = "".join(edit.text for choice in offered for edit in choice["edits"])
    texts = [review.task.name, original.text, *(sentence["source"] for sentence in sentences)]
    return {
        "key": hashlib.sha256(json.dumps(texts).encode()).hexdigest(),  # Of the decisions.
        "name": "standard input" if original.name == "-" else os.path.basename(original.name),
        "text": original.text,
        "bytes": original.byte_table(letters),
        "sentences": sentences,
        "notes": review.notes,
        "unchecked": _unchecked(review.unchecked),
        "earlier": list(accepted.items()) if isinstance(accepted, Mapping) else [],
    }


def _sentence(fixes: list[Fix]) -> dict[str, Any]:
    sentence = fixes[0].verdict.sentence
    words, bitext, offset = sentence.target, sentence.bitext, sentence.offset(fixes[0].verdict.word)
    bounds = [0, *(at for fix in fixes for at in words.spans[fix.verdict.word]), None]
    return {
        "place": str(bitext.mark(offset)) or f"line {bitext.target.line(offset)}",
        "previous": sentence.previous,
        "source": sentence.source.text,
        "target": words.text,
        "between": [words.text[a:b] for a, b in zip(bounds[::2], bounds[1::2], strict=True)],
        "pronouns": [_pronoun(fix) for fix in fixes],
    }


def _pronoun(fix: Fix) -> dict[str, Any]:
    verdict = fix.verdict
    ranked = sorted(verdict.probabilities.items(), key=lambda entry: -entry[1])
    described: dict[str, Any] = {
        "id": verdict.id,
        "offset": verdict.sentence.offset(verdict.word),  # Unlike the id, it is never shared.
        "word": verdict.sentence.target.written(verdict.word),
        "label": verdict.label,
        "probabilities": [(name, round(share, 4)) for name, share in ranked],
        "antecedent": verdict.antecedent and verdict.antecedent._asdict(),
        "accepted": fix.is_accepted,
        "choices": [_choice(choice) for choice in choices(fix)],
    }
    if fix.changes:
        finding = report.finding(fix)
        keys = ("id", "rule", "found", "suggested", "confidence", "agreement", "obstacle", "mended")
        entry = dataclasses.replace(finding, file=os.path.basename(finding.file)).to_json()
        described["finding"] = {key: getattr(finding, key) for key in keys} | {"entry": entry}
    return described


def _choice(fix: Fix) -> dict[str, Any]:
    (_, word), *agreement = fix.changes
    return {
        "word": word,
        "also": agreement,
        "obstacle": fix.obstacle,
        "edits": fix.edits,
        "shown": fix.sentence_edits,
    }


def _unchecked(pronouns: Iterable[Unchecked]) -> list[dict[str, Any]]:
    places: dict[str, list[tuple[str, str, str]]] = {reason: [] for reason in REASONS}
    for one in pronouns:
        place = str(Mark(one.cue, one.time, one.unit)) or f"line {one.line}"
        places[one.reason].append((place, one.found, one.text))
    return [
        {"reason": REASONS[reason], "isOrdinary": reason in ORDINARY, "places": own}
        for reason, own in places.items()
        if own
    ]
