"""The texts that the weighing is fitted on, and a model's clues to each of their pronouns."""

import contextlib
import dataclasses
import itertools
import pathlib
import pickle
import tempfile
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from benchmarks.checking import marked
from benchmarks.judge.parallel import letters
from tfpronoun.artifacts.judge_files import Weighing
from tfpronoun.checking.formats import reading
from tfpronoun.checking.judgement import Judgement
from tfpronoun.checking.rules import clues, subject
from tfpronoun.checking.rules.cloze import Cloze
from tfpronoun.checking.rules.clues import Clues
from tfpronoun.checking.sentences import split_into_sentences
from tfpronoun.core.io import files
from tfpronoun.languages import language_of
from tfpronoun.predictors.signature import Columns, Outputs, SignaturePredictor

HUMAN = {
    "fr": {"en-fr/ted-iwslt": 2_600, "en-fr/newstest": 3_000},
    "de": {"en-de/ted-iwslt": 2_600, "en-de/news-wmt": 3_000},
}
"""The last so many lines of each. `masked-lm-fr` and `masked-lm-de` were not tuned on them."""
MARKED = {"fr": "products-en-fr", "de": "talks-en-de"}


class Remembering(SignaturePredictor):
    """Asks its model about each row once, so that the checker can be run with many settings."""

    def __init__(self, model: SignaturePredictor, path: pathlib.Path) -> None:
        super().__init__(model.traits)
        self._model, self._path, self._known = model, path, dict[Any, dict[str, Any]]()
        if model.traits.points:
            self.vocabulary = model.vocabulary
        with contextlib.suppress(FileNotFoundError, EOFError), path.open("rb") as stream:
            while True:
                self._known |= pickle.load(stream)

    def run(self, signature: str, inputs: Columns) -> Outputs:
        rows = [(signature, *row) for row in zip(*inputs.values(), strict=True)]
        for new in files.batched(dict.fromkeys(x for x in rows if x not in self._known), 128):
            columns = dict(zip(inputs, list(zip(*new, strict=True))[1:], strict=True))
            outputs = self._model.run(signature, columns)
            found = {row: {key: x[k] for key, x in outputs.items()} for k, row in enumerate(new)}
            self._known |= found
            with self._path.open("ab") as stream:
                pickle.dump(found, stream)
        return {key: [self._known[row][key] for row in rows] for key in self._known[rows[0]]}


class Text(NamedTuple):
    """Its pronouns, and the places of those that people marked as wrong."""

    model: Remembering
    clozes: list[Cloze]
    wrong: set[tuple[int, int]]

    def temptations(self) -> dict[tuple[int, int], dict[str, float]]:
        """For each pronoun with a gender, its family's probabilities without any context."""
        language = language_of(self.model.task.target_language)
        wanted = (
            n
            for n, x in enumerate(self.clozes)
            if any(language.family(p.label) for p in x.pronouns)
        )
        return clues.guess(self.model, language, self.clozes, dict.fromkeys(wanted, range(0)))

    def clues(self, weighing: Weighing, guesses: bool = True) -> list[Clues]:
        """With a guess for every pronoun, or for none."""
        self.model.traits = dataclasses.replace(self.model.traits, weighing=weighing)
        judgement = Judgement.of(self.model)
        if not guesses:
            return list(clues.with_nouns(self.model.task, judgement, self.clozes))
        judgement = judgement._replace(scale=dataclasses.replace(judgement.scale, settled=0.0))
        return [one for one in clues.gather(self.model, judgement, self.clozes) if one.guess != {}]


def human_rows(corpora: pathlib.Path, errors: pathlib.Path, language: str) -> Iterator[marked.Row]:
    """Without the documents that share a long sentence with the texts that are scored."""
    lines = (x for path in errors.glob("modern-*/text.en.gz") for x in files.read_lines(path))
    scored = {letters(line) for line in lines if len(line) > 40}
    for name, count in HUMAN[language].items():
        rows = marked.read(corpora / name, language)
        documents = (list(own) for _, own in itertools.groupby(rows, lambda row: row.document))
        kept = (own for own in documents if not scored & {letters(row.source) for row in own})
        yield from [row for own in kept for row in own][-count:]


def read(model: Remembering, rows: Sequence[marked.Row]) -> Text:
    with tempfile.TemporaryDirectory() as folder:
        bitext = reading.read(*marked.write(rows, folder))
    sentences = list(split_into_sentences(bitext, model.task))
    clozes, wrong = subject.find(model, Judgement.of(model), sentences)[0], set()
    for number, (sentence, pronouns) in enumerate(clozes):
        for pronoun in pronouns:
            line, column = bitext.target.position(sentence.offset(pronoun.word))
            spans = (span for span in rows[line - 1].spans if span["wrong_subject"])
            if any(span["start"] < column <= span["end"] for span in spans):
                wrong.add((number, pronoun.word))
    return Text(model, clozes, wrong)
