"""The free beam search, which translates a sentence.

The device steps the decoder and finds each row's best tokens. The host keeps the beams.
"""

from typing import Any, NamedTuple

import tensorflow as tf

from tfpronoun.graph import ids
from tfpronoun.graph.devices import from_bits, on_host, send, to_bits
from tfpronoun.graph.ids import Batch
from tfpronoun.graph.loops import loop, put, rank_in_group
from tfpronoun.search.stepper import Stepper


class _Beam(NamedTuple):
    sentence: tf.Tensor
    tokens: tf.Tensor  # [rows, longest], after the start token in column 0
    parent: tf.Tensor  # The row of the last step that holds its state.
    cost: tf.Tensor  # −log p. All costs are kept as bits: see `to_bits`.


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
    prepared = model.encode(batch)
    with on_host():
        limits = 2 * ids.lengths(batch.source) + 10
        size, columns = tf.size(limits), tf.range(tf.reduce_max(limits) + 1)
        tokens = tf.tile(tf.where(tf.equal(columns, 0), ids.START_PLAIN, ids.PAD)[None], [size, 1])
        beam = _Beam(tf.range(size), tokens, tf.range(size), to_bits(tf.zeros([size])))
        never = to_bits(tf.fill([size], float("inf")))
        finished = _Finished(tf.zeros([size], tf.int32), tokens, beam.cost, never)

    def extend(time: tf.Tensor, beam: _Beam, finished: _Finished, states: tf.Tensor) -> Any:
        parent, last = send(beam.parent, beam.tokens[:, time - 1])
        at = model.advance(prepared, beam.sentence, last, tf.gather(states, parent))
        gained = tf.nn.log_softmax(model.logits(at, plain=True))
        top, token = tf.math.top_k(gained, width)  # [rows, width]
        # One tensor makes one copy. A float32 holds every id exactly.
        found = tf.concat([top, tf.cast(token, tf.float32), gained[:, ids.END, None]], axis=1)
        with on_host():
            top, token, end = found[:, :width], found[:, width:-1], found[:, -1:]
            must_end = (time >= tf.gather(limits, beam.sentence))[:, None]
            top = tf.where(must_end, end + tf.one_hot(0, width, 0.0, -1e9), top)
            token = tf.where(must_end, ids.END, tf.cast(token, tf.int32))
            going, ended = _prune(beam, top, token, width - finished.count, time)
            return time + 1, going, _record(finished, ended, time), at["state"]

    start = (1, beam, finished, prepared.state)
    finished = loop(lambda _, beam, *__: tf.size(beam.cost) > 0, extend, start)[2]
    return finished.tokens[:, 1:], from_bits(finished.cost)


def _prune(
    beam: _Beam, gained: tf.Tensor, token: tf.Tensor, room: tf.Tensor, time: tf.Tensor
) -> tuple[_Beam, _Beam]:
    """Of `[rows, width]` extensions, each sentence's `room` best: those going on, and the ended."""
    parent = tf.range(tf.size(token)) // tf.shape(token)[1]
    cost, token = tf.reshape(from_bits(beam.cost)[:, None] - gained, [-1]), tf.reshape(token, [-1])
    sentence = tf.gather(beam.sentence, parent)
    kept = (rank_in_group(-cost, sentence) < tf.gather(room, sentence)) & (cost < 1e8)
    ends, is_now = tf.equal(token, ids.END), tf.equal(tf.range(tf.shape(beam.tokens)[1]), time)

    def take(rows: tf.Tensor) -> _Beam:
        parents = tf.gather(parent, rows)
        tokens = tf.where(is_now, tf.gather(token, rows)[:, None], tf.gather(beam.tokens, parents))
        return _Beam(tf.gather(sentence, rows), tokens, parents, to_bits(tf.gather(cost, rows)))

    return take(ids.where(kept & ~ends)), take(ids.where(kept & ends))


def _record(finished: _Finished, ended: _Beam, length: tf.Tensor) -> _Finished:
    per_token = from_bits(ended.cost) / tf.cast(length, tf.float32)
    better = per_token < from_bits(tf.gather(finished.cost_per_token, ended.sentence))
    best = ids.where(better & tf.equal(rank_in_group(-per_token, ended.sentence), 0))
    rows, ones = tf.gather(ended.sentence, best), tf.ones_like(ended.sentence)
    return _Finished(
        tf.tensor_scatter_nd_add(finished.count, ended.sentence[:, None], ones),
        put(finished.tokens, rows, tf.gather(ended.tokens, best)),
        put(finished.cost, rows, tf.gather(ended.cost, best)),
        put(finished.cost_per_token, rows, to_bits(tf.gather(per_token, best))),
    )
