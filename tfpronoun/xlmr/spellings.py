"""Which of the pretrained model's pieces spell which class. It needs no TensorFlow."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from tfpronoun.core.errors import InputError
from tfpronoun.core.tasks import OTHER, Task
from tfpronoun.xlmr.vocabulary import UNKNOWN, Vocabulary

# Both factors make the gold likeliest on 1,222 pronouns of English–French talks (ted-mttt).
_ELISION = 1000.0
"""A mask is one piece and `c'` is two. The model is asked for `c est`, which it has seen too, but
far less often than `c'est`."""
_OTHER_SHARE = 1 / 3
"""The model does not know that the mask translates a pronoun, and so expects other words."""
_LEAST_OTHER, _LEAST_SHARE = 1e-6, 1e-12
_VOWEL_STARTS = tuple(f"▁{vowel}" for vowel in "aeiouyéèê")


class _Spelling(NamedTuple):
    ids: tuple[int, ...]
    name: str
    is_elided: bool
    is_bare: bool = False


class Spellings:
    """The pieces that spell each class of a task.

    `ids` has `[spellings, length]` for each length, from 1 on. The model reads a line once for each
    length, with so many masks at each placeholder. A spelling's share is the geometric mean of its
    pieces' probabilities: the masks are guessed independently, so a product counts the word twice.
    """

    def __init__(self, task: Task, vocabulary: Vocabulary) -> None:
        """Longer spellings count only in a task that cannot do without them."""
        found = _spell(task, vocabulary)
        if not _unspelt(task, single := [one for one in found if len(one.ids) == 1]):
            found = single
        elif missing := _unspelt(task, found):
            cause = f"masked-lm cannot spell {', '.join(missing)}, of the task {task.name}"
            raise InputError(f"{cause}; train a recurrent model for it")
        found.sort(key=lambda one: len(one.ids))
        self.ids = {
            n: np.array([one.ids for one in found if len(one.ids) == n], int).reshape(-1, n)
            for n in sorted({1, *(len(one.ids) for one in found)})
        }
        self._vocabulary = vocabulary
        self.joiners = [n for n in map(vocabulary.id_of, "'-") if n is not None]
        self._classes = np.array([[x.name == name for name in task.classes] for x in found], "f")
        self._is_other = np.array([name == OTHER for name in task.classes], "f")
        self._is_bare = np.array([one.is_bare for one in found], "f")
        self._is_elided = np.array([one.is_elided for one in found], "f")
        self._is_single = np.array([[len(one.ids) == 1] for one in found], "f")

    def elides(self, token: int) -> bool:
        """Whether a word before this token is elided."""
        return token >= UNKNOWN and self._vocabulary.piece(token).startswith(_VOWEL_STARTS)

    def by_class(self, found: Any, is_joined: Any, elides: Any, maximum: Callable[..., Any]) -> Any:
        """The spellings' shares, in the order of `ids`, to `[placeholders, classes]` weights.

        `is_joined` and `elides` are columns of 0 and 1, for the tokens before and after each
        placeholder. A piece without a space counts only after one of `joiners`: elsewhere `es` is
        the end of another word. OTHER is made of all that no class has at a single mask.
        The arrays and `maximum` are NumPy's or TensorFlow's.
        """
        found = found * (1 - (1 - is_joined) * self._is_bare)
        rest = maximum(_OTHER_SHARE * (1 - found @ self._is_single), _LEAST_OTHER)
        found = found * (1 + (_ELISION - 1) * elides * self._is_elided)
        return found @ self._classes + rest * self._is_other + _LEAST_SHARE


def _spell(task: Task, vocabulary: Vocabulary) -> list[_Spelling]:
    found: dict[tuple[int, ...], _Spelling] = {}
    for word in (*task.classes, *task.folds):
        if (name := task.class_of(word)) and name != OTHER:
            stem = word.removesuffix("'")
            for form in (stem.lower(), stem.capitalize()):
                whole = vocabulary.id_of(f"▁{form}")
                ids = (whole,) if whole else tuple(vocabulary.encode(form))
                if ids and UNKNOWN not in ids:
                    found.setdefault(ids, _Spelling(ids, name, stem != word))
                if bare := vocabulary.id_of(form):
                    found.setdefault((bare,), _Spelling((bare,), name, stem != word, is_bare=True))
    return list(found.values())


def _unspelt(task: Task, spellings: list[_Spelling]) -> list[str]:
    spelt = {OTHER, *(one.name for one in spellings if not one.is_bare)}
    return [name for name in task.classes if name not in spelt]
