"""TensorFlow Serving's REST routes, for a model in this process."""

import functools
import json
import re
import threading
from typing import Any

import flask
from werkzeug.exceptions import BadRequest, NotFound

from tfpronoun.web import codec
from tfpronoun.web.bodies import read_body
from tfpronoun.web.merging import Merger, in_turn
from tfpronoun.web.model import LightModel, Model

# Patterns and not Flask's rules: any other path or method under /v1/ must be a 400.
_MODEL = (
    r"/v1/models/(?P<name>[^/:]+)(?:/versions/(?P<version>[0-9]{1,18})|/labels/(?P<label>\w+))?"
)
_GET = re.compile(_MODEL + r"(?P<metadata>/metadata)?", re.IGNORECASE)
_POST = re.compile(_MODEL + r":(?P<verb>predict|classify|regress)", re.IGNORECASE)


class _Signatures:
    """An export's functions, ready for many threads."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.inputs = {key: sorted(model.signature_defs[key]["inputs"]) for key in model.functions}
        self.functions = {key: in_turn(function) for key, function in model.functions.items()}
        self.functions["serving_default"] = Merger(model.functions["serving_default"])


def create(model: Model | LightModel, name: str) -> flask.Blueprint:
    """Serves the model under `/v1/models/NAME`."""
    routes = flask.Blueprint("rest", __name__)
    loading = threading.Lock()

    @functools.cache
    def load() -> _Signatures:
        return _Signatures(model.export() if isinstance(model, LightModel) else model)

    def signatures() -> _Signatures:
        with loading:  # The first request exports, and the others wait for it.
            return load()

    def match(pattern: re.Pattern[str]) -> re.Match[str]:
        route = pattern.fullmatch(flask.request.path)
        if route is None:
            raise malformed()
        if route["label"]:
            raise BadRequest(f"Unrecognized servable version label: {route['label']}")
        return route

    def is_served(route: re.Match[str]) -> bool:
        return route["name"] == name and int(route["version"] or model.version) == model.version

    @routes.post("/v1/<path:_>")
    def predict(_: str) -> flask.Response:
        route = match(_POST)
        if not is_served(route):
            raise _no_servable(route)
        if route["verb"].lower() != "predict":
            raise BadRequest(f"The model has no {route['verb']} signature; use :predict")
        request = codec.read_request(read_body(), signatures().inputs)
        outputs = signatures().functions[request.signature](request.columns)
        return respond(codec.write_answer(outputs, request.by_row))

    @routes.get("/v1/<path:_>")
    def describe(_: str) -> flask.Response:
        route = match(_GET)
        if is_served(route):
            if route["metadata"]:
                return respond(_metadata(signatures().model, name))
            return respond(_status(model))
        if route["metadata"]:
            raise _no_servable(route)
        which = f"version {route['version']}" if route["version"] else "any versions"
        raise NotFound(f"Could not find {which} of model {route['name']}")

    return routes


def _status(model: Model | LightModel) -> dict[str, Any]:
    status = {"error_code": "OK", "error_message": ""}
    version = {"version": str(model.version), "state": "AVAILABLE", "status": status}
    return {"model_version_status": [version]}


def _metadata(model: Model, name: str) -> dict[str, Any]:
    return {
        "model_spec": {"name": name, "signature_name": "", "version": str(model.version)},
        "metadata": {"signature_def": {"signature_def": model.signature_defs}},
    }


def malformed() -> BadRequest:
    """What TensorFlow Serving says to a path or a method that it does not know."""
    return BadRequest(f"Malformed request: {flask.request.method} {flask.request.path[:200]}")


def _no_servable(route: re.Match[str]) -> NotFound:
    name, version = route["name"], route["version"]
    wanted = f"Specific({name}, {version})" if version else f"Latest({name})"
    return NotFound(f"Servable not found for request: {wanted}")


def respond(document: dict[str, Any], status: int = 200) -> flask.Response:
    """With a JSON document."""
    text = json.dumps(document, ensure_ascii=False) + "\n"
    return flask.Response(text, status, mimetype="application/json")
