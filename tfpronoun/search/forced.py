"""The forced beam search: follow the given translation, and branch only at its placeholders.

Hypotheses are rows of flat tensors, ordered by sentence. Each has its own position, so a row leaves
the batch as soon as it has nothing more to read. The decoder's states stay on the device, and all
the rest is the host's.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import tensorflow as tf

from tfpronoun.core.config import SearchConfig
from tfpronoun.graph import ids, shapes, softmax
from tfpronoun.graph.devices import from_bits, on_host, send, to_bits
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
    score_bits: tf.Tensor

    @property
    def score(self) -> tf.Tensor:
        """Log-probability, less that of the group's best row."""
        return from_bits(self.score_bits)

    @on_host()
    def take(self, rows: tf.Tensor) -> "_Rows":
        return _Rows(*(tf.gather(field, rows) for field in self))


_Hypotheses = tuple[_Rows, tf.Tensor]
"""Rows, and their states: `[rows, units]`."""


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
        with on_host():
            is_open = ids.is_class(target, self.classes)
            several = ids.where(tf.reduce_sum(tf.cast(is_open, tf.int32), axis=1) > 1)
            ends, columns = ids.lengths(target), tf.range(tf.shape(target)[1])
            stops = tf.where(is_open, columns, ends[:, None])
            filled = tf.gather(target, several)

        @on_host()
        def next_stop(rows: _Rows) -> tf.Tensor:
            """The next placeholder's position, or the line's length."""
            ahead, end = tf.gather(stops, rows.sentence), tf.gather(ends, rows.sentence)
            return tf.reduce_min(tf.where(ahead >= rows.position[:, None], ahead, end[:, None]), 1)

        def extend(rows: _Rows, states: tf.Tensor, filled: tf.Tensor, best: tf.Tensor) -> Any:
            rows, states = self._branch(rows, states)
            with on_host():
                filled = tf.repeat(filled, self.classes, axis=0)  # Each row's copy of its target.
                is_here = tf.equal(columns, rows.position[:, None] - 1)
                filled = tf.where(is_here, rows.token[:, None], filled)
            stop = next_stop(rows)
            rows, states = self._force(rows, states, target, stop)
            # Prune only now, just before the next branching: the words between have had their say.
            with on_host():
                is_last = tf.equal(stop, tf.gather(ends, rows.sentence))
                arrived = tf.equal(rows.position, stop)
                rank = rank_in_group(tf.where(is_last | arrived, rows.score, -1e30), rows.group)
                won = ids.where(is_last & tf.equal(rank, 0))
                best = put(best, tf.gather(rows.sentence, won), tf.gather(filled, won))
                kept = ids.where(~is_last & arrived & (rank < self.width))
                filled = tf.gather(filled, kept)
            return rows.take(kept), tf.gather(states, kept), filled, best

        rows, states = self._start(several)
        start = (*self._skip(rows, states, target, next_stop(rows)), filled, target)
        return loop(lambda rows, *_: tf.size(rows.token) > 0, extend, start)[3]

    def score_classes(self, target: tf.Tensor) -> tf.Tensor:
        with on_host():
            places = tf.cast(tf.where(ids.is_class(target, self.classes)), tf.int32)
            sentence, position = tf.unstack(places, 2, axis=1)
        rows, states = self._branch(*self._skip(*self._start(sentence), target, position))
        with on_host():
            stop = tf.gather(ids.lengths(target), rows.sentence)
        rows, _ = self._force(rows, states, target, stop)
        return tf.nn.log_softmax(tf.reshape(rows.score, [-1, self.classes]))

    def _start(self, sentence: tf.Tensor) -> _Hypotheses:
        zeros = tf.zeros_like(sentence)
        rows = _Rows(
            sentence,
            group=tf.range(tf.size(sentence)),
            position=zeros,
            token=zeros + ids.START_CLASSES,
            score_bits=zeros,
        )
        return rows, tf.gather(self.prepared.state, sentence)

    def _step(
        self, rows: _Rows, states: tf.Tensor, going: tf.Tensor, labels: tf.Tensor | None
    ) -> tuple[tf.Tensor, tf.Tensor | None]:
        """Steps the rows `going`. Gives all states, and log p of their `[going, k]` labels."""
        with on_host():
            count = tf.size(going)
            size = shapes.to_scale(count)
            repeats = tf.minimum(tf.range(size), count - 1)  # The last row repeats.
            padded = tf.gather(going, repeats)
            sentence, token = tf.gather(rows.sentence, padded), tf.gather(rows.token, padded)
            asked = [] if labels is None else [tf.reshape(tf.gather(labels, repeats), [-1])]
        padded, token, *asked = send(padded, token, *asked)
        at = self.model.advance(self.prepared, sentence, token, tf.gather(states, padded))
        states = put(states, padded[:count], at["state"][:count])
        if labels is None:
            return states, None
        labels = tf.reshape(asked[0], [size, labels.shape[1]])
        return states, softmax.log_probabilities(self.model.logits(at), labels)[:count]

    def _branch(self, rows: _Rows, states: tf.Tensor) -> _Hypotheses:
        """Makes of each row, which stands before a placeholder, one row per class."""
        with on_host():
            count = tf.size(rows.token)
            labels = tf.tile(ids.FIRST_CLASS + tf.range(self.classes)[None], [count, 1])
            labels = tf.ensure_shape(labels, [None, self.classes])
            parent = tf.range(count * self.classes) // self.classes
        states, gained = self._step(rows, states, tf.range(count), labels)
        with on_host():
            rows = rows._replace(position=rows.position + 1).take(parent)
            score = _behind_best(rows.score + tf.reshape(gained, [-1]), rows.group)
            rows = rows._replace(token=tf.reshape(labels, [-1]), score_bits=to_bits(score))
        return rows, tf.gather(states, parent)

    def _skip(
        self, rows: _Rows, states: tf.Tensor, target: tf.Tensor, stop: tf.Tensor
    ) -> _Hypotheses:
        """Reads on to `stop` without a softmax: these tokens cost every hypothesis the same."""
        return self._read(rows, states, target, lambda rows, _: rows.position < stop, scored=False)

    def _force(
        self, rows: _Rows, states: tf.Tensor, target: tf.Tensor, stop: tf.Tensor
    ) -> _Hypotheses:
        """Reads on to `stop`, adding each token's log-probability.

        With a margin, a row that falls that far behind stops and keeps its distance from the best,
        and a row with no competitor and no branching left stops too.
        """
        with on_host():
            places = tf.where(ids.is_class(target, self.classes), tf.range(tf.shape(target)[1]), 0)
            last_placeholder = tf.gather(tf.reduce_max(places, axis=1), rows.sentence)
            is_last = tf.equal(stop, tf.gather(ids.lengths(target), rows.sentence))
            competitors_needed = tf.cast(is_last, tf.int32)

        def goes_on(rows: _Rows, read: tf.Tensor) -> tf.Tensor:
            going = rows.position < stop
            if self.margin is None:
                return going
            least = tf.where(rows.position <= last_placeholder, MARGIN_KEPT, 0.0)
            share = tf.maximum(MARGIN_DECAY ** tf.cast(read, tf.float32), least)
            going &= rows.score >= -self.margin * share
            running = tf.math.segment_sum(tf.cast(going, tf.int32), rows.group)
            return going & (tf.gather(running, rows.group) > competitors_needed)

        return self._read(rows, states, target, goes_on, scored=True)

    def _read(
        self,
        rows: _Rows,
        states: tf.Tensor,
        target: tf.Tensor,
        goes_on: Callable[..., tf.Tensor],
        scored: bool,
    ) -> _Hypotheses:
        def read_one(going: tf.Tensor, rows: _Rows, states: tf.Tensor, read: tf.Tensor) -> Any:
            live = rows.take(going)
            with on_host():
                token = tf.gather_nd(target, tf.stack([live.sentence, live.position], axis=1))
            states, gained = self._step(rows, states, going, token[:, None] if scored else None)
            with on_host():
                rows = rows._replace(
                    position=put(rows.position, going, live.position + 1),
                    token=put(rows.token, going, token),
                )
                if gained is not None:
                    score = to_bits(_behind_best(live.score + gained[:, 0], live.group))
                    rows = rows._replace(score_bits=put(rows.score_bits, going, score))
                return ids.where(goes_on(rows, read + 1)), rows, states, read + 1

        with on_host():
            start = (ids.where(goes_on(rows, tf.constant(0))), rows, states, 0)
        return loop(lambda going, *_: tf.size(going) > 0, read_one, start)[1:3]


def _behind_best(score: tf.Tensor, group: tf.Tensor) -> tf.Tensor:
    return score - tf.gather(tf.math.segment_max(score, group), group)
