"""A corpus that only a context model can solve."""

import re
import shutil

import pytest

import tfpronoun
from tests.helpers import cli, loaded
from tfpronoun.data.taskfile import read_task_file, with_context
from tfpronoun.workflows.demo.corpus import needs_context


def context_accuracy(job, corpus):
    rows = [row for row in with_context(read_task_file(corpus.test)) if needs_context(row[0])]
    answers = loaded(job).predict_batch([example for _, example in rows])
    hits = [
        choice.label == gold
        for (line, _), choices in zip(rows, answers, strict=True)
        for choice, gold in zip(choices, line.classes, strict=True)
    ]
    return sum(hits) / len(hits)


@pytest.mark.slow
def test_the_demo_shows_the_baseline_at_chance_and_dgcm_right_with_no_noise(tmp_path):
    result = cli("demo", "--output", tmp_path, cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    report, log = result.stdout, result.stderr
    scores = dict(re.findall(r"^(baseline|dgcm) +([0-9.]+)%", report, re.MULTILINE))
    assert 45 <= float(scores["baseline"]) <= 55
    assert float(scores["dgcm"]) > 95
    assert "SYNTHETIC" in report
    assert "baseline WRONG" in report
    assert "tfpronoun prepare" in report
    assert log.startswith("== training baseline")
    assert not re.search(r"\.cc|cuda|oneDNN|WARNING|\r", log)


@pytest.mark.parametrize(
    "variant", ["dgcm", *(pytest.param(name, marks=pytest.mark.slow) for name in ("scm", "ccm"))]
)
def test_each_context_variant_solves_it(variant, trained, corpus):
    assert context_accuracy(trained(variant), corpus) > 0.95


@pytest.mark.slow
def test_a_moved_job_without_its_caches_predicts_the_same(trained, corpus, tmp_path):
    moved = tmp_path / "moved ß"
    shutil.copytree(trained("dgcm"), moved, ignore=shutil.ignore_patterns("shards", "tensorboard"))
    result = cli("predict", "--model", moved, "--input", corpus.test)
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout == trained("dgcm").with_name("dgcm-predictions.tsv").read_text("utf-8")


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("checkpoints/best.npz", lambda data: data[: len(data) // 2], "best.npz: cut off"),
        ("vocabulary/target", lambda data: data[:100], "target: the vocabulary is damaged"),
        ("job.json", lambda data: data[:40], r"job.json:\d+: damaged"),
        ("job.json", lambda data: data.replace(b": 3,", b": 9,", 1), "version 9 is newer"),
    ],
)
def test_a_damaged_job_is_named(trained, tmp_path, name, damage, message):
    path = shutil.copytree(trained("dgcm"), tmp_path / "job") / name
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(tfpronoun.InputError, match=message):
        tfpronoun.load(tmp_path / "job")
