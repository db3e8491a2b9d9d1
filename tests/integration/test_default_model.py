"""The built-in names and the default model, with a minute model in the hub's cache."""

import dataclasses
import json
import os
import re
import shutil

import pytest

import tfpronoun
from tests import pretrained
from tests.helpers import ROOT, cli
from tfpronoun.artifacts import names
from tfpronoun.artifacts.checkpoint_file import write_checkpoint
from tfpronoun.artifacts.exports import Export, Traits
from tfpronoun.predictors import loading
from tfpronoun.web import model as served
from tfpronoun.web.app import create_app
from tfpronoun.xlmr import releases
from tfpronoun.xlmr.pretrained import describe

BASE = "models--FacebookAI--xlm-roberta-base/snapshots/e73636d4f797dec63c3081bb6ed5c7b0bb3f2089"
LARGE = "models--FacebookAI--xlm-roberta-large/snapshots/c23d21b0620b635a76227c604d44e43a9f0ee389"
TASK = tfpronoun.load_task("en-fr")


@pytest.fixture
def cache(once, corpus, tmp_path, monkeypatch):
    """It has base. Nothing downloads, and no job is shipped."""

    def fail(*_, **__):
        raise OSError("no route")

    folder = once("pretrained", lambda folder: pretrained.write(folder, corpus))
    shutil.copytree(folder, tmp_path / "hub" / BASE)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr("huggingface_hub.hf_hub_download", fail)
    monkeypatch.setattr(names, "_SHIPPED", tmp_path / "trained")
    monkeypatch.chdir(tmp_path)
    return tmp_path / "hub"


def test_masked_lm_is_base(cache):
    shutil.copytree(cache / BASE, cache / LARGE)
    plain, base, large = (tfpronoun.load(name, task=TASK) for name in names.UNTUNED)
    assert plain.job.config == base.job.config
    assert large.job.config.model.pretrained.endswith("-large")
    os.mkdir(names.LARGE)
    assert not names.is_masked_lm(names.LARGE), "a user's own folder goes first"


def test_base_never_stands_in_for_large(cache, monkeypatch):
    monkeypatch.setenv(releases.BASE.variable, str(base := cache / BASE))
    with pytest.raises(tfpronoun.RunError, match="xlm-roberta-large could not be downloaded"):
        tfpronoun.load(names.LARGE, task=TASK)
    config = json.loads((base / "config.json").read_text())
    config |= {"num_hidden_layers": 12, "hidden_size": 768}
    (base / "config.json").write_text(json.dumps(config))
    refusal = "12 layers of width 768, so it is not FacebookAI/xlm-roberta-large"
    with pytest.raises(tfpronoun.InputError, match=refusal):
        tfpronoun.load(f"{names.LARGE}:{base}", task=TASK)
    monkeypatch.setenv(releases.LARGE.variable, str(base))
    with pytest.raises(tfpronoun.InputError, match=f"{refusal}.*TFPRONOUN_XLMR_LARGE"):
        tfpronoun.load(names.LARGE, task=TASK)


def test_large_does_not_check_without_base(cache, monkeypatch):
    shutil.move(cache / BASE.partition("/")[0], cache / LARGE.partition("/")[0])
    (cache / LARGE).with_name(releases.BASE.revision).rename(cache / LARGE)
    large = tfpronoun.load(names.LARGE, task=TASK)
    shape = large.encoder.depth, large.encoder.width
    monkeypatch.setattr(releases, "LARGE", releases.LARGE._replace(shape=shape))
    large = tfpronoun.load(names.LARGE, task=TASK)
    case = ROOT / "tests/cases/reading/folder"
    with pytest.raises(tfpronoun.RunError, match="xlm-roberta-base could not be downloaded"):
        tfpronoun.check(large, case / "en/e1.srt", case / "fr/e1.srt")


def test_the_advice_after_a_failed_download_runs_the_same_tuned_model(cache, monkeypatch):
    job = loading.find_job(names.BASE, TASK)
    data = {"pretrained": [describe(job.config.model)]}
    job = dataclasses.replace(job, folder="trained/masked-lm-fr", data=data)
    job.without_vocabularies().write()
    adjust = [[0.0] * len(TASK.classes)] * (pretrained.WIDTH + 1)
    write_checkpoint(job.checkpoint("best"), {"model/adjust": adjust}, {})
    online = tfpronoun.load("masked-lm-fr")
    shape = online.encoder.depth, online.encoder.width
    monkeypatch.setitem(releases.RELEASES, releases.BASE.name, releases.BASE._replace(shape=shape))
    shutil.move(cache / BASE, "copy")
    with pytest.raises(tfpronoun.RunError) as failure:
        tfpronoun.load("masked-lm-fr")
    monkeypatch.setenv(re.search(r"(\w+)=FOLDER", str(failure.value))[1], "copy")
    line = "It is there.", "REPLACE est là."
    assert tfpronoun.load("masked-lm-fr").predict(*line) == online.predict(*line)
    with open("copy/model.safetensors", "ab") as weights:
        weights.write(b"0")
    with pytest.raises(tfpronoun.InputError, match="other weights than these, from TFPRONOUN"):
        tfpronoun.load("masked-lm-fr")


def test_the_default_is_the_shipped_job_for_the_languages(cache):
    assert names.default_model(TASK) == (names.BASE, TASK)
    job = loading.find_job(names.BASE, own := tfpronoun.load_task("en-fr-2015"))
    job = dataclasses.replace(job, folder="trained/masked-lm-fr", task=own)
    job.without_vocabularies().write()
    adjust = [[0.0] * len(own.classes)] * (pretrained.WIDTH + 1)
    write_checkpoint(job.checkpoint("best"), {"model/adjust": adjust}, {})
    assert names.default_model(TASK) == ("masked-lm-fr", own)
    for other in (tfpronoun.load_task("fr-en"), dataclasses.replace(TASK, classes=("il", "OTHER"))):
        assert names.default_model(other) == (names.BASE, other)
    predictor = served.load_model(None).predictor
    assert predictor.task == own


def test_serve_exports_once_and_only_for_a_models_route(cache, monkeypatch):
    def export(name, task):
        exported.append((name, task))
        definitions = {"serving_default": {"inputs": {}}}
        return served.Model(1, Export("", Traits(task)), {"serving_default": None}, definitions)

    exported = []
    monkeypatch.setattr(served, "_export", export)
    client = create_app(served.load_model(None), "m").test_client()
    texts = {"source": "It is on the table.", "target": "Il est sur la table."}
    assert client.post("/check", json=texts).status_code == 200
    assert client.get("/v1/models/m").status_code == 200 and not exported
    for _ in range(2):
        assert "serving_default" in client.get("/v1/models/m/metadata").text
    assert exported == [(names.BASE, TASK)]


def test_check_imports_no_tensorflow(cache):
    case = ROOT / "tests/cases/reading/folder"
    flags = ["--source", case / "en/e1.srt", "--target", case / "fr/e1.srt"]
    task = "name: mine\nsource_language: en\ntarget_language: fr\nclasses: [il, elle, OTHER]\n"
    (cache / "task.yaml").write_text(task + "source_words: [it]\n")  # No shipped job is for it.
    settings = {"HF_HUB_CACHE": str(cache), "HF_HUB_OFFLINE": "1", "PYTHONPROFILEIMPORTTIME": "1"}
    result = cli("check", "--task", cache / "task.yaml", *flags, env=os.environ | settings)
    assert "in 1 pronoun" in result.stderr
    assert "onnxruntime" in result.stderr and "tensorflow" not in result.stderr
