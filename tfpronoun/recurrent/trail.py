"""Every hypothesis that a beam has scored, from which most classes' scores can be read off.

A class's score is that of the best hypothesis with this one class changed. The beam has usually
held that hypothesis itself: always at a line's last placeholder, and by default at both of two.
"""

from typing import NamedTuple

import tensorflow as tf

from tfpronoun.layers.graph import ids
from tfpronoun.layers.graph.devices import from_bits, to_bits

OPEN = -1
"""In place of a class that is not chosen yet."""


class Alternatives(NamedTuple):
    """For the placeholders of a batch, in reading order."""

    best: tf.Tensor  # [placeholders]: the best hypothesis's class.
    scores: tf.Tensor  # [placeholders, classes]: how far each was ahead of that, when last seen.
    is_whole: tf.Tensor  # [placeholders, classes]: whether it was seen after the last placeholder.


class Trail(NamedTuple):
    """Hypotheses as they stood at the end of each turn, earlier turns first. All is the host's."""

    sentence: tf.Tensor
    chosen: tf.Tensor  # [hypotheses, the most placeholders]
    score_bits: tf.Tensor  # Comparable within one sentence and turn.

    def add(self, sentence: tf.Tensor, chosen: tf.Tensor, score: tf.Tensor) -> "Trail":
        """With one more turn."""
        added = (sentence, chosen, to_bits(score))
        return Trail(*(tf.concat(pair, axis=0) for pair in zip(self, added, strict=True)))

    def alternatives(self, counts: tf.Tensor, classes: int) -> Alternatives:
        """`counts` are the sentences' placeholders."""
        score, is_made = from_bits(self.score_bits), tf.not_equal(self.chosen, OPEN)
        made = tf.reduce_sum(tf.cast(is_made, tf.int32), axis=1)
        first = tf.gather(tf.cumsum(counts, exclusive=True), self.sentence)
        newest = first + made - 1  # The placeholder of each hypothesis's turn.
        is_whole = tf.equal(made, tf.gather(counts, self.sentence))

        order = tf.argsort(tf.where(is_whole, score, -1e30), direction="DESCENDING", stable=True)
        winners = tf.gather(order, _first_of_each(tf.gather(self.sentence, order)))
        line = tf.gather(tf.cumsum(tf.minimum(counts, 1)) - 1, self.sentence)
        winner = tf.gather(self.chosen, tf.gather(winners, line))
        differs = tf.cast(is_made & tf.not_equal(self.chosen, winner), tf.int32)
        changes = tf.reduce_sum(differs, axis=1)

        ancestors = ids.where(tf.equal(changes, 0))  # The winner's: one for each placeholder.
        ancestors = tf.gather(ancestors, tf.argsort(tf.gather(newest, ancestors)))
        ahead = score - tf.gather(score, tf.gather(ancestors, newest))

        # An ancestor speaks for the class of its turn, and any other for the one class it changes.
        changed = tf.reduce_max(differs * tf.range(tf.shape(differs)[1]), axis=1)
        place = tf.where(tf.equal(changes, 0), made - 1, changed)
        choice = tf.gather(self.chosen, place, batch_dims=1)
        near = tf.reverse(ids.where(changes <= 1), [0])
        latest = tf.gather(
            near, _first_of_each(tf.gather((first + place) * classes + choice, near))
        )
        latest = tf.reshape(latest, [-1, classes])
        is_whole |= tf.equal(changes, 0)
        return Alternatives(
            tf.gather(choice, ancestors), tf.gather(ahead, latest), tf.gather(is_whole, latest)
        )


def _first_of_each(keys: tf.Tensor) -> tf.Tensor:
    """Where each key first stands, from the least key to the greatest."""
    order = tf.argsort(keys, stable=True)
    keys = tf.gather(keys, order)
    return tf.gather(
        order, ids.where(tf.equal(tf.searchsorted(keys, keys), tf.range(tf.size(keys))))
    )
