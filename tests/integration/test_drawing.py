"""What a run learns from: more context, weighted lines, and a teacher's classes."""

import collections

import numpy as np
import pytest
import tensorflow as tf

import tfpronoun
from tests import networks
from tests.reference import Reference
from tfpronoun.artifacts import teacher_scores
from tfpronoun.artifacts.config_file import load_config
from tfpronoun.artifacts.job import Job
from tfpronoun.core.config import ModelConfig, TextConfig
from tfpronoun.layers.graph import ids
from tfpronoun.recurrent.model import Model
from tfpronoun.recurrent.pipeline import RecurrentPipeline
from tfpronoun.recurrent.text.reader import Reader
from tfpronoun.recurrent.text.tokenizer import Tokenizer
from trainer import batches, shards
from trainer.corpus import Corpus
from trainer.loop import Trainer
from trainer.progress import Progress

TASK = tfpronoun.Task("toy", "en", "fr", networks.CLASSES)
VOCABULARIES = {
    "source": "\n".join(networks.SOURCE_WORDS).encode(),
    "target": "\n".join(networks.TARGET_WORDS).encode(),
}
LINES = """\
\t\tfar\tloin\t\tnews
il\til\tit sees\tREPLACE voit\t\tnews
\t\tthe dog\tchien\t\ttalk
\t\tthe cow\tla vache\t\ttalk
elle\telle\tit ran\tREPLACE_0 court\t\ttalk
\t\tand\tet\t\ttalk
elle\telle\tit ran far\tREPLACE_0 court loin\t\ttalk#2
"""


@pytest.fixture
def records(tmp_path):
    def make(*settings, text=LINES, taught=None):
        config = load_config("tiny", ["text.units=words", "train.plain_share=0", *settings])
        (tmp_path / "train.tsv").write_text(text)
        corpus = Corpus(TASK, [tmp_path / "train.tsv"], taught)
        job = Job(str(tmp_path), TASK, config, VOCABULARIES, {"train": corpus.survey()})
        shards.write(job, corpus, text.count("\n"))
        return shards.read(job, 0, shards.checksums(job)[0]), config.train

    return make


def reader(sentences):
    config = TextConfig(units="words", vocabulary_size=16)
    source = Tokenizer(VOCABULARIES["source"], config)
    return Reader(source, Tokenizer(VOCABULARIES["target"], config, 3), sentences, True)


def words(tokens):
    return b" ".join(reader(1).names(tokens).numpy()).decode().strip()


def test_training_and_prediction_read_the_same_longer_context_and_no_gold(records):
    settings = ("model.context_sentences=2", "model.target_context=true")
    found = records(*settings)[0]
    assert words(found[5].context) == "the cow </s> it ran </s> la vache </s> ▁REPLACE court </s>"
    assert words(found[6].context) == "</s> </s> </s> </s>"
    other_gold = records(*settings, text=LINES.replace("elle", "il"))[0]
    assert other_gold[5].context.tolist() == found[5].context.tolist()

    pipeline = RecurrentPipeline(networks.model("scm"), reader(2), networks.CLASSES, None)
    texts = {
        "source": ["and", "it", "it"],
        "target": ["et", "REPLACE", "REPLACE"],
        "earlier_context": ["the dog\nthe cow", "", ""],
        "context": ["it ran", "", ""],
        "earlier_target_context": ["le chien\nla vache", "", ""],
        "target_context": ["REPLACE_0 court", "", b"\xff"],
    }
    batch, status = pipeline.read({key: tf.constant(x) for key, x in texts.items()})
    assert batch.context[0].numpy().tolist() == found[5].context.tolist()
    assert words(batch.context[1]) == "</s> </s> </s> </s>"
    assert status.numpy().tolist() == [b"ok", b"ok", b"target_context is not valid UTF-8"]


