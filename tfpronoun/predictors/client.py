"""A model behind TensorFlow Serving's REST API. Nothing here imports TensorFlow."""

import base64
import json
import random
import re
import time
from collections.abc import Iterator
from typing import Any

import urllib3
from absl import logging
from urllib3 import exceptions

from tfpronoun.artifacts import exports
from tfpronoun.artifacts.exports import Traits
from tfpronoun.core.errors import InputError, RunError
from tfpronoun.core.io.manifests import check_version
from tfpronoun.core.limits import MAX_BYTES, OK
from tfpronoun.predictors.signature import Columns, Outputs, SignaturePredictor

DEFAULT_NAME = "tfpronoun"
BATCH_ROWS = 128
"""Half the `max_batch_size` of configs/serving/batching.config, to leave room for other rows."""
BATCH_BYTES = 1 << 20

_TRY_LATER = frozenset({429, 502, 503, 504})
_LONGEST_WAIT = 30.0
_URL = re.compile(
    r"(?P<server>https?://[^/?#@\s]+)"
    r"(?:(?P<path>(?:/[^/?#\s]+)*?/v1/models/[^/:?#\s]+(?:/versions/[0-9]+|/labels/[\w-]+)?)"
    r"(?::predict)?)?/?"
)


class ServerPredictor(SignaturePredictor):
    """Times are in seconds. The wait before a retry starts near `backoff` and doubles.

    The version is pinned only if the URL names one. A REST answer does not say which version gave
    it, and a server unloads the old version when a new one appears, which would end a pinned run.
    Each answer is checked against the task's classes instead.
    """

    def __init__(
        self,
        url: str,
        *,
        connect_timeout: float = 5.0,
        read_timeout: float = 300.0,
        retries: int = 4,
        backoff: float = 0.25,
        batch_rows: int = BATCH_ROWS,
        batch_bytes: int = BATCH_BYTES,
    ) -> None:
        self.url = model_url(url)
        self._retries, self._backoff = retries, backoff
        self._batch_rows, self._batch_bytes = batch_rows, batch_bytes
        self._read_timeout = read_timeout
        timeout = urllib3.Timeout(connect=connect_timeout, read=read_timeout)
        self._pool = urllib3.PoolManager(timeout=timeout, retries=False, maxsize=16)
        # Until the model has answered once, a failure is blamed on the URL.
        self._failure: type[InputError | RunError] = InputError
        super().__init__(self._read_metadata())
        self._failure = RunError

    def run(self, signature: str, inputs: Columns) -> Outputs:
        """Rows may differ in length: each is padded like the batch that the server ran it in."""
        outputs: dict[str, list] = {}
        for rows in self._batches(inputs):
            columns = {key: [row[index] for row in rows] for index, key in enumerate(inputs)}
            body = _encode({"signature_name": signature, "inputs": columns})
            answer = self._outputs(self._post(body), len(rows))
            if signature == "serving_default":
                self._check_classes(answer)
            for key, values in answer.items():
                outputs.setdefault(key, []).extend(values)
        return outputs

    def _read_metadata(self) -> Traits:
        foreign = InputError("this is not a model from `tfpronoun export`; check the URL", self.url)
        try:
            metadata = json.loads(self.run("metadata", {"request": [""]})["json"][0])
            version = int(metadata["format_version"])
        except InputError:
            raise
        except (KeyError, TypeError, ValueError):
            raise foreign from None
        check_version(version, exports.FORMAT_VERSION, self.url)
        if not isinstance(metadata.get("task"), dict):
            raise foreign
        return exports.describe(metadata, self.url)

    def _batches(self, inputs: Columns) -> Iterator[list[list[Any]]]:
        """Rows of JSON values, in order. No rows make one empty batch, which names the outputs."""
        batch: list[list[Any]] = []
        size = 0
        for texts in zip(*inputs.values(), strict=True):
            row = [_to_json(text) for text in texts]
            row_size = len(_encode(row))
            if batch and (len(batch) >= self._batch_rows or size + row_size > self._batch_bytes):
                yield batch
                batch, size = [], 0
            batch.append(row)
            size += row_size
        yield batch

    def _post(self, body: bytes) -> bytes:
        """Predicting changes nothing on the server, so a request may be sent twice."""
        # Not urllib3's `Retry`, which cannot tell a time-out from a dropped connection.
        attempt, headers = 0, {"Content-Type": "application/json"}
        while True:
            wait = self._backoff * 2**attempt * random.uniform(1.0, 1.5)
            try:
                response = self._pool.request(
                    "POST", f"{self.url}:predict", body=body, headers=headers, redirect=False
                )
            except exceptions.ReadTimeoutError:
                # The server may still be at it, and a second copy would only add to its load.
                raise RunError(f"{self.url}: no answer within {self._read_timeout:g} s") from None
            except (exceptions.ConnectTimeoutError, exceptions.ProtocolError) as error:
                kind, cause = self._failure, f"cannot reach the server ({_reason(error)})"
                cause += "; check that it runs, and that this is its REST port"
            except exceptions.HTTPError as error:
                raise self._failure(f"{self.url}: cannot talk to the server ({error})") from None
            else:
                if response.status == 200:
                    return response.data
                kind, cause = RunError, f"the server says {response.status}: {_message(response)}"
                if response.status not in _TRY_LATER:
                    if response.status < 500:  # A model that is gone midway is no fault of ours.
                        kind = self._failure if response.status == 404 else InputError
                    raise kind(f"{self.url}: {cause}")
                if (seconds := response.headers.get("Retry-After", "")).isdecimal():
                    wait = max(wait, float(seconds))
            if attempt >= self._retries:
                raise kind(f"{self.url}: {cause}")
            logging.debug("%s: %s; trying again", self.url, cause)
            time.sleep(min(wait, _LONGEST_WAIT))
            attempt += 1

    def _outputs(self, data: bytes, rows: int) -> dict[str, list]:
        try:
            outputs = json.loads(data)["outputs"]
            if outputs and all(isinstance(x, list) and len(x) == rows for x in outputs.values()):
                return dict(outputs)
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            pass
        raise self._failure(f"{self.url}: the answer is not a tfpronoun model's: {_excerpt(data)}")

    def _check_classes(self, answer: dict[str, list]) -> None:
        """Probabilities carry no names, so another task's would be misread in silence."""
        classes = self.task.classes

        def agrees(label: str, probabilities: list[float]) -> bool:
            named = dict(zip(classes, probabilities, strict=True))
            return not label or not named[label] < max(probabilities)

        try:
            rows = zip(answer["status"], answer["classes"], answer["probabilities"], strict=True)
            if all(status != OK or all(map(agrees, *row)) for status, *row in rows):
                return
        except (KeyError, TypeError, ValueError):
            pass
        raise RunError(
            f"{self.url}: the answer does not have the classes of {self.task.name}, so the server "
            "has changed its model; run again, with /versions/N in the URL"
        )


