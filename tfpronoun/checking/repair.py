"""`repair`: corrects lists of sentences as `check --fix` corrects two files of them."""

import dataclasses
import functools
import threading
from collections.abc import Sequence

from tfpronoun.artifacts import names
from tfpronoun.checking.checker import Checker
from tfpronoun.checking.findings import Finding
from tfpronoun.checking.listed import Listed
from tfpronoun.checking.settings import Settings
from tfpronoun.checking.survey import Survey
from tfpronoun.checking.unchecked import Unchecked
from tfpronoun.core.io.storage import Path
from tfpronoun.core.tasks import Task
from tfpronoun.data.tasks import load_task
from tfpronoun.predictors.loading import check_task, load
from tfpronoun.predictors.predictor import Predictor

_loading = threading.Lock()


@dataclasses.dataclass(frozen=True)
class Repair:
    """What `repair` gives back. A `line` counts the sentences from 1."""

    target: list[str]
    """Every translated sentence, corrected wherever a finding has no obstacle."""
    findings: list[Finding]
    """The pronouns that are probably wrong, whether they were corrected or not."""
    unchecked: list[Unchecked]
    """The pronouns and whole sentences that could not be checked."""


def repair(
    source: Sequence[str],
    target: Sequence[str],
    *,
    doc_ids: Sequence[str] | None = None,
    task: Task | Path | None = None,
    model: Predictor | Path | None = None,
    context: int = 0,
    threshold: float | None = None,
) -> Repair:
    """Corrects the pronouns of `target`, the translations of `source`, as `check --fix` would.

    The first `context` sentences are read as context and never changed. Without `task`, it is the
    model's task, or else the one for the sentences' languages. A model that you give by name is
    loaded only once. Several threads may call this at the same time.
    """
    settings, listed = Settings.of(threshold), Listed(source, target, doc_ids, context)
    if context == len(target):
        return Repair(list(target), [], [])
    wanted = None if task is None else load_task(task)
    if isinstance(model, Predictor):
        check_task(model.task, wanted, "the model")
        return repair_with(Checker(model, settings), listed)
    name = None if model is None else names.listed(model)[0]
    if name is None or names.is_masked_lm(name):
        wanted = wanted or Survey(listed.bitext).require_task()
    with _loading:
        predictor = _load(name, wanted)
    return repair_with(Checker(predictor, settings), listed)


@functools.lru_cache(8)
def _load(name: str | None, task: Task | None) -> Predictor:
    if name is None:
        assert task
        name, task = names.default_model(task)
    return load(name, task=task)


def repair_with(checker: Checker, listed: Listed) -> Repair:
    """A sentence that cannot be checked is listed, and does not fail the others."""
    bitext, skipped = listed.for_task(checker.predictor.task)
    review = checker.judge(bitext)
    lines = {one.line for one in review.unchecked}
    unchecked = [*review.unchecked, *(one for one in skipped if one.line not in lines)]
    unchecked.sort(key=lambda one: (one.line, one.column))
    return Repair(listed.edited(review.edits), review.findings, unchecked)
