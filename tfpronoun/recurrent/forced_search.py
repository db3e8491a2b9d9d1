"""The forced beam search: follow the given translation, and branch only at its placeholders.

Hypotheses are rows of flat tensors, ordered by sentence. Each has its own position, so a row leaves
the batch as soon as it has nothing more to read. The decoder's states stay on the device, and all
the rest is the host's.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import tensorflow as tf

from tfpronoun.core.config import SearchConfig
from tfpronoun.layers.fast import Prepared
from tfpronoun.layers.graph import ids, shapes, softmax
from tfpronoun.layers.graph.devices import from_bits, on_host, send, to_bits
from tfpronoun.layers.graph.ids import Batch
from tfpronoun.layers.graph.loops import loop, put, rank_in_group
from tfpronoun.recurrent.stepper import Stepper
from tfpronoun.recurrent.trail import OPEN, Alternatives, Trail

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
    search = _Search(model, model.encode(batch), batch.target, config)
    return tf.nn.log_softmax(search.class_scores())


class _Search:
    def __init__(
        self, model: Stepper, prepared: Prepared, target: tf.Tensor, config: SearchConfig
    ) -> None:
        self.model, self.prepared, self.target = model, prepared, target
        self.scorer = softmax.Scorer(*model.output_layer())
        self.classes = model.classes
        self.width = config.beam_width or model.classes
        self.margin = config.margin
        with on_host():
            is_open = ids.is_class(target, self.classes)
            self.ends = ids.lengths(target)
            self.counts = tf.reduce_sum(tf.cast(is_open, tf.int32), axis=1)
            self.places = tf.cast(tf.where(is_open), tf.int32)  # [placeholders, 2]
            columns = tf.range(tf.shape(target)[1])
            self.stops = tf.where(is_open, columns, self.ends[:, None])
            self.last_places = tf.reduce_max(tf.where(is_open, columns, 0), axis=1)

    def class_scores(self) -> tf.Tensor:
        """`[placeholders, classes]`: the line's log-probability, less the best hypothesis's."""
        with on_host():
            lines = ids.where(self.counts > 0)
            zeros = tf.zeros_like(lines)
            rows = _Rows(lines, tf.range(tf.size(lines)), zeros, zeros + ids.START_CLASSES, zeros)
        states = tf.gather(self.prepared.state, lines)
        rows, states = self._skip(rows, states, self.target, self._next_stop(rows))
        trail = self._beam(rows, states)
        with on_host():
            found = trail.alternatives(self.counts, self.classes)
        return self._read_lost(rows, states, found)

    def _read_lost(self, rows: _Rows, states: tf.Tensor, found: Alternatives) -> tf.Tensor:
        """Completes the scores: reads the classes that fell off the beam, beside the best one.

        `rows` stand before each line's first placeholder. What the margin stopped stays stopped.
        """
        with on_host():
            lost = ~found.is_whole
            if self.margin is not None:
                lost &= found.scores >= -self.margin * MARGIN_KEPT
            asked = ids.where(tf.reduce_any(lost, axis=1))
            sentence, position = tf.unstack(tf.gather(self.places, asked), 2, axis=1)
            start = tf.searchsorted(rows.sentence, sentence)
            rows = rows.take(start)._replace(group=tf.range(tf.size(asked)))
            target = tf.tensor_scatter_nd_update(
                self.target, self.places, ids.FIRST_CLASS + found.best
            )
        rows, states = self._branch(*self._skip(rows, tf.gather(states, start), target, position))
        with on_host():
            is_best = tf.equal(tf.gather(found.best, asked)[:, None], tf.range(self.classes))
            read = ids.where(tf.reshape(is_best | tf.gather(lost, asked), [-1]))
            rows = rows.take(read)
            rows = rows._replace(score_bits=to_bits(_behind_best(rows.score, rows.group)))
            stop = tf.gather(self.ends, rows.sentence)
        rows, _ = self._force(rows, tf.gather(states, read), target, stop)
        with on_host():
            best = tf.gather(rows.score, ids.where(tf.gather(tf.reshape(is_best, [-1]), read)))
            cells = tf.stack([tf.gather(asked, rows.group), read % self.classes], axis=1)
            ahead = rows.score - tf.gather(best, rows.group)
            return tf.tensor_scatter_nd_update(found.scores, cells, ahead)

    def _beam(self, rows: _Rows, states: tf.Tensor) -> Trail:
        """Searches on from each line's first placeholder, one placeholder a turn."""

        def extend(
            turn: tf.Tensor, rows: _Rows, states: tf.Tensor, chosen: tf.Tensor, trail: Trail
        ) -> Any:
            rows, states = self._branch(rows, states)
            with on_host():
                parent = tf.range(tf.size(rows.token)) // self.classes
                choice = rows.token[:, None] - ids.FIRST_CLASS
                chosen = tf.where(tf.equal(turns, turn), choice, tf.gather(chosen, parent))
            stop = self._next_stop(rows)
            rows, states = self._force(rows, states, self.target, stop)
            # Prune only now, just before the next branching: the words between have had their say.
            with on_host():
                trail = trail.add(rows.sentence, chosen, rows.score)
                goes_on = tf.equal(rows.position, stop)
                goes_on &= stop < tf.gather(self.ends, rows.sentence)
                rank = rank_in_group(tf.where(goes_on, rows.score, -1e30), rows.group)
                kept = ids.where(goes_on & (rank < self.width))
                chosen = tf.gather(chosen, kept)
            return turn + 1, rows.take(kept), tf.gather(states, kept), chosen, trail

        with on_host():
            turns = tf.range(tf.maximum(1, tf.reduce_max(self.counts)))
            chosen = tf.fill([tf.size(rows.token), tf.size(turns)], OPEN)
            start = (0, rows, states, chosen, Trail(rows.token[:0], chosen[:0], rows.token[:0]))
        return loop(lambda _, rows, *__: tf.size(rows.token) > 0, extend, start)[4]

    @on_host()
    def _next_stop(self, rows: _Rows) -> tf.Tensor:
        """The next placeholder's position, or the line's length."""
        ahead, end = tf.gather(self.stops, rows.sentence), tf.gather(self.ends, rows.sentence)
        return tf.reduce_min(tf.where(ahead >= rows.position[:, None], ahead, end[:, None]), 1)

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
        return states, self.scorer.log_probabilities(self.model.readout(at), labels)[:count]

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
            last_placeholder = tf.gather(self.last_places, rows.sentence)
            is_last = tf.equal(stop, tf.gather(self.ends, rows.sentence))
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
