"""A request's body, unpacked and within the size limit."""

import gzip
import io
import json
import zlib
from typing import Any

import flask
from werkzeug.exceptions import BadRequest, RequestEntityTooLarge, UnsupportedMediaType

from tfpronoun.core.limits import MAX_REQUEST_BYTES


def read_body() -> bytes:
    """Of the current request. Raises `BadRequest` or `RequestEntityTooLarge`."""
    body = flask.request.get_data(cache=False)
    says_gzip = "gzip" in flask.request.headers.get("Content-Encoding", "").lower()
    if not (says_gzip and body.startswith(b"\x1f\x8b")):  # A proxy may have unpacked it.
        return body
    try:
        with gzip.open(io.BytesIO(body)) as packed:
            body = packed.read(MAX_REQUEST_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise BadRequest(f"The gzip body is cut off or damaged: {error}") from None
    if len(body) > MAX_REQUEST_BYTES:
        raise RequestEntityTooLarge
    return body


def read_json() -> Any:
    """The same, parsed. Raises `UnsupportedMediaType` too."""
    if not flask.request.is_json:  # Another site's page cannot send that type unasked.
        raise UnsupportedMediaType("Send it with Content-Type: application/json")
    try:
        return json.loads(read_body())
    except RecursionError:
        raise BadRequest("JSON Parse error: The document is nested too deeply") from None
    except ValueError as error:
        raise BadRequest(f"JSON Parse error: {error}") from None
