"""`check`: read, link, judge, report."""

import functools
import itertools
from collections.abc import Callable, Container, Sequence
from typing import TypeVar

from tfpronoun.checking import THRESHOLD, findings, judging, linking, sentences
from tfpronoun.checking.reporting import Reporter
from tfpronoun.checking.review import Review
from tfpronoun.core.errors import InputError
from tfpronoun.core.example import Example
from tfpronoun.core.explanation import Explanation
from tfpronoun.core.tasks import Task
from tfpronoun.data import mismatch
from tfpronoun.data.tasks import built_in_tasks, load_task
from tfpronoun.formats import reading
from tfpronoun.formats.bitext import Bitext
from tfpronoun.io import storage
from tfpronoun.io.storage import Path
from tfpronoun.predictors import batching
from tfpronoun.predictors.predictor import Predictor, Unable

T = TypeVar("T")


def check(
    predictor: Predictor | Callable[[Task | None], Predictor],
    source: Path,
    target: Path | None = None,
    *,
    doc_ids: Path | None = None,
    threshold: float = THRESHOLD,
    accepted: Path | None = None,
) -> Review:
    """Checks line-parallel text, two subtitle files, or one XLIFF file as `source`.

    `predictor` may be a function that loads one once the files have been read. It is given the
    built-in task for their languages, if there is one.
    """
    _check_threshold(threshold)
    storage.refuse_shared_pipe([source, target, doc_ids, accepted])
    bitext = reading.read(source, target, doc_ids)
    known = set() if accepted is None else findings.read_accepted(accepted)
    if not isinstance(predictor, Predictor):
        name = "{}-{}".format(*_sample(bitext).languages())
        predictor = predictor(load_task(name) if name in built_in_tasks() else None)
    return check_bitext(predictor, bitext, threshold, known, [source, target, doc_ids, accepted])


def check_bitext(
    predictor: Predictor,
    bitext: Bitext,
    threshold: float,
    accepted: Container[str] = (),
    inputs: Sequence[Path | None] = (),
) -> Review:
    _check_threshold(threshold)
    task = predictor.task
    _sample(bitext).confirm(task, predictor.lemmatized)
    found = list(sentences.of(bitext, task))

    def ask(
        method: Callable[[Sequence[Example]], list[T]],
        examples: Sequence[Example],
        numbers: Sequence[int],
    ) -> list[T]:
        lines = [bitext.target.line(found[n].passage.starts[0]) for n in numbers]
        return batching.ask(method, examples, lines, bitext.target.name)

    def explain(
        examples: Sequence[Example], numbers: Sequence[int]
    ) -> list[list[Explanation]] | None:
        try:
            return ask(predictor.explain, examples, numbers)
        except Unable:
            return None

    linked = linking.link(task, found, explain)
    verdicts = judging.judge(task, linked, functools.partial(ask, predictor.log_probabilities))
    checked = Reporter(task, bitext, linked, threshold, accepted).report(verdicts)
    return Review(task, bitext.target, checked, threshold, inputs)


def _sample(bitext: Bitext) -> mismatch.Sample:
    sample = mismatch.Sample(bitext.source_name, bitext.target.name, bitext.languages)
    for pair in itertools.chain(*bitext.documents):
        sample.add(Example(pair.source, pair.target.text))
    return sample


def _check_threshold(threshold: float) -> None:
    if not 0 < threshold <= 1:
        raise InputError(f"the threshold must be over 0 and at most 1, not {threshold}")
