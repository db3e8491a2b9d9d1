"""`check`: each sentence is aligned, judged by the rules, corrected and reported, in that order."""

import itertools
from collections.abc import Callable, Container, Sequence

from tfpronoun.checking import THRESHOLD, rules
from tfpronoun.checking.align import align
from tfpronoun.checking.findings import read_accepted
from tfpronoun.checking.fix import fix
from tfpronoun.checking.review import Review
from tfpronoun.core.errors import InputError
from tfpronoun.core.example import Example
from tfpronoun.core.tasks import Task
from tfpronoun.data import mismatch
from tfpronoun.data.tasks import built_in_tasks, load_task
from tfpronoun.formats import reading
from tfpronoun.formats.bitext import Bitext
from tfpronoun.formats.original import Original
from tfpronoun.io import decoding, storage
from tfpronoun.io.storage import Path
from tfpronoun.languages import language_of
from tfpronoun.predictors.predictor import Predictor


def check(
    predictor: Predictor | Callable[[Task | None], Predictor],
    source: Path,
    target: Path | None = None,
    *,
    doc_ids: Path | None = None,
    threshold: float = THRESHOLD,
    accepted: Path | None = None,
    encoding: str | None = None,
) -> Review:
    """Checks line-parallel text, two subtitle files, or one XLIFF file as `source`.

    `predictor` may be a function that loads one once the files have been read. It is given the
    built-in task for their languages, if there is one. `encoding` is that of the files that are
    not plainly Unicode.
    """
    storage.refuse_shared_pipe(inputs := [source, target, doc_ids, accepted])
    with decoding.text_encoding(encoding or decoding.ENCODING.get()):
        bitext = reading.read(source, target, doc_ids)
        ids = set() if accepted is None else read_accepted(accepted)
    return check_bitext(predictor, bitext, threshold, ids, inputs)


def check_originals(
    predictor: Predictor,
    source: Original,
    target: Original | None,
    threshold: float = THRESHOLD,
    accepted: Container[str] = (),
) -> Review:
    """Checks what was pasted or uploaded. `accepted` holds ids."""
    return check_bitext(predictor, reading.pair(source, target), threshold, accepted)


def check_bitext(
    predictor: Predictor | Callable[[Task | None], Predictor],
    bitext: Bitext,
    threshold: float,
    accepted: Container[str] = (),
    inputs: Sequence[Path | None] = (),
) -> Review:
    """Checks what has been read. `accepted` holds ids, and `inputs` are never overwritten."""
    if not 0 < threshold <= 1:
        raise InputError(f"the threshold must be over 0 and at most 1, not {threshold}")
    sample = mismatch.Sample(bitext.source_name, bitext.target.name, bitext.languages)
    for source, target in itertools.chain(*bitext.documents):
        sample.add(Example(source.text, target.text))
    if not isinstance(predictor, Predictor):
        name = "{}-{}".format(*sample.languages())
        predictor = predictor(load_task(name) if name in built_in_tasks() else None)
    sample.confirm(task := predictor.task, predictor.lemmatized)

    sentences = list(align(bitext, task))
    verdicts = rules.judge(predictor, sentences)
    fixes = list(fix(verdicts, language_of(task.target_language), threshold, accepted))
    return Review(task, bitext.target, fixes, threshold, inputs, accepted=accepted)