def model_url(url: str) -> str:
    """With the default model's path, if it has none. Refuses what is no model's URL."""
    found = _URL.fullmatch(url)
    try:
        if found and urllib3.util.parse_url(url).host:
            return found["server"] + (found["path"] or f"/v1/models/{DEFAULT_NAME}")
    except exceptions.LocationParseError:
        pass
    raise InputError("not a model's URL; write http://HOST:PORT[/v1/models/NAME[/versions/N]]", url)


def _to_json(text: str) -> str | dict[str, str]:
    """A row that the model refuses must still reach it, to get its own status."""
    text = text[: MAX_BYTES + 1]  # Still past the limit, but not past a server's limit on requests.
    if re.search("[\ud800-\udfff]", text):  # A lone surrogate would fail the whole request.
        return {"b64": base64.b64encode(text.encode("utf-8", "surrogatepass")).decode()}
    return text


def _encode(value: Any) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()


def _reason(error: exceptions.HTTPError) -> str:
    inner = error.__cause__ or error.args[-1]
    return getattr(inner, "strerror", None) or _excerpt(str(inner).encode())


def _message(response: urllib3.BaseHTTPResponse) -> str:
    """TensorFlow Serving's `error`, or else the start of what a proxy sent."""
    try:
        return _excerpt(json.loads(response.data)["error"].encode(), 1000)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return _excerpt(response.data) or response.reason or "no message"


def _excerpt(data: bytes, length: int = 200) -> str:
    text = data[:length].decode(errors="replace")
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())
