"""A server that only an ensemble's file names hears nothing."""

import dataclasses
import http.server
import json
import pathlib
import threading

import pytest

import tfpronoun
from tfpronoun import InputError

TASK = tfpronoun.load_task("en-fr")
METADATA = json.dumps({"format_version": 1, "task": dataclasses.asdict(TASK)})


class Handler(http.server.BaseHTTPRequestHandler):
    """Answers `elle` for one placeholder in each row, as TensorFlow Serving would."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        self.server.heard.append(body)
        rows = len(json.loads(body)["inputs"].get("source", ()))
        shares = [0.9 if name == "elle" else 0.1 / (len(TASK.classes) - 1) for name in TASK.classes]
        row = {"classes": ["elle"], "probabilities": [shares], "status": "ok"}
        outputs = {key: [value] * rows for key, value in row.items()}
        answer = json.dumps({"outputs": outputs if rows else {"json": [METADATA]}}).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(answer)))
        self.end_headers()
        self.wfile.write(answer)


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.heard, server.url = [], f"http://127.0.0.1:{server.server_port}"
        (tmp_path / "inner.yaml").write_text(f"aim: none\nmodels: [{server.url}]\n")
        (tmp_path / "outer.yaml").write_text("aim: none\nmodels: [inner.yaml]\n")
        (tmp_path / "dev.tsv").write_text(
            "elle\telle\tIt is secret .\tREPLACE_0 est secrète .\t\td\n"
        )
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("file", ["inner.yaml", "outer.yaml"])
def test_it_gets_no_request_until_the_user_names_it(server, file):
    for models in ([file], [f"{server.url}/v1/models/other", file]):
        for use in (tfpronoun.load, lambda m: tfpronoun.calibrate(m, "dev.tsv", "new.yaml")):
            with pytest.raises(InputError, match=f"inner.yaml:2: .* add --model {server.url}$"):
                use(models)
    assert server.heard == []
    (choice,) = tfpronoun.load([file, server.url + "/"]).predict("It is secret.", "REPLACE est là.")
    assert choice.probabilities["elle"] == pytest.approx(0.9)
    assert sum("secret" in body for body in server.heard) == 1  # It is one member, not two.


def test_calibrate_does_not_pass_the_trust_on(server):
    assert tfpronoun.calibrate(["outer.yaml", server.url], "dev.tsv", "a.yaml").weights == (1,)
    tfpronoun.calibrate(server.url, "dev.tsv", "b.yaml")
    for file in ("a.yaml", "b.yaml"):
        server.heard.clear()
        with pytest.raises(InputError, match="names a server"):
            tfpronoun.load(file)
        assert server.heard == []
        assert tfpronoun.load([file, server.url]).task == TASK


def test_a_task_is_not_fetched(server):
    pathlib.Path("task.yaml").write_text(f"models: [masked-lm]\ntask: {server.url}/en-fr.yaml\n")
    with pytest.raises(InputError, match=r"task.yaml:2: task must be"):
        tfpronoun.load("task.yaml")
    assert server.heard == []
