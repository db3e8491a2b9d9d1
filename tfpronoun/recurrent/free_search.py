"""The free beam search, which translates a sentence.

The device steps the decoder and finds each row's best tokens. The host keeps the beams.
"""

from typing import Any, NamedTuple

import tensorflow as tf

from tfpronoun.layers.graph import ids
from tfpronoun.layers.graph.devices import from_bits, on_host, send, to_bits
from tfpronoun.layers.graph.ids import Batch
from tfpronoun.layers.graph.loops import loop, rank_in_group
from tfpronoun.recurrent.stepper import Stepper

_USUAL_TOKENS, _MOST_TOKENS = 10, 500
"""Over twice the source's. Past the first, a hypothesis may not loop. At the second it is cut."""
_BYTES_PER_TOKEN = 8
"""So many tokens that are single bytes count as one towards the usual length."""
_LOOP = 32
"""A hypothesis loops if so many tokens at its end stand earlier in it too."""


class _Beam(NamedTuple):
    sentence: tf.Tensor
    tokens: tf.Tensor  # [rows, longest], after the start token in column 0
    parent: tf.Tensor  # The row of the last step that holds its state.
    cost: tf.Tensor  # −log p. All costs are kept as bits: see `to_bits`.


class Ended(NamedTuple):
    """The hypotheses that have ended, one a row."""

    sentence: tf.Tensor
    rank: tf.Tensor  # Among its sentence's, from 0 for the least cost per token.
    tokens: tf.Tensor  # [rows, longest], padded
    cost: tf.Tensor  # The whole −log p.
    is_cut: tf.Tensor  # The search ended it, and not the model.


def beam_search(model: Stepper, batch: Batch, width: int, byte_ids: range = range(0)) -> Ended:
    """Each sentence's best translation by `n_best_search`, in the batch's order."""
    ended = n_best_search(model, batch, tf.fill(tf.shape(batch.source)[:1], width), byte_ids)
    with on_host():
        best = ids.where(tf.equal(ended.rank, 0))
        rows, size = tf.gather(ended.sentence, best)[:, None], tf.shape(batch.source)[:1]

        def place(x: tf.Tensor) -> tf.Tensor:
            shape = tf.concat([size, tf.shape(x)[1:]], axis=0)
            return tf.scatter_nd(rows, tf.gather(x, best), shape)

        is_cut = place(tf.cast(ended.is_cut, tf.int32)) > 0
        return Ended._make([*map(place, ended[:-1]), is_cut])


