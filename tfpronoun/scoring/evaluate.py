"""`evaluate` and `compare` for translations: from the files to the scores."""

import os
from collections.abc import Sequence

import numpy as np
from absl import logging

from tfpronoun.artifacts import names
from tfpronoun.checking.checker import Checker
from tfpronoun.checking.settings import Settings
from tfpronoun.checking.summary import counted
from tfpronoun.core.errors import InputError
from tfpronoun.core.io import storage
from tfpronoun.core.io.storage import Path
from tfpronoun.core.tasks import Task, require_classes
from tfpronoun.data.tasks import load_task
from tfpronoun.evaluation import significance
from tfpronoun.evaluation.comparison import check_sampling, system_names
from tfpronoun.languages import base_language
from tfpronoun.predictors.loading import load
from tfpronoun.predictors.predictor import Predictor
from tfpronoun.scoring import apt
from tfpronoun.scoring.alignment import Alignment, source_pronouns
from tfpronoun.scoring.comparison import TranslationComparison
from tfpronoun.scoring.sampling import Estimate, Sampling
from tfpronoun.scoring.scores import TranslationScores
from tfpronoun.scoring.signature import signature
from tfpronoun.scoring.system import APT, FINDINGS, TITLES, System
from tfpronoun.scoring.texts import Texts

Model = Predictor | Path | Sequence[Path] | None


def evaluate_translation(
    source: Path,
    hypothesis: Path,
    *,
    reference: Path | None = None,
    doc_ids: Path | None = None,
    task: Task | Path | None = None,
    model: Model = None,
    samples: int = significance.SAMPLES,
    seed: int = 1,
) -> TranslationScores:
    """Scores a system's translation: by the checker's findings, and with a reference by APT.

    The files are line-parallel plain text. The task is by default that of their languages, and the
    model that of `check`.
    """
    return compare_translations(
        source,
        [hypothesis],
        reference=reference,
        doc_ids=doc_ids,
        task=task,
        model=model,
        samples=samples,
        seed=seed,
    ).systems[0]


def compare_translations(
    source: Path,
    hypotheses: Sequence[Path],
    *,
    reference: Path | None = None,
    doc_ids: Path | None = None,
    task: Task | Path | None = None,
    model: Model = None,
    samples: int = significance.SAMPLES,
    seed: int = 1,
) -> TranslationComparison:
    """Scores each hypothesis as `evaluate_translation` does, and tests each pair in each score."""
    if isinstance(hypotheses, str | os.PathLike) or not hypotheses:
        raise InputError("give a list of hypothesis files")
    check_sampling(samples, seed)
    task = None if task is None else load_task(task)
    texts = Texts.read(source, hypotheses, reference, doc_ids)
    require_classes(task := task or texts.survey(texts.hypotheses[0])[0].require_task())
    if reference is not None and not task.source_words:
        cause = f"APT follows the source's pronouns, and the task {task.name} names none"
        raise InputError(f"{cause}; leave out the reference")
    surveys = [texts.survey(text, task) for text in texts.hypotheses]
    for survey, _ in surveys:
        survey.confirm(task)
    if texts.reference:
        survey, lines = texts.survey(texts.reference, task)
        survey.confirm(task)
        _warn_of(lines, texts.reference.path)
    wanted = source_pronouns(task, texts.source)
    if task.source_words and not wanted:
        cause = f"it has no pronoun of the task {task.name} ({', '.join(task.source_words)})"
        raise InputError(f"{cause}, so there is nothing to score; give a longer text", source)

    predictor, model_name = _load(model, task)
    checker, systems = Checker(predictor, Settings.of(rules="subject")), []
    right = texts.reference and Alignment(predictor, task, texts.by_line(texts.reference), wanted)
    named = zip(system_names(hypotheses), texts.hypotheses, surveys, strict=True)
    for name, text, (survey, lines) in named:
        review, measured = checker.review(survey), None
        _warn_of(lines, text.path)
        if not review.pronouns:
            cause = "no pronoun could be checked, so there are no findings per 100"
            if not right:
                raise InputError(f"{cause}; give a longer text, or a reference", text.path)
            logging.warning("%s: %s", text.path, cause)
        if right:
            own = Alignment(predictor, task, texts.by_line(text), wanted)
            measured = apt.measure(task, wanted, right, own)
        systems.append(System(name, text, review, lines, measured))

    counts = {system.name: system.by_line() for system in systems}
    total = sum(x[:, 1] for own in counts.values() for x in own.values())
    sampling = Sampling.of(np.flatnonzero(total).tolist(), texts.doc_ids, samples, seed)
    _warn_of_sampling(sampling, len(systems))
    results = {
        key: sampling.run(key, {name: own[key] for name, own in counts.items() if key in own})
        for key in TITLES
    }
    made = signature(task, model_name, checker, texts, sampling)
    scores = tuple(
        _scores(
            one, task, made, len(wanted), *(results[k][0].get(one.name) for k in (APT, FINDINGS))
        )
        for one in systems
    )
    differences = tuple(change for _, changes in results.values() for change in changes)
    inputs = [storage.canonical(x) for x in (source, *hypotheses, reference, doc_ids) if x]
    return TranslationComparison(scores, differences, systems, texts, sampling, inputs)


