"""A translation task's validation, with a model that only shouts."""

from unittest import mock

import pytest
import tensorflow as tf

from tests.unit.test_translate import PREVIOUS, Shouting
from tfpronoun.artifacts.config_file import load_config
from tfpronoun.artifacts.job import Job
from trainer import validation
from trainer.corpus import Corpus


class Scoring(Shouting):
    """Each target costs as many nats as it has letters, in one token."""

    def run(self, signature, inputs):
        if signature != "score":
            return super().run(signature, inputs)
        sizes = tf.strings.length(inputs["target"]).numpy()
        return {"score": sizes, "tokens": sizes**0}


def test_a_line_without_a_reference_is_context_and_is_not_scored(tmp_path, monkeypatch):
    rows = [("one", "ONE", "a"), ("two", "", "b"), ("three", "THREE", "b")]
    (tmp_path / "dev").write_text("".join(f"\t\t{s}\t{t}\t\t{d}\n" for s, t, d in rows))
    model, pipeline, summaries = Scoring(PREVIOUS), mock.Mock(), mock.Mock()
    pipeline.read = lambda texts: (None, tf.fill(tf.shape(texts["source"]), "ok"))
    monkeypatch.setattr(validation, "JobPredictor", lambda *_: model)
    job = Job("", model.task, load_config("translate"), {}, {})
    dev = Corpus(model.task, [tmp_path / "dev"])
    report = validation.TranslationValidation(job, pipeline, dev).run(1, summaries)
    assert model.rows["three"]["target_context"] == "TWO"
    assert report.score == pytest.approx(100)
    assert summaries.translation.call_args.args[1]["loss"] == 4
