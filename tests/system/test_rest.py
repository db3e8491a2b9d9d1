"""The REST API: the same tests for `tfpronoun serve` and for TensorFlow Serving."""

import base64
import contextlib
import itertools
import json
import shutil
import signal
import socket
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import urllib3

import tfpronoun
from tests import serving
from tests.helpers import ROOT, cli, loaded
from tfpronoun.artifacts.exports import Export, Traits
from tfpronoun.core import limits
from tfpronoun.web.app import create_app
from tfpronoun.web.merging import Merger
from tfpronoun.web.model import Model
from tfpronoun.web.server import serve

MODEL = "/v1/models/tfpronoun"
ROWS = [
    {"source": source, "context": context, "target": target}
    for source, context, target in [
        ("It is in the cellar.", "We found your spoon.", "REPLACE est dans la cave."),
        ("It is old and it is red.", "", "REPLACE_0 est vieux et REPLACE_4 est rouge."),
        ("The café is shut.", "We came late.", "Le café est fermé."),
    ]
]
COLUMNS = {key: [row[key] for row in ROWS] for key in ROWS[0]}
ONE = {key: column[:1] for key, column in COLUMNS.items()}

stock = pytest.param(
    "tensorflow_model_server",
    marks=pytest.mark.skipif(
        not shutil.which("tensorflow_model_server"), reason="tensorflow_model_server is not on PATH"
    ),
)
both = pytest.mark.parametrize("server", ["serve", stock], indirect=True)


def ask(url, body=None, method=None):
    data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
    method = method or ("GET" if body is None else "POST")
    response = urllib3.request(method, url, body=data, retries=False, timeout=120)
    assert response.headers["Content-Type"] == "application/json"
    return response.status, response.json()


def predict(server, body, model=MODEL):
    status, answer = ask(f"{server}{model}:predict", body)
    assert status == 200, answer
    return answer


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextlib.contextmanager
def run_serve(model):
    """Also checks that SIGTERM ends it well, and that it logged only a line for each request."""
    with serving.served("--model", model) as server:
        yield server.url
        server.process.send_signal(signal.SIGTERM)
        assert server.process.wait(120) == 0
    assert server.log[0] == f"the model is at {server.url}{MODEL}\n"
    assert server.log[1] == f"check a translation at {server.url}/\n"
    assert all(line.startswith("route=") for line in server.log[2:-1])
    assert server.log[-1].startswith("stopped")


@contextlib.contextmanager
def run_stock(model):
    port = free_port()
    command = ["tensorflow_model_server", f"--port={free_port()}", f"--rest_api_port={port}"]
    command += ["--model_name=tfpronoun", f"--model_base_path={model}", "--enable_batching=true"]
    command += [f"--batching_parameters_file={ROOT / 'configs/serving/batching.config'}"]
    with subprocess.Popen(command) as process:
        try:
            url, deadline = f"http://127.0.0.1:{port}", time.monotonic() + 300
            while True:
                assert process.poll() is None and time.monotonic() < deadline
                with contextlib.suppress(urllib3.exceptions.HTTPError):
                    if "AVAILABLE" in str(ask(url + MODEL)):
                        break
                time.sleep(0.2)
            yield url
        finally:
            process.kill()


@pytest.fixture(scope="module")
def served(exported):
    with run_serve(exported("dgcm")) as url:
        yield url


@pytest.fixture(scope="module")
def stock_served(exported):
    with run_stock(exported("dgcm")) as url:
        yield url


@pytest.fixture
def server(request):
    return request.getfixturevalue("served" if request.param == "serve" else "stock_served")


@pytest.fixture(scope="module")
def local(trained):
    return loaded(trained("dgcm"))


def assert_same(found, expected):
    assert found.keys() == expected.keys()
    for key, value in expected.items():
        if isinstance(value, np.ndarray):
            np.testing.assert_allclose(found[key], value, atol=1e-4)
        else:
            assert found[key] == value


