"""The forced search against enumeration, and the signatures that are built on it."""

import functools

import numpy as np
import pytest
import tensorflow as tf
from numpy.testing import assert_allclose

from tests import networks
from tests.networks import CLASSES
from tfpronoun.core.config import SearchConfig
from tfpronoun.core.limits import MAX_BYTES, MAX_PLACEHOLDERS, MAX_TOKENS, OK
from tfpronoun.layers.base import named_weights
from tfpronoun.layers.graph import ids, loops
from tfpronoun.recurrent import pipeline
from tfpronoun.recurrent.forced_search import forced_search

SHAPES = ["?", "?ww", "ww?", "w?w", "www", "??", "w??w", "?ww?", "???", "?w?w?", "w??ww?w"]
FEW = networks.lines(*SHAPES)
# Enough placeholders that a narrow beam loses the best hypothesis.
MANY = networks.lines(*["?w?w?w", "????", "w??w??w", "?ww?w??"] * 8, seed=1)


@functools.cache
def traced_search(config):
    model = networks.model("dgcm")
    return networks.traced(networks.BATCH)(lambda batch: forced_search(model, batch, config))


def search(lines, extra=0, **settings):
    return traced_search(SearchConfig(**settings))(networks.batch(lines, extra)).numpy()


def expected(lines, width=None, variant="dgcm"):
    """By enumeration, or by a plain beam of this width."""
    reference = networks.reference(variant)
    best = (
        reference.best_of_beam(*x, width) if width else reference.best_of_all(*x) for x in lines
    )
    return np.concatenate([reference.class_scores(*x, b) for x, b in zip(lines, best, strict=True)])


def assert_distributions(found, rows):
    assert found.shape == (rows, len(CLASSES))
    assert (np.exp(found) > 0).all()
    assert_allclose(np.exp(found).sum(axis=1), 1, atol=1e-5)


def test_a_wide_beam_equals_enumeration():
    lines = FEW + MANY[:4]
    assert_allclose(search(lines, beam_width=27), expected(lines), atol=2e-4)


def test_the_default_beam_is_exhaustive_for_up_to_two_placeholders():
    lines = [line for line, shape in zip(FEW, SHAPES, strict=True) if shape.count("?") <= 2]
    assert_allclose(search(lines), expected(lines), atol=2e-4)


@pytest.mark.parametrize("width", [None, 1])
def test_a_narrow_beam_prunes_just_before_the_next_branching(width):
    lines, plain_width = FEW + MANY, width or len(CLASSES)
    found = search(lines, beam_width=width)
    assert_allclose(found, expected(lines, plain_width), atol=2e-4)
    assert_distributions(found, len(found))  # Classes that fell off the beam too.

    # These lines tell this beam from a wider one, and from one that prunes too early.
    beam = networks.reference("dgcm").best_of_beam
    assert any(beam(*x, plain_width) != beam(*x, plain_width + 1) for x in MANY)
    assert any(beam(*x, plain_width) != beam(*x, plain_width, prune_early=True) for x in MANY)


def test_a_class_too_rare_for_a_float32_softmax_keeps_its_log_probability():
    bias = named_weights(networks.model("dgcm"))["output_bias"]
    before = bias.numpy()
    try:
        bias.assign(before - 150 * (np.arange(len(before)) == ids.FIRST_CLASS + 1))
        assert_allclose(search(FEW), expected(FEW, len(CLASSES)), atol=1e-3)
    finally:
        bias.assign(before)


@pytest.mark.parametrize("shift", [-150, 150])
def test_logits_beyond_the_range_of_a_float32_exponential_change_nothing(shift):
    bias = named_weights(networks.model("dgcm"))["output_bias"]
    before, found = bias.numpy(), search(FEW)
    try:
        bias.assign(before + shift)
        assert_allclose(search(FEW), found, atol=1e-3)
    finally:
        bias.assign(before)


def test_twenty_placeholders():
    lines = networks.lines("w??w?" * 6 + "??")
    found = search(lines)
    assert_distributions(found, 20)
    assert_allclose(found, expected(lines, len(CLASSES)), atol=5e-4)


