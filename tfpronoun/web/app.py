"""The WSGI application: all the routes, and how a failure is answered."""

import traceback
from collections.abc import Callable

import flask
from absl import logging
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from tfpronoun.core import limits
from tfpronoun.predictors.predictor import Predictor
from tfpronoun.predictors.signature import Function, require
from tfpronoun.web import check_routes, monitoring, repair_route, rest_routes
from tfpronoun.web.access import Access
from tfpronoun.web.merging import in_turn
from tfpronoun.web.model import LightModel, Model
from tfpronoun.web.rest_routes import respond
from tfpronoun.web.sharing import SharingPredictor
from tfpronoun.web.slicing import SlicingPredictor
from tfpronoun.web.upstream import Upstream

TOO_LARGE = f"The request is over {limits.MAX_REQUEST_BYTES} bytes; send fewer rows"


def create_app(
    model: Model | LightModel | Upstream, name: str, access: Access | None = None
) -> flask.Flask:
    """Serves `/v1/repair`, the page at `/`, and a model of its own under `/v1/models/NAME`."""
    app = flask.Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = limits.MAX_REQUEST_BYTES
    if isinstance(model, Upstream):
        predictor: Callable[[], Predictor] = model.predictor
        confirm_ready: Callable[[], Predictor] = model.connect
    else:
        own = _predictor(model)
        predictor = confirm_ready = lambda: own
        app.register_blueprint(rest_routes.create(model, name))
    monitoring.attach(app, confirm_ready)
    app.before_request((access or Access()).check)
    app.register_blueprint(check_routes.create(predictor))
    app.register_blueprint(repair_route.create(predictor))

    @app.errorhandler(Exception)
    def refuse(error: Exception) -> flask.Response:
        if error is flask.request.routing_exception:
            if isinstance(model, Upstream):
                return respond({"error": f"Not found; send a POST to {repair_route.PATH}"}, 404)
            if not flask.request.path.startswith("/v1/"):
                return respond({"error": f"Not found; the model is at /v1/models/{name}"}, 404)
            error = rest_routes.malformed()
        if isinstance(error, RequestEntityTooLarge):
            return respond({"error": TOO_LARGE}, 413)
        if isinstance(error, HTTPException):
            return respond({"error": error.description}, error.code or 500)
        # The message may quote the request, so only its sender gets it.
        kind, frame = type(error).__name__, traceback.extract_tb(error.__traceback__)[-1]
        logging.error("a request failed: %s at %s:%s", kind, frame.filename, frame.lineno)
        return respond({"error": f"{kind}: {error}"[:1000]}, 500)

    return app


def _predictor(model: Model | LightModel) -> Predictor:
    if isinstance(model, LightModel):
        return SharingPredictor(model.predictor)
    functions = {key: in_turn(function) for key, function in model.functions.items()}

    def find(signature: str) -> Function:
        require(signature, list(functions))
        return functions[signature]

    return SlicingPredictor(model.export.traits, find)
