"""`serve`: the socket, and waitress around the application."""

import errno
import json
import logging as python_logging
import re
import socket

from absl import logging
from waitress.channel import HTTPChannel
from waitress.server import create_server
from waitress.task import ErrorTask

from tfpronoun.core.errors import InputError
from tfpronoun.core.limits import MAX_REQUEST_BYTES
from tfpronoun.io import storage
from tfpronoun.predictors.client import DEFAULT_NAME
from tfpronoun.web.app import TOO_LARGE, create_app
from tfpronoun.web.model import load_model

_THREADS = 32
"""They mostly wait for the model, so this is how many requests can share a batch."""
_MOST_BYTES_READ = 8 * MAX_REQUEST_BYTES
"""A client that is cut off while it sends sees a reset and not the error. So a body that is too
large is still read up to here, into a temporary file; a larger one is refused by its header."""


def serve(
    model: storage.Path,
    *,
    task: str | None = None,
    host: str = "127.0.0.1",
    port: int = 8501,
    name: str = DEFAULT_NAME,
) -> None:
    """Serves a model until `KeyboardInterrupt` or `SystemExit`."""
    if not re.fullmatch(r"\w[\w.-]*", name, re.ASCII):
        raise InputError(f"{name!r} cannot name a model; use letters, digits, '_', '.' and '-'")
    with _listen(host, port) as listener:  # First, so that a port in use does not wait for a model.
        app = create_app(load_model(model, task), name)
        python_logging.getLogger("waitress.queue").setLevel("ERROR")  # A queue is no news.
        server = create_server(
            app,
            sockets=[listener],
            threads=_THREADS,
            max_request_body_size=_MOST_BYTES_READ,
            connection_limit=500,
            asyncore_use_poll=True,
        )
        server.channel_class = _Channel
        address, port = listener.getsockname()[:2]
        address = f"[{address}]" if ":" in address else address
        try:
            logging.info("ready at http://%s:%d/v1/models/%s", address, port, name)
            logging.info("check a translation at http://%s:%d/", address, port)
            server.run()
        finally:
            server.close()


def _listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise InputError(f"the port must be from 0 to 65535, not {port}")
    if not host:  # To a socket that means every interface, which an unset variable must not open.
        raise InputError("the host is empty; give an address, such as 127.0.0.1")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            cause = f"port {port} is in use; choose another, or --port 0 for any free one"
        else:
            reason = str(getattr(error, "strerror", error)).partition(" (while")[0]
            cause = f"cannot listen on {host}:{port} ({reason}); check --host and --port"
        raise InputError(cause) from None


class _JsonError(ErrorTask):
    """What waitress refuses by itself is answered in JSON too."""

    def execute(self) -> None:
        error = self.request.error
        message = TOO_LARGE if error.code == 413 else f"{error.reason}: {error.body}"
        body = json.dumps({"error": message}).encode() + b"\n"
        self.status = f"{error.code} {error.reason}"
        self.response_headers.append(("Content-Type", "application/json"))
        self.set_close_on_finish()
        self.content_length = len(body)
        self.write(body)


class _Channel(HTTPChannel):
    error_task_class = _JsonError
