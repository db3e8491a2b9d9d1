"""The REST client, against a scripted server on loopback."""

import dataclasses
import http.server
import json
import re
import socket
import subprocess
import sys
import threading
import types

import pytest

from tests.helpers import ROOT
from tfpronoun import Example, InputError, RunError, load, load_task
from tfpronoun.core import limits
from tfpronoun.core.limits import MAX_BYTES
from tfpronoun.predictors import client
from tfpronoun.predictors.client import ServerPredictor
from tfpronoun.predictors.predictor import Refused

TASK = load_task("en-fr")
SPOON = Example("It is in the cellar.", "REPLACE est dans la cave.", "We found your spoon.")


class Handler(http.server.BaseHTTPRequestHandler):
    """Follows the server's script, and after it answers as a model would."""

    def do_POST(self):
        server = self.server
        body = self.rfile.read(int(self.headers["Content-Length"]))
        request = json.loads(body)
        server.seen.append(types.SimpleNamespace(path=self.path, size=len(body), **request))
        step = server.script.pop(0) if server.script else (200, {"outputs": self.run(**request)})
        if step == "hang":
            server.over.wait()
        elif step != "hang up":
            status, answer, *headers = step
            data = answer if isinstance(answer, bytes) else json.dumps(answer).encode()
            self.send_response(status)
            for header in [("Content-Length", len(data)), *headers]:
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(data)

    def run(self, signature_name, inputs):
        """The class's index is the source's length. Rows are padded as if merged with others."""
        if signature_name == "metadata":
            return {"json": [json.dumps(self.server.metadata)]}
        names, counts = self.server.classes, [x.count("REPLACE") for x in inputs["target"]]
        outputs = {"classes": [], "probabilities": [], "status": []}
        for source, count in zip(inputs["source"], counts, strict=True):
            label, padding = names[len(source) % len(names)], max(counts) + 1 - count
            row = [0.93 if name == label else 0.01 for name in names]
            outputs["classes"].append([label] * count + [""] * padding)
            outputs["probabilities"].append([row] * count + [[0.0] * len(names)] * padding)
            readable = isinstance(source, str) and len(source) <= MAX_BYTES
            outputs["status"].append("ok" if readable else "source is unreadable")
        return outputs

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.script, server.seen, server.over = [], [], threading.Event()
        server.metadata = {"format_version": 1, "task": dataclasses.asdict(TASK)}
        server.classes = TASK.classes
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.over.set()
        server.shutdown()


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    waits = []
    monkeypatch.setattr(client, "time", types.SimpleNamespace(sleep=waits.append))
    return waits


def connect(server, *script, **options):
    predictor = ServerPredictor(server.url, **options)
    server.seen.clear()
    server.script.extend(script)
    return predictor


@pytest.mark.parametrize(
    ("given", "asked"),
    [
        ("", "/v1/models/tfpronoun"),
        ("/", "/v1/models/tfpronoun"),
        ("/v1/models/en-fr", "/v1/models/en-fr"),
        ("/v1/models/en-fr:predict", "/v1/models/en-fr"),
        ("/v1/models/en-fr/versions/3:predict", "/v1/models/en-fr/versions/3"),
        ("/behind/a/proxy/v1/models/m/labels/new", "/behind/a/proxy/v1/models/m/labels/new"),
    ],
)
def test_forms_of_url(server, given, asked):
    predictor = load(server.url + given)
    assert predictor.task == TASK
    predictor.predict_batch([SPOON])
    assert [request.path for request in server.seen] == [f"{asked}:predict"] * 2


@pytest.mark.parametrize("path", ["/v1", "/v1/models/", "/v1/models/m/versions/x", "?a=b", "x"])
def test_a_wrong_url_is_refused_unasked(server, path):
    with pytest.raises(InputError, match="not a model's URL"):
        load(server.url + path)
    assert not server.seen


def test_tensorflow_is_not_imported(server):
    code = (
        "import sys, tfpronoun\n"
        "print(tfpronoun.load(sys.argv[1]).predict('a', 'REPLACE')[0].label)\n"
        "print('tensorflow' in sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", code, server.url], timeout=120)
    assert printed.split() == [b"elle", b"False"]


def test_batches_by_rows_keep_the_order_and_drop_the_padding(server):
    examples = [Example("x" * n, "REPLACE " * (n % 4)) for n in range(12)]
    found = connect(server, batch_rows=4).predict_batch(examples)
    assert [[choice.label for choice in row] for row in found] == [
        [TASK.classes[n % 8]] * (n % 4) for n in range(12)
    ]
    assert [len(request.inputs["source"]) for request in server.seen] == [4, 4, 1]