def test_classes_already_in_the_target_are_not_seen():
    reference = networks.reference("dgcm")
    filled = [line._replace(target=reference.fill(line.target, [2, 1, 2])) for line in FEW]
    assert_allclose(search(filled), search(FEW), atol=1e-5)


def test_a_wide_margin_equals_the_exact_search():
    assert_allclose(search(FEW + MANY, margin=100.0), search(FEW + MANY), atol=1e-4)


def test_a_narrow_margin_cuts_the_search_short_and_still_gives_distributions():
    found, exact = search(FEW + MANY, margin=1.0), search(FEW + MANY)
    assert_distributions(found, len(exact))
    assert np.abs(found - exact).max() > 0.1
    assert (found.argmax(axis=1) == exact.argmax(axis=1)).mean() > 0.7


@pytest.mark.parametrize("settings", [{}, {"margin": 1.0}], ids=["exact", "margin"])
def test_results_do_not_depend_on_padding_or_neighbours(settings):
    lines = [line for line in FEW + MANY[:4] if ids.FIRST_CLASS in line.target]
    alone = [search([line], **settings) for line in lines]
    assert_allclose(search(lines, extra=5, **settings), np.concatenate(alone), atol=1e-4)
    assert_allclose(search(lines[::-1], **settings), np.concatenate(alone[::-1]), atol=1e-4)


def test_a_search_with_no_placeholder_gives_no_rows():
    assert search(networks.lines("ww")).shape == (0, len(CLASSES))


def choose(rows):
    return networks.signature("dgcm")(rows)


def assert_answers(outputs, row, scores):
    """A row holds these log-probabilities' answers, and then padding."""
    count, padding = len(scores), outputs["classes"].shape[1] - len(scores)
    assert outputs["status"][row].decode() == OK
    assert_allclose(outputs["probabilities"][row, :count], np.exp(scores), atol=1e-4)
    assert not outputs["probabilities"][row, count:].any()
    names = [CLASSES[choice] for choice in scores.argmax(axis=1)] + [""] * padding
    assert [name.decode() for name in outputs["classes"][row]] == names


def test_text_is_answered_row_by_row():
    empty = [ids.END]
    lines = [*FEW, FEW[7]._replace(source=empty), FEW[7]._replace(context=empty)]
    lines.append(FEW[0]._replace(target=empty))
    outputs = choose([networks.text(line) for line in lines])
    for row, line in enumerate(lines):
        assert_answers(outputs, row, expected([line], len(CLASSES)))


def test_a_batch_of_several_chunks_is_answered_row_by_row():
    lines = [line._replace(source=line.source[:-1] * 12 + [ids.END]) for line in FEW]
    cost = sum(len(x.source) * x.target.count(ids.FIRST_CLASS) * len(CLASSES) for x in lines)
    copies = 2 * pipeline.BUDGET // cost + 1
    outputs = choose([networks.text(line) for line in lines] * copies)
    for first, line in enumerate(lines):
        alone = expected([line], len(CLASSES))
        for row in range(first, len(lines) * copies, len(lines)):
            assert_answers(outputs, row, alone)


@pytest.mark.parametrize(
    ("budget", "chunks"),
    [(1, [3, 1, 0, 2, 4]), (15, [2, 1, 0, 2, 3]), (16, [2, 1, 0, 1, 3]), (1000, [1, 1, 0, 1, 1])],
)
def test_chunks_are_filled_shortest_first_up_to_the_budget(budget, chunks):
    def number(rows, numbers):
        return loops.put(numbers, rows, tf.fill(tf.shape(rows), tf.reduce_max(numbers) + 1))

    lengths, hypotheses = tf.constant([6, 2, 3, 4, 50]), tf.constant([1, 3, 0, 1, 2])
    found = loops.in_chunks(number, tf.zeros([5], tf.int32), lengths, hypotheses, budget)
    assert found.numpy().tolist() == chunks


