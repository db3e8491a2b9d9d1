"""What a GPU would run, and how often a loop would copy to or from the host. Needs no GPU."""

import pytest
import tensorflow as tf

from tests import networks, placement
from tests.placement import Placement
from tfpronoun.artifacts.config_file import load_config
from tfpronoun.core.config import SearchConfig
from tfpronoun.layers.graph.devices import on_host
from tfpronoun.recurrent.forced_search import forced_search
from tfpronoun.recurrent.free_search import beam_search
from tfpronoun.recurrent.whole_sentences import sentence_scores
from trainer.step import TrainStep

pytestmark = pytest.mark.skipif(
    not placement.has_gpu_kernels(), reason="this build of TensorFlow has no GPU kernels to list"
)
ENCODERS = [0, 0, 0, 0]  # Two directions, over the source and the context.


def place(function, *signature):
    with placement.gpu_visible():
        return Placement(networks.traced(*signature)(function).get_concrete_function())


def place_step(variant, *settings):
    config = load_config("tiny", ["train.dropout=0.1", *settings]).train
    with placement.gpu_visible():
        step = TrainStep(networks.model(variant), config, tf.distribute.get_strategy(), gpu=True)
        return Placement(step._run.get_concrete_function())


def assert_crossings(placed, counts):
    """`counts` has one number for each loop, in any order."""
    assert not placed.without_kernel
    found = [(loop.name, loop.crossings) for loop in placed.loops()]
    assert sorted(len(crossings) for _, crossings in found) == sorted(counts), found


@pytest.mark.parametrize(
    ("variant", "precision"),
    [
        ("dgcm", "float32"),
        pytest.param("baseline", "float32", marks=pytest.mark.slow),
        pytest.param("scm", "float16", marks=pytest.mark.slow),
        pytest.param("ccm", "bfloat16", marks=pytest.mark.slow),
    ],
)
def test_no_loop_of_a_training_step_leaves_the_device(variant, precision):
    placed = place_step(variant, f"train.precision={precision}")
    assert {"CudnnRNN", "CudnnRNNV3"} & placed.whole.ops  # So the encoders have no loop.
    assert_crossings(placed, [0, 0, 0])  # The decoder, the softmax, and the decoder backwards.


@pytest.mark.slow
def test_accumulating_copies_for_each_part_but_not_for_each_token():
    placed = place_step("baseline", "train.precision=float32", "train.accumulate=2")
    (parts,) = placed.whole.inner
    assert not placed.without_kernel
    assert [loop.crossings for loop in parts.inner] == [[], [], []]


@pytest.mark.parametrize("margin", [pytest.param(None, marks=pytest.mark.slow), 8.0])
def test_the_forced_search_crosses_at_most_four_times_a_token(margin):
    model, config = networks.model("dgcm"), SearchConfig(margin=margin)
    placed = place(lambda batch: forced_search(model, batch, config), networks.BATCH)
    # In: the rows, and their tiles. Out, if the token is scored: whether the softmax is in range,
    # and the scores. The beam skips, then forces at each placeholder; lost classes do both once.
    skip, force, placeholder = 2, 4, 6
    assert_crossings(placed, [*ENCODERS, skip, force, placeholder, skip, force])


def test_the_free_search_crosses_three_times_a_token():
    placed = place(lambda batch: beam_search(networks.model("dgcm"), batch, 5), networks.BATCH)
    assert_crossings(placed, [*ENCODERS, 3])


def test_scoring_stays_on_the_device():
    placed = place(lambda batch: sentence_scores(networks.model("dgcm"), batch), networks.BATCH)
    assert_crossings(placed, [*ENCODERS, 0])


def test_an_op_with_no_kernel_for_its_type_is_found_unless_it_is_pinned():
    assert place(lambda x: x**x, networks.STARTS).without_kernel == {"Pow of int32"}
    assert not place(lambda x: x**x, tf.TensorSpec([None])).without_kernel
    assert not place(on_host()(lambda x: x**x), networks.STARTS).without_kernel


@pytest.mark.parametrize(
    ("body", "limit", "count"),
    [
        (lambda i, x: x * x, None, 0),
        (lambda i, x: x * x, 5, 3),  # Two comparisons go to `LogicalAnd`, and its result back.
        (lambda i, x: x * tf.cast(i, tf.float32), None, 1),
        (lambda i, x: on_host()(tf.tanh)(x), None, 2),
        (lambda i, x: tf.gather_nd(x, tf.where(x > 0)), None, 1),
        (lambda i, x: tf.cond(x[0] > 0, lambda: x, lambda: -x), None, 1),
    ],
    ids=["floats", "maximum_iterations", "int32", "pinned", "where", "cond"],
)
def test_each_kind_of_crossing_is_counted(body, limit, count):
    def run(x):
        return tf.while_loop(
            lambda i, _: i < 3, lambda i, x: (i + 1, body(i, x)), (0, x), maximum_iterations=limit
        )

    assert_crossings(place(run, tf.TensorSpec([None])), [count])
