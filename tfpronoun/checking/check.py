"""`check`: each sentence is aligned, judged by the rules, corrected and reported, in that order."""

from collections.abc import Callable, Iterable, Sequence

from tfpronoun.checking import THRESHOLD, report, rules, summary
from tfpronoun.checking.accepted import Entry, mark, read_accepted
from tfpronoun.checking.align import align
from tfpronoun.checking.fit import Survey, require_checked
from tfpronoun.checking.fix import fix
from tfpronoun.checking.review import Review
from tfpronoun.checking.selection import DEFAULT, Selection
from tfpronoun.core.errors import InputError
from tfpronoun.core.tasks import Task, require_classes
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
    accepted: Path | Sequence[Path] | None = None,
    encoding: str | None = None,
    rules: str | Iterable[str] | None = None,
    address: str | None = None,
    unsafe_fixes: bool = False,
) -> Review:
    """Checks parallel text, two subtitle files, or one XLIFF, PO, CSV or TSV file as `source`.

    `predictor` may be a function that loads one once the files have been read. It is given the
    built-in task for their languages, if there is one. `encoding` is that of the files that are
    not plainly Unicode. Without `threshold` or `rules`, the predictor's own apply. `address` is
    `formal` or `informal`, and adds the rule of that name. With `unsafe_fixes`, the findings that
    are not sure are corrected too.
    """
    selection = Selection.of(rules, address, unsafe_fixes)
    accepted = storage.listed(accepted or ())
    storage.refuse_shared_pipe(inputs := [source, target, doc_ids, *accepted])
    with decoding.text_encoding(encoding or decoding.ENCODING.get()):
        bitext = reading.read(source, target, doc_ids)
        entries = read_accepted(accepted)
    return check_bitext(predictor, bitext, threshold, entries, inputs, selection)


def check_originals(
    predictor: Predictor,
    source: Original,
    target: Original | None,
    threshold: float = THRESHOLD,
    accepted: Sequence[Entry] = (),
    selection: Selection = DEFAULT,
) -> Review:
    """Checks what was pasted or uploaded."""
    bitext = reading.pair(source, target)
    return check_bitext(predictor, bitext, threshold, accepted, selection=selection)


def check_bitext(
    predictor: Predictor | Callable[[Task | None], Predictor],
    bitext: Bitext,
    threshold: float,
    accepted: Sequence[Entry] = (),
    inputs: Sequence[Path | None] = (),
    selection: Selection = DEFAULT,
) -> Review:
    """Checks what has been read. The `inputs` are never overwritten."""
    require_threshold(threshold)
    survey = Survey(bitext)
    if not isinstance(predictor, Predictor):
        if task := survey.task:
            survey.facing(task).confirm(task)
            selection.confirm(task)
        predictor = predictor(task)
    return check_survey(predictor, survey, threshold, accepted, inputs, selection)


def require_threshold(threshold: float) -> None:
    """Refuses one that is no probability."""
    if not 0 < threshold <= 1:
        raise InputError(f"the threshold must be over 0 and at most 1, not {threshold}")


def check_survey(
    predictor: Predictor,
    survey: Survey,
    threshold: float,
    accepted: Sequence[Entry],
    inputs: Sequence[Path | None],
    selection: Selection = DEFAULT,
) -> Review:
    """The part that needs the model. It logs the notes, and where pronouns are left unchecked."""
    require_classes(task := predictor.task)
    names = selection.names(predictor)
    threshold = predictor.threshold if threshold is THRESHOLD else threshold
    survey = survey.facing(task)
    bitext = survey.bitext
    survey.confirm(task)
    notes = [*bitext.notes, *survey.notes(task, predictor.lemmatized)]
    sentences = list(align(bitext, task))
    verdicts, omissions = rules.judge(predictor, sentences, names, selection.address)
    language = language_of(task.target_language)
    verdicts = mark(verdicts, sentences, language, accepted)
    fixes = list(fix(verdicts, language, threshold, selection.unsafe_fixes))
    unchecked = list(report.unchecked(omissions, sentences))
    summary.log(notes, unchecked)
    require_checked(len(fixes), unchecked, task)
    is_chance = predictor.all_rules
    return Review(task, bitext.target, fixes, threshold, inputs, unchecked, notes, is_chance)
