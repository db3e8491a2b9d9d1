"""How a command ends: with a status and at most one message, never with a user's traceback."""

import contextlib
import os
import signal
import sys
import threading
from collections.abc import Iterator
from typing import Any, NoReturn

from tfpronoun.core.errors import InputError, RunError

_INTERRUPTED = 128 + signal.SIGINT


@contextlib.contextmanager
def ending_cleanly() -> Iterator[None]:
    """Turns the errors that a user can act on into a message and an exit status."""
    if sys.stdout is None:  # It was closed, as by `>&-`.
        sys.stdout = open(os.devnull, "w")  # noqa: SIM115
    try:
        with _interruptible():
            try:
                yield
            finally:
                sys.stdout.flush()
    except InputError as error:
        _leave(2, str(error))
    except RunError as error:
        _leave(3, str(error))
    except KeyboardInterrupt:
        _leave(_INTERRUPTED)
    except BrokenPipeError:  # The reader left, as `head` does.
        _leave(128 + signal.SIGPIPE)
    except MemoryError:
        _leave(3, "out of memory; split the input, or close other programs")
    except OSError as error:  # Files have messages of their own, so this is mostly a full disk.
        _leave(3, f"{error.filename or 'cannot go on'}: {error.strerror or error}")


def _leave(status: int, message: str = "") -> NoReturn:
    if message:
        with contextlib.suppress(OSError):
            print(message, file=sys.stderr)
    try:
        sys.stdout.flush()
    except OSError:  # Python would try again as it exits, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)


@contextlib.contextmanager
def _interruptible() -> Iterator[None]:
    """Ctrl-C is a `KeyboardInterrupt` wherever it lands.

    An extension module that is being imported turns it into another error, and a finaliser, of
    which TensorFlow runs many, prints it and goes on.
    """
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    pressed, report = threading.Event(), sys.unraisablehook

    def interrupt(*_: object) -> None:
        pressed.set()
        raise KeyboardInterrupt

    def raise_again(unraisable: Any) -> None:
        if unraisable.exc_type is KeyboardInterrupt:
            threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)).start()
        else:
            report(unraisable)

    signal.signal(signal.SIGINT, interrupt)
    sys.unraisablehook = raise_again
    try:
        yield
    except Exception as error:
        if pressed.is_set():
            raise KeyboardInterrupt from error
        raise
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        sys.unraisablehook = report
