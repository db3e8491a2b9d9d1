"""The free beam search, which translates a sentence."""

from typing import Any, NamedTuple

import tensorflow as tf

from tfpronoun.graph import ids
from tfpronoun.graph.ids import Batch
from tfpronoun.graph.loops import loop, put, rank_in_group
from tfpronoun.search.stepper import Stepper


class _Beam(NamedTuple):
    sentence: tf.Tensor
    tokens: tf.Tensor  # [rows, longest], after the start token in column 0
    state: tf.Tensor
    cost: tf.Tensor  # −log p


class _Finished(NamedTuple):
    """For each sentence, how many hypotheses have ended, and the best of them."""

    count: tf.Tensor
    tokens: tf.Tensor
    cost: tf.Tensor
    cost_per_token: tf.Tensor


def beam_search(model: Stepper, batch: Batch, width: int) -> tuple[tf.Tensor, tf.Tensor]:
    """The ended hypothesis with the least cost per token, as padded ids, and its whole cost.

    A hypothesis that ends takes its place in the beam with it, and a sentence leaves the batch when
    its beam is empty. No translation is longer than twice its source and ten tokens.
    """
    prepared, limits = model.encode(batch), 2 * ids.lengths(batch.source) + 10
    size, columns = tf.size(limits), tf.range(tf.reduce_max(limits) + 1)

    def extend(time: tf.Tensor, beam: _Beam, finished: _Finished) -> tuple[Any, ...]:
        at = model.advance(prepared, beam.sentence, beam.tokens[:, time - 1], beam.state)
        gained = tf.nn.log_softmax(model.logits(at, plain=True))
        top, token = tf.math.top_k(gained, width)  # [rows, width]
        must_end = (time >= tf.gather(limits, beam.sentence))[:, None]
        only_end = gained[:, ids.END, None] + tf.one_hot(0, width, 0.0, -1e9)
        cost = tf.reshape(beam.cost[:, None] - tf.where(must_end, only_end, top), [-1])
        token = tf.reshape(tf.where(must_end, ids.END, token), [-1])
        parent = tf.range(tf.size(token)) // width
        sentence = tf.gather(beam.sentence, parent)
        room = width - tf.gather(finished.count, sentence)
        kept = ids.where((rank_in_group(-cost, sentence) < room) & (cost < 1e8))
        parent, token, sentence, cost = (
            tf.gather(x, kept) for x in (parent, token, sentence, cost)
        )
        tokens = tf.where(tf.equal(columns, time), token[:, None], tf.gather(beam.tokens, parent))
        beam = _Beam(sentence, tokens, tf.gather(at["state"], parent), cost)
        ended, going = (
            _Beam(*(tf.gather(x, ids.where(rows)) for x in beam))
            for rows in (tf.equal(token, ids.END), tf.not_equal(token, ids.END))
        )
        return time + 1, going, _record(finished, ended, time)

    tokens = tf.tile(tf.where(tf.equal(columns, 0), ids.START_PLAIN, ids.PAD)[None], [size, 1])
    beam = _Beam(tf.range(size), tokens, prepared.state, tf.zeros([size]))
    finished = _Finished(tf.zeros([size], tf.int32), tokens, beam.cost, beam.cost + float("inf"))
    _, _, finished = loop(lambda _, b, __: tf.size(b.cost) > 0, extend, (1, beam, finished))
    return finished.tokens[:, 1:], finished.cost


def _record(finished: _Finished, ended: _Beam, length: tf.Tensor) -> _Finished:
    per_token = ended.cost / tf.cast(length, tf.float32)
    better = per_token < tf.gather(finished.cost_per_token, ended.sentence)
    best = ids.where(better & tf.equal(rank_in_group(-per_token, ended.sentence), 0))
    rows, ones = tf.gather(ended.sentence, best), tf.ones_like(ended.sentence)
    return _Finished(
        tf.tensor_scatter_nd_add(finished.count, ended.sentence[:, None], ones),
        put(finished.tokens, rows, tf.gather(ended.tokens, best)),
        put(finished.cost, rows, tf.gather(ended.cost, best)),
        put(finished.cost_per_token, rows, tf.gather(per_token, best)),
    )
