"""Runs the requests that came in during one call of the model as the next call's batch.

Most of a small call is fixed cost. Nothing waits for a batch to fill, so a lone request loses
nothing.
"""

import collections
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

from tfpronoun.core.limits import MAX_ROWS
from tfpronoun.predictors.signature import Arrays, Function


class _Waiting(NamedTuple):
    columns: Mapping[str, list[bytes]]
    rows: int
    answer: Future[Arrays]


def in_turn(function: Function) -> Function:
    """For the signatures that are not merged: one call at a time, so that memory stays bounded."""
    worker = ThreadPoolExecutor(1)
    return lambda columns: worker.submit(function, columns).result()


class Merger:
    """Wraps `serving_default`, for any number of threads. Each gets what it would get alone."""

    def __init__(self, function: Function) -> None:
        self._function = function
        self._waiting: collections.deque[_Waiting] = collections.deque()
        self._worker = ThreadPoolExecutor(1)

    def __call__(self, columns: Mapping[str, list[bytes]]) -> Arrays:
        """Answers one request, in a batch with whichever others are waiting."""
        request = _Waiting(columns, len(columns["source"]), Future())
        self._waiting.append(request)
        # One turn per request, so none is left behind. Most turns find nothing to do.
        self._worker.submit(self._take_turn)
        return request.answer.result()

    def _take_turn(self) -> None:
        batch: list[_Waiting] = []
        rows = 0
        while self._waiting and (not batch or rows + self._waiting[0].rows <= MAX_ROWS):
            batch.append(self._waiting.popleft())
            rows += batch[-1].rows
        if not batch:
            return
        try:
            answers = self._run(batch)
        except Exception as error:
            for request in batch:
                request.answer.set_exception(error)
        else:
            for request, answer in zip(batch, answers, strict=True):
                request.answer.set_result(answer)

    def _run(self, batch: list[_Waiting]) -> list[Arrays]:
        columns = {key: [x for r in batch for x in r.columns[key]] for key in batch[0].columns}
        outputs = self._function(columns)
        answers, start = [], 0
        for request in batch:
            own = {key: array[start : start + request.rows] for key, array in outputs.items()}
            most = (own["classes"] != b"").sum(axis=1).max(initial=0)  # Less others' padding.
            answers.append(own | {key: own[key][:, :most] for key in ("classes", "probabilities")})
            start += request.rows
        return answers