def n_best_search(
    model: Stepper, batch: Batch, widths: tf.Tensor, byte_ids: range = range(0)
) -> Ended:
    """Up to `widths` translations of each sentence, from a beam of that width.

    A hypothesis that ends takes its place in the beam with it, and a sentence leaves the batch when
    its beam is empty. One that `_must_end` is cut off, and is given only if it is the best.
    """
    prepared = model.encode(batch)
    with on_host():
        lengths, widest = ids.lengths(batch.source), tf.reduce_max(widths)
        size, columns = tf.size(lengths), tf.range(tf.reduce_max(lengths))
        tokens = tf.tile(tf.where(tf.equal(columns, 0), ids.START_PLAIN, ids.PAD)[None], [size, 1])
        beam = _Beam(tf.range(size), tokens, tf.range(size), to_bits(tf.zeros([size])))
        # A loop keeps only int32 on the host, so `is_cut` is no bool.
        finished, is_cut = _Beam(*(x[:0] for x in beam)), tf.zeros([0], tf.int32)

    def extend(
        time: tf.Tensor,
        beam: _Beam,
        finished: _Beam,
        is_cut: tf.Tensor,
        room: tf.Tensor,
        states: tf.Tensor,
    ) -> Any:
        parent, last = send(beam.parent, beam.tokens[:, time - 1])
        at = model.advance(prepared, beam.sentence, last, tf.gather(states, parent))
        gained = tf.nn.log_softmax(model.logits(at, plain=True))
        with on_host():
            width = tf.minimum(widest, gained.shape[1])
        top, token = tf.math.top_k(gained, width)  # [rows, width]
        # One tensor makes one copy. A float32 holds every id exactly.
        found = tf.concat([top, tf.cast(token, tf.float32), gained[:, ids.END, None]], axis=1)
        with on_host():
            top, token, end = found[:, :width], found[:, width:-1], found[:, -1:]
            beam, finished = _widened(beam, time + 1), _widened(finished, time + 1)
            sources = tf.gather(lengths, beam.sentence)
            must_end = _must_end(beam.tokens, time, sources, byte_ids)[:, None]
            top = tf.where(must_end, end + tf.one_hot(0, width, 0.0, -1e9), top)
            token = tf.where(must_end, ids.END, tf.cast(token, tf.int32))
            going, ended = _prune(beam, top, token, room, time)
            finished = _Beam(*(tf.concat(x, axis=0) for x in zip(finished, ended, strict=True)))
            forced = tf.cast(tf.gather(must_end[:, 0], ended.parent), tf.int32)
            is_cut = tf.concat([is_cut, forced], axis=0)
            taken = -tf.ones_like(ended.sentence)
            room = tf.tensor_scatter_nd_add(room, ended.sentence[:, None], taken)
            return time + 1, going, finished, is_cut, room, at["state"]

    start = (1, beam, finished, is_cut, widths, prepared.state)
    return _ranked(*loop(lambda _, beam, *__: tf.size(beam.cost) > 0, extend, start)[2:4])


def _must_end(tokens: tf.Tensor, time: tf.Tensor, sources: tf.Tensor, byte_ids: range) -> tf.Tensor:
    """Whether each row is longer than usual for its source's length, and loops or is at the limit.

    Loops are stopped early because a weak model writes many, which would each run to the limit.
    The `byte_ids` count for less, since one word in letters that the vocabulary lacks takes many.
    """
    length = time
    if byte_ids:
        spelt = (tokens >= byte_ids.start) & (tokens < byte_ids.stop)
        count = tf.reduce_sum(tf.cast(spelt, tf.int32), axis=1)
        length = time - count + count // _BYTES_PER_TOKEN
    is_long = length >= 2 * sources + _USUAL_TOKENS
    rows = ids.where(is_long)
    places = tf.maximum(0, tf.range(time)[:, None] - tf.range(_LOOP))
    windows = tf.gather(tf.gather(tokens, rows), places, axis=1)  # [rows, time, _LOOP]
    loops = tf.reduce_any(tf.reduce_all(tf.equal(windows[:, :-1], windows[:, -1:]), 2), 1)
    at_limit = time >= 2 * tf.gather(sources, rows) + _MOST_TOKENS
    return tf.scatter_nd(rows[:, None], tf.cast(loops | at_limit, tf.int32), tf.shape(sources)) > 0


def _widened(beam: _Beam, columns: tf.Tensor) -> _Beam:
    """With room for at least so many tokens."""
    more = tf.maximum(0, columns - tf.shape(beam.tokens)[1])
    return beam._replace(tokens=tf.pad(beam.tokens, [[0, 0], [0, more]], constant_values=ids.PAD))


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


@on_host()
def _ranked(finished: _Beam, is_cut: tf.Tensor) -> Ended:
    order = tf.argsort(finished.sentence, stable=True)
    sentence, tokens, _, bits, is_cut = (tf.gather(x, order) for x in (*finished, is_cut > 0))
    tokens, cost = tokens[:, 1:], from_bits(bits)
    rank = rank_in_group(-cost / tf.cast(ids.lengths(tokens), tf.float32), sentence)
    kept = ids.where(~is_cut | tf.equal(rank, 0))
    ended = Ended(*(tf.gather(x, kept) for x in (sentence, rank, tokens, cost, is_cut)))
    return ended._replace(rank=rank_in_group(-tf.cast(ended.rank, tf.float32), ended.sentence))
