"""The free beam search against a plain-Python one, and the plain view's scores."""

import functools

import numpy as np
import pytest

from tests import networks
from tfpronoun.graph import ids
from tfpronoun.models.recurrent.sentences import sentence_scores
from tfpronoun.search.free import beam_search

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
    return min(ended, key=lambda pair: pair[0] / len(pair[1]))


@pytest.mark.parametrize("width", [1, 3])
def test_the_beam_equals_a_plain_one(width):
    search = networks.traced(networks.BATCH)(lambda batch: beam_search(MODEL, batch, width))
    for line, tokens, cost in zip(
        LINES, *(x.numpy() for x in search(networks.batch(LINES))), strict=True
    ):
        expected_cost, expected = plain_beam(line, width)
        assert tokens[tokens != ids.PAD].tolist() == expected
        assert cost == pytest.approx(expected_cost, rel=1e-4)


def test_words_and_the_end_token_share_all_the_probability():
    """So no class token leaks into the plain view, at the first token or a later one."""
    first = costs(LINES[0], [[word] for word in WORDS])
    second = costs(LINES[0], [[WORDS[1], word] for word in WORDS])
    assert np.exp(-first).sum() == pytest.approx(1, abs=1e-5)
    assert np.exp(-second).sum() == pytest.approx(np.exp(-first[1]), abs=1e-5)
