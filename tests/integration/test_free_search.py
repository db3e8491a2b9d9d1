"""The free beam search against a plain-Python one, and the plain view's scores."""

import dataclasses
import functools
import types
from unittest import mock

import numpy as np
import pytest
import tensorflow as tf

from tests import networks
from tfpronoun.core.translation import CUT_OFF
from tfpronoun.layers.graph import ids
from tfpronoun.predictors import tracing as signatures
from tfpronoun.recurrent import free_search as free
from tfpronoun.recurrent.free_search import beam_search, n_best_search
from tfpronoun.recurrent.whole_sentences import sentence_scores

MODEL = networks.model("dgcm")
LINES = networks.lines("w", "www", "ww", "wwww")
WORDS = [ids.END, *range(networks.FIRST_WORD, networks.TARGET_SIZE)]
MOST, LOOP = 14, 6
short_limits = mock.patch.multiple(free, _MOST_TOKENS=MOST, _LOOP=LOOP)
"""For the random network, which may never end: the plain beam's time is quadratic in the length."""


@functools.cache
def traced_scores():
    return networks.traced(networks.BATCH)(lambda batch: sentence_scores(MODEL, batch))


def costs(line, targets):
    return traced_scores()(networks.batch([line._replace(target=t) for t in targets])).numpy()


def must_end(line, prefix):
    text, over = bytes(prefix), len(prefix) + 1 - 2 * len(line.source)
    return over >= MOST or (over >= 10 and text[-LOOP:] in text[:-1])


def plain_beam(line, width):
    """Scores each prefix afresh, and so shares no bookkeeping with the search."""
    beam, ended = [[]], []
    while beam:
        longer = [[*x, word] for x in beam for word in ([ids.END] if must_end(line, x) else WORDS)]
        kept = sorted(zip(costs(line, longer), longer, strict=True))[: width - len(ended)]
        ended += [(cost, tokens) for cost, tokens in kept if tokens[-1] == ids.END]
        beam = [tokens for _, tokens in kept if tokens[-1] != ids.END]
    best, *others = sorted(ended, key=lambda pair: pair[0] / len(pair[1]))
    return [best, *(pair for pair in others if not must_end(line, pair[1][:-1]))]


@pytest.mark.parametrize("width", [1, 3])
@short_limits
def test_the_beam_equals_a_plain_one(width):
    search = networks.traced(networks.BATCH)(lambda batch: beam_search(MODEL, batch, width))
    found = (x.numpy() for x in search(networks.batch(LINES))[2:])
    for line, tokens, cost, is_cut in zip(LINES, *found, strict=True):
        expected_cost, expected = plain_beam(line, width)[0]
        assert tokens[tokens != ids.PAD].tolist() == expected
        assert cost == pytest.approx(expected_cost, rel=1e-4)
        assert is_cut == must_end(line, expected[:-1])


def reciting(texts):
    """A model that writes `texts[n]` for the sentence n of a batch. Its state counts the steps."""
    table = tf.ragged.constant([[*text, ids.END] for text in texts]).to_tensor(ids.END)

    def advance(prepared, sentence, last, state):
        step = tf.minimum(tf.cast(state[:, 0], tf.int32), table.shape[1] - 1)
        return {"state": state + 1, "token": tf.gather_nd(table, tf.stack([sentence, step], 1))}

    return types.SimpleNamespace(
        encode=lambda batch: types.SimpleNamespace(
            state=tf.zeros_like(batch.source[:, :1], tf.float32)
        ),
        advance=advance,
        logits=lambda at, plain: 99 * tf.one_hot(at["token"], networks.TARGET_SIZE),
        reads_context=True,
    )


@pytest.mark.parametrize("name", ["translate", "n_best"])
def test_only_a_loop_or_the_limit_cuts_a_translation_and_its_status_says_so(name):
    varied = np.random.default_rng(1).choice(WORDS[1:], 600).tolist()
    model = reciting([varied[:502], varied, varied[:3] * 200, varied[:2]])
    pipeline = dataclasses.replace(n_best().pipeline, model=model)
    texts = {"source": "cow", "context": "", "beam_width": "1"}
    function = tf.function(
        lambda texts: signatures.SIGNATURES[name](pipeline, texts),
        input_signature=[dict.fromkeys(texts, tf.TensorSpec([None], tf.string))],
        autograph=False,
    )
    found = function({key: tf.constant([text] * 4) for key, text in texts.items()})
    assert [x.decode() for x in found["status"].numpy()] == ["ok", CUT_OFF, CUT_OFF, "ok"]
    written = found["translation"] if name == "translate" else found["translations"][:, 0]
    assert [len(text.split()) for text in written.numpy()] == [502, 503, 35, 2]


def test_eight_bytes_count_as_one_token_towards_the_usual_length():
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
@short_limits
def n_best():
    """Its third input is the width. Other tests must not share its short limits."""
    return networks.signature.__wrapped__("dgcm", "n_best")


def test_each_row_lists_all_that_a_plain_beam_of_its_own_width_ends_with():
    widths = [4, 1, 2, 3]
    found = n_best()([(*networks.text(x)[:2], str(w)) for x, w in zip(LINES, widths, strict=True)])
    for row, (line, width) in enumerate(zip(LINES, widths, strict=True)):
        expected = plain_beam(line, width)
        padding = [0] * (4 - len(expected))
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
    cow = ids.FIRST_CLASS + networks.SOURCE_WORDS.index("cow")
    listed = len(plain_beam(networks.Line([cow, ids.END], [ids.END], []), 100))
    assert listed > len(WORDS)
    assert (found["tokens"] > 0).sum(axis=1).tolist() == [0] * 5 + [listed, 0, 0]
    assert n_best()([])["translations"].shape == (0, 1)


def test_words_and_the_end_token_share_all_the_probability():
    """So no class token leaks into the plain view, at the first token or a later one."""
    first = costs(LINES[0], [[word] for word in WORDS])
    second = costs(LINES[0], [[WORDS[1], word] for word in WORDS])
    assert np.exp(-first).sum() == pytest.approx(1, abs=1e-5)
    assert np.exp(-second).sum() == pytest.approx(np.exp(-first[1]), abs=1e-5)
