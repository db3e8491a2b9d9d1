"""What `serve` does about other sites' pages, packed bodies, and clients that stall or ask much."""

import contextlib
import gzip
import http.client
import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import urllib3

import tfpronoun
from tfpronoun.artifacts.exports import Export, Traits
from tfpronoun.cli import serve as command
from tfpronoun.core import limits
from tfpronoun.core.process.command import run
from tfpronoun.predictors.predictor import Refused
from tfpronoun.web import connections, server, slicing
from tfpronoun.web.access import Access
from tfpronoun.web.app import create_app
from tfpronoun.web.model import Model

TASK = tfpronoun.load_task("en-fr")
STATUS = "/v1/models/m"
PREDICT = f"{STATUS}:predict"
ROW = {"source": "They ran.", "context": "", "target": "REPLACE ont couru."}
BODIES = {
    PREDICT: json.dumps({"instances": [ROW]}).encode(),
    "/check": json.dumps({"source": "They ran.", "target": "Ils ont couru."}).encode(),
}
JSON = {"Content-Type": "application/json"}
GZIP = JSON | {"Content-Encoding": "gzip"}
NEVER = 120
"""Seconds after which a test fails rather than hangs."""
posts = pytest.mark.parametrize("path", BODIES)


def answer(columns):
    rows = len(columns["source"])
    statuses = [b"refused" if b"BAD" in source else b"ok" for source in columns["source"]]
    return {
        "classes": np.full((rows, 1), b"ils", object),
        "probabilities": np.full((rows, 1, len(TASK.classes)), 1 / len(TASK.classes), np.float32),
        "status": np.array(statuses, object),
    }


def model_of(function=answer):
    definitions = {"serving_default": {"inputs": ROW}}
    return Model(1, Export("", Traits(TASK)), {"serving_default": function}, definitions)


def client(access=None):
    return create_app(model_of(), "m", access).test_client()


