"""The pretrained model's download, from a stand-in for the hub on this machine."""

import hashlib
import http.server
import os
import subprocess
import sys
import threading
import types

import pytest

from tfpronoun.core.config import MaskedModelConfig
from tfpronoun.core.errors import InputError
from tfpronoun.xlmr import pretrained

NAME, PINNED = "FacebookAI/xlm-roberta-base", "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089"
CONFIG = MaskedModelConfig(variant="masked-lm", pretrained=NAME, tuned_layers=0)
FILES = dict.fromkeys(pretrained.FILES, b"0" * 5000) | {
    "config.json": b'{"model_type": "xlm-roberta"}'
}
COMMAND = f"""
from tfpronoun.core.config import MaskedModelConfig
from tfpronoun.xlmr import pretrained
from tfpronoun.core.process import command

command.run("find", None, lambda parser: None, lambda flags: print(pretrained.find({CONFIG!r})))
"""


class Hub(http.server.BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.paths.add(self.path)
        self.body = FILES.get(self.path.rpartition("/")[2], b"")
        self.send_response(200 if self.body else 404)
        self.send_header("X-Repo-Commit", PINNED)
        self.send_header("ETag", hashlib.sha1(self.path.encode()).hexdigest())
        self.send_header("Content-Length", str(len(self.body)))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(self.body)


def test_the_pinned_revision_is_downloaded_once_with_a_bar(tmp_path):
    with http.server.HTTPServer(("127.0.0.1", 0), Hub) as server:
        server.paths = set()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        environment = {k: v for k, v in os.environ.items() if not k.startswith("HF_")} | {
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "HF_HOME": str(tmp_path),
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "TQDM_POSITION": "-1",  # The bar is drawn as on a terminal.
        }
        options = {"env": environment, "capture_output": True, "text": True, "timeout": 120}
        first, second = (subprocess.run([sys.executable, "-c", COMMAND], **options) for _ in "12")
        server.shutdown()
    assert server.paths == {f"/{NAME}/resolve/{PINNED}/{file}" for file in FILES}
    notice, *bar = filter(None, first.stderr.replace("\x1b[A", "").splitlines())
    assert f"downloading {NAME} (1.1 GB)" in notice
    assert any("model.safetensors: " in line for line in bar)
    assert first.stdout.strip().endswith(PINNED)
    assert (second.stdout, second.stderr) == (first.stdout, "")


def test_an_earlier_cache_and_a_job_tuned_on_it_keep_their_weights(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.hf_hub_download", None)
    cache = tmp_path / "models--FacebookAI--xlm-roberta-base"

    def store(revision):
        (folder := cache / "snapshots" / revision).mkdir(parents=True)
        for name, content in (FILES | {pretrained.WEIGHTS: revision.encode()}).items():
            (folder / name).write_bytes(content)
        return str(folder)

    earlier = store("a" * 40)
    (cache / "refs").mkdir()
    (cache / "refs" / "main").write_text("a" * 40)
    assert pretrained.find(CONFIG) == earlier
    job = types.SimpleNamespace(data={"pretrained": [pretrained.describe(CONFIG)]}, folder="job")
    pinned = store(PINNED)
    assert (pretrained.find(CONFIG), pretrained.find_for(job, CONFIG)) == (pinned, earlier)
    (cache / "refs" / "main").unlink()
    with pytest.raises(InputError, match="tuned on other weights"):
        pretrained.find_for(job, CONFIG)
