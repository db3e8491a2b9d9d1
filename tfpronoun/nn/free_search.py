"""The plain view of a model: an ordinary beam search, and the score of a given sentence."""

from typing import Any, NamedTuple

import tensorflow as tf

from tfpronoun.nn import ids, softmax
from tfpronoun.nn.ids import Batch
from tfpronoun.nn.loops import in_chunks, loop, put, rank_in_group
from tfpronoun.nn.model import Model
from tfpronoun.nn.pipeline import reading_length
from tfpronoun.nn.recurrence import Named
from tfpronoun.nn.recurrent_pipeline import BUDGET, RecurrentPipeline, unrolled_size
from tfpronoun.text.limits import OK

BEAM_WIDTH = 5
_NO_PLAIN_VIEW = "the model was trained with train.plain_share=0 and can only choose pronouns"


def score(pipeline: RecurrentPipeline, texts: Named) -> Named:
    """−log p(target), in nats, and its number of tokens with the end token. Lower is better."""
    batch, status = pipeline.read(texts, placeholders=False)
    status = _plain_status(pipeline, status)
    tokens = tf.where(tf.equal(status, OK), ids.lengths(batch.target), 0)

    def add(rows: tf.Tensor, scores: tf.Tensor) -> tf.Tensor:
        return put(scores, rows, sentence_scores(pipeline.model, batch.take(rows)))

    empty = tf.zeros(tf.shape(tokens))
    scores = in_chunks(add, empty, unrolled_size(batch), tf.minimum(tokens, 1), BUDGET)
    return {"score": scores, "tokens": tokens, "status": status}


def sentence_scores(model: Model, batch: Batch) -> tf.Tensor:
    labels = tf.transpose(batch.target)  # [target, batch]
    steps = model.follow(batch, tf.fill(tf.shape(labels)[1:], ids.START_PLAIN))
    real = tf.not_equal(labels, ids.PAD)
    asked = tf.reshape(tf.where(real, labels, ids.END), [-1, 1])
    found = softmax.log_probabilities(model.logits(steps, plain=True), asked)
    return -tf.reduce_sum(tf.where(real, tf.reshape(found, tf.shape(labels)), 0.0), axis=0)


def translate(pipeline: RecurrentPipeline, texts: Named) -> Named:
    """The translation as normalised text, and its `score`. An empty source gives an empty one."""
    blank = tf.fill(tf.shape(texts["source"]), "")
    batch, status = pipeline.read(texts | {"target": blank})
    status = _plain_status(pipeline, status)

    def add(rows: tf.Tensor, results: tuple[tf.Tensor, tf.Tensor]) -> tuple[tf.Tensor, tf.Tensor]:
        tokens, scores = beam_search(pipeline.model, batch.take(rows), BEAM_WIDTH)
        return put(results[0], rows, pipeline.reader.target.decode(tokens)), put(
            results[1], rows, scores
        )

    wanted = tf.equal(status, OK) & (ids.lengths(batch.source) > 1)
    empty = (blank, tf.zeros(tf.shape(blank)))
    hypotheses = tf.where(wanted, BEAM_WIDTH, 0)
    found, scores = in_chunks(add, empty, reading_length(batch), hypotheses, BUDGET // 4)
    return {"translation": found, "score": scores, "status": status}


def _plain_status(pipeline: RecurrentPipeline, status: tf.Tensor) -> tf.Tensor:
    return status if pipeline.has_plain_view else tf.fill(tf.shape(status), _NO_PLAIN_VIEW)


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


def beam_search(model: Model, batch: Batch, width: int) -> tuple[tf.Tensor, tf.Tensor]:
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
