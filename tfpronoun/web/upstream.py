"""A model on TensorFlow Serving, which may be down at any time and may change its version."""

import time
from typing import Any

from werkzeug.exceptions import ServiceUnavailable

from tfpronoun.core.errors import InputError, RunError
from tfpronoun.core.tasks import Task
from tfpronoun.predictors.client import ServerPredictor, model_url
from tfpronoun.predictors.loading import check_task
from tfpronoun.predictors.signature import Columns, Outputs

_FRESH_SECONDS = 5.0
"""For so long, the model's task and weighing are taken to be what they were."""
# The one retry is for a kept connection that the server has closed. Callers do the waiting.
_PATIENCE: dict[str, Any] = {
    "retries": 1,
    "backoff": 0.01,
    "connect_timeout": 2,
    "read_timeout": 60,
}


class _Connected(ServerPredictor):
    """Any failure of the server is a 503: the caller's request was sound, and may come again."""

    def run(self, signature: str, inputs: Columns) -> Outputs:
        try:
            return super().run(signature, inputs)
        except (InputError, RunError) as error:
            raise ServiceUnavailable(f"The model is unavailable: {error}") from None


class Upstream:
    """It connects at its first use, so either server may start first."""

    def __init__(self, url: str, task: Task | None) -> None:
        """Refuses what is no model's URL."""
        self._url, self._task = model_url(url), task
        self._known: tuple[ServerPredictor, float] | None = None

    def predictor(self) -> ServerPredictor:
        """Raises `ServiceUnavailable` if the server is down."""
        known = self._known
        return known[0] if known and time.monotonic() < known[1] else self.connect()

    def connect(self) -> ServerPredictor:
        """Asks the server now. While its model stays the same, the vocabulary is kept."""
        try:
            found: ServerPredictor = _Connected(self._url, **_PATIENCE)
            check_task(found.task, self._task, self._url)
        except InputError as error:
            raise ServiceUnavailable(f"The model is unavailable: {error}") from None
        if (known := self._known) and known[0].traits == found.traits:
            found = known[0]
        self._known = found, time.monotonic() + _FRESH_SECONDS
        return found
