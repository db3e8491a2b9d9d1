"""The free beam search against a plain-Python one, and the plain view's scores."""

import functools
import types

import numpy as np
import pytest
import tensorflow as tf

from tests import networks
from tfpronoun.graph import ids
from tfpronoun.models.recurrent.sentences import sentence_scores
from tfpronoun.search.free import beam_search, n_best_search

MODEL = networks.model("dgcm")
LINES = networks.lines("w", "www", "ww", "wwww")
WORDS = [ids.END, *range(networks.FIRST_WORD, networks.TARGET_SIZE)]


@functools.cache
def traced_scores():
    return networks.traced(networks.BATCH)(lambda batch: sentence_scores(MODEL, batch))


def costs(line, targets):
    return traced_scores()(networks.batch([line._replace(target=t) for t in targets])).numpy()


def plain_beam(line, width):
    """Scores each prefix afresh, and so shares no bookkeeping with the search."""
    beam, ended, limit = [[]], [], 2 * len(line.source) + 10
    while beam:
        words = WORDS if len(beam[0]) + 1 < limit else [ids.END]
        longer = [[*prefix, word] for prefix in beam for word in words]
        kept = sorted(zip(costs(line, longer), longer, strict=True))[: width - len(ended)]
        ended += [(cost, tokens) for cost, tokens in kept if tokens[-1] == ids.END]
        beam = [tokens for _, tokens in kept if tokens[-1] != ids.END]
    return sorted(ended, key=lambda pair: pair[0] / len(pair[1]))


@pytest.mark.parametrize("width", [1, 3])
def test_the_beam_equals_a_plain_one(width):
    search = networks.traced(networks.BATCH)(lambda batch: beam_search(MODEL, batch, width))
    for line, tokens, cost in zip(
        LINES, *(x.numpy() for x in search(networks.batch(LINES))), strict=True
    ):
        expected_cost, expected = plain_beam(line, width)[0]
        assert tokens[tokens != ids.PAD].tolist() == expected
        assert cost == pytest.approx(expected_cost, rel=1e-4)


def test_eight_bytes_count_as_one_token_towards_the_limit():
    """The model would never end, and always writes a byte."""
    byte = WORDS[1]
    liking = tf.one_hot(byte, networks.TARGET_SIZE)
    liking -= 99 * tf.one_hot(ids.END, networks.TARGET_SIZE)
    endless = types.SimpleNamespace(encode=MODEL.encode, advance=MODEL.advance)
    endless.logits = lambda at, plain: tf.zeros_like(at["state"][:, :1]) + liking
    search = networks.traced(networks.BATCH)(
        lambda batch: n_best_search(endless, batch, tf.constant([1, 1]), range(byte, byte + 1))
    )
    for line, tokens in zip(LINES, search(networks.batch(LINES[:2])).tokens.numpy(), strict=False):
        before_the_end = 2 * len(line.source) + 9
        assert tokens[tokens != ids.PAD].tolist() == [byte] * 8 * before_the_end + [ids.END]


@functools.cache
def n_best():
    return networks.signature("dgcm", "n_best")  # Its third input is the width.


def test_each_row_lists_all_that_a_plain_beam_of_its_own_width_ends_with():
    widths = [4, 1, 2, 3]
    found = n_best()([(*networks.text(x)[:2], str(w)) for x, w in zip(LINES, widths, strict=True)])
    for row, (line, width) in enumerate(zip(LINES, widths, strict=True)):
        expected, padding = plain_beam(line, width), [0] * (4 - width)
        assert found["scores"][row] == pytest.approx([c for c, _ in expected] + padding, rel=1e-4)
        assert found["tokens"][row].tolist() == [len(t) for _, t in expected] + padding
        texts = [networks.text(line._replace(target=t))[2] for _, t in expected]
        written = [text.decode().replace("<unk>", "zebra") for text in found["translations"][row]]
        assert written == texts + [""] * len(padding)


def test_a_bad_width_refuses_only_its_row_and_a_beam_may_be_wider_than_the_vocabulary():
    rows = [("cow", "", width) for width in ("0", "101", "", "x", b"\xff", "100")]
    found = n_best()([*rows, ("", "", "2"), ("cow " * 500, "", "100")])
    causes = [b"beam_width is not"] * 5 + [b"ok", b"ok", b"beam_width times tokens"]
    assert all(map(bytes.startswith, found["status"], causes))
    assert (found["tokens"] > 0).sum(axis=1).tolist() == [0] * 5 + [100, 0, 0]
    assert n_best()([])["translations"].shape == (0, 1)


def test_words_and_the_end_token_share_all_the_probability():
    """So no class token leaks into the plain view, at the first token or a later one."""
    first = costs(LINES[0], [[word] for word in WORDS])
    second = costs(LINES[0], [[WORDS[1], word] for word in WORDS])
    assert np.exp(-first).sum() == pytest.approx(1, abs=1e-5)
    assert np.exp(-second).sum() == pytest.approx(np.exp(-first[1]), abs=1e-5)
