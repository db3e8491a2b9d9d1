"""The JSON of TensorFlow Serving's predict route: bodies to columns, and arrays to bodies.

pydantic is not used here: clients must get that server's messages, and its handling of bad bytes.
"""

import base64
import dataclasses
import json
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from werkzeug.exceptions import BadRequest

from tfpronoun.core.limits import MAX_ANSWER_VALUES, MAX_ROWS


@dataclasses.dataclass(frozen=True)
class Request:
    """A checked body of the predict route."""

    signature: str
    columns: dict[str, list[bytes]]
    by_row: bool
    """It came as `instances`, and is answered as `predictions`."""


def read_request(body: bytes, signatures: Mapping[str, Sequence[str]]) -> Request:
    """`signatures` has the names of each one's inputs. Raises `BadRequest`."""
    document, errors = _parse(body)
    if not isinstance(document, dict):
        raise BadRequest(f"JSON Value: {_show(document)} Is not object")
    signature = document.get("signature_name", "")
    if not isinstance(signature, str):
        raise BadRequest("'signature_name' key must be a string value.")
    signature = signature or "serving_default"
    if signature not in signatures:
        raise BadRequest(f"Serving signature name: {_show(signature)} not found in signature def")
    by_row = "instances" in document
    if by_row and "inputs" in document:
        raise BadRequest("Not formatted correctly expecting only 'inputs' or 'instances' keys")
    if by_row:
        columns = _from_instances(document["instances"], signatures[signature])
    elif "inputs" in document:
        columns = _from_inputs(document["inputs"], signatures[signature])
    else:
        raise BadRequest("Missing 'inputs' or 'instances' key")
    encoded = {
        key: [_to_bytes(value, key, index, errors) for index, value in enumerate(column)]
        for key, column in columns.items()
    }
    return Request(signature, encoded, by_row)


def write_answer(outputs: Mapping[str, np.ndarray], by_row: bool) -> dict[str, Any]:
    """The body of the answer, in the form of the request. Raises `BadRequest`."""
    if (size := sum(array.size for array in outputs.values())) > MAX_ANSWER_VALUES:
        raise BadRequest(f"The answer has {size} values, over {MAX_ANSWER_VALUES}; send fewer rows")
    columns = {key: _to_lists(array) for key, array in outputs.items()}
    if not by_row:
        return {"outputs": columns}
    rows = zip(*columns.values(), strict=True)
    return {"predictions": [dict(zip(columns, row, strict=True)) for row in rows]}


def _parse(body: bytes) -> tuple[Any, str]:
    """The document, and the error handler that turns its strings back into bytes."""
    try:
        text, errors = body.decode(), "strict"
    except UnicodeDecodeError:  # The bytes go on to the model, which refuses only their row.
        text, errors = body.decode(errors="surrogateescape"), "surrogateescape"
    if not text.strip():
        raise BadRequest("JSON Parse error: The document is empty")
    try:
        return json.loads(text), errors
    except json.JSONDecodeError as error:
        cause = f"{error.msg.removesuffix(' at')} at offset: {error.pos}"
    except RecursionError:
        cause = "The document is nested too deeply"
    except ValueError:
        cause = "Number too big"
    raise BadRequest(f"JSON Parse error: {cause}")


def _from_instances(instances: Any, names: Sequence[str]) -> dict[str, list]:
    if not isinstance(instances, list):
        raise BadRequest("Expecting 'instances' to be an list/array")
    if not instances:
        raise BadRequest("No values in 'instances' array")
    _check_rows(len(instances))
    if not _is_named(instances[0]):
        if len(names) == 1:
            return {names[0]: instances}
        raise BadRequest(f"instances is a plain list, but expecting list of objects with {names}")
    for index, instance in enumerate(instances):
        place = f"element {index} of 'instances' list"
        if not _is_named(instance):
            raise BadRequest(f"Expecting object but got {_show(instance)} at {place}")
        _check_names(instance, names, place)
    return {name: [instance[name] for instance in instances] for name in names}


def _from_inputs(inputs: Any, names: Sequence[str]) -> dict[str, list]:
    if not _is_named(inputs):
        if len(names) > 1:
            raise BadRequest(f"inputs is a plain value/list, but expecting an object with {names}")
        inputs = {names[0]: inputs}
    _check_names(inputs, names, "'inputs' object")
    for name, column in inputs.items():
        if not isinstance(column, list):
            raise BadRequest(f"Input {name} must be a list of strings, not {_show(column)}")
        _check_rows(len(column))
    sizes = {name: len(column) for name, column in inputs.items()}
    if len(set(sizes.values())) > 1:
        raise BadRequest(f"Input tensors must have equal 0th-dimension size, not {sizes}")
    return dict(inputs)


def _check_rows(rows: int) -> None:
    if rows > MAX_ROWS:
        raise BadRequest(f"Task size {rows} is larger than maximum input batch size {MAX_ROWS}")


def _check_names(given: Mapping[str, Any], names: Sequence[str], place: str) -> None:
    for name in given:
        if name not in names:
            raise BadRequest(f"Unknown input {_show(name)} in {place}; the signature has {names}")
    for name in names:
        if name not in given:
            raise BadRequest(f"Missing named input: {name} in {place}.")


def _is_base64(value: Any) -> bool:
    return isinstance(value, dict) and len(value) == 1 and isinstance(value.get("b64"), str)


def _is_named(value: Any) -> bool:
    return isinstance(value, dict) and not _is_base64(value)


def _to_bytes(value: Any, key: str, index: int, errors: str) -> bytes:
    try:
        if isinstance(value, str):
            return value.encode(errors=errors)
        if _is_base64(value):
            digits = value["b64"]  # TensorFlow Serving needs no padding.
            return base64.b64decode(digits + "=" * (-len(digits) % 4), validate=True)
        cause = f"JSON Value: {_show(value)} is not of expected type: string"
    except UnicodeEncodeError:
        cause = "The surrogate pair in string is invalid"
    except ValueError:
        cause = "Unable to base64 decode"
    raise BadRequest(f"Failed to process element: {index} key: {key}. Error: {cause}")


def _show(value: Any) -> str:
    """Short and in ASCII, whatever the value's size, depth or characters."""
    if isinstance(value, list | dict):
        return "[...]" if isinstance(value, list) else "{...}"
    return json.dumps(value[:60] if isinstance(value, str) else value)[:80]


def _to_lists(array: np.ndarray) -> list:
    if array.dtype == object:
        texts = [value.decode(errors="replace") for value in array.flat]
        array = np.array(texts, object).reshape(array.shape)
    elif array.dtype == np.float32:
        # The fewest digits that read back as the same float32, not the 17 of its double.
        array = array.astype(str).astype(np.float64)
    return list(array.tolist())
