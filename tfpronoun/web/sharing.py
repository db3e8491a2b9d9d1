"""Lets small requests share the model's passes: reading its weights is most of what one costs."""

import collections
from concurrent.futures import Future, ThreadPoolExecutor

from tfpronoun.predictors.signature import Columns, Outputs, SignaturePredictor

_SMALL = 8
"""A call with more rows fills a pass by itself, and would keep the others waiting."""


class SharingPredictor(SignaturePredictor):
    """The calls that came in during one pass make the next. None waits for a batch to fill."""

    def __init__(self, model: SignaturePredictor) -> None:
        super().__init__(model.traits)
        self._model, self.vocabulary = model, model.vocabulary
        self._waiting: collections.deque[tuple[str, Columns, Future[Outputs]]] = collections.deque()
        self._worker = ThreadPoolExecutor(1)

    def run(self, signature: str, inputs: Columns) -> Outputs:
        """Rows may come back padded like those of other calls."""
        if _rows(inputs) > _SMALL:
            return self._model.run(signature, inputs)
        answer: Future[Outputs] = Future()
        self._waiting.append((signature, inputs, answer))
        self._worker.submit(self._take_turn)  # One turn for each call, so none is left behind.
        return answer.result()

    def _take_turn(self) -> None:
        waiting = [self._waiting.popleft() for _ in range(len(self._waiting))]
        for signature in dict.fromkeys(name for name, _, _ in waiting):
            calls = [(inputs, answer) for name, inputs, answer in waiting if name == signature]
            columns = {key: [x for inputs, _ in calls for x in inputs[key]] for key in calls[0][0]}
            try:
                outputs, start = self._model.run(signature, columns), 0
            except Exception as error:
                for _, answer in calls:
                    answer.set_exception(error)
                continue
            for inputs, answer in calls:
                rows = slice(start, start := start + _rows(inputs))
                answer.set_result({key: column[rows] for key, column in outputs.items()})


def _rows(inputs: Columns) -> int:
    return len(next(iter(inputs.values())))
