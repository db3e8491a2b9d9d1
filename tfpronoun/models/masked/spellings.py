"""Which of the pretrained model's pieces spell which class, and how much each counts where."""

from collections.abc import Mapping

import numpy as np
import tensorflow as tf

from tfpronoun.core.errors import InputError
from tfpronoun.core.tasks import OTHER, Task

# Both factors make the gold likeliest on 1,222 pronouns of English–French talks (ted-mttt).
_ELISION = 1000.0
"""A mask is one piece and `c'` is two. The model is asked for `c est`, which it has seen too, but
far less often than `c'est`."""
_OTHER = 1 / 3
"""The model does not know that the mask translates a pronoun, and so expects other words."""
_VOWELS = "aeiouyéèê"
_JOINERS = ("'", "-")


class Spellings:
    """The pieces that spell each class of a task."""

    def __init__(self, task: Task, pieces: Mapping[str, int]) -> None:
        """`pieces` gives each piece's id in the model's output."""
        entries: dict[str, tuple[str, bool]] = {}
        for word in (*task.classes, *task.folds):
            if (name := task.class_of(word)) and name != OTHER:
                stem = word.removesuffix("'")
                for form in (stem.lower(), stem.capitalize()):
                    for piece in (piece for piece in (f"▁{form}", form) if piece in pieces):
                        entries.setdefault(piece, (name, stem != word))
        spelt = {name for piece, (name, _) in entries.items() if piece[0] == "▁"}
        if missing := [name for name in task.classes if name not in (*spelt, OTHER)]:
            cause = (
                f"masked-lm has no single piece for {', '.join(missing)}, of the task {task.name}"
            )
            raise InputError(f"{cause}; train a recurrent model for it")
        self.ids = [pieces[piece] for piece in entries]
        self._classes = np.array([[n == c for c in task.classes] for n, _ in entries.values()], "f")
        self._is_other = [name == OTHER for name in task.classes]
        self._is_bare = [piece[0] != "▁" for piece in entries]
        self._is_elided = [is_elided for _, is_elided in entries.values()]
        self._joiners = [pieces[piece] for piece in _JOINERS if piece in pieces]
        self._starts_with_vowel = np.zeros(max(pieces.values()) + 2, bool)  # The mask is last.
        starts = tuple(f"▁{vowel}" for vowel in _VOWELS)
        self._starts_with_vowel[[n for piece, n in pieces.items() if piece.startswith(starts)]] = 1

    def log_probabilities(self, found: tf.Tensor, before: tf.Tensor, after: tf.Tensor) -> tf.Tensor:
        """`[masks, spellings]` probabilities and each mask's neighbours, to `[masks, classes]`.

        A piece without a space counts only after an apostrophe or a hyphen: elsewhere `es` is the
        end of another word. OTHER is made of all that no class has.
        """
        is_joined = tf.reduce_any(tf.equal(before[:, None], self._joiners), axis=1, keepdims=True)
        found = tf.where(is_joined | ~tf.constant(self._is_bare), found, 0.0)
        rest = _OTHER * (1 - tf.reduce_sum(found, axis=1, keepdims=True))
        elides = tf.gather(self._starts_with_vowel, after)[:, None] & self._is_elided
        found = tf.where(elides, found * _ELISION, found)
        shares = tf.where(self._is_other, tf.maximum(rest, 1e-6), tf.matmul(found, self._classes))
        return tf.nn.log_softmax(tf.math.log(shares + 1e-12))
