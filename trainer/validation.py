"""Scores the dev set with the search that `predict` runs."""

import tensorflow as tf

from tfpronoun.evaluation.scores import Scores
from tfpronoun.inference.local import predictor_of
from tfpronoun.inference.signature import Outputs
from tfpronoun.nn.pipeline import Pipeline
from tfpronoun.text import files
from tfpronoun.text.errors import InputError
from tfpronoun.text.example import Example
from tfpronoun.text.limits import OK
from trainer.corpus import Corpus

_EXPLAINED_LINES = 64


class Validation:
    def __init__(self, pipeline: Pipeline, dev: Corpus) -> None:
        """Refuses a line that is past a limit now, rather than after the first stretch of work."""
        self._predictor = predictor_of(dev.task, pipeline)
        self._examples: list[Example] = []
        self._gold: list[str] = []
        for batch in files.batched((row for row in dev if row[1].classes), 1024):
            examples = [example for *_, example in batch]
            _, statuses = pipeline.read(*map(tf.constant, _columns(examples).values()))
            for (path, line, _), status in zip(batch, statuses.numpy(), strict=True):
                if status.decode() != OK:
                    raise InputError(status.decode(), path, line.number)
                self._gold += line.classes
            self._examples += examples

    def score(self) -> Scores:
        answers = map(self._predictor.predict_batch, files.batched(self._examples, 1024))
        predicted = [choice.label for batch in answers for line in batch for choice in line]
        return Scores.count(self._predictor.task, self._gold, predicted)

    def explain(self) -> Outputs:
        """The attention and gates on a fixed sample; short lines with a context come first."""
        sample = self._examples[:: len(self._examples) // _EXPLAINED_LINES + 1]
        sample.sort(key=lambda e: (not e.context, max(len(e.source), len(e.context), 70)))
        return self._predictor.run("explain", _columns(sample))


def _columns(examples: list[Example]) -> dict[str, list[str]]:
    return {key: [getattr(e, key) for e in examples] for key in ("source", "context", "target")}
