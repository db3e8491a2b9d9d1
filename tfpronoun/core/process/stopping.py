"""Ctrl-C, SIGTERM and SIGHUP as exceptions, so that every `with` and `finally` on the way out runs.

That is what removes temporary files and ends child processes.
"""

import contextlib
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Any

SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class _Stopped(SystemExit):
    """To SIGTERM and SIGHUP what `KeyboardInterrupt` is to Ctrl-C."""


def exception(number: int) -> BaseException:
    """What ends a command on this signal, with the status that a shell gives for it."""
    return KeyboardInterrupt() if number == signal.SIGINT else _Stopped(128 + number)


@contextlib.contextmanager
def handling(numbers: Iterable[int], handler: Callable[[int, Any], object]) -> Iterator[None]:
    """Sets a handler for the block. Only the main thread can, or gets signals at all."""
    with contextlib.ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            for number in numbers:
                stack.callback(signal.signal, number, signal.signal(number, handler))
        yield


@contextlib.contextmanager
def postponed() -> Iterator[None]:
    """For a few quick steps that must not be parted. A signal takes effect after them."""
    received: list[int] = []
    # None is a handler that was set outside Python, and could not be put back.
    numbers = [number for number in SIGNALS if signal.getsignal(number) is not None]
    try:
        with handling(numbers, lambda number, _: received.append(number)):
            yield
    finally:
        for number in received:
            signal.raise_signal(number)


@contextlib.contextmanager
def as_exceptions() -> Iterator[None]:
    """A signal raises its exception wherever it lands, unless it is ignored, as under `nohup`.

    An extension module that is being imported turns it into another error, and a finaliser, of
    which TensorFlow runs many, prints it and goes on.
    """
    defaults = (signal.SIG_DFL, signal.default_int_handler)
    numbers = [number for number in SIGNALS if signal.getsignal(number) in defaults]
    received: list[int] = []
    report = sys.unraisablehook

    def stop(number: int, _: object) -> None:
        # `timeout` and a closing terminal signal twice, which must not cut the tidying short.
        if number == signal.SIGINT or not _is_stopping():
            received.append(number)
            raise exception(number)

    def raise_again(unraisable: Any) -> None:
        if received and unraisable.exc_type in (KeyboardInterrupt, _Stopped):
            threading.Timer(0.05, os.kill, (os.getpid(), received[-1])).start()
        else:
            report(unraisable)

    sys.unraisablehook = raise_again
    try:
        with handling(numbers, stop):
            yield
    except Exception as error:
        if received:
            raise exception(received[0]) from error
        raise
    finally:
        sys.unraisablehook = report


def _is_stopping() -> bool:
    error = sys.exception()
    while error is not None and not isinstance(error, KeyboardInterrupt | _Stopped):
        error = error.__context__
    return error is not None