@both
@pytest.mark.parametrize("signature", ["serving_default", "explain", "score", "translate"])
def test_rows_and_columns_get_the_local_answer(server, local, signature):
    keys = ["source", "context"] if signature == "translate" else list(COLUMNS)
    columns, rows = {k: COLUMNS[k] for k in keys}, [{k: row[k] for k in keys} for row in ROWS]
    expected = local.run(signature, columns)
    assert expected["status"] == ["ok"] * 3
    named = {"signature_name": signature}
    assert_same(predict(server, named | {"inputs": columns})["outputs"], expected)
    found = predict(server, named | {"instances": rows}, f"{MODEL}/versions/1")["predictions"]
    assert_same({key: [row[key] for row in found] for key in found[0]}, expected)


@both
def test_the_default_signature_pads_its_rows(server):
    first, second, third = predict(server, {"instances": ROWS})["predictions"]
    assert first["classes"] == ["elle", ""]
    assert all(second["classes"])
    assert third == {"classes": ["", ""], "probabilities": [[0.0] * 8] * 2, "status": "ok"}
    alone = predict(server, {"instances": ROWS[2:]})
    assert alone == {"predictions": [{"classes": [], "probabilities": [], "status": "ok"}]}


@both
def test_a_bad_row_does_not_fail_the_others(server):
    encoded = {"b64": base64.b64encode(ROWS[0]["source"].encode()).decode()}
    sources = [encoded, {"b64": "/w=="}, "RAW", "a" * 40_000]
    body = json.dumps({"instances": [ROWS[0] | {"source": source} for source in sources]})
    found = predict(server, body.encode().replace(b"RAW", b"caf\xe9"))["predictions"]
    assert [row["classes"] for row in found] == [["elle"], [""], [""], [""]]
    assert [row["status"] for row in found] == [
        "ok",
        "source is not valid UTF-8",
        "source is not valid UTF-8",
        "source is over 32768 bytes; split it",
    ]


@both
def test_a_lone_input_needs_no_name(server):
    named = {"signature_name": "metadata"}
    (facts,) = predict(server, named | {"instances": [""]})["predictions"]
    assert (facts["task"], facts["variant"], facts["format_version"]) == ("en-fr", "dgcm", 1)
    assert predict(server, named | {"inputs": [""]})["outputs"]["classes"] == [facts["classes"]]


@both
@pytest.mark.parametrize("version", ["", "/versions/1"])
def test_status_and_metadata(server, version):
    fine = {"error_code": "OK", "error_message": ""}
    expected = {"model_version_status": [{"version": "1", "state": "AVAILABLE", "status": fine}]}
    assert ask(server + MODEL + version) == (200, expected)
    _, metadata = ask(f"{server}{MODEL}{version}/metadata")
    assert metadata["model_spec"] == {"name": "tfpronoun", "signature_name": "", "version": "1"}
    signatures = metadata["metadata"]["signature_def"]["signature_def"]
    assert signatures.keys() >= {"serving_default", "explain", "score", "translate", "metadata"}
    default = signatures["serving_default"]
    assert default["method_name"] == "tensorflow/serving/predict"
    assert default["outputs"].keys() == {"classes", "probabilities", "status"}
    assert default["inputs"]["source"] == {
        "name": "serving_default_source:0",
        "dtype": "DT_STRING",
        "tensor_shape": {"dim": [{"size": "-1", "name": ""}], "unknown_rank": False},
    }


@both
@pytest.mark.parametrize(
    ("method", "path", "status", "message"),
    [
        ("POST", "/v1/models/other:predict", 404, "Servable not found for request: Latest(other)"),
        ("POST", f"{MODEL}/versions/2:predict", 404, "Specific(tfpronoun, 2)"),
        ("GET", "/v1/models/other/metadata", 404, "Latest(other)"),
        ("GET", "/v1/models/other", 404, "Could not find any versions of model other"),
        ("GET", f"{MODEL}/versions/2", 404, "Could not find version 2 of model tfpronoun"),
        ("POST", f"{MODEL}/labels/new:predict", 400, "Unrecognized servable version label: new"),
        ("POST", MODEL, 400, f"Malformed request: POST {MODEL}"),
        ("GET", f"{MODEL}:predict", 400, "Malformed request: GET"),
        ("PUT", MODEL, 400, "Malformed request: PUT"),
    ],
)
def test_wrong_routes(server, method, path, status, message):
    found, answer = ask(server + path, {"instances": ROWS} if method == "POST" else None, method)
    assert found == status and message in answer["error"]


