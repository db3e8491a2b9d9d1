"""waitress, set up so that no client keeps the others waiting."""

import contextlib
import functools
import json
import logging
import socket
import time
from typing import Any

import flask
from waitress.channel import HTTPChannel
from waitress.server import create_server
from waitress.task import ErrorTask, ThreadedTaskDispatcher

from tfpronoun.core.limits import MAX_REQUEST_BYTES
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

_THREADS = {"rest": 32, "check": 4, "large check": 2}
"""Those of `rest` mostly wait for the model, so that is how many requests can share a batch."""
_MOST_BYTES_READ = 8 * MAX_REQUEST_BYTES
"""A client that is cut off while it sends sees a reset and not the error. So a body that is too
large is still read up to here, into a temporary file; a larger one is refused by its header."""


def create(app: flask.Flask, listener: socket.socket) -> Any:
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
    server.task_dispatcher = _Queues()
    server.maintenance = functools.partial(_close_stalled, server)
    return server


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

    def __init__(self) -> None:
        self._queues = {kind: ThreadedTaskDispatcher() for kind in _THREADS}
        for kind, queue in self._queues.items():
            queue.set_thread_count(_THREADS[kind])

    def add_task(self, channel: HTTPChannel) -> None:
        request, kind = channel.requests[0], "rest"
        if not request.error and request.path.strip("/") == "check":
            is_packed = "CONTENT_ENCODING" in request.headers
            is_large = is_packed or request.body_bytes_received > LARGE_CHECK_BYTES
            kind = "large check" if is_large else "check"
        self._queues[kind].add_task(channel)

    def shutdown(self) -> None:
        for queue in self._queues.values():
            queue.shutdown()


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
