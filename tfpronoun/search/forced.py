"""The forced beam search: follow the given translation, and branch only at its placeholders.

Hypotheses are rows of flat tensors, ordered by sentence. Each has its own position, so a row leaves
the batch as soon as it has nothing more to read.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import tensorflow as tf

from tfpronoun.core.config import SearchConfig
from tfpronoun.graph import ids, shapes, softmax
from tfpronoun.graph.ids import Batch
from tfpronoun.graph.loops import loop, put, rank_in_group
from tfpronoun.layers.fast import Prepared
from tfpronoun.search.stepper import Stepper

MARGIN_DECAY = 0.9
"""The margin shrinks by this with each token read, since far words say little about a pronoun."""
MARGIN_KEPT = 0.5
"""But to no less than this share while a placeholder is ahead, which can still turn the scale."""


class _Rows(NamedTuple):
    sentence: tf.Tensor
    group: tf.Tensor  # Rows of one group stand at the same position and compete.
    position: tf.Tensor  # Of the next token to predict.
    token: tf.Tensor  # The one before it.
    state: tf.Tensor  # [rows, units]
    score: tf.Tensor  # Log-probability, less that of the group's best row.

    def take(self, rows: tf.Tensor) -> "_Rows":
        return _Rows(*(tf.gather(field, rows) for field in self))


def forced_search(model: Stepper, batch: Batch, config: SearchConfig) -> tf.Tensor:
    """Log-probabilities `[placeholders, classes]`, for the batch's placeholders in reading order.

    Each comes from scoring every class at that placeholder, with the line's other placeholders held
    at the beam's best hypothesis.
    """
    search = _Search(model, model.encode(batch), config)
    return search.score_classes(search.best_hypothesis(batch.target))


class _Search:
    def __init__(self, model: Stepper, prepared: Prepared, config: SearchConfig) -> None:
        self.model, self.prepared = model, prepared
        self.classes = model.classes
        self.width = config.beam_width or model.classes
        self.margin = config.margin

    def best_hypothesis(self, target: tf.Tensor) -> tf.Tensor:
        """`target` with the beam's classes in those lines that have several placeholders."""
        is_open = ids.is_class(target, self.classes)
        counts = tf.reduce_sum(tf.cast(is_open, tf.int32), axis=1)
        ends, columns = ids.lengths(target), tf.range(tf.shape(target)[1])

        def next_stop(rows: _Rows) -> tf.Tensor:
            """The next placeholder's position, or the line's length."""
            ahead = tf.gather(is_open, rows.sentence) & (columns >= rows.position[:, None])
            return tf.reduce_min(
                tf.where(ahead, columns, tf.gather(ends, rows.sentence)[:, None]), 1
            )

        def extend(rows: _Rows, filled: tf.Tensor, best: tf.Tensor) -> tuple[Any, ...]:
            rows = self._branch(rows)
            filled = tf.repeat(filled, self.classes, axis=0)  # Each row's own copy of its target.
            filled = tf.where(
                tf.equal(columns, rows.position[:, None] - 1), rows.token[:, None], filled
            )
            stop = next_stop(rows)
            is_last = tf.equal(stop, tf.gather(ends, rows.sentence))
            rows = self._force(rows, target, stop, is_last)
            # Prune only now, just before the next branching: the words between have had their say.
            arrived = tf.equal(rows.position, stop)
            rank = rank_in_group(tf.where(is_last | arrived, rows.score, -1e30), rows.group)
            won = ids.where(is_last & tf.equal(rank, 0))
            best = put(best, tf.gather(rows.sentence, won), tf.gather(filled, won))
            kept = ids.where(~is_last & arrived & (rank < self.width))
            return rows.take(kept), tf.gather(filled, kept), best

        rows = self._start(ids.where(counts > 1))
        rows = self._skip(rows, target, next_stop(rows))
        filled = tf.gather(target, rows.sentence)
        return loop(lambda rows, *_: tf.size(rows.token) > 0, extend, (rows, filled, target))[2]

    def score_classes(self, target: tf.Tensor) -> tf.Tensor:
        sentence, position = tf.unstack(
            tf.cast(tf.where(ids.is_class(target, self.classes)), tf.int32), 2, axis=1
        )
        rows = self._branch(self._skip(self._start(sentence), target, position))
        stop = tf.gather(ids.lengths(target), rows.sentence)
        rows = self._force(rows, target, stop, tf.ones_like(stop, tf.bool))
        return tf.nn.log_softmax(tf.reshape(rows.score, [-1, self.classes]))

    def _start(self, sentence: tf.Tensor) -> _Rows:
        zeros = tf.zeros_like(sentence)
        return _Rows(
            sentence,
            group=tf.range(tf.size(sentence)),
            position=zeros,
            token=zeros + ids.START_CLASSES,
            state=tf.gather(self.prepared.state, sentence),
            score=tf.cast(zeros, tf.float32),
        )

    def _step(self, rows: _Rows, labels: tf.Tensor | None) -> tuple[tf.Tensor, tf.Tensor | None]:
        """The next state, and the log-probabilities of `[rows, k]` labels."""
        count = tf.size(rows.token)
        padded = tf.minimum(tf.range(shapes.to_scale(count)), count - 1)  # The last row repeats.
        inputs = (tf.gather(x, padded) for x in (rows.sentence, rows.token, rows.state))
        at = self.model.advance(self.prepared, *inputs)
        if labels is None:
            return at["state"][:count], None
        gained = softmax.log_probabilities(self.model.logits(at), tf.gather(labels, padded))
        return at["state"][:count], gained[:count]

    def _branch(self, rows: _Rows) -> _Rows:
        """Makes of each row, which stands before a placeholder, one row per class."""
        count = tf.size(rows.token)
        labels = tf.tile(ids.FIRST_CLASS + tf.range(self.classes)[None], [count, 1])
        state, gained = self._step(rows, labels)
        rows = rows._replace(position=rows.position + 1, state=state)
        rows = rows.take(tf.range(count * self.classes) // self.classes)
        score = _behind_best(rows.score + tf.reshape(gained, [-1]), rows.group)
        return rows._replace(token=tf.reshape(labels, [-1]), score=score)

    def _skip(self, rows: _Rows, target: tf.Tensor, stop: tf.Tensor) -> _Rows:
        """Reads on to `stop` without a softmax: these tokens cost every hypothesis the same."""
        return self._read(rows, target, lambda rows, _: rows.position < stop, scored=False)

    def _force(self, rows: _Rows, target: tf.Tensor, stop: tf.Tensor, is_last: tf.Tensor) -> _Rows:
        """Reads on to `stop`, adding each token's log-probability.

        With a margin, a row that falls that far behind stops and keeps its distance from the best,
        and a row with no competitor and no branching left (`is_last`) stops too.
        """
        places = tf.where(ids.is_class(target, self.classes), tf.range(tf.shape(target)[1]), 0)
        last_placeholder = tf.gather(tf.reduce_max(places, axis=1), rows.sentence)

        def goes_on(rows: _Rows, read: tf.Tensor) -> tf.Tensor:
            going = rows.position < stop
            if self.margin is None:
                return going
            least = tf.where(rows.position <= last_placeholder, MARGIN_KEPT, 0.0)
            share = tf.maximum(MARGIN_DECAY**read, least)
            going &= rows.score >= -self.margin * share
            running = tf.gather(
                tf.math.segment_sum(tf.cast(going, tf.int32), rows.group), rows.group
            )
            return going & (~is_last | (running > 1))

        return self._read(rows, target, goes_on, scored=True)

    def _read(
        self, rows: _Rows, target: tf.Tensor, goes_on: Callable[..., tf.Tensor], scored: bool
    ) -> _Rows:
        def read_one(going: tf.Tensor, rows: _Rows, read: tf.Tensor) -> tuple[Any, ...]:
            live = rows.take(going)
            token = tf.gather_nd(target, tf.stack([live.sentence, live.position], axis=1))
            state, gained = self._step(live, token[:, None] if scored else None)
            rows = rows._replace(
                position=put(rows.position, going, live.position + 1),
                token=put(rows.token, going, token),
                state=put(rows.state, going, state),
            )
            if gained is not None:
                score = _behind_best(live.score + gained[:, 0], live.group)
                rows = rows._replace(score=put(rows.score, going, score))
            return ids.where(goes_on(rows, read + 1)), rows, read + 1

        none = tf.constant(0.0)
        start = (ids.where(goes_on(rows, none)), rows, none)
        return loop(lambda going, *_: tf.size(going) > 0, read_one, start)[1]


def _behind_best(score: tf.Tensor, group: tf.Tensor) -> tf.Tensor:
    return score - tf.gather(tf.math.segment_max(score, group), group)
