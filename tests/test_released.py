"""The two promises: the interface stays, and what a release stored gives the same answers."""

import json
import pathlib
import re
import tarfile

import numpy as np
import pytest

import tfpronoun
from tests.helpers import ROOT
from tests.released import interface, make
from tfpronoun.process import extras

RELEASES = ("0.1.0.tar.xz",)
MODELS = ("baseline", "dgcm", "runs/mine/scm-1", "runs/mine/ccm-1", "tuned", "ensemble.yaml")


def test_the_interface_is_the_pinned_one():
    """A line may be added to the file, and a parameter with a default. Nothing may be taken out."""
    assert interface.describe() == (make.HERE / "interface.txt").read_text().splitlines()


def test_the_manual_has_every_public_name_flag_and_key():
    pages = {path.name: path.read_text(encoding="utf-8") for path in (ROOT / "docs").glob("*.md")}
    assert [name for name in tfpronoun.__all__ if f"`{name}" not in pages["python.md"]] == []
    facts = (line.split() for line in interface.describe() if not line.startswith("python"))
    names = {words[:3][-1].rpartition(".")[2] for words in facts}
    code = " ".join(re.findall(r"`+([^`]+)`+", "".join(pages.values())))
    assert names - set(re.findall(r"[\w-]+", code)) == set()


@pytest.fixture(params=RELEASES)
def release(request, tmp_path, monkeypatch):
    with tarfile.open(make.HERE / request.param) as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)


def assert_same_answers(name):
    model = tfpronoun.load(name)
    expected = json.loads(pathlib.Path("answers.json").read_text())[name]
    found = np.concatenate(make.answers(model))
    np.testing.assert_allclose(found, np.concatenate(expected), atol=2e-3)
    return model


@pytest.mark.parametrize("name", MODELS)
def test_a_released_model_gives_its_answers(release, name):
    if name == "tuned" and not extras.is_installed("keras_hub"):
        pytest.skip("needs the extra masked-lm")
    assert_same_answers(name)


def test_a_released_export_with_its_teachers_file_and_accepted_findings(release):
    model = assert_same_answers("export")
    # A file that is not read as this model's own would be refused, or grow.
    assert tfpronoun.teach(model, model, "train.tsv", "taught.jsonl", lines=5) == 5
    assert tfpronoun.check(model, "text.en", "text.fr", threshold=1e-6).findings
    options = {"threshold": 1e-6, "accepted": "accepted.jsonl"}
    assert not tfpronoun.check(model, "text.en", "text.fr", **options).findings


def test_a_released_job_resumes_with_its_config_and_task(release, caplog):
    caplog.set_level("INFO", "absl")
    settings = [*make.JOBS["baseline"], "train.max_steps=31"]
    outcome = tfpronoun.train(
        config="config.yaml", settings=settings, job_dir="baseline", **make.DATA
    )
    assert outcome.steps == 31 and "resuming after step 30" in caplog.text


def test_a_released_experiment_gives_its_tables(release):
    stored = pathlib.Path("runs/tables.md").read_text(encoding="utf-8")
    assert tfpronoun.run_experiment(plan="plan.yaml", data=".", output="runs") == stored