# The last item is the message of `serve`. TensorFlow Serving words some differently.
BAD_BODIES = {
    "empty": (b"", "The document is empty"),
    "cut off": (b'{"instances": [', "JSON Parse error: Expecting value at offset: 15"),
    "a list": ([], "Is not object"),
    "no form": ({}, "Missing 'inputs' or 'instances' key"),
    "both forms": ({"instances": ROWS, "inputs": COLUMNS}, "only 'inputs' or 'instances'"),
    "signature": ({"signature_name": "x", "inputs": ONE}, '"x" not found in signature def'),
    "signature type": ({"signature_name": [], "inputs": ONE}, "must be a string"),
    "no rows": ({"instances": []}, "No values in 'instances' array"),
    "rows type": ({"instances": ROWS[0]}, "Expecting 'instances' to be an list"),
    "plain rows": ({"instances": ["It is red."]}, "instances is a plain list"),
    "plain columns": ({"inputs": ["It is red."]}, "inputs is a plain value/list"),
    "mixed rows": ({"instances": [ROWS[0], None]}, "got null at element 1"),
    "missing key": ({"instances": [{"source": "a", "target": "b"}]}, "input: context in element 0"),
    "missing column": ({"inputs": {"source": ["a"], "context": [""]}}, "named input: target"),
    "extra key": ({"instances": [ROWS[0] | {"tone": ""}]}, 'Unknown input "tone"'),
    "number": ({"instances": [ROWS[0] | {"source": 7}]}, "7 is not of expected type: string"),
    "scalars": ({"inputs": ROWS[0]}, "must be a list of strings"),
    "uneven": ({"inputs": COLUMNS | {"context": [""]}}, "equal 0th-dimension size"),
    "base64": ({"inputs": ONE | {"source": [{"b64": "?!"}]}}, "Unable to base64 decode"),
    "surrogate": ({"inputs": ONE | {"source": ["\ud800"]}}, "surrogate pair in string is invalid"),
    "many rows": ({"instances": ROWS[:1] * 257}, "larger than maximum input batch size 256"),
}
BAD_FOR_SERVE = {
    "rank": ({"inputs": ONE | {"source": [["a"]]}}, "[...] is not of expected type: string"),
    "extra column": ({"inputs": ONE | {"\ud800": [""]}}, r'Unknown input "\ud800"'),
    "deep": (b"[" * 100_000, "nested too deeply"),
    "long number": (b"1" * 100_000, "Number too big"),
}


@both
@pytest.mark.parametrize("case", BAD_BODIES)
def test_a_bad_body_gets_400(server, case):
    status, answer = ask(f"{server}{MODEL}:predict", BAD_BODIES[case][0])
    assert (status, list(answer)) == (400, ["error"])


@pytest.mark.parametrize("case", BAD_BODIES | BAD_FOR_SERVE)
def test_serve_says_what_is_wrong(served, case):
    body, message = (BAD_BODIES | BAD_FOR_SERVE)[case]
    status, answer = ask(f"{served}{MODEL}:predict", body)
    assert status == 400 and message in answer["error"]


def test_serve_answers_an_empty_batch(served):
    found = predict(served, {"inputs": {key: [] for key in COLUMNS}})
    assert found == {"outputs": {"classes": [], "probabilities": [], "status": []}}


def test_serve_limits_the_bytes(served):
    url, body = f"{served}{MODEL}:predict", json.dumps({"inputs": ONE}).encode()
    assert ask(url, body.ljust(limits.MAX_REQUEST_BYTES))[0] == 200
    refusal = (413, {"error": "The request is over 4194304 bytes; send fewer rows"})
    assert ask(url, body.ljust(limits.MAX_REQUEST_BYTES + 1)) == refusal
    unsent = urllib3.request("POST", url, headers={"Content-Length": str(10**12)}, timeout=120)
    assert (unsent.status, unsent.json()) == refusal


@both
def test_concurrent_requests_get_their_own_answers(server, local):
    examples = [tfpronoun.Example(**row) for row in ROWS] * 16
    remote = tfpronoun.load(server)
    with ThreadPoolExecutor(8) as threads:
        found = list(threads.map(lambda x: remote.log_probabilities([x])[0], examples))
    for got, expected in zip(found, local.log_probabilities(examples), strict=True):
        np.testing.assert_allclose(got, expected, atol=1e-3, strict=True)


