"""`/v1/repair` in production: its contract, its load, its end, and a model server that dies."""

import argparse
import concurrent.futures
import itertools
import re
import signal
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import urllib3
import yaml
from prometheus_client.parser import text_string_to_metric_families

import tfpronoun
from tests import serving
from tests.checking import Sure
from tests.helpers import ROOT, loaded
from tfpronoun.predictors.client import model_url
from tfpronoun.web import app, connections, repair_route
from tfpronoun.web.model import LightModel

BODY = {
    "source": ["The cows got out.", "They went down to the river."],
    "target": ["Les vaches sont sorties.", "Ils sont descendus à la rivière."],
}


def ask(url, body=None):
    pool = urllib3.PoolManager(retries=False, timeout=120)
    return pool.request("GET" if body is None else "POST", url, json=body)


@pytest.fixture
def make_app(monkeypatch):
    monkeypatch.setattr(app, "_predictor", lambda model: model.predictor)
    return lambda predictor: app.create_app(LightModel(predictor, None), "tfpronoun")


def test_it_answers_as_its_description_says_and_is_counted(make_app, caplog):
    caplog.set_level("INFO", "absl")
    client = make_app(Sure("elles")).test_client()
    answer = repair_route.Answer.model_validate(client.post("/v1/repair", json=BODY).json)
    assert answer.target == [BODY["target"][0], "Elles sont descendues à la rivière."]
    assert [(f.line, f.found, f.obstacle) for f in answer.findings] == [(2, "Ils", None)]
    assert client.post("/v1/repair", json=BODY | {"context": 2}).json["target"] == BODY["target"]
    client.get("/vaches")
    schemas = client.get("/openapi.json").json["components"]["schemas"]
    assert schemas["Request"]["required"] == ["source", "target"]

    families = text_string_to_metric_families(client.get("/metrics").text)
    found = {(s.name, *s.labels.values()): s.value for one in families for s in one.samples}
    assert found["tfpronoun_requests_total", "/v1/repair", "200"] == 2
    assert found["tfpronoun_request_seconds_count", "/v1/repair"] == 2
    assert found["tfpronoun_findings_total",] == found["tfpronoun_changes_total",] == 1
    assert re.fullmatch(
        r"route=/v1/repair status=200 ms=\d+ sentences=2 findings=1 changes=1 unchecked=0",
        caplog.messages[0],
    )
    assert len(caplog.messages) == 5 and "vaches" not in caplog.text
    assert client.get("/v1/repair").status_code == 405


@pytest.mark.parametrize(
    ("path", "body", "message"),
    [
        ("/v1/repair", BODY | {"treshold": 0.9}, "treshold: Extra inputs are not permitted"),
        ("/v1/repair", BODY | {"threshold": 2}, "the threshold must be over 0"),
        ("/v1/repair", BODY | {"target": ["a", 1]}, "target.1: Input should be a valid string"),
        ("/v1/repair", BODY | {"doc_ids": ["a"]}, "doc_ids has 1 entries, but source has 2"),
        ("/v1/repair", {"source": []}, "target: Field required"),
        ("/v1/repair", [], "The body: Input should be"),
        ("/check", {"source": "a", "target": "b", "treshold": 0.9}, "There is no field 'treshold'"),
    ],
)
def test_a_bad_request_gets_400_and_the_cause(make_app, path, body, message):
    answer = make_app(Sure("elles")).test_client().post(path, json=body)
    assert answer.status_code == 400 and answer.json["error"].startswith(message)


