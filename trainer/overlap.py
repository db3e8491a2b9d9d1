"""Refuses held-out data that a model could answer from its memory of the training data."""

import re
from collections.abc import Hashable, Sequence
from typing import Any

from tfpronoun.artifacts.job import Job
from tfpronoun.core.errors import InputError
from tfpronoun.core.markup import unescape
from tfpronoun.data.taskfile import Line
from trainer.corpus import Corpus

_REFUSED_SHARE = 1 / 3
"""Of the scored text, counted in letters, so that lines such as "Thank you." weigh little."""
_FEW_LETTERS = 40
"""Any two texts may have so much in common."""
_NO_LETTERS = re.compile(r"\W+")
_ADVICE = (
    "so its score would be too high; hold out other documents with `tfpronoun split`, "
    "or set train.allow_overlap=true"
)


def refuse_overlap(train: Corpus, held_out: Corpus, role: str) -> None:
    """Raises if much of what is scored in `held_out`, the `role` set, is in `train`.

    Only `held_out` is kept in memory.
    """
    scored = [
        (_key(line), path, line.number)
        for path, line, _ in held_out
        if line.classes or not held_out.task.classes
    ]
    keys = {key for key, _, _ in scored}
    known = keys.intersection(_key(line) for _, line, _ in train)
    shared = [row for row in scored if row[0] in known]
    letters, total = (sum(len(source) for (source, _), _, _ in rows) for rows in (shared, scored))
    is_little = sum(len(source) for source, _ in known) <= _FEW_LETTERS
    if not is_little and letters >= _REFUSED_SHARE * total:
        raise InputError(
            f"{len(shared):,} of the {len(scored):,} lines that are scored in the {role} set are "
            f"in the training data, as this one is, {_ADVICE}",
            *shared[0][1:],
        )


def refuse_learnt_files(parent: Job, dev: Corpus, entries: Sequence[dict[str, Any]]) -> None:
    """Raises if `parent` was trained on a file of `dev`, which `entries` describe."""
    learnt = {entry["content"] for entry in parent.data.get("train", ())}
    for path, entry in zip(dev.paths, entries, strict=True):
        if entry["content"] in learnt:
            raise InputError(f"{parent.folder} was trained on this dev file, {_ADVICE}", path)


def _key(line: Line) -> tuple[str, Hashable]:
    """The source and its answer, without what differs between two preparations of one text."""
    return _letters(line.source), line.classes or _letters(line.target)


def _letters(text: str) -> str:
    return _NO_LETTERS.sub("", unescape(text).casefold())