def _load(model: Model, task: Task) -> tuple[Predictor, str]:
    """With the name that a signature gives it. It needs the task's languages, not its classes."""
    if isinstance(model, Predictor):
        job = getattr(model, "job", None)
        predictor, listed = model, [os.fspath(job.folder) if job else type(model).__name__]
    else:
        listed, own = [] if model is None else names.listed(model), task
        if not listed:
            default, own = names.default_model(task)
            listed = [default]
        predictor = load(listed, task=own if all(map(names.is_masked_lm, listed)) else None)
    pairs = {
        (base_language(one.source_language), base_language(one.target_language))
        for one in (task, predictor.task)
    }
    if len(pairs) > 1:
        cause = f"the model's task, {predictor.task.name}, has other languages than {task.name}"
        raise InputError(f"{cause}; give a model for these texts")
    return predictor, "+".join(os.path.basename(os.path.normpath(one)) for one in listed)


def _warn_of(lines: Sequence[int], path: str) -> None:
    if lines:
        what = f"{counted(len(lines), 'line')} untranslated, too long or in another language"
        logging.warning("%s:%d: this is the first of %s", path, lines[0], what)


def _warn_of_sampling(sampling: Sampling, systems: int) -> None:
    units, tests = len(sampling.members), systems * (systems - 1) // 2
    if sampling.unit == "line":
        logging.warning(
            "there is one document or no ids, so lines are resampled; lines of one document are "
            "alike, which makes the intervals too narrow"
        )
    if tests and significance.is_hopeless(units, sampling.samples, tests):
        logging.warning(
            "only %s and %d samples for %s: no difference can be significant",
            *(counted(units, sampling.unit), sampling.samples, counted(tests, "test")),
        )


def _scores(
    system: System,
    task: Task,
    made: str,
    pronouns: int,
    score: Estimate | None,
    findings: Estimate | None,
) -> TranslationScores:
    return TranslationScores(
        name=system.name,
        task=task.name,
        signature=made,
        findings_per_100=findings.value if findings else None,
        findings_interval=findings.interval if findings else None,
        findings=system.review.findings,
        checked=system.review.pronouns,
        unchecked=system.unchecked,
        unchecked_lines=len(system.unchecked_lines),
        source_pronouns=pronouns,
        apt=score.value if score else None,
        apt_interval=score.interval if score else None,
        cases=system.apt.cases if system.apt else None,
        other_noun=system.apt.other_noun if system.apt else None,
        confusion=system.apt.confusion if system.apt else None,
    )
