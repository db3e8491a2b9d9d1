"""The pieces' probabilities to the classes', in the graph."""

from collections.abc import Mapping

import numpy as np
import tensorflow as tf

from tfpronoun.core.tasks import Task
from tfpronoun.xlmr.spelling_table import (
    ELISION,
    LEAST_OTHER,
    LEAST_SHARE,
    OTHER_SHARE,
    VOWEL_STARTS,
    SpellingTable,
)


class Spellings(SpellingTable):
    """The pieces that spell each class of a task."""

    def __init__(self, task: Task, pieces: Mapping[str, int]) -> None:
        """`pieces` gives each piece's id in the model's output."""
        super().__init__(task, pieces.get)
        self._starts_with_vowel = np.zeros(max(pieces.values()) + 2, bool)  # The mask is last.
        starts = [n for piece, n in pieces.items() if piece.startswith(VOWEL_STARTS)]
        self._starts_with_vowel[starts] = True

    def log_probabilities(self, found: tf.Tensor, before: tf.Tensor, after: tf.Tensor) -> tf.Tensor:
        """`[masks, spellings]` probabilities and each mask's neighbours, to `[masks, classes]`.

        A piece without a space counts only after an apostrophe or a hyphen: elsewhere `es` is the
        end of another word. OTHER is made of all that no class has.
        """
        is_joined = tf.reduce_any(tf.equal(before[:, None], self.joiners), axis=1, keepdims=True)
        found = tf.where(is_joined | ~tf.constant(self.is_bare), found, 0.0)
        rest = OTHER_SHARE * (1 - tf.reduce_sum(found, axis=1, keepdims=True))
        elides = tf.gather(self._starts_with_vowel, after)[:, None] & self.is_elided
        found = tf.where(elides, found * ELISION, found)
        shares = tf.where(
            self.is_other, tf.maximum(rest, LEAST_OTHER), tf.matmul(found, self.classes)
        )
        return tf.nn.log_softmax(tf.math.log(shares + LEAST_SHARE))
