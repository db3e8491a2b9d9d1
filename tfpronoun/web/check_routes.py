"""The page on which one opens or pastes a translation, and the route that it asks."""

import base64
from collections.abc import Callable
from typing import Any

import flask
from werkzeug.exceptions import BadRequest

from tfpronoun.checking import page, refusal
from tfpronoun.checking.accepted import parse_accepted
from tfpronoun.checking.checker import Checker
from tfpronoun.checking.formats import reading
from tfpronoun.checking.formats.original import Original
from tfpronoun.checking.settings import Settings, usable
from tfpronoun.checking.survey import Survey
from tfpronoun.core import printable
from tfpronoun.core.errors import InputError
from tfpronoun.core.io import decoding
from tfpronoun.predictors.predictor import Predictor
from tfpronoun.web.bodies import read_json

_NAMES = {"source": "source", "target": "translation", "accepted": "saved decisions"}
"""What the page calls the fields."""
_OPTIONS = ("threshold", "encoding", "rules", "address")


def create(model: Callable[[], Predictor]) -> flask.Blueprint:
    """`GET /` and `POST /check`. `model` gives the predictor, or raises if it is away."""
    routes = flask.Blueprint("check", __name__)

    @routes.get("/")
    def show() -> flask.Response:
        default = Checker(predictor := model())
        offered = {name: name in default.rules for name in usable(predictor)}
        form = page.render(predictor.task, default.threshold, rules=offered)
        return flask.Response(form, mimetype="text/html")

    @routes.post("/check")
    def check() -> flask.Response:
        body, predictor = read_json(), model()
        if not isinstance(body, dict):
            raise BadRequest("Send an object with a source and a target")
        for key in sorted(body.keys() - {*_NAMES, *_OPTIONS}):
            raise BadRequest(f"There is no field {key[:100]!r}")
        threshold = body.get("threshold", Checker(predictor).threshold)
        encoding = body.get("encoding", "")
        if type(threshold) not in (int, float) or not isinstance(encoding, str):
            raise BadRequest("The threshold must be a number, and the encoding a name")
        try:
            checker = Checker(predictor, _settings(body, threshold))
            with decoding.text_encoding(encoding or None):
                source, target, saved = (_original(body, key) for key in _NAMES)
            lines = [saved.text[start:end].lstrip("\ufeff") for start, end in saved.lines]
            accepted = list(parse_accepted(lines, saved.name))
            bitext = reading.pair(source, target if target.text.strip() else None)
            review = checker.review(Survey(bitext), accepted, is_quiet=True)
        except InputError as error:
            raise BadRequest(_in_words(error)) from None
        described = review.describe(is_private=True)
        return flask.jsonify(described | {"earlier": lines, "fixed": review.fixed})

    return routes


def _settings(body: dict[str, Any], threshold: float) -> Settings:
    rules = body.get("rules")
    is_list = isinstance(rules, list) and all(isinstance(name, str) for name in rules)
    if not (is_list or isinstance(rules, str | None)):
        raise BadRequest("The rules must be a list of names")
    return Settings.of(threshold, rules, body.get("address"))


def _original(body: dict[str, Any], key: str) -> Original:
    """A field is pasted text, or a file as `{"name", "base64"}`."""
    match body.get(key, ""):
        case str(text):
            return Original(_NAMES[key], text.encode(errors="replace").decode())
        case {"name": str(name), "base64": str(encoded)}:
            try:
                data = base64.b64decode(encoded, validate=True)
            except ValueError:
                raise BadRequest(f"The {key}'s file is not in base64") from None
            name = printable.line(name[-255:])
            if data.startswith(decoding.GZIP):  # It would get past the limits on a request.
                raise InputError("the file is packed; unpack it", name)
            return Original.of(name, data)
    raise BadRequest(f"The {key} must be text, or a file's name and base64")


def _in_words(error: InputError) -> str:
    is_pasted = error.path in _NAMES.values()
    if error.line:
        return f"{refusal.plain(error)} See line {error.line} of {'the ' * is_pasted}{error.path}."
    return refusal.plain(error) + f" See {error.path}." * bool(error.path and not is_pasted)
