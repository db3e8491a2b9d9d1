"""How a command ends: with a status and at most one message, never with a user's traceback."""

import contextlib
import os
import signal
import sys
from collections.abc import Iterator
from typing import NoReturn

from tfpronoun.core import printable
from tfpronoun.core.errors import InputError, RunError, TemporaryError
from tfpronoun.core.process import stopping

TRY_AGAIN = 6
"""Vertex AI starts a job again after this status, and takes 3 and 143 for permanent failures."""
_VERTEX_VARIABLES = ("CLOUD_ML_JOB_ID", "AIP_CHECKPOINT_DIR", "AIP_MODEL_DIR")
_INTERRUPTED, _TERMINATED = 128 + signal.SIGINT, 128 + signal.SIGTERM


@contextlib.contextmanager
def ending_cleanly() -> Iterator[None]:
    """Turns the errors that a user can act on into a message and an exit status."""
    if sys.stdout is None:  # It was closed, as by `>&-`.
        sys.stdout = open(os.devnull, "w")  # noqa: SIM115
    on_vertex = any(map(os.getenv, _VERTEX_VARIABLES))
    try:
        with stopping.as_exceptions():
            try:
                yield
            finally:
                sys.stdout.flush()
    except InputError as error:
        _leave(2, str(error))
    except RunError as error:
        _leave(TRY_AGAIN if on_vertex and isinstance(error, TemporaryError) else 3, str(error))
    except SystemExit as error:
        if on_vertex and error.code == _TERMINATED:  # This machine or a peer was preempted.
            _leave(TRY_AGAIN)
        raise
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
            print(printable.line(message), file=sys.stderr)
    try:
        sys.stdout.flush()
    except OSError:  # Python would try again as it exits, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)