@contextlib.contextmanager
def serving(app):
    """The port of a server in this process."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        running = connections.create(app, listener)
        thread = threading.Thread(target=running.run, daemon=True)
        thread.start()
        try:
            yield listener.getsockname()[1]
        finally:
            running.task_dispatcher.shutdown()
            running.trigger.pull_trigger(lambda: running.asyncore.close_all(running._map))
            thread.join(NEVER)


def post(port, path, body=None):
    url, body = f"http://127.0.0.1:{port}{path}", body or BODIES[path]
    return urllib3.request("POST", url, body=body, headers=JSON, retries=False, timeout=NEVER)


def connect(port, sent):
    connection = socket.create_connection(("127.0.0.1", port), NEVER)
    connection.sendall(sent)
    return connection


@pytest.fixture
def machine(monkeypatch):
    monkeypatch.setattr(socket, "gethostname", lambda: "Box")
    monkeypatch.setattr(socket, "getfqdn", lambda: "box.corp.example")


@pytest.mark.parametrize(
    ("host", "on_loopback", "on_network"),
    [
        *((host, 200, 200) for host in ("localhost", "LocalHost.:8501", "app.localhost:1")),
        *((host, 200, 200) for host in ("127.0.0.1:8501", "[::1]:8501", "0.0.0.0", "192.0.2.7")),
        *((host, 200, 200) for host in ("box:8501", "box.local", "started.example", "::1")),
        *((host, 200, 200) for host in ("mt.example:443", "xn--bcher-kva.example")),
        *((host, 403, 200) for host in ("box.corp.example:8501", "compose_service:8501")),
        *((host, 403, 403) for host in ("other.example:8501", "localhost.other.example")),
        *((host, 403, 403) for host in ("127.0.0.1.other.example", "box.other.example")),
        *((host, 403, 403) for host in ("a.mt.example", "other.example@localhost", "[", "a..b")),
    ],
)
def test_only_our_own_host_names_are_answered(machine, host, on_loopback, on_network):
    for address, status in (("127.0.0.1", on_loopback), ("0.0.0.0", on_network)):
        ask = client(Access.of("started.example", address, ["MT.example", "bücher.example"]))
        sent = {"environ_overrides": {"HTTP_HOST": host}, "headers": JSON}
        found = [ask.get(path, **sent) for path in ("/", STATUS)]
        found += [ask.post(path, data=body, **sent) for path, body in BODIES.items()]
        assert [response.status_code for response in found] == [status] * 4
        assert status == 200 or "--allow-host" in found[0].json["error"]


def test_the_flag_names_more_hosts(monkeypatch):
    statuses = []

    def ask_instead(app, *_):
        for host in ("a.example", "b.example", "c.example"):
            statuses.append(app.test_client().get("/", headers={"Host": host}).status_code)
        raise SystemExit(0)

    monkeypatch.setattr(server, "load_model", lambda *_: model_of())
    monkeypatch.setattr(connections, "create", ask_instead)
    monkeypatch.setattr(command.signal, "signal", lambda *_: None)
    flags = ["--model=m", "--port=0", "--allow-host=a.example", "--allow-host=b.example"]
    with pytest.raises(SystemExit, match="0"):
        run("serve", "", command.add_flags, command.run, flags)
    assert statuses == [200, 200, 403]


@pytest.mark.parametrize("name", ["", "*", "http://mt.example"])
def test_what_is_no_host_name_is_refused_before_the_model_is_loaded(tmp_path, name):
    with pytest.raises(tfpronoun.InputError, match="is no host name"):
        server.serve(tmp_path, port=0, allow_hosts=[name])


@posts
@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Origin": "http://localhost"}, 200),
        ({"Origin": "http://mt.example"}, 200),
        ({"Origin": "https://proxy.example", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://localhost:3000"}, 403),
        ({"Origin": "http://192.0.2.7"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
    ],
)
def test_another_sites_page_may_link_here_but_not_post(path, headers, status):
    ask = client(Access.of("127.0.0.1", "127.0.0.1", ["mt.example"]))
    assert ask.post(path, data=BODIES[path], headers=JSON | headers).status_code == status
    assert ask.get("/", headers=headers).status_code == 200


def test_a_client_needs_no_host_and_no_content_type():
    body = BODIES[PREDICT]
    request = f"POST {PREDICT} HTTP/1.0\r\nContent-Length: {len(body)}\r\n\r\n".encode() + body
    with serving(create_app(model_of(), "m")) as port:
        for sent, status in ((request, b" 200 "), (b"nonsense\r\n\r\n", b" 400 ")):
            with connect(port, sent) as connection, connection.makefile("rb") as lines:
                assert status in lines.readline()


@posts
@pytest.mark.parametrize("body", [b"[" * 100_000, b'{"source":' * 100_000], ids=["list", "object"])
def test_deep_json_is_a_bad_request(path, body):
    response = client().post(path, data=body, headers=JSON)
    assert response.status_code == 400 and "nested too deeply" in response.json["error"]


@posts
def test_a_gzip_body_is_held_to_the_limit_once_unpacked(path):
    def send(body):
        return client().post(path, data=body, headers=GZIP)

    body, most = BODIES[path], limits.MAX_REQUEST_BYTES
    plain, packed = client().post(path, data=body, headers=JSON), gzip.compress(body)
    assert plain.status_code == 200
    in_two = gzip.compress(body[:9]) + gzip.compress(body[9:])
    for same in (packed, in_two, body, gzip.compress(body.ljust(most))):
        assert send(same).json == plain.json
    assert send(gzip.compress(body.ljust(most + 1))).status_code == 413
    for damaged in (packed[:-9], packed[:-8] + bytes(8), packed[:10] + b"\xff" * 20):
        response = send(damaged)
        assert response.status_code == 400 and "cut off or damaged" in response.json["error"]


def test_a_request_that_stalls_is_closed_and_an_idle_connection_is_kept(monkeypatch):
    monkeypatch.setattr(connections, "STALLED_SECONDS", 0)
    with serving(create_app(model_of(), "m")) as port, connect(port, b"") as idle:
        for start in (b"GET / HT", b"POST /check HTTP/1.1\r\nContent-Length: 9\r\n\r\n{"):
            with connect(port, start) as stalled:
                assert stalled.recv(1) == b""
        idle.sendall(f"GET {STATUS} HTTP/1.1\r\n\r\n".encode())
        assert idle.recv(12) == b"HTTP/1.1 200"


def test_a_client_that_does_not_read_its_answer_is_closed(monkeypatch):
    app, closed = create_app(model_of(), "m"), threading.Event()
    app.get("/long")(lambda: bytes(12 << 20))
    close = connections._Channel.handle_close
    monkeypatch.setattr(connections._Channel, "handle_close", lambda c: (close(c), closed.set()))
    monkeypatch.setattr(connections, "STALLED_SECONDS", 0)
    with serving(app) as port, connect(port, b"GET /long HTTP/1.1\r\n\r\n"):
        assert closed.wait(NEVER)


def test_stalled_connections_make_room_when_all_are_taken(monkeypatch):
    monkeypatch.setattr(connections, "MAX_CONNECTIONS", 50)  # Both ends are in this process.
    for name in ("STALLED_SECONDS", "IDLE_SECONDS"):
        monkeypatch.setattr(connections, name, float("inf"))
    with serving(create_app(model_of(), "m")) as port, contextlib.ExitStack() as stack:
        for start in (b"", b"GET / HT") * 30:
            stack.enter_context(connect(port, start))
        assert post(port, PREDICT).status == 200


def long_check(lines):
    texts = {"source": "They ran {} slowly.\n", "target": "Ils ont couru {} fois.\n"}
    body = {key: "".join(map(text.format, range(lines))) for key, text in texts.items()}
    return json.dumps(body).encode().ljust(connections.LARGE_CHECK_BYTES + 1)


def test_large_checks_hold_up_no_rest_request():
    running, go = threading.Event(), threading.Event()

    def model(columns):
        if b"slowly" in columns["source"][0]:
            running.set()
            go.wait()
        return answer(columns)

    with serving(create_app(model_of(model), "m")) as port:
        checks = [http.client.HTTPConnection("127.0.0.1", port, NEVER) for _ in range(40)]
        try:
            for check in checks:  # More than there are threads.
                check.request("POST", "/check", long_check(2), JSON)
            assert running.wait(NEVER)
            assert post(port, PREDICT).status == 200
            assert post(port, "/check", b"[]").status == 400
        finally:
            go.set()
        for check in checks:
            with contextlib.closing(check):
                assert len(json.load(check.getresponse())["sentences"]) == 2


def test_a_small_check_gets_its_turn_within_a_large_one(monkeypatch):
    calls, running, queued = [], threading.Event(), threading.Event()
    submit = ThreadPoolExecutor.submit

    def submit_and_tell(pool, function, *arguments):
        future = submit(pool, function, *arguments)
        if function is model and b"slowly" not in arguments[0]["source"][0]:
            queued.set()
        return future

    def model(columns):
        calls.append(len(columns["source"]))
        running.set()
        assert queued.wait(NEVER)
        return answer(columns)

    monkeypatch.setattr(ThreadPoolExecutor, "submit", submit_and_tell)
    with serving(create_app(model_of(model), "m")) as port, ThreadPoolExecutor(1) as thread:
        large = thread.submit(post, port, "/check", long_check(3 * slicing.SLICE_ROWS))
        assert running.wait(NEVER)
        assert post(port, "/check").status == 200
        assert len(large.result().json()["sentences"]) == 3 * slicing.SLICE_ROWS
    assert calls[:2] == [slicing.SLICE_ROWS, 1] and max(calls) == slicing.SLICE_ROWS


def test_long_rows_make_short_slices_and_a_refused_row_keeps_its_number():
    calls = []

    def model(columns):
        calls.append(len(columns["source"]))
        return answer(columns)

    sources = ["a" * slicing.SLICE_CHARACTERS] * 2 + ["a", "BAD"]
    predictor = slicing.SlicingPredictor(Traits(TASK), lambda _: model)
    with pytest.raises(Refused) as refusal:
        predictor.log_probabilities([tfpronoun.Example(source, "REPLACE") for source in sources])
    assert (calls, refusal.value.index) == ([1, 1, 2], 3)
