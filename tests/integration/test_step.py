"""The inner step: optimisers, precision, XLA, the schedule, and the paper's size."""

import keras
import numpy as np
import pytest
import tensorflow as tf

from tfpronoun.artifacts.config_file import load_config
from tfpronoun.layers.base import named_weights
from tfpronoun.layers.graph import ids
from tfpronoun.recurrent.forced_search import forced_search
from tfpronoun.recurrent.model import Model
from trainer import batches
from trainer.optimizers import OPTIMIZERS
from trainer.precision import adjust_loss_scale
from trainer.progress import Progress
from trainer.step import TrainStep

CLASSES = 8


def make_rows(*lengths):
    random = np.random.default_rng(0)

    def sentence(length):
        return np.append(random.integers(ids.FIRST_CLASS + CLASSES, 40, length), ids.END)

    return [
        batches.Row(sentence(n), sentence(3), np.append(ids.FIRST_CLASS, sentence(n)), 2)
        for n in lengths
    ]


def make_step(*settings, config="tiny", vocabulary=40):
    keras.utils.set_random_seed(0)
    config = load_config(config, settings)
    model = Model(config.model, vocabulary, vocabulary, CLASSES)
    return model, TrainStep(model, config.train, tf.distribute.get_strategy())


@pytest.fixture(scope="module")
def float32():
    return make_step("train.dropout=0")[1](batches.to_batch(make_rows(3, 7, 5)), Progress())


@pytest.mark.parametrize(
    ("name", "reference"),
    [
        ("adam", lambda: keras.optimizers.Adam(0.5, beta_2=0.98, epsilon=1e-8)),
        ("adadelta", lambda: keras.optimizers.Adadelta(0.5, rho=0.95, epsilon=1e-6)),
    ],
)
def test_the_fused_optimisers_equal_keras(name, reference):
    ours, theirs, reference = tf.Variable(tf.ones(5)), keras.Variable(np.ones(5, "f")), reference()
    optimizer = OPTIMIZERS[name]({"w": ours})
    for count, gradient in enumerate(np.random.default_rng(0).normal(size=(6, 5)).astype("f"), 1):
        optimizer.apply({"w": gradient}, tf.constant(0.5), tf.constant(float(count)))
        reference.apply([tf.constant(gradient)], [theirs])
    np.testing.assert_allclose(ours.numpy() - 1, theirs.numpy() - 1, rtol=1e-3)


def test_bfloat16_is_close_to_float32(float32):
    _, step = make_step("train.dropout=0", "train.precision=bfloat16")
    result = step(batches.to_batch(make_rows(3, 7, 5)), Progress())
    assert result == pytest.approx(float32, rel=0.02)
    assert result != float32


def test_float16_skips_an_overflow_and_lowers_its_scale(float32):
    model, step = make_step("train.dropout=0", "train.precision=float16")
    data, progress = batches.to_batch(make_rows(3, 7, 5)), Progress(loss_scale=2.0**30)
    assert not np.isfinite(step(data, progress).gradient_norm)
    assert not model.output_bias.numpy().any()
    while not np.isfinite((result := step(data, progress)).gradient_norm):
        adjust_loss_scale(progress, overflowed=True)
    assert result == pytest.approx(float32, rel=0.01)
    assert model.output_bias.numpy().any()


def test_xla_gives_the_same_step_from_padded_shapes(float32):
    _, step = make_step("train.dropout=0", "train.xla=true", "train.batch_size=4")
    assert step(batches.to_batch(make_rows(3, 7, 5)), Progress()) == pytest.approx(
        float32, rel=1e-4
    )
    shapes = {
        tuple(tuple(x.shape) for x in step.take_part(batches.to_batch(make_rows(*lengths)), 0)[0])
        for lengths in ([1], [2, 14], [9, 9, 9, 9], [15, 3], [30])
    }
    assert shapes == {((4, 16),) * 3, ((4, 32),) * 3}


@pytest.mark.slow
def test_xla_draws_new_dropout_masks_at_each_step():
    settings = ("model.variant=baseline", "train.xla=true", "train.learning_rate=0")
    _, step = make_step(*settings, "train.batch_size=2")
    losses = [step(batches.to_batch(make_rows(3)), Progress(step=n)).loss for n in (0, 0, 1, 4096)]
    assert losses[0] == losses[1]
    assert len(set(losses)) == 3


@pytest.mark.slow
def test_a_step_and_a_prediction_at_the_papers_size():
    model, step = make_step("model.variant=dgcm", config="paper", vocabulary=30_000)
    assert named_weights(model)["decoder/recurrent/previous"].shape == (1000, 3000)
    data = batches.to_batch(make_rows(4, 6))
    result = step(data, Progress())
    assert result.loss / result.tokens == pytest.approx(np.log(30_000), rel=0.2)
    assert model.output_bias.numpy()[ids.END] > 0
    batch = ids.Batch(*map(tf.constant, data.batch))
    search = tf.function(
        lambda: forced_search(model, batch, load_config("paper").search), autograph=False
    )
    np.testing.assert_allclose(np.exp(search()).sum(axis=1), [1, 1], rtol=1e-5)


def test_the_schedule_warms_up_holds_and_decays_by_the_nearer_limit():
    keys = ["warmup_steps=10", "decay_share=0.5", "max_steps=100", "max_minutes=10"]
    config = load_config("tiny", [f"train.{key}" for key in (*keys, "learning_rate=1")]).train
    rates = [Progress(step=step).learning_rate(config) for step in (0, 9, 50, 75)]
    assert rates == pytest.approx([0.1, 1, 1, 0.5])
    assert Progress(step=20, minutes=9).learning_rate(config) == pytest.approx(0.2)


def test_the_best_score_and_patience():
    progress, seen = Progress(), []
    for score, scheduled in [(0, 1), (5, 1), (4, 1), (5, 1), (3, 0), (6, 1)]:
        progress.step += 1
        seen.append(
            (progress.record_score(score, bool(scheduled)), progress.validations_since_best)
        )
    assert seen == [(True, 0), (True, 0), (False, 1), (True, 2), (False, 2), (True, 0)]
    assert (progress.best_score, progress.best_step) == (6, 6)


def test_batches_hold_every_row_once_and_little_padding():
    random = np.random.default_rng(0)
    rows = make_rows(*random.integers(1, 50, 1001))
    made = batches.batch_by_length(rows, 20, random)
    assert sorted(id(row) for batch in made for row in batch) == sorted(map(id, rows))
    padded = sum(batches.to_batch(batch).batch.target.size for batch in made)
    assert padded < 1.1 * sum(len(row.target) for row in rows)
