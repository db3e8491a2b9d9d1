"""Which of the pretrained model's pieces spell which class. Nothing here imports TensorFlow."""

from collections.abc import Callable

import numpy as np

from tfpronoun.core.errors import InputError
from tfpronoun.core.tasks import OTHER, Task
from tfpronoun.evaluation.decision import normalise

# Both factors make the gold likeliest on 1,222 pronouns of English–French talks (ted-mttt).
ELISION = 1000.0
"""A mask is one piece and `c'` is two. The model is asked for `c est`, which it has seen too, but
far less often than `c'est`."""
OTHER_SHARE = 1 / 3
"""The model does not know that the mask translates a pronoun, and so expects other words."""
LEAST_OTHER, LEAST_SHARE = 1e-6, 1e-12
VOWEL_STARTS = tuple(f"▁{vowel}" for vowel in "aeiouyéèê")
_JOINERS = ("'", "-")


class SpellingTable:
    """The pieces that spell each class of a task. Its arrays are in the order of `ids`."""

    def __init__(self, task: Task, id_of: Callable[[str], int | None]) -> None:
        """`id_of` gives a piece's id in the model's output, if there is such a piece."""
        entries: dict[str, tuple[str, bool]] = {}
        for word in (*task.classes, *task.folds):
            if (name := task.class_of(word)) and name != OTHER:
                stem = word.removesuffix("'")
                for form in (stem.lower(), stem.capitalize()):
                    for piece in (f"▁{form}", form):
                        if id_of(piece) is not None:
                            entries.setdefault(piece, (name, stem != word))
        spelt = {name for piece, (name, _) in entries.items() if piece[0] == "▁"}
        if missing := [name for name in task.classes if name not in (*spelt, OTHER)]:
            cause = (
                f"masked-lm has no single piece for {', '.join(missing)}, of the task {task.name}"
            )
            raise InputError(f"{cause}; train a recurrent model for it")
        self.ids = [n for n in map(id_of, entries) if n is not None]
        self.joiners = [n for n in map(id_of, _JOINERS) if n is not None]
        self.classes = np.array([[n == c for c in task.classes] for n, _ in entries.values()], "f")
        self.is_other = np.array([name == OTHER for name in task.classes])
        self.is_bare = np.array([piece[0] != "▁" for piece in entries])
        self.is_elided = np.array([is_elided for _, is_elided in entries.values()])

    def by_class(self, found: np.ndarray, before: list[int], after: list[str]) -> np.ndarray:
        """`Spellings.log_probabilities` in NumPy. `before` has ids, and `after` pieces."""
        found = np.where(np.isin(before, self.joiners)[:, None] | ~self.is_bare, found, 0.0)
        rest = OTHER_SHARE * (1 - found.sum(1, keepdims=True))
        elides = np.array([[piece.startswith(VOWEL_STARTS)] for piece in after]) & self.is_elided
        found = np.where(elides, found * ELISION, found)
        shares = np.where(self.is_other, np.maximum(rest, LEAST_OTHER), found @ self.classes)
        return normalise(np.log(shares + LEAST_SHARE))
