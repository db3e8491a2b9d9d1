"""The class head: its equations, its part in the answer, and its way through a job's life."""

import dataclasses
import hashlib
import json
import pathlib

import keras
import numpy as np
import pytest
import tensorflow as tf

import tfpronoun
from tests import networks, runs
from tests.reference_head import HeadReference
from tfpronoun import layers
from tfpronoun.data.taskfile import read_task_file, with_context
from tfpronoun.evaluation.decision import normalise
from tfpronoun.layers.graph import ids
from tfpronoun.layers.graph.mode import INFERENCE
from tfpronoun.layers.head import classify

HEAD = ("model.head=12", "model.target_context=true")
ALONE = (*HEAD, "train.decoder_share=0", "search.head_share=1")


def lines():
    """With several gaps and none, at either end, and with the previous translation."""
    found = networks.lines("?ww?w", "www", "w?", "?", "ww?w??w")
    earlier = [networks.SOURCE_SIZE + token for token in (networks.FIRST_WORD, ids.GAP, ids.END)]
    return [
        one._replace(context=one.context + earlier * (k % 2 == 0)) for k, one in enumerate(found)
    ]


def answers(model, batch, static_shapes=False):
    found, text = model.classify(batch, static_shapes=static_shapes)
    return found[text.real].numpy()


def expected(variant):
    weights = networks.weights(networks.model(variant, head=3))
    reference = HeadReference(variant, weights, len(networks.CLASSES))
    return np.concatenate([reference.classify(*line) for line in lines()])


@pytest.mark.parametrize("variant", networks.VARIANTS)
def test_it_equals_its_numpy_rendering(variant):
    found = answers(networks.model(variant, head=3), networks.batch(lines()))
    np.testing.assert_allclose(found, expected(variant), atol=2e-5)


def test_padding_and_the_rest_of_the_batch_change_nothing():
    model = networks.model("dgcm", head=3)
    alone = np.concatenate([answers(model, networks.batch([line])) for line in lines()])
    padded = answers(model, networks.batch(lines(), extra=9), static_shapes=True)
    np.testing.assert_allclose([alone, padded], [expected("dgcm")] * 2, atol=2e-5)


def test_it_never_sees_a_class_and_only_a_context_variant_sees_the_context():
    batch = networks.batch(lines())
    labelled = batch._replace(
        target=batch.target + tf.cast(batch.target == ids.FIRST_CLASS, "int32")
    )
    without = batch._replace(context=tf.ones_like(batch.context[:, :1]))
    for variant, is_blind in (("baseline", True), ("scm", False)):
        model = networks.model(variant, head=3)
        assert np.array_equal(answers(model, labelled), answers(model, batch))
        assert np.allclose(answers(model, without), answers(model, batch)) == is_blind


def test_the_loss_adds_the_head_and_leaves_out_the_decoder_where_it_is_told_to():
    model, batch = networks.model("dgcm", head=3), networks.batch(lines())
    weights = tf.ones_like(batch.target, tf.float32)
    starts = tf.constant([ids.START_CLASSES, *[ids.HEAD_ONLY] * 4])
    decoder = HeadReference("dgcm", networks.weights(model), 3)
    decoder.w["source_embedding/table"] = np.vstack(
        [decoder.w[f"{side}_embedding/table"] for side in ("source", "target")]
    )
    total = -expected("dgcm")[:, 0].sum() - decoder.token_scores(*lines()[0]).sum()
    for static_shapes in (False, True):
        found, _ = model.cross_entropy(batch, starts, weights, static_shapes=static_shapes)
        assert float(found) == pytest.approx(total, rel=1e-5)


def test_the_public_layer_equals_the_fast_path_and_is_saved(tmp_path):
    tokens = [keras.Input([None], dtype="int32") for _ in range(2)]
    places = [keras.Input([None], dtype=kind) for kind in ("int32", "float32")]
    embed, head = keras.layers.Embedding(9, 5, mask_zero=True), layers.ClassHead(4, classes=3)
    model = keras.Model([*tokens, *places], head(*map(embed, tokens), *places))
    texts = [tf.constant([[3, 2, 4, 0], [2, 5, 6, 7]]), tf.constant([[8, 0, 0], [1, 2, 3]])]
    gaps, pronouns = tf.constant([[1], [0]]), tf.constant([[0.0], [1.5]])
    fast = classify(
        head, *((embed(tf.transpose(x)), x != 0) for x in texts), gaps, pronouns, INFERENCE
    )
    model.save(tmp_path / "head.keras")
    again = keras.saving.load_model(tmp_path / "head.keras")
    np.testing.assert_allclose(again([*texts, gaps, pronouns]), fast, atol=1e-5)


