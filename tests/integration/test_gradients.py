"""The hand-written gradients, against finite differences and against plain autodiff.

The tests of `Model.loss` know nothing of the internals, and cover every custom gradient. The others
say which one is wrong.
"""

import numpy as np
import pytest
import tensorflow as tf
from numpy.testing import assert_allclose

from tests import networks
from tests.reference import Reference
from tfpronoun.layers import attention
from tfpronoun.layers.base import named_weights
from tfpronoun.layers.graph import recurrence, softmax
from tfpronoun.layers.graph.gru import gru_update
from tfpronoun.layers.graph.mode import Mode

LINES = networks.lines("w?ww", "?", "ww", seed=1)
PLAIN = [False, False, True]
BATCH = networks.batch(LINES, extra=1)
WEIGHTS = np.random.default_rng(0).uniform(0.5, 2, BATCH.target.shape).astype(np.float32)


def reference_loss(variant, weights):
    reference = Reference(variant, weights, len(networks.CLASSES))
    return -sum(
        reference.token_scores(*line, plain) @ row[: len(line.target)]
        for line, plain, row in zip(LINES, PLAIN, WEIGHTS, strict=True)
    )


@pytest.mark.parametrize(
    ("variant", "tied"), [*((variant, True) for variant in networks.VARIANTS), ("dgcm", False)]
)
def test_each_weights_gradient_is_the_slope_of_the_equations(variant, tied):
    model = networks.model(variant, tied)
    *_, gradients = networks.loss_and_gradients(model)(BATCH, networks.starts(PLAIN), WEIGHTS)
    weights, random, step = networks.weights(model), np.random.default_rng(0), 1e-6
    for name, weight in weights.items():
        direction, gradient = random.normal(size=weight.shape), gradients[name].numpy()
        above, below = (
            reference_loss(variant, weights | {name: weight + sign * step * direction})
            for sign in (1, -1)
        )
        size = np.linalg.norm(gradient)
        assert size > 1e-3, f"{name} is not learnt"
        slope = (above - below) / (2 * step)
        assert_allclose((gradient * direction).sum(), slope, atol=1e-3 * size, err_msg=name)


def test_a_batch_of_many_softmax_blocks_is_the_sum_of_its_lines():
    run, copies = networks.loss_and_gradients(networks.model("dgcm")), 457  # 4,570 tokens.
    once = run(BATCH, networks.starts(PLAIN), WEIGHTS)
    many = run(
        networks.batch(LINES * copies, extra=1),
        networks.starts(PLAIN * copies),
        np.tile(WEIGHTS, (copies, 1)),
    )
    for found, expected in zip(tf.nest.flatten(many), tf.nest.flatten(once), strict=True):
        assert_allclose(found / copies, expected, atol=5e-5 * np.abs(expected).max())


def test_with_dropout_the_gradient_is_the_slope_of_the_loss_under_the_same_masks():
    model, inputs = networks.model("dgcm"), (BATCH, networks.starts(PLAIN), WEIGHTS)
    mode = Mode(dropout=0.3, seed=tf.constant([1, 2], tf.int64))
    run = networks.loss_and_gradients.__wrapped__(model, mode)  # A tensor is no key for a cache.
    total, _, gradients = run(*inputs)
    assert abs(total - networks.loss_and_gradients(model)(*inputs)[0]) > 0.1
    for name, weight in named_weights(model).items():
        size, before, losses = np.linalg.norm(gradients[name]), weight.numpy(), []
        try:
            for step in (0.01, -0.01):
                weight.assign(before + step * gradients[name] / size)
                losses.append(run(*inputs)[0])
        finally:
            weight.assign(before)
        assert_allclose((losses[0] - losses[1]) / 0.02, size, rtol=0.02, atol=3e-3, err_msg=name)


def assert_same_gradients(custom, naive, *shapes):
    """Compares two functions' values, and their gradients under a random incoming gradient."""
    random = np.random.default_rng(0)
    inputs = [tf.constant(random.normal(0, 0.7, shape), tf.float32) for shape in shapes]
    incoming = tf.constant(random.normal(size=naive(*inputs).shape), tf.float32)

    def differentiate(function):
        with tf.GradientTape() as tape:
            tape.watch(inputs)
            value = function(*inputs)
        return [value, *tape.gradient(value, inputs, incoming)]

    results = tf.function(lambda: differentiate(custom), autograph=False)()
    for found, expected in zip(results, differentiate(naive), strict=True):
        assert_allclose(found, expected, atol=1e-4 * np.abs(expected).max())


def test_gru_update():
    def naive(fed, recurrent, state):
        (xz, xr, xh), (sz, sr, sh) = tf.split(fed, 3, 1), tf.split(recurrent, 3, 1)
        update = tf.sigmoid(xz + sz)
        return update * state + (1 - update) * tf.tanh(xh + tf.sigmoid(xr + sr) * sh)

    assert_same_gradients(gru_update, naive, (2, 12), (2, 12), (2, 4))


def test_attention_energies():
    def naive(keys, query, vector):
        return tf.einsum("lbu,u->bl", tf.tanh(keys + query), vector[:, 0])

    assert_same_gradients(attention.energies, naive, (5, 3, 4), (3, 4), (4, 1))


def test_unroll_with_a_shared_kernel_and_one_for_each_row():
    def step(products, state, inputs):
        inner = tf.tanh(products["shared"](state))
        return {"state": tf.tanh(products["own"](inner)) * inputs["scale"], "inner": inner}

    def custom(state, shared, own, shared_offsets, own_offsets, scale):
        kernels, offsets = {"shared": shared, "own": own}, {"shared": shared_offsets}
        offsets["own"] = own_offsets
        steps = recurrence.unroll(step, state, kernels, offsets, {"scale": scale})
        return tf.concat([steps["state"], steps["inner"]], axis=2)

    def naive(state, shared, own, shared_offsets, own_offsets, scale):
        steps = []
        for time in range(len(scale)):
            inner = tf.tanh(shared_offsets[time] + state @ shared)
            state = tf.tanh(own_offsets[time] + tf.einsum("bi,bio->bo", inner, own)) * scale[time]
            steps.append(tf.concat([state, inner], axis=1))
        return tf.stack(steps)

    shapes = (2, 3), (3, 4), (2, 4, 3), (5, 2, 4), (5, 2, 3), (5, 2, 3)
    assert_same_gradients(custom, naive, *shapes)


@pytest.mark.parametrize(("blocks", "more"), [(0, 1), (1, -1), (1, 0), (1, 1), (2, 7)])
def test_cross_entropy_across_block_boundaries(blocks, more):
    rows, random = blocks * softmax._BLOCK_ROWS + more, np.random.default_rng(1)
    labels = tf.constant(random.integers(0, 9, rows), tf.int32)
    weights = tf.constant(random.uniform(0.5, 2, rows), tf.float32)

    def custom(hidden, table, bias):
        return softmax.cross_entropy(hidden, table, bias, labels, weights)[0]

    def naive(hidden, table, bias):
        logits = tf.matmul(hidden, table, transpose_b=True) + bias
        return -tf.reduce_sum(weights * tf.gather(tf.nn.log_softmax(logits), labels, batch_dims=1))

    assert_same_gradients(custom, naive, (rows, 4), (9, 4), (9,))
