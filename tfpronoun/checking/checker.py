"""The one way from a source and its translation to findings, for a file, a folder and the page."""

from collections.abc import Callable, Iterable, Sequence

from tfpronoun.checking import report, rules, summary
from tfpronoun.checking.accepted import Entry, mark, read_accepted
from tfpronoun.checking.fix import fix
from tfpronoun.checking.formats import reading
from tfpronoun.checking.formats.bitext import Bitext, Note
from tfpronoun.checking.judgement import Judgement
from tfpronoun.checking.review import Review
from tfpronoun.checking.sentences import split_into_sentences
from tfpronoun.checking.settings import Settings
from tfpronoun.checking.survey import Survey, require_checked
from tfpronoun.core.io import decoding, storage
from tfpronoun.core.io.storage import Path
from tfpronoun.core.tasks import Task, require_classes
from tfpronoun.languages import identify, language_of
from tfpronoun.predictors.predictor import Predictor

_WITHOUT_ANTECEDENTS = (
    "no antecedents can be found with this model for these languages, "
    "so each finding rests on the model's guess alone"
)
_UNMEASURED = (
    "the checker has not been measured from {} into {}, so it may miss many wrong pronouns, "
    "and flag right ones"
)


class Checker:
    """Judges translations with one model. Every model takes the same path.

    The rules give a verdict on each pronoun, with a confidence from `rules/evidence.py`. A verdict
    that reaches the threshold is a finding, and `fix.py` decides whether it can be written.
    """

    def __init__(self, predictor: Predictor, settings: Settings | None = None) -> None:
        """Refuses a model that chooses no pronouns, and a rule that cannot run with it."""
        require_classes(predictor.task)
        self.predictor, self.settings = predictor, settings or Settings()
        self.rules, self._judgement = self.settings.names(predictor), Judgement.of(predictor)
        self.threshold = self.settings.threshold or self._judgement.scale.threshold

    def review(
        self,
        survey: Survey,
        accepted: Sequence[Entry] = (),
        inputs: Sequence[Path | None] = (),
        is_quiet: bool = False,
    ) -> Review:
        """Checks what has been read, and logs its notes. The `inputs` are never overwritten."""
        task = self.predictor.task
        survey = survey.facing(task)
        survey.confirm(task)
        review = self.judge(survey.bitext, accepted, inputs, notes := self._notes(survey))
        if not is_quiet:
            summary.log(notes, review.unchecked)
        require_checked(review.pronouns, review.unchecked, task)
        return review

    def judge(
        self,
        bitext: Bitext,
        accepted: Sequence[Entry] = (),
        inputs: Sequence[Path | None] = (),
        notes: Sequence[Note] = (),
    ) -> Review:
        """Takes the pairs as they are: it refuses no text, and logs nothing."""
        task, settings = self.predictor.task, self.settings
        sentences = list(split_into_sentences(bitext, task))
        verdicts, omissions = rules.judge(self.predictor, sentences, self.rules, settings.address)
        language = language_of(task.target_language)
        verdicts = mark(verdicts, sentences, language, accepted)
        fixes = list(fix(verdicts, language, self.threshold, settings.unsafe_fixes))
        unchecked = list(report.unchecked(omissions, sentences))
        return Review(task, bitext.target, fixes, self.threshold, inputs, unchecked, notes)

    def _notes(self, survey: Survey) -> list[Note]:
        predictor = self.predictor
        notes = [*survey.bitext.notes, *survey.notes(predictor.task, predictor.lemmatized)]
        if "subject" in self.rules and not self._judgement.finder:
            notes.append(Note("guess", _WITHOUT_ANTECEDENTS))
        if not self._judgement.is_measured:
            codes = predictor.task.source_language, predictor.task.target_language
            notes.append(Note("unmeasured", _UNMEASURED.format(*map(identify.name, codes))))
        return notes


def check(
    predictor: Predictor | Callable[[Task | None], Predictor],
    source: Path,
    target: Path | None = None,
    *,
    doc_ids: Path | None = None,
    threshold: float | None = None,
    accepted: Path | Sequence[Path] | None = None,
    encoding: str | None = None,
    rules: str | Iterable[str] | None = None,
    address: str | None = None,
    unsafe_fixes: bool = False,
) -> Review:
    """Checks parallel text, two subtitle files, or one XLIFF, PO, CSV or TSV file as `source`.

    The keyword arguments are the flags of `tfpronoun check`. `rules` is a list of names, and
    `accepted` is one file or a list. To check many files, call this for each with one predictor.

    `predictor` may also be a function that loads the model after the files have been read. It is
    given the built-in task for their languages, if there is one.
    """
    settings = Settings.of(threshold, rules, address, unsafe_fixes)
    accepted = storage.listed(accepted or ())
    storage.refuse_shared_pipe(inputs := [source, target, doc_ids, *accepted])
    with decoding.text_encoding(encoding or decoding.ENCODING.get()):
        survey = Survey(reading.read(source, target, doc_ids))
        entries = read_accepted(accepted)
    if not isinstance(predictor, Predictor):
        if task := survey.task:
            survey.facing(task).confirm(task)
            settings.confirm(task)
        predictor = predictor(task)
    return Checker(predictor, settings).review(survey, entries, inputs)
