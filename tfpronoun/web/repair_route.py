"""`POST /v1/repair`, and its OpenAPI description."""

import dataclasses
import json
from collections.abc import Callable
from typing import Any

import flask
import pydantic
from pydantic.json_schema import models_json_schema
from werkzeug.exceptions import BadRequest, MethodNotAllowed

from tfpronoun.checking.checker import Checker
from tfpronoun.checking.findings import OBSTACLES
from tfpronoun.checking.listed import Listed
from tfpronoun.checking.repair import repair_with
from tfpronoun.checking.settings import Settings
from tfpronoun.checking.unchecked import REASONS
from tfpronoun.core.errors import InputError
from tfpronoun.core.version import __version__
from tfpronoun.predictors.predictor import Predictor
from tfpronoun.web import monitoring
from tfpronoun.web.bodies import read_json

PATH = "/v1/repair"
MAX_SENTENCES = 5_000


def _about(description: str, default: Any = ..., **more: Any) -> Any:
    return pydantic.Field(default, description=description, **more)


class Request(pydantic.BaseModel, extra="forbid", strict=True):
    """Sentences and their translations, in the order of their document."""

    source: list[str] = _about("The original sentences.", max_length=MAX_SENTENCES)
    target: list[str] = _about("The translation of each.")
    doc_ids: list[str] | None = _about(
        "One document id, a string, per sentence. Context ends where it changes.", None
    )
    context: int = _about(
        "How many of the first sentences are context only, and stay as they are.", 0
    )
    threshold: float | None = _about(
        "From 0 to 1. A finding with less confidence is neither listed nor corrected.", None
    )


class Finding(pydantic.BaseModel, extra="allow"):
    """A pronoun that is probably wrong, with all the keys of `check --format jsonl`."""

    line: int = _about("The sentence's place in the list, from 1.")
    column: int = _about("The pronoun's place in the sentence, from 1.")
    found: str
    suggested: str
    confidence: float
    obstacle: str | None = _about(f"Null if it was corrected. Else one of {', '.join(OBSTACLES)}.")


class Unchecked(pydantic.BaseModel, extra="allow"):
    """A pronoun, or a whole sentence, about which nothing is said."""

    line: int
    column: int
    found: str = _about("The pronoun. It is empty for a whole sentence.")
    reason: str = _about(f"One of {', '.join(REASONS)}.")


class Answer(pydantic.BaseModel):
    """Later releases may add keys."""

    target: list[str] = _about("Every sentence, with its sure findings corrected.")
    findings: list[Finding]
    unchecked: list[Unchecked]


class Error(pydantic.BaseModel):
    """Why the request was not answered."""

    error: str


def create(predictor: Callable[[], Predictor]) -> flask.Blueprint:
    """`predictor` gives the model, or raises if it is down."""
    routes = flask.Blueprint("repair", __name__)

    @routes.post(PATH)
    def repair() -> flask.Response:
        try:
            body = Request.model_validate(read_json())
            settings = Settings.of(body.threshold)
            listed = Listed(body.source, body.target, body.doc_ids, body.context)
        except pydantic.ValidationError as error:
            first = error.errors()[0]
            where = ".".join(map(str, first["loc"]))[:100] or "The body"
            raise BadRequest(f"{where}: {first['msg']}") from None
        except InputError as error:
            raise BadRequest(error.cause) from None
        done = repair_with(Checker(predictor(), settings), listed)
        monitoring.count(len(body.target) - body.context, done.findings, done.unchecked)
        unchecked = (dataclasses.asdict(one) for one in done.unchecked)
        return flask.jsonify(
            target=done.target,
            findings=[json.loads(finding.to_json()) for finding in done.findings],
            unchecked=[{key: x for key, x in one.items() if x is not None} for one in unchecked],
        )

    @routes.get(PATH)
    def refuse() -> flask.Response:
        raise MethodNotAllowed(description=f"Send a POST to {PATH}; /openapi.json describes it")

    @routes.get("/openapi.json")
    def describe() -> flask.Response:
        return flask.jsonify(description())

    return routes


def description() -> dict[str, Any]:
    """The route in OpenAPI 3.1."""
    models: Any = [(model, "validation") for model in (Request, Answer, Error)]
    _, schemas = models_json_schema(models, ref_template="#/components/schemas/{model}")

    def content(name: str) -> dict[str, Any]:
        return {"application/json": {"schema": {"$ref": f"#/components/schemas/{name}"}}}

    faults = {
        "400": "A field is unknown, missing or wrong.",
        "413": "The request is too large.",
        "415": "The body is not marked as JSON.",
        "503": "The server is busy or stopping, or its model is down. Send the request again.",
    }
    answers = {code: {"description": x, "content": content("Error")} for code, x in faults.items()}
    operation = {
        "operationId": "repair",
        "summary": "Correct the pronouns of a translation",
        "requestBody": {"required": True, "content": content("Request")},
        "responses": {"200": {"description": "Done.", "content": content("Answer")}} | answers,
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": "tfpronoun", "version": __version__},
        "paths": {PATH: {"post": operation}},
        "components": {"schemas": schemas["$defs"]},
    }
