"""Turns SIGTERM, SIGHUP and Ctrl-C into a request, which the loop honours between two steps."""

import contextlib
import signal
from collections.abc import Callable, Iterator

from tfpronoun.core.process import stopping


@contextlib.contextmanager
def stop_requests() -> Iterator[Callable[[], int]]:
    """Gives a function that tells the signal received, or 0. A second Ctrl-C does not wait."""
    received: list[int] = []

    def note(number: int, _: object) -> None:
        if number == signal.SIGINT and number in received:
            raise KeyboardInterrupt
        received.append(number)

    numbers = [signal.SIGTERM, signal.SIGINT]
    if signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:  # As under `nohup`.
        numbers.append(signal.SIGHUP)
    with stopping.handling(numbers, note):
        yield lambda: received[0] if received else 0