@both
@pytest.mark.slow
def test_commands_give_the_local_results(server, local, corpus, tmp_path):
    lines, expected = tmp_path / "lines.tsv", tmp_path / "expected"
    with open(corpus.train, "rb") as whole:
        lines.write_bytes(b"".join(itertools.islice(whole, 300)))  # Several batches.
    for name, run in [("predict", tfpronoun.predict_file), ("translate", tfpronoun.translate_file)]:
        run(local, lines, expected)
        result = cli(name, "--model", server + MODEL, "--input", lines)
        assert (result.returncode, result.stderr) == (0, "")
        assert result.stdout == expected.read_text(encoding="utf-8")


def test_waiting_requests_share_a_call_and_keep_their_own_padding():
    calls, running, go = [], threading.Event(), threading.Event()

    def model(columns):
        calls.append(len(columns["source"]))
        running.set()
        assert go.wait(60)
        most = max(map(len, columns["source"]))
        classes = np.array([[x] * len(x) + [b""] * (most - len(x)) for x in columns["source"]])
        return {"classes": classes, "probabilities": np.ones((*classes.shape, 8))}

    merger, sources = Merger(model), [[b"a"], [b"bbb"], [b"c", b"dd"], [b"e"] * limits.MAX_ROWS]
    with ThreadPoolExecutor(4) as threads:
        answers = []
        for waiting, source in enumerate(sources):
            answers.append(threads.submit(merger, {"source": source}))
            while not running.is_set() or len(merger._waiting) < waiting:
                time.sleep(0.001)
        go.set()
    assert calls == [1, 3, limits.MAX_ROWS]
    assert answers[2].result()["classes"].tolist() == [[b"c", b""], [b"dd", b"dd"]]
    assert answers[2].result()["probabilities"].shape == (2, 2, 8)


@pytest.mark.parametrize("server", ["serve"], indirect=True)
def test_serve_checks_a_pasted_translation(server):
    assert b'<form id="form"' in urllib3.request("GET", server).data
    texts = {
        "source": "He says it is red.\nWe found your spoon.\nIt is in the cellar.",
        "target": "Il dit qu'il est rouge.\nVoici ta cuillère.\nIl est dans la cave.",
    }
    answer = urllib3.request("POST", f"{server}/check", json=texts, timeout=120).json()
    assert [len(sentence["pronouns"]) for sentence in answer["sentences"]] == [1, 1, 1]
    assert answer["sentences"][2]["pronouns"][0]["finding"]["suggested"] == "Elle"
    assert ask(f"{server}/check", b"{")[0] == 415


def test_a_failing_model_and_a_huge_answer_are_errors():
    def fail(_):
        raise MemoryError("no room")

    huge = {"source_attention": np.broadcast_to(np.float32(0), (1, limits.MAX_ANSWER_VALUES + 1))}
    functions = {"serving_default": fail, "explain": lambda _: huge}
    model = Model(
        7,
        Export("", Traits(tfpronoun.load_task("en-fr"))),
        functions,
        {name: {"inputs": ONE} for name in functions},
    )
    post, url = create_app(model, "mine").test_client().post, "/v1/models/mine/versions/7:predict"
    for _ in range(2):  # The first failure leaves the merger working.
        failed = post(url, json={"inputs": ONE})
        assert (failed.status_code, failed.json) == (500, {"error": "MemoryError: no room"})
    refused = post(url, json={"signature_name": "explain", "inputs": ONE})
    assert refused.status_code == 400 and "send fewer rows" in refused.json["error"]


def test_a_port_in_use_is_bad_input(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = cli("serve", "--model", tmp_path, "--port", port)
    assert result.returncode == 2
    assert result.stderr == f"port {port} is in use; choose another, or --port 0 for any free one\n"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"port": 0}, "not a model; give an export or a job directory"),
        ({"port": 70_000}, "from 0 to 65535"),
        ({"host": ""}, "the host is empty"),
        ({"name": "a/b"}, "cannot name a model"),
    ],
)
def test_serve_refuses_bad_options(tmp_path, options, message):
    with pytest.raises(tfpronoun.InputError, match=message):
        serve(tmp_path, **options)
