"""The page on which one pastes a source and a translation, and the route that it asks."""

import json
from typing import Any

import flask
from werkzeug.exceptions import BadRequest, UnsupportedMediaType

from tfpronoun.checking import THRESHOLD, page
from tfpronoun.checking.check import check_bitext
from tfpronoun.checking.review import for_form
from tfpronoun.core.errors import InputError
from tfpronoun.formats import reading
from tfpronoun.formats.original import Original
from tfpronoun.predictors.predictor import Predictor
from tfpronoun.web.bodies import read_body


def create(predictor: Predictor) -> flask.Blueprint:
    """`GET /` and `POST /check`."""
    routes = flask.Blueprint("check", __name__)
    form = page.render(predictor.task, THRESHOLD)

    @routes.get("/")
    def show() -> flask.Response:
        return flask.Response(form, mimetype="text/html")

    @routes.post("/check")
    def check() -> flask.Response:
        body = _read_json()
        if not isinstance(body, dict):
            raise BadRequest("Send an object with a source and a target")
        threshold = body.get("threshold", THRESHOLD)
        texts = [body.get(key, "") for key in ("source", "target")]
        if not all(isinstance(text, str) for text in texts) or type(threshold) not in (int, float):
            raise BadRequest("The source and the target must be text, and the threshold a number")
        source, target = (
            Original(name, text.encode(errors="replace").decode())
            for name, text in zip(("source", "translation"), texts, strict=True)
        )
        try:
            bitext = reading.pair(source, target if target.text.strip() else None)
            review = check_bitext(predictor, bitext, threshold)
        except InputError as error:
            raise BadRequest(str(error)) from None
        return flask.jsonify(for_form(review))

    return routes


def _read_json() -> Any:
    if not flask.request.is_json:  # Another site's page cannot send that type unasked.
        raise UnsupportedMediaType("Send it with Content-Type: application/json")
    try:
        return json.loads(read_body())
    except RecursionError:
        raise BadRequest("JSON Parse error: The document is nested too deeply") from None
    except ValueError as error:
        raise BadRequest(f"JSON Parse error: {error}") from None