def test_a_full_queue_is_refused_at_once_and_a_stop_finishes_what_was_taken(make_app, monkeypatch):
    monkeypatch.setitem(connections._THREADS, "check", 1)
    entered, go_on, stopped = (threading.Event() for _ in range(3))

    def slowly(example):
        entered.set()
        go_on.wait(120)
        return ["elles"] * example.placeholders

    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor(5) as pool:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        server = connections.create(make_app(Sure(slowly)), listener, queue=1)
        running = pool.submit(connections.run, server, stopped.is_set)
        try:
            first = pool.submit(ask, f"{url}/v1/repair", BODY)
            assert entered.wait(120)
            others = [pool.submit(ask, f"{url}/v1/repair", BODY) for _ in range(2)]
            refused = next(concurrent.futures.as_completed(others)).result()
            assert (refused.status, refused.headers["Retry-After"]) == (503, "1")
            assert refused.json()["error"].startswith("The server is busy")
            assert [ask(f"{url}/{x}").status for x in ("healthz", "readyz")] == [200, 200]
            stopped.set()
            assert any(ask(f"{url}/readyz").status == 503 for _ in range(1000))
            assert ask(f"{url}/healthz").status == 200 and not running.done()
        finally:
            stopped.set()
            go_on.set()
        assert sorted(one.result().status for one in (first, *others)) == [200, 200, 503]
        running.result()
        server.task_dispatcher.shutdown()
        server.close()


def test_no_answer_is_wrong_while_the_model_server_is_killed_and_started_again(exported):
    bodies = [
        {
            "source": [f"We found your {noun}.", "It is red."],
            "target": [f"Nous avons trouvé {nom}.", "Il est rouge."],
            "threshold": 1e-6,
        }
        for noun, nom in (("spoon", "ta cuillère"), ("book", "ton livre"), ("lamp", "ta lampe"))
    ]
    model = loaded(exported("dgcm"))
    expected = [tfpronoun.repair(**body, model=model) for body in bodies]
    assert len({one.findings[0].confidence for one in expected}) > 1
    statuses, changed, done = [], threading.Condition(), threading.Event()

    def client(first):
        for k in itertools.takewhile(lambda _: not done.is_set(), itertools.count(first)):
            answer, own = ask(f"{front.url}/v1/repair", bodies[k % 3]), expected[k % 3]
            if answer.status == 200:
                (finding,) = answer.json()["findings"]
                assert answer.json()["target"] == own.target
                assert finding["confidence"] == pytest.approx(own.findings[0].confidence, abs=2e-4)
            with changed:
                statuses.append(answer.status)
                changed.notify_all()
            done.wait(0.1 * (answer.status != 200))

    def until_all_get(status):
        with changed:
            assert changed.wait_for(lambda: statuses[-12:] == [status] * 12, 120)
        assert ask(f"{front.url}/readyz").status == status

    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    with (
        serving.served("--model", f"http://127.0.0.1:{port}") as front,
        ThreadPoolExecutor(4) as pool,
    ):
        clients = [pool.submit(client, k) for k in range(4)]
        try:
            for _ in range(2):
                until_all_get(503)
                with serving.served("--model", exported("dgcm"), port=port):
                    until_all_get(200)
        finally:
            done.set()
            for one in clients:
                one.result()
        front.process.send_signal(signal.SIGTERM)
        assert front.process.wait(120) == 0
    assert set(statuses) == {200, 503}


def test_the_compose_file_fits_its_configs_and_our_flags():
    from google.protobuf import text_format
    from tensorflow_serving.config import model_server_config_pb2

    from tfpronoun.cli import serve

    folder = ROOT / "configs" / "serving"
    services = yaml.safe_load((folder / "compose.yaml").read_text())["services"]
    flags = dict(flag.split("=") for flag in services["serving"]["command"])
    files = {
        key: (folder / x.removeprefix("/config/")).read_text()
        for key, x in flags.items()
        if key.endswith("_file")
    }
    models = text_format.Parse(
        files["--model_config_file"], model_server_config_pb2.ModelServerConfig()
    )
    (model,) = models.model_config_list.config
    assert set(model.version_labels) == {"stable", "canary"}
    assert set(model.version_labels.values()) <= set(model.model_version_policy.specific.versions)
    assert "enable: true" in files["--monitoring_config_file"]  # The API's package lacks its proto.
    for name, label in (("repair", "stable"), ("canary", "canary")):
        serve.add_flags(parser := argparse.ArgumentParser())
        own = parser.parse_args(services[name]["command"])
        assert model_url(own.model) == f"http://serving:8501/v1/models/{model.name}/labels/{label}"
        assert [port.split(":")[::2] for port in services[name]["ports"]] == [
            ["127.0.0.1", str(own.port)]
        ]