@pytest.fixture(scope="module")
def examples(corpus):
    found = [example for _, example in with_context(read_task_file(corpus.test))][:100]
    return [*found, tfpronoun.Example("It is, it is.", "REPLACE être|VER , REPLACE être|VER")]


@pytest.mark.slow
def test_its_share_mixes_it_with_the_search_and_the_export_agrees(with_head, examples, tmp_path):
    def found(model, **options):
        return np.concatenate(tfpronoun.load(model, **options).log_probabilities(examples))

    search, head = (found(with_head, head_share=share) for share in (0, 1))
    assert np.abs(search - head).max() > 0.1
    export = tfpronoun.export(with_head, tmp_path, head_share=0.75)
    mixed = normalise(0.25 * search + 0.75 * head)
    np.testing.assert_allclose(np.exp(found(export)), np.exp(mixed), atol=1e-5)

    stored = json.loads(pathlib.Path(export, "assets.extra", "tfpronoun.json").read_bytes())
    best, source = runs.progress(with_head, "best"), stored["source"]
    assert (source["job"], source["checkpoint"]) == (with_head.name, "best.npz")
    assert (source["step"], source["dev_score"]) == (best["step"], best["best_score"])
    weights = (with_head / "checkpoints" / "best.npz").read_bytes()
    assert source["sha256"] == hashlib.sha256(weights).hexdigest()


@pytest.mark.slow
def test_resumed_equals_uninterrupted(corpus, with_head, tmp_path):
    for steps in (7, runs.WITH_HEAD["max_steps"]):
        runs.train(corpus, tmp_path, *HEAD, **runs.WITH_HEAD | {"max_steps": steps})
    runs.assert_same_weights(tmp_path, with_head)


@pytest.mark.slow
def test_alone_it_learns_what_only_the_context_tells(corpus, tmp_path):
    outcome = runs.train(
        corpus, tmp_path, *ALONE, "model.head=32", max_steps=400, validate_every=400
    )
    assert outcome.best_score > 90  # A model without the context stays under 80.
    model, example = tfpronoun.load(tmp_path), tfpronoun.Example("It is .", "REPLACE est .")
    assert model.explain([example])[0][0].source == ()  # Its decoder's attention means nothing.
    with pytest.raises(tfpronoun.InputError, match="its decoder was not trained"):
        tfpronoun.load(tmp_path, head_share=0.5)


def test_a_share_needs_a_head(trained, corpus, tmp_path):
    with pytest.raises(tfpronoun.InputError, match="it has no class head"):
        tfpronoun.load(trained("baseline"), head_share=1)
    with pytest.raises(tfpronoun.InputError, match=r"set model\.head, or"):
        runs.train(corpus, tmp_path, decoder_share=0.5)


@pytest.mark.slow
def test_a_run_starts_from_other_classes_and_keeps_what_it_can(corpus, with_head, tmp_path):
    old = tfpronoun.load_task("en-fr")
    task = dataclasses.replace(old, name="mine", classes=("ceci", *old.classes[::-1]))
    settings = [*HEAD, "train.max_steps=1", "train.learning_rate=0"]
    files = {"train": [corpus.test], "dev": [corpus.dev], "job_dir": tmp_path}
    tfpronoun.train(config="tiny", task=task, settings=settings, init_from=with_head, **files)
    before, after = runs.arrays(with_head, "best"), runs.arrays(tmp_path, "best")
    count, first = len(old.classes), ids.FIRST_CLASS
    name = "model/head/logits/hidden"
    assert np.array_equal(after[name][:, 1:], before[name][:, ::-1])
    old_rows, rows = (own["model/target_embedding/table"][first:] for own in (before, after))
    assert np.array_equal(rows[1:], np.vstack([old_rows[:count][::-1], old_rows[count:]]))
    assert np.array_equal(*(own["model/source_embedding/table"] for own in (before, after)))
