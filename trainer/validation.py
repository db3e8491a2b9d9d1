"""Scores the dev set with the search that `predict` runs, and fits the decision rule on it."""

import numpy as np
import tensorflow as tf

from tfpronoun.artifacts.job import Job
from tfpronoun.core.errors import InputError
from tfpronoun.core.example import Example
from tfpronoun.core.limits import OK
from tfpronoun.evaluation import decision
from tfpronoun.evaluation.scores import Scores
from tfpronoun.graph.ids import Batch
from tfpronoun.io import files
from tfpronoun.models.pipeline import Pipeline
from tfpronoun.predictors.local import JobPredictor
from tfpronoun.predictors.signature import Outputs, decoded
from trainer.batches import BATCH_SPEC
from trainer.corpus import Corpus

_EXPLAINED_LINES = 64


class Validation:
    """Scores the model in training on the dev set."""

    def __init__(self, job: Job, pipeline: Pipeline, dev: Corpus) -> None:
        """Refuses a line that is past a limit now, rather than after the first stretch of work."""
        self._pipeline, self._predictor = pipeline, JobPredictor(job, pipeline)
        # Not the `explain` signature, which would trace the search a second time.
        self._look_back = tf.function(
            pipeline.look_back,
            input_signature=[BATCH_SPEC.batch, tf.TensorSpec([None] * 3)],
            autograph=False,
        )
        self._examples: list[Example] = []
        self._gold: list[str] = []
        for batch in files.batched((row for row in dev if row[1].classes), 1024):
            examples = [example for *_, example in batch]
            _, statuses = self._read(examples)
            for (path, line, _), status in zip(batch, statuses.numpy(), strict=True):
                if status.decode() != OK:
                    raise InputError(status.decode(), path, line.number)
                self._gold += line.classes
            self._examples += examples

    def _read(self, examples: list[Example]) -> tuple[Batch, tf.Tensor]:
        columns = self._predictor.columns(examples)
        return self._pipeline.read({key: tf.constant(texts) for key, texts in columns.items()})

    def score(self) -> tuple[Scores, decision.Decision]:
        """The scores under `search.aim`, and the rules for every aim."""
        task, batches = self._predictor.task, files.batched(self._examples, 1024)
        answers = np.concatenate([x for b in batches for x in self._predictor.log_probabilities(b)])
        fitted = decision.estimate(task, np.nan_to_num(answers), self._gold)
        chosen = fitted.apply(self._pipeline.search.aim, task, answers).argmax(1)
        return Scores.count(task, self._gold, np.array(task.classes)[chosen]), fitted

    def explain(self) -> Outputs:
        """The attention and gates on a fixed sample; short lines with a context come first."""
        sample = self._examples[:: len(self._examples) // _EXPLAINED_LINES + 1]
        sample.sort(key=lambda e: (not e.context, max(len(e.source), len(e.context), 70)))
        answers = self._predictor.run("serving_default", self._predictor.columns(sample))
        seen = self._look_back(self._read(sample)[0], answers["probabilities"])
        return {**answers, **decoded({key: x.numpy() for key, x in seen.items()})}
