"""`serve`: opens the socket, loads the model, and runs the application."""

import errno
import re
import signal
import socket
import threading
from collections.abc import Sequence

from absl import logging

from tfpronoun.core.errors import InputError
from tfpronoun.core.io import storage
from tfpronoun.predictors.client import DEFAULT_NAME
from tfpronoun.web import connections, repair_route
from tfpronoun.web.access import Access
from tfpronoun.web.app import create_app
from tfpronoun.web.model import load_model
from tfpronoun.web.upstream import Upstream


def serve(
    model: storage.Path | None = None,
    *,
    task: str | None = None,
    host: str = "127.0.0.1",
    port: int = 8501,
    name: str = DEFAULT_NAME,
    allow_hosts: Sequence[str] = (),
    queue: int = connections.QUEUE,
) -> None:
    """Serves a model, or the task's default one. On SIGTERM it finishes its work, and ends."""
    if queue < 1:
        raise InputError(f"the queue must hold at least one request, not {queue}")
    if not re.fullmatch(r"\w[\w.-]*", name, re.ASCII):
        raise InputError(f"{name!r} cannot name a model; use letters, digits, '_', '.' and '-'")
    with _listen(host, port) as listener:  # First, so that a port in use does not wait for a model.
        address, port = listener.getsockname()[:2]
        access = Access.of(host, address, allow_hosts)
        served = load_model(model, task)
        server = connections.create(create_app(served, name, access), listener, queue)
        address = f"[{address}]" if ":" in address else address
        stopped = threading.Event()
        signal.signal(signal.SIGTERM, lambda *_: stopped.set())
        try:
            logging.info("ready at http://%s:%d%s", address, port, repair_route.PATH)
            if not isinstance(served, Upstream):
                logging.info("the model is at http://%s:%d/v1/models/%s", address, port, name)
            logging.info("check a translation at http://%s:%d/", address, port)
            connections.run(server, stopped.is_set)
            logging.info("stopped, with every request answered")
        finally:
            server.task_dispatcher.shutdown()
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
