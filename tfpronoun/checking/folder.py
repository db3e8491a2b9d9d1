"""Checks many files with one model. All are read first, and a bad one does not stop the rest."""

import collections
import contextlib
import dataclasses
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from absl import logging

from tfpronoun.checking import page
from tfpronoun.checking.accepted import read_accepted
from tfpronoun.checking.checker import Checker
from tfpronoun.checking.formats import reading
from tfpronoun.checking.plan import Plan, Translation
from tfpronoun.checking.review import Review
from tfpronoun.checking.settings import Settings
from tfpronoun.checking.summary import counted, summarise
from tfpronoun.checking.survey import Survey
from tfpronoun.core.errors import InputError
from tfpronoun.core.io import storage
from tfpronoun.core.io.storage import Path
from tfpronoun.core.tasks import Task
from tfpronoun.languages import identify
from tfpronoun.predictors.predictor import Predictor


class Model(NamedTuple):
    """One that is not loaded yet."""

    load: Callable[[Task | None], Predictor]
    """It is given the built-in task for most files' languages, if there is one."""
    task: Task | None = None
    """Its own, if that is known already."""
    needs_task: bool = False
    """Whether it has none, and takes the one that it is given."""


@dataclasses.dataclass
class Outcome:
    """The reviews, and why there is none of the other files."""

    plan: Plan
    reviews: list[Review] = dataclasses.field(default_factory=list)
    errors: list[InputError] = dataclasses.field(default_factory=list)

    @contextlib.contextmanager
    def trying(self, translation: Translation) -> Iterator[None]:
        """Of several files, an error in the block is kept, and names a file."""
        try:
            yield
        except InputError as error:
            if not self.plan.is_folder:
                raise
            path = error.path or translation.target or translation.source
            self.errors.append(InputError(error.cause, path, error.line))

    def log(self, is_fixed: bool) -> None:
        """For several files: each file's counts or its error, and then the sums."""
        if not self.plan.is_folder:
            logging.info("%s", self.reviews[0].summary(is_fixed))
            return
        for review in self.reviews:
            logging.info("%s: %s", review.file, review.summary(is_fixed))
        for error in self.errors:
            logging.error("%s", error)
        total = summarise([review.counts for review in self.reviews], is_fixed)
        failed = f", and {len(self.errors):,} not checked" * bool(self.errors)
        logging.info("%s checked%s: %s", counted(len(self.reviews), "file"), failed, total)


def _is_other_target(task: Task, wanted: Task) -> bool:
    return task.source_language == wanted.source_language and task.name != wanted.name


def check_all(
    model: Model, plan: Plan, settings: Settings, doc_ids: Path | None, accepted: Sequence[Path]
) -> Outcome:
    """Writes the plan's outputs too. They all appear together, at the end."""
    entries, rows = read_accepted(accepted), []
    outcome, surveys = Outcome(plan, errors=list(plan.unpaired)), {}
    for translation in plan.translations:
        with outcome.trying(translation):
            surveys[translation] = Survey(
                reading.read(translation.source, translation.target, doc_ids)
            )
    votes = collections.Counter(survey.task.name for survey in surveys.values() if survey.task)
    tasks = (survey.task for survey in surveys.values() if survey.task)
    common = max(tasks, key=lambda task: votes[task.name], default=None)
    fitting = {}
    for translation, survey in surveys.items():
        with outcome.trying(translation):
            own = (common or survey.require_task()) if model.needs_task else survey.task
            if model.needs_task and own and survey.task and _is_other_target(survey.task, own):
                names = (identify.name(one.target_language) for one in (survey.task, own))
                cause = "it is translated into {}, but this run checks {}".format(*names)
                raise InputError(f"{cause}; check each language in a run of its own")
            if task := model.task or own:
                survey.facing(task).confirm(task)
            fitting[translation] = survey
    if not fitting:
        return outcome
    if model.needs_task and common:  # Swapped sides may fit another task, so this is said.
        languages = map(identify.name, (common.source_language, common.target_language))
        logging.info("checking a translation from %s into %s (task %s)", *languages, common.name)
    if task := model.task or common:
        settings.confirm(task)
    checker = Checker(model.load(common), settings)
    with storage.together():
        for translation, survey in fitting.items():
            with outcome.trying(translation):
                inputs = [translation.source, translation.target, doc_ids, *accepted]
                review = checker.review(survey, entries, inputs)
                if translation.fix is not None:
                    review.write_fixed(translation.fix)
                if translation.html is not None:
                    review.write_page(translation.html)
                    rows.append(page.Row(translation.html, len(review.findings), review.summary()))
                outcome.reviews.append(review)
        if plan.index_page:
            page.write_index(plan.index_page, rows, outcome.errors)
    return outcome