def test_the_previous_target_is_read_through_the_targets_embeddings():
    sizes = {"embedding": 5, "encoder": 4, "context_encoder": 3, "decoder": 7, "tie_output": True}
    config = ModelConfig(variant="scm", target_context=True, **sizes)
    model = Model(config, networks.SOURCE_SIZE, networks.TARGET_SIZE, 3)
    (line,) = networks.lines("w?w")
    line = line._replace(context=[*line.context, networks.SOURCE_SIZE + networks.FIRST_WORD + 2])
    weights = networks.weights(model)
    tables = [weights[f"{side}_embedding/table"] for side in ("source", "target")]
    reference = Reference("scm", weights | {"source_embedding/table": np.concatenate(tables)}, 3)
    found = model.logits(model.follow(networks.batch([line]), networks.starts([False])))
    np.testing.assert_allclose(found, [step.logits for step in reference.steps(*line)], atol=1e-4)


def draw(records, config, is_final=False, epochs=1000):
    random = np.random.default_rng(0)
    return [
        row
        for _ in range(epochs)
        for row in batches.choose_rows(records, config, TASK.classes, random, is_final)
    ]


def test_lines_are_drawn_by_their_weights_and_at_the_end_by_the_final_ones(records):
    weights = ("train.weights={ta*: 2.5}", "train.final_weights={news: 1}")
    found, config = records("train.other_lines=0.2", *weights)
    for is_final, expected in [
        (False, [0.2, 1, 0.5, 0.5, 2.5, 0.5, 2.5]),
        (True, [0.2, 1] + [0] * 5),
    ]:
        counts = collections.Counter(id(row.source) for row in draw(found, config, is_final))
        assert [counts[id(r.source)] / 1000 for r in found] == pytest.approx(expected, abs=0.05)


def test_a_line_is_drawn_at_the_highest_rate_of_its_classes(records):
    both = "il elle\til elle\tit sees it\tREPLACE voit REPLACE\t\tnews\n"
    found, config = records("train.other_lines=0", "train.class_rates={il: 0.2}", text=LINES + both)
    counts = collections.Counter(id(row.source) for row in draw(found, config))
    expected = [0, 0.2, 0, 0, 1, 0, 1, 1]
    assert [counts[id(r.source)] / 1000 for r in found] == pytest.approx(expected, abs=0.05)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("train.weights={tlak: 2}", "'tlak' in train.weights is the first match of no document"),
        ("train.final_weights={talk: 0}", "train.final_weights leaves no line"),
        ("train.weights={talk: -1}", "each weight in train.weights must be from 0 to 100"),
    ],
)
def test_weights_that_cannot_be_meant_are_refused(records, setting, message):
    with pytest.raises(tfpronoun.InputError, match=message):
        records(setting)


def test_a_taught_line_takes_its_class_from_gold_and_teacher_in_their_shares(records):
    example = tfpronoun.Example("it sees", "REPLACE voit", "far")
    taught = teacher_scores.TeacherScores(
        TASK.classes, {teacher_scores.key(example): np.array([[0, 0.75, 0.25]])}
    )
    found, config = records("train.teacher_share=0.4", "train.teacher_weight=3", taught=taught)
    classes = [row.target[0] - ids.FIRST_CLASS for row in draw(found[1:2], config)]
    assert np.bincount(classes) / 3000 == pytest.approx([0.6, 0.3, 0.1], abs=0.03)
    assert {row.target[0] - ids.FIRST_CLASS for row in draw(found[4:5], config, epochs=20)} == {1}
    with pytest.raises(tfpronoun.InputError, match="the teacher's file has none of these lines"):
        records(text=LINES.replace("sees", "ran"), taught=taught)


def test_a_raised_limit_leaves_the_end_of_the_run():
    trainer = Trainer.__new__(Trainer)
    trainer._progress = Progress(step=100, position=(4, 1, 2), is_final=True)
    keys = ["train.final_weights={talk: 1}"]
    trainer._config = load_config("tiny", [*keys, "train.max_steps=101"]).train
    assert not trainer._changes_phase()
    trainer._config = load_config("tiny", [*keys, "train.max_steps=1000"]).train
    assert trainer._changes_phase()
    assert trainer._progress == Progress(step=100, position=(5, 0, 0))


def test_a_setting_replaces_a_files_weights_whole(tmp_path):
    (tmp_path / "c.yaml").write_text("train: {weights: {'*': 2}}")
    assert load_config(tmp_path / "c.yaml", ["train.weights={a: 3}"]).train.weights == {"a": 3}
