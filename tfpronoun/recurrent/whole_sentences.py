"""The signatures on whole sentences, which use the plain view: `score`, `translate`, `n_best`."""

import tensorflow as tf

from tfpronoun.core.limits import MAX_WORK, OK
from tfpronoun.core.translation import BEAM_WIDTH, CUT_OFF, MAX_BEAM_WIDTH
from tfpronoun.layers.graph import ids, softmax
from tfpronoun.layers.graph.ids import Batch
from tfpronoun.layers.graph.loops import in_chunks, put
from tfpronoun.layers.graph.recurrence import Named
from tfpronoun.models.pipeline import reading_length
from tfpronoun.recurrent.free_search import Ended, beam_search, n_best_search
from tfpronoun.recurrent.model import Model
from tfpronoun.recurrent.pipeline import BUDGET, RecurrentPipeline, unrolled_size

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
    """−log p of each target, in the plain view."""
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
    status, target = _plain_status(pipeline, status), pipeline.reader.target

    def add(rows: tf.Tensor, results: Named) -> Named:
        best = beam_search(pipeline.model, batch.take(rows), BEAM_WIDTH, target.byte_ids)
        return {
            "translation": put(results["translation"], rows, target.decode(best.tokens)),
            "score": put(results["score"], rows, best.cost),
            "status": _with_cuts(results["status"], rows, best),
        }

    wanted = tf.equal(status, OK) & (ids.lengths(batch.source) > 1)
    empty = {"translation": blank, "score": tf.zeros(tf.shape(blank)), "status": status}
    hypotheses = tf.where(wanted, BEAM_WIDTH, 0)
    results: Named = in_chunks(add, empty, reading_length(batch), hypotheses, BUDGET // 4)
    return results


def n_best(pipeline: RecurrentPipeline, texts: Named) -> Named:
    """As `translate`, but all that a beam of the row's `beam_width` ends with, the best first.

    Rows are padded to the widest beam with "" and zeros. An empty source has only padding.
    """
    blank = tf.fill(tf.shape(texts["source"]), "")
    batch, status = pipeline.read(texts | {"target": blank})
    widths, status = _widths(texts["beam_width"], batch, _plain_status(pipeline, status))
    target = pipeline.reader.target

    def add(rows: tf.Tensor, results: Named) -> Named:
        ended = n_best_search(
            pipeline.model, batch.take(rows), tf.gather(widths, rows), target.byte_ids
        )
        places = tf.stack([tf.gather(rows, ended.sentence), ended.rank], axis=1)
        found = {
            "translations": target.decode(ended.tokens),
            "scores": ended.cost,
            "tokens": ids.lengths(ended.tokens),
        }
        lists = {k: tf.tensor_scatter_nd_update(results[k], places, x) for k, x in found.items()}
        return lists | {"status": _with_cuts(results["status"], rows, ended)}

    shape = [tf.size(widths), tf.maximum(1, tf.reduce_max(widths))]
    padding = {"translations": "", "scores": 0.0, "tokens": 0}
    empty = {key: tf.fill(shape, value) for key, value in padding.items()} | {"status": status}
    hypotheses = tf.where(ids.lengths(batch.source) > 1, widths, 0)
    results: Named = in_chunks(add, empty, reading_length(batch), hypotheses, BUDGET // 4)
    return results


def _with_cuts(status: tf.Tensor, rows: tf.Tensor, ended: Ended) -> tf.Tensor:
    """`status`, changed for those of the searched `rows` whose translation was cut off."""
    cut = tf.gather(rows, tf.gather(ended.sentence, ids.where(ended.is_cut)))
    return put(status, cut, tf.fill(tf.shape(cut), CUT_OFF))


def _widths(written: tf.Tensor, batch: Batch, status: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """Each row's width, 0 if it is refused, and its status. To parse would fail the whole batch."""
    known = range(1, MAX_BEAM_WIDTH + 1)
    matches = tf.equal(written[:, None], tf.constant(list(map(str, known))))
    widths = tf.reduce_sum(tf.where(matches, tf.constant(list(known)), 0), axis=1)
    faults = {
        f"beam_width is not a whole number from 1 to {MAX_BEAM_WIDTH}": tf.equal(widths, 0),
        f"beam_width times tokens is over {MAX_WORK}; narrow the beam, or split the row": (
            widths * reading_length(batch) > MAX_WORK
        ),
    }
    for cause, is_bad in faults.items():
        status = tf.where(is_bad & tf.equal(status, OK), cause, status)
    return tf.where(tf.equal(status, OK), widths, 0), status


def _plain_status(pipeline: RecurrentPipeline, status: tf.Tensor) -> tf.Tensor:
    return status if pipeline.has_plain_view else tf.fill(tf.shape(status), _NO_PLAIN_VIEW)
