"""Scores the dev set with the search that `predict` or `translate` runs."""

import abc
import dataclasses
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf
from absl import logging

from tfpronoun.artifacts.job import Job
from tfpronoun.core.config import RECURRENT
from tfpronoun.core.errors import InputError
from tfpronoun.core.example import Example
from tfpronoun.core.io import files
from tfpronoun.core.limits import OK
from tfpronoun.data.taskfile import Line
from tfpronoun.evaluation import decision
from tfpronoun.evaluation.scores import Scores
from tfpronoun.layers.graph.ids import Batch
from tfpronoun.models.pipeline import Pipeline
from tfpronoun.predictors.documents import translate_documents
from tfpronoun.predictors.local import JobPredictor
from tfpronoun.predictors.signature import Outputs, decoded
from trainer import figures
from trainer.batches import BATCH_SPEC
from trainer.corpus import Corpus
from trainer.summaries import Summaries

_EXPLAINED_LINES = 64


class Report(NamedTuple):
    """What one validation found."""

    score: float
    """By which the best checkpoint is chosen."""
    others: str
    """The other figures, for the log."""
    decision: dict[str, Any]


class Validation(abc.ABC):
    """Scores the model in training on the dev set."""

    metric: str

    def __init__(
        self, job: Job, pipeline: Pipeline, dev: Corpus, counts: Callable[[Line], object]
    ) -> None:
        """Refuses a line that is past a limit now, rather than after the first stretch of work."""
        self._pipeline, self._predictor = pipeline, JobPredictor(job, pipeline)
        self._examples: list[Example] = []
        self._gold: list[str] = []
        for batch in files.batched((row for row in dev if counts(row[1])), 1024):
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

    @abc.abstractmethod
    def run(self, step: int, summaries: Summaries | None) -> Report:
        """Scores the weights as they are now, and adds to the summaries."""


class TranslationValidation(Validation):
    """The loss per token, BLEU and chrF, on the lines that have both sides."""

    def __init__(self, job: Job, pipeline: Pipeline, dev: Corpus) -> None:
        from trainer.bleu import metrics

        super().__init__(job, pipeline, dev, lambda _: True)  # Any line is the next one's context.
        self._paired = [e for e in self._examples if e.source and e.target]
        if not self._paired:
            raise InputError("no line has both a sentence and its translation", dev.paths[0])
        self.metric = job.config.train.best_by
        self._metrics = metrics(job.task.target_language, [e.target for e in self._paired])
        self._signatures = [f"{name}|{m.get_signature()}" for name, m in self._metrics.items()]
        logging.info("sacreBLEU's signatures: %s", " and ".join(self._signatures))

    def run(self, step: int, summaries: Summaries | None) -> Report:
        """A target context is the dev file's for the loss, and its own output in translating."""
        predictor, loss, tokens = self._predictor, 0.0, 0
        lines = zip(self._examples, translate_documents(predictor, self._examples), strict=True)
        translations = [found[0].text for e, found in lines if e.source and e.target]
        for batch in files.batched(self._paired, 1024):
            scored = predictor.run("score", predictor.columns(batch, "score"))
            loss, tokens = loss + scored["score"].sum(), tokens + scored["tokens"].sum()
        scores = {k: m.corpus_score(translations, None).score for k, m in self._metrics.items()}
        scores["loss"] = loss / tokens
        if summaries:
            summaries.translation(step, scores, "\n\n".join(f"`{x}`" for x in self._signatures))
        others = ", ".join(f"{name} {x:.2f}" for name, x in scores.items() if name != self.metric)
        return Report(scores[self.metric], others, {})


class PronounValidation(Validation):
    """The task's official score, on the lines with a placeholder. Also fits the decision rule."""

    def __init__(self, job: Job, pipeline: Pipeline, dev: Corpus) -> None:
        super().__init__(job, pipeline, dev, lambda line: line.classes)
        self.metric = job.task.score
        # Only gates are averaged over the whole sample, and only a recurrent model has any.
        self._explained = None if job.config.family == RECURRENT else figures.PRONOUNS
        # Not the `explain` signature, which would trace the search a second time.
        self._look_back = tf.function(
            pipeline.look_back,
            input_signature=[BATCH_SPEC.batch, tf.TensorSpec([None] * 3)],
            autograph=False,
        )

    def run(self, step: int, summaries: Summaries | None) -> Report:
        """The summaries get pictures too."""
        scores, loss, fitted = self.score()
        if summaries:
            summaries.validation(step, scores, loss, self.explain())
        others = f"accuracy {scores.accuracy:.2f}, loss {loss:.3f}"
        return Report(scores.official, others, dataclasses.asdict(fitted))

    def score(self) -> tuple[Scores, float, decision.Decision]:
        """The scores under `search.aim`, the gold classes' mean loss, and each aim's rule."""
        task, batches = self._predictor.task, files.batched(self._examples, 1024)
        answers = np.concatenate([x for b in batches for x in self._predictor.log_probabilities(b)])
        fitted = decision.estimate(task, np.nan_to_num(answers), self._gold)
        chosen = fitted.apply(self._pipeline.search.aim, task, answers).argmax(1)
        loss = -float(answers[decision.one_hot(task, self._gold)].mean())
        return Scores.count(task, self._gold, np.array(task.classes)[chosen]), loss, fitted

    def explain(self) -> Outputs:
        """The attention and gates on a fixed sample; short lines with a context come first."""
        sample = self._examples[:: len(self._examples) // _EXPLAINED_LINES + 1]
        sample.sort(key=lambda e: (not e.context, max(len(e.source), len(e.context), 70)))
        sample = sample[: self._explained]
        answers = self._predictor.run("serving_default", self._predictor.columns(sample))
        seen = self._look_back(self._read(sample)[0], answers["probabilities"])
        sentences = [(example.source, example.target) for example in sample]
        return {
            **answers,
            "sentences": sentences,
            **decoded({key: x.numpy() for key, x in seen.items()}),
        }
