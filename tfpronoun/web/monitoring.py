"""What an operator sees: liveness, readiness, metrics, and a log without the users' text."""

import time
from collections.abc import Callable, Sequence
from typing import Any

import flask
import prometheus_client as prometheus
from absl import logging
from werkzeug.exceptions import ServiceUnavailable

from tfpronoun.checking.findings import Finding
from tfpronoun.checking.unchecked import Unchecked

PATHS = ("/healthz", "/readyz", "/metrics")
REFUSED = "X_TFPRONOUN_REFUSED"
"""The header in which `connections` says why a request is not taken: `busy` or `stopping`."""
ARRIVED = "X_TFPRONOUN_ARRIVED"
"""And when it came. waitress drops a client's header whose name has an underscore."""
_SECONDS = (0.01, 0.025, 0.05, 0.1, 0.15, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120)


def count(sentences: int, findings: Sequence[Finding], unchecked: Sequence[Unchecked]) -> None:
    """Adds the current request's results to its log line and to the metrics."""
    flask.g.counts = {
        "sentences": sentences,
        "findings": len(findings),
        "changes": sum(finding.obstacle is None for finding in findings),
        "unchecked": len(unchecked),
    }


def attach(app: flask.Flask, confirm_ready: Callable[[], object]) -> None:
    """Must come before the application's other hooks. `confirm_ready` raises if it is not."""
    registry = prometheus.CollectorRegistry()
    prometheus.ProcessCollector(registry=registry)
    ours: dict[str, Any] = {"namespace": "tfpronoun", "registry": registry}
    requests = prometheus.Counter("requests", "Answered requests", ["route", "status"], **ours)
    latency = prometheus.Histogram(
        "request_seconds", "From arrival to answer", ["route"], buckets=_SECONDS, **ours
    )
    totals = {
        name: prometheus.Counter(name, f"{about}, in /v1/repair", **ours)
        for name, about in {
            "sentences": "Sentences that were not only context",
            "findings": "Pronouns that were reported",
            "changes": "Pronouns that were corrected",
            "unchecked": "Pronouns and sentences that were not checked",
        }.items()
    }

    @app.before_request
    def admit() -> None:
        environ = flask.request.environ
        flask.g.arrived = float(environ.get(f"HTTP_{ARRIVED}") or time.monotonic())
        if cause := environ.get(f"HTTP_{REFUSED}"):
            raise ServiceUnavailable(f"The server is {cause}; send the request again")

    @app.after_request
    def record(response: flask.Response) -> flask.Response:
        rule, counts = flask.request.url_rule, flask.g.get("counts", {})
        route = rule.rule.replace("<path:_>", "models") if rule else "other"
        seconds = time.monotonic() - flask.g.arrived
        requests.labels(route, response.status_code).inc()
        latency.labels(route).observe(seconds)
        for name, number in counts.items():
            totals[name].inc(number)
        fields = {"route": route, "status": response.status_code, "ms": round(1000 * seconds)}
        if response.status_code == 503:
            response.headers["Retry-After"] = "1"
            fields["cause"] = flask.request.environ.get(f"HTTP_{REFUSED}") or "model"
        logging.info("%s", " ".join(f"{key}={x}" for key, x in (fields | counts).items()))
        return response

    @app.get("/healthz")
    def live() -> flask.Response:
        return flask.jsonify(status="alive")

    @app.get("/readyz")
    def ready() -> flask.Response:
        confirm_ready()
        return flask.jsonify(status="ready")

    @app.get("/metrics")
    def metrics() -> flask.Response:
        text = prometheus.generate_latest(registry)
        return flask.Response(text, content_type=prometheus.CONTENT_TYPE_LATEST)
