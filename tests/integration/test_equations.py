"""Each variant against the NumPy rendering of the equations."""

import numpy as np
import pytest
import tensorflow as tf
from numpy.testing import assert_allclose

from tests import networks
from tests.networks import BATCH, STARTS, VARIANTS
from tests.reference import log_softmax
from tfpronoun.layers import registry
from tfpronoun.layers.graph import ids
from tfpronoun.layers.graph.mode import Mode

LINES = networks.lines("w?ww?w", "", "www", "?w")
LINES[0].target[1] += 2  # Filled, as in training.
LINES[2].context[:-1] = []  # The first sentence of a document.
PLAIN = [False, False, True, False]
MODELS = [*((variant, True) for variant in VARIANTS), ("dgcm", False)]


def test_every_variant_has_a_reference():
    assert set(registry.variant_names()) == set(VARIANTS)


def expected_logits(variant, tied):
    reference = networks.reference(variant, tied)
    return [
        np.array([step.logits for step in reference.steps(*line, plain)])
        for line, plain in zip(LINES, PLAIN, strict=True)
    ]


@pytest.mark.parametrize(("variant", "tied"), MODELS)
def test_following_a_target_gives_the_equations_logits(variant, tied):
    model = networks.model(variant, tied)
    run = networks.traced(BATCH, STARTS)(lambda *inputs: model.logits(model.follow(*inputs)))
    found = run(networks.batch(LINES, extra=2), networks.starts(PLAIN)).numpy()
    found = found.reshape(-1, len(LINES), networks.TARGET_SIZE)
    for row, expected in enumerate(expected_logits(variant, tied)):
        assert_allclose(found[: len(expected), row], expected, atol=1e-4)


@pytest.mark.parametrize(("variant", "tied"), MODELS)
def test_stepping_as_a_search_does_gives_the_equations_logits(variant, tied):
    model, batch = networks.model(variant, tied), networks.batch(LINES, extra=2)
    sentences = tf.constant([0, 0, 0, 2, 3, 3])  # Hypotheses share sentences, and one has none.
    prepared = networks.traced(BATCH)(model.encode)(batch)
    state, token = (tf.gather(x, sentences) for x in (prepared.state, networks.starts(PLAIN)))
    expected = expected_logits(variant, tied)
    for position in range(len(LINES[0].target)):
        step = model.advance(prepared, sentences, token, state)
        for found, row in zip(model.logits(step).numpy(), sentences.numpy(), strict=True):
            if position < len(expected[row]):
                assert_allclose(found, expected[row][position], atol=1e-4)
        state, token = step["state"], tf.gather(batch.target[:, position], sentences)


@pytest.mark.parametrize(("variant", "tied"), MODELS)
def test_the_loss_is_the_weighted_cross_entropy_of_real_tokens(variant, tied):
    batch = networks.batch(LINES, extra=2)
    weights = np.random.default_rng(0).uniform(0.5, 2, batch.target.shape).astype(np.float32)
    run = networks.loss_and_gradients(networks.model(variant, tied))
    total, unweighted, _ = run(batch, networks.starts(PLAIN), weights)
    reference = networks.reference(variant, tied)
    losses = [-reference.token_scores(*each, p) for each, p in zip(LINES, PLAIN, strict=True)]
    losses = networks.pad(losses, extra=2, dtype=np.float64).numpy()
    assert_allclose([total, unweighted], [(losses * weights).sum(), losses.sum()], rtol=1e-5)


def test_the_plain_view_gives_no_probability_to_reserved_tokens_but_the_end():
    model = networks.model("baseline")
    prepared = networks.traced(BATCH)(model.encode)(networks.batch(LINES[2:3]))
    step = model.advance(prepared, tf.constant([0]), networks.starts([True]), prepared.state)
    allowed = [ids.END, *range(networks.FIRST_WORD, networks.TARGET_SIZE)]
    expected = np.zeros(networks.TARGET_SIZE)
    expected[allowed] = np.exp(log_softmax(expected_logits("baseline", True)[2][0, allowed]))
    assert_allclose(tf.nn.softmax(model.logits(step, plain=True))[0], expected, rtol=1e-3)


def test_only_an_untied_model_has_an_output_table():
    tied, untied = (networks.weights(networks.model("dgcm", each)) for each in (True, False))
    assert untied.keys() ^ tied.keys() == {"output_embedding/table"}


def test_the_baseline_has_no_weights_for_a_context():
    baseline, scm = (networks.weights(networks.model(each)) for each in ("baseline", "scm"))
    assert baseline.keys() == {name for name in scm if "context" not in name}
    assert len(networks.model("baseline").weights) == len(baseline)


@pytest.mark.parametrize("variant", ["dgcm", "ccm"])
def test_gates_do_not_read_the_context_summary(variant):
    """s₀ knows no context, so the first g₁ may not change with it. g₂ sees it only through s₁."""
    model, line = networks.model(variant), LINES[0]
    pair = networks.batch([line, line._replace(context=LINES[3].source)])
    prepared = networks.traced(BATCH)(model.encode)(pair)
    step = model.advance(prepared, tf.range(2), networks.starts([False] * 2), prepared.state)
    assert np.abs(step["context"][0] - step["context"][1]).max() > 0.01
    step["state"] = tf.gather(step["state"], [0, 0])
    gates = model.decoder.gates
    assert gates == (("g1", "g2") if variant == "dgcm" else ("g1",))
    model.decoder.to_readout(step)
    for gate in gates:
        assert step[gate].shape == step["context"].shape  # A vector, not one number.
        assert_allclose(step[gate][0], step[gate][1], atol=1e-6)


@pytest.mark.parametrize(
    "options", [{"mode": Mode(cudnn=True)}, {"static_shapes": True}], ids=["cudnn", "static"]
)
def test_the_accelerators_paths_give_the_same_loss_and_gradients(options):
    model, batch = networks.model("dgcm"), networks.batch(LINES, extra=2)
    inputs = (batch, networks.starts(PLAIN), tf.fill(batch.target.shape, 1.5))
    *losses, gradients = networks.loss_and_gradients(model, **options)(*inputs)
    *expected_losses, expected = networks.loss_and_gradients(model)(*inputs)
    assert_allclose(losses, expected_losses, rtol=1e-4)
    for name in expected:
        assert_allclose(gradients[name], expected[name], rtol=1e-3, atol=1e-4, err_msg=name)