def test_batches_by_bytes(server):
    examples = [Example("é" * n, "REPLACE") for n in (200, 200, 200, 900, 10)]
    connect(server, batch_bytes=1000).predict_batch(examples)
    assert [len(request.inputs["source"]) for request in server.seen] == [2, 1, 1, 1]


def test_the_limits_agree_with_the_batching_config():
    config = (ROOT / "configs/serving/batching.config").read_text()
    most = int(re.search(r"^max_batch_size { value: (\d+) }", config, re.M)[1])
    assert client.BATCH_ROWS <= most == limits.MAX_ROWS
    assert client.BATCH_BYTES < limits.MAX_REQUEST_BYTES


@pytest.mark.parametrize("source", ["a\ud800", "a" * 5_000_000], ids=["surrogate", "huge"])
def test_a_bad_row_is_refused_by_its_place(server, source):
    with pytest.raises(Refused, match="source is unreadable") as refusal:
        connect(server, batch_rows=2).predict_batch([SPOON] * 3 + [Example(source, "REPLACE")])
    assert refusal.value.index == 3
    assert server.seen[-1].size < 2 * MAX_BYTES


@pytest.mark.parametrize("step", ["hang up", *((code, b"") for code in (429, 502, 503, 504))])
def test_a_passing_failure_is_retried_after_longer_waits(server, waits, step):
    ((choice,),) = connect(server, step, step).predict_batch([SPOON])
    assert choice.label == TASK.classes[len(SPOON.source) % 8]
    assert server.seen == [server.seen[0]] * 3
    assert 0 < waits[0] < waits[1]


def test_retry_after_is_obeyed_within_reason(server, waits):
    script = [(429, b"", ("Retry-After", seconds)) for seconds in ("7", "86400")]
    connect(server, *script).predict_batch([SPOON])
    assert waits == [7, 30]


@pytest.mark.parametrize(
    ("step", "kind", "message", "tries"),
    [
        ((400, {"error": "Task size 9 is too large"}), InputError, "400: Task size 9 is too", 1),
        ((404, {"error": "Servable not found"}), RunError, "404: Servable not found", 1),
        ((500, {"error": "OOM when allocating"}), RunError, "500: OOM when allocating", 1),
        ((503, {"error": "The queue is full"}), RunError, "503: The queue is full", 3),
        ((502, b"<h1>Bad\ngateway</h1>"), RunError, "502: <h1>Bad gateway</h1>", 3),
        ((302, b"", ("Location", "/elsewhere")), InputError, "302: Found", 1),
        ((200, b"<p>Welcome</p>"), RunError, "not a tfpronoun model's: <p>Welcome", 1),
        ((200, {"outputs": {"status": []}}), RunError, "not a tfpronoun model's", 1),
        ("hang up", RunError, "cannot reach the server", 3),
    ],
)
def test_failures_midway(server, step, kind, message, tries):
    with pytest.raises(kind, match=message):
        connect(server, *[step] * 5, retries=2).predict_batch([SPOON])
    assert len(server.seen) == tries


def test_a_read_time_out_is_not_retried(server, waits):
    server.script.append("hang")
    with pytest.raises(RunError, match=r"no answer within 0\.05 s"):
        ServerPredictor(server.url, read_timeout=0.05)
    assert not waits


def test_an_unreachable_server_is_bad_input(waits):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match=r"cannot reach the server \(Connection refused\)"):
            load(f"http://127.0.0.1:{unheard.getsockname()[1]}")
    assert len(waits) == 4


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ((404, {"error": "Servable not found for request: Latest(m)"}), r"Latest\(m\)"),
        ((200, {"outputs": {"json": ['{"format_version": 2}']}}), "2 is newer.*upgrade"),
        ((200, {"outputs": {"json": ['{"format_version": 1}']}}), "not a model from"),
        ((200, {"outputs": {"logits": [0.5]}}), "not a model from"),
    ],
)
def test_a_wrong_model_is_bad_input(server, step, message):
    server.script.append(step)
    with pytest.raises(InputError, match=message):
        load(server.url)


@pytest.mark.parametrize("classes", [TASK.classes[::-1], TASK.classes[:5]])
def test_a_new_version_with_other_classes_is_noticed(server, classes):
    predictor = connect(server)
    server.classes = classes
    with pytest.raises(RunError, match="changed its model"):
        predictor.predict_batch([SPOON])
