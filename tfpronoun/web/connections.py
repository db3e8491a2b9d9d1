"""waitress, set up so that no client keeps the others waiting."""

import contextlib
import functools
import json
import logging
import socket
import time
from collections.abc import Callable
from typing import Any

import flask
from waitress import wasyncore
from waitress.channel import HTTPChannel
from waitress.server import create_server
from waitress.task import ErrorTask, ThreadedTaskDispatcher

from tfpronoun.core.limits import MAX_REQUEST_BYTES
from tfpronoun.web import monitoring, repair_route
from tfpronoun.web.app import TOO_LARGE

MAX_CONNECTIONS = 500
"""Each may hold a temporary file too, and a process often has 1,024 descriptors."""
STALLED_SECONDS = 30.0
"""Of silence within a request or an answer."""
IDLE_SECONDS = 120.0
"""Of silence between requests."""
CROWDED_SECONDS = 2.0
"""How long a client may keep us waiting, silent or not, while every connection is taken."""
LARGE_CHECK_BYTES = 64 << 10

QUEUE = 64
"""So many requests of one kind may wait for a thread. The next gets 503 at once."""
_THREADS = {"rest": 32, "check": 16, "large check": 2, "ready": 2, "at once": 4}
"""The first two kinds mostly wait for the model, so that is how many requests can share a batch."""
_MOST_BYTES_READ = 8 * MAX_REQUEST_BYTES
"""A client that is cut off while it sends sees a reset and not the error. So a body that is too
large is still read up to here, into a temporary file; a larger one is refused by its header."""


def create(app: flask.Flask, listener: socket.socket, queue: int = QUEUE) -> Any:
    """A waitress server, which has yet to be run."""
    logging.getLogger("waitress.queue").setLevel("ERROR")  # A queue is no news.
    server = create_server(
        app,
        sockets=[listener],
        threads=0,  # They are in `_Queues`.
        max_request_body_size=_MOST_BYTES_READ,
        connection_limit=MAX_CONNECTIONS,
        cleanup_interval=1,
        asyncore_use_poll=True,
    )
    server.channel_class = _Channel
    server.task_dispatcher = _Queues(queue)
    server.maintenance = functools.partial(_close_stalled, server)
    return server


def run(server: Any, is_stopped: Callable[[], bool]) -> None:
    """Serves until it is stopped, and then until all that it has taken is answered."""
    channels = server.active_channels.values()
    while not is_stopped() or any(one.requests or one.total_outbufs_len for one in channels):
        server.task_dispatcher.is_stopping = is_stopped()
        wasyncore.loop(timeout=0.2, use_poll=True, map=server._map, count=1)


def _close_stalled(server: Any, now: float) -> None:
    for channel in server.active_channels.values():
        if channel.requests:  # It is the client that waits.
            channel.waiting_since = now
            continue
        is_midway = channel.request is not None or channel.total_outbufs_len
        if now - channel.last_activity > (STALLED_SECONDS if is_midway else IDLE_SECONDS) or (
            server.in_connection_overflow and now - channel.waiting_since > CROWDED_SECONDS
        ):
            channel.will_close = True
            # waitress would wait until it can write: for ever, if the client reads nothing.
            with contextlib.suppress(OSError):
                channel.socket.shutdown(socket.SHUT_RDWR)


class _Queues:
    """Each kind of request has threads of its own, and takes none while it waits for one."""

    def __init__(self, limit: int) -> None:
        self._limit, self.is_stopping = limit, False
        self._queues = {kind: ThreadedTaskDispatcher() for kind in _THREADS}
        for kind, queue in self._queues.items():
            queue.set_thread_count(_THREADS[kind])

    def add_task(self, channel: HTTPChannel) -> None:
        request = channel.requests[0]
        kind = "at once" if request.error else _kind(request)
        cause = ""
        if self.is_stopping and kind != "at once":
            cause = "stopping"
        elif kind != "at once" and len(self._queues[kind].queue) >= self._limit:
            cause = "busy"
        request.headers |= {monitoring.REFUSED: cause, monitoring.ARRIVED: str(time.monotonic())}
        self._queues["at once" if cause else kind].add_task(channel)

    def shutdown(self) -> None:
        for queue in self._queues.values():
            queue.shutdown()


def _kind(request: Any) -> str:
    path = "/" + request.path.strip("/")
    if path == "/readyz":  # It may have to wait for the model's server.
        return "ready"
    if path not in ("/check", repair_route.PATH):
        return "at once" if path in monitoring.PATHS else "rest"
    is_large = (
        "CONTENT_ENCODING" in request.headers or request.body_bytes_received > LARGE_CHECK_BYTES
    )
    return "large check" if is_large else "check"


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

    def __init__(self, *arguments: Any, **options: Any) -> None:
        self.waiting_since = time.time()
        super().__init__(*arguments, **options)

    def service(self) -> None:
        self.waiting_since = time.time()
        super().service()
