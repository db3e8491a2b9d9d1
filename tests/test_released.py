"""The two promises: the interface stays, and what a release stored gives the same answers."""

import json
import pathlib
import tarfile

import numpy as np
import pytest

import tfpronoun
from tests.released import answers, compatibility, interface, make, since_0_1_0

RELEASES = ("0.1.0.tar.xz", "0.2.0.tar.xz")
MODELS = ("baseline", "dgcm", "runs/mine/scm-1", "runs/mine/ccm-1", "tuned", "ensemble.yaml")


def recorded(kind):
    """The entries of every release's record of routes or of findings."""
    paths = [make.HERE / name.replace("tar.xz", f"{kind}.json") for name in RELEASES]
    return [entry for path in paths for entry in json.loads(path.read_text(encoding="utf-8"))]


def test_every_released_name_argument_flag_and_default_is_kept():
    released = (make.HERE / "interface.txt").read_text(encoding="utf-8").splitlines()
    broken = list(compatibility.broken(released, [*interface.describe(), *since_0_1_0.describe()]))
    assert not broken, "\n".join(broken)


@pytest.mark.parametrize(
    ("released", "current", "is_kept"),
    [
        ("python f(a)", "python f(a, b=1, *, c=2)\npython g(d)", True),
        ("python f(a, *, b)", "python f(a=0, b=1)", True),
        ("python f(a)", "python g(a)", False),
        ("python f(a)", "python f(b)", False),
        ("python f(a)", "python f(a, /)", False),
        ("python f(a)", "python f(a, *, b)", False),
        ("python f(a=1)", "python f(a=2)", False),
        ("python f(a=1)", "python f(a)", False),
        ("python f(*, a=())", "python f()", False),
        ("python f(a=1, b=1)", "python f(b=1, a=1)", False),
        ("python f().a\npython f().b", "python f().a", False),
        ("python C.a", "python C.a()", False),
        ("command c", "command c\ncommand c --a\ncommand d\ncommand d --b required", True),
        ("command c --a required", "command c --a default=1", True),
        ("command c --a choices=('x', 'y')", "command c --a choices=('x', 'y', 'z')", True),
        ("command c --a choices=('x', 'y')", "command c --a choices=('x',)", False),
        ("command c --a", "command c --a choices=('x',)", False),
        ("command c --a", "command c --b", False),
        ("command c --a", "command c --a required", False),
        ("command c", "command c\ncommand c --a required", False),
        ("command c --a default=0.9 type=float", "command c --a default=0.8 type=float", False),
        ("command c --a nargs=+ repeatable", "command c --a nargs=+", False),
        ("command c --a nargs=+", "command c --a", False),
        ("config cpu a.b 1", "config cpu a.b 1\nconfig cpu a.c 2", True),
        ("config cpu a.b 1", "config cpu a.b 2", False),
        ("task en-fr", "task en-de", False),
    ],
)
def test_additions_keep_the_promise_and_nothing_else_does(released, current, is_kept):
    assert is_kept != any(compatibility.broken(released.splitlines(), current.splitlines()))


@pytest.mark.parametrize("entry", recorded("findings"), ids=lambda entry: [*entry["files"]][-1])
def test_a_released_finding_stays_accepted(entry, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert answers.left_after_accepting(entry["files"], entry["ids"]).isdisjoint(entry["ids"])


@pytest.fixture(params=RELEASES)
def release(request, tmp_path, monkeypatch):
    with tarfile.open(make.HERE / request.param) as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("release", RELEASES[:1], indirect=True)
def test_every_released_route_and_signature_answers_in_its_form(release):
    lost = []
    with answers.serving("dgcm") as server:
        for route in recorded("routes"):
            now = answers.answer(server, route["method"], route["path"], route["body"])
            lost += [f"{route['path']}: {fact}" for fact in route["answer"] if fact not in now]
    assert not lost, "\n".join(lost)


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
def test_the_formats_since_0_2_0_give_their_answers(release):
    assert_same_answers("sampled")
    assert_same_answers("low-rank")
    expected = json.loads(pathlib.Path("answers.json").read_text())
    scores = make.scores(tfpronoun.load("translation"))
    np.testing.assert_allclose(scores, expected["translation"], rtol=1e-3)
    np.testing.assert_allclose(make.outputs("layers.keras"), expected["layers.keras"], atol=1e-4)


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


def test_a_released_tuned_job_resumes(release, caplog):
    caplog.set_level("INFO", "absl")
    manifest = pathlib.Path("tuned/job.json")  # As stored, it names the folder by its full path.
    folder = json.dumps(str(pathlib.Path("pretrained").resolve()))
    manifest.write_text(manifest.read_text().replace(': "pretrained"', f": {folder}"))
    settings = [*make.TUNING, "train.max_steps=4"]
    outcome = tfpronoun.train(config="masked-lm", settings=settings, job_dir="tuned", **make.DATA)
    assert outcome.steps == 4 and "resuming after step 3" in caplog.text


def test_a_released_experiment_gives_its_tables(release):
    stored = pathlib.Path("runs/tables.md").read_text(encoding="utf-8")
    assert tfpronoun.run_experiment(plan="plan.yaml", data=".", output="runs") == stored
