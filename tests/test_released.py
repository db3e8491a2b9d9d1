"""What a release stored still opens, and gives the same answers."""

import json
import pathlib
import re
import tarfile

import numpy as np
import pytest

import tfpronoun
from tests.released import findings, make

RELEASES = ("0.1.0.tar.xz", "0.2.0.tar.xz", "0.3.0.tar.xz")
MODELS = ["baseline", "dgcm", "tuned"]
MODELS += [
    pytest.param(name, marks=pytest.mark.slow)
    for name in ("runs/mine/scm-1", "runs/mine/ccm-1", "ensemble.yaml")
]
FINDING_IDS = json.loads((make.HERE / "finding-ids-1.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("entry", FINDING_IDS, ids=lambda entry: [*entry["files"]][-1])
def test_a_released_findings_id_alone_keeps_it_accepted(entry, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = (f'{{"id": "{one}"}}\n' for one in entry["ids"].values())
    pathlib.Path("accepted").write_text("".join(lines))
    assert findings.reported(entry["files"], accepted="accepted").keys().isdisjoint(entry["ids"])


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
    assert_same_answers(name)


@pytest.mark.parametrize("release", RELEASES[1:], indirect=True)
@pytest.mark.slow
def test_the_formats_since_0_2_0_give_their_answers(release):
    assert_same_answers("sampled")
    assert_same_answers("low-rank")
    expected = json.loads(pathlib.Path("answers.json").read_text())
    scores = make.scores(tfpronoun.load("translation"))
    np.testing.assert_allclose(scores, expected["translation"], rtol=1e-3)
    np.testing.assert_allclose(make.outputs("layers.keras"), expected["layers.keras"], atol=1e-4)


@pytest.mark.parametrize("release", RELEASES[2:], indirect=True)
def test_the_formats_since_0_3_0_give_their_answers(release):
    import keras

    weights = assert_same_answers("head").model.get_weights()
    assert all(map(np.array_equal, keras.saving.load_model("head.keras").get_weights(), weights))
    expected = json.loads(pathlib.Path("answers.json").read_text())["judge"]
    np.testing.assert_allclose(make.confidences("low-rank"), expected, atol=1e-4)


def test_a_released_export_with_its_teachers_file_and_accepted_findings(release):
    model = assert_same_answers("export")
    # A file that is not read as this model's own would be refused, or grow.
    assert tfpronoun.teach(model, model, "train.tsv", "taught.jsonl", lines=5) == 5
    assert tfpronoun.check(model, "text.en", "text.fr", threshold=1e-6).findings
    options = {"threshold": 1e-6, "accepted": "accepted.jsonl"}
    assert not tfpronoun.check(model, "text.en", "text.fr", **options).findings


@pytest.mark.slow
def test_a_released_job_resumes_with_its_config_and_task(release, caplog):
    caplog.set_level("INFO", "absl")
    settings = [*make.JOBS["baseline"], "train.max_steps=31"]
    outcome = tfpronoun.train(
        config="config.yaml", settings=settings, job_dir="baseline", **make.DATA
    )
    assert outcome.steps == 31 and "resuming after step 30" in caplog.text


@pytest.mark.parametrize("release", RELEASES[:2], indirect=True)
@pytest.mark.slow
def test_a_released_tuned_job_resumes_with_the_flags_that_it_is_told(release, caplog):
    caplog.set_level("INFO", "absl")
    manifest = pathlib.Path("tuned/job.json")  # As stored, it names the folder by its full path.
    folder = json.dumps(str(pathlib.Path("pretrained").resolve()))
    manifest.write_text(manifest.read_text().replace(': "pretrained"', f": {folder}"))
    options = {"config": "masked-lm", "job_dir": "tuned", **make.DATA}
    settings = [*make.TUNING, "train.max_steps=4"]
    with pytest.raises(tfpronoun.InputError) as refusal:  # The built-in config has changed since.
        tfpronoun.train(settings=settings, **options)
    settings += re.findall(r"--set ([^\s,]+)", refusal.value.cause)
    outcome = tfpronoun.train(settings=settings, **options)
    assert outcome.steps == 4 and "resuming after step 3" in caplog.text


def test_a_released_experiment_gives_its_tables(release):
    stored = pathlib.Path("runs/tables.md").read_text(encoding="utf-8")
    assert tfpronoun.run_experiment(plan="plan.yaml", data=".", output="runs") == stored