@pytest.mark.parametrize("rows", [[], [("the cow", "", "la vache")], [("", "", "")] * 2])
@pytest.mark.parametrize("name", ["serving_default", "explain"])
def test_a_batch_with_nothing_to_choose(name, rows):
    outputs = networks.signature("dgcm", name)(rows)
    assert outputs["probabilities"].shape == (len(rows), 0, len(CLASSES))
    assert outputs["classes"].shape == (len(rows), 0)
    assert outputs["status"].tolist() == [OK.encode()] * len(rows)


FAULTS = [
    (b"REPLACE caf\xe9", "is not valid UTF-8"),
    ("REPLACE " + "é" * (MAX_BYTES // 2 - 4) + "e", f"is over {MAX_BYTES} bytes"),
    ("REPLACE" + " ." * MAX_TOKENS, f"is over {MAX_TOKENS} tokens"),
]


@pytest.mark.parametrize(("side", "name"), list(enumerate(["source", "context", "target"])))
@pytest.mark.parametrize(("text", "cause"), FAULTS, ids=["encoding", "bytes", "tokens"])
def test_a_bad_row_is_refused_and_its_neighbours_are_answered(side, name, text, cause):
    good = networks.text(FEW[7])
    outputs = choose([good, (*good[:side], text, *good[side + 1 :]), good])
    assert outputs["status"][1].decode().startswith(f"{name} {cause}")
    assert not outputs["probabilities"][1].any()
    assert not any(outputs["classes"][1])
    for row in (0, 2):
        assert_answers(outputs, row, search([FEW[7]]))


def test_a_row_at_a_limit_is_answered_whole():
    longest = ". " * (MAX_TOKENS - 1) + "REPLACE"
    rows = [
        ("it", "", "REPLACE " * MAX_PLACEHOLDERS),
        ("it", "", "REPLACE " * (MAX_PLACEHOLDERS + 1)),
        ("it", "", longest),
        ("x" * MAX_BYTES, "", "REPLACE"),
    ]
    outputs = choose(rows)
    refusal = f"target has over {MAX_PLACEHOLDERS} placeholders"
    causes = [status.decode().partition(";")[0] for status in outputs["status"]]
    assert causes == [OK, refusal, OK, OK]
    assert (outputs["classes"] != b"").sum(axis=1).tolist() == [MAX_PLACEHOLDERS, 0, 1, 1]


@pytest.mark.parametrize(
    ("variant", "sides", "gates"),
    [
        ("baseline", ["source"], []),
        ("dgcm", ["source", "context"], ["g1", "g2"]),
        ("ccm", ["source", "context"], ["g1"]),
    ],
)
def test_explanations_are_the_equations_attention_and_gates(variant, sides, gates):
    reference = networks.reference(variant)
    outputs = networks.signature(variant, "explain")([networks.text(line) for line in FEW])
    assert outputs.keys() == {
        *("classes", "probabilities", "status"),
        *(f"{side}_{kind}" for side in sides for kind in ("tokens", "attention")),
        *(gate + kind for gate in gates for kind in ("", "_elsewhere")),
    }
    for row, line in enumerate(FEW):
        scores, places = (
            expected([line], len(CLASSES), variant),
            reference.placeholders(line.target),
        )
        assert_answers(outputs, row, scores)
        steps = reference.steps(*line[:2], reference.fill(line.target, scores.argmax(axis=1)))
        for side in sides:
            tokens = getattr(line, side)
            names = [networks.SOURCE_WORDS[token - ids.FIRST_CLASS] for token in tokens[:-1]]
            shown = [name.decode() for name in outputs[f"{side}_tokens"][row]]
            assert shown == [*names, "</s>"] + [""] * (len(shown) - len(tokens))
            found = outputs[f"{side}_attention"][row]
            attention = np.zeros_like(found)
            for index, place in enumerate(places):
                attention[index, : len(tokens)] = getattr(steps[place], f"{side}_attention")
            assert_allclose(found, attention, atol=1e-4)
        for gate in gates if places else ():
            openings = np.array([getattr(step, gate).mean() for step in steps])
            assert_allclose(outputs[gate][row, : len(places)], openings[places], atol=1e-4)
            elsewhere = np.delete(openings, places).mean()
            assert_allclose(outputs[f"{gate}_elsewhere"][row], elsewhere, atol=1e-4)
