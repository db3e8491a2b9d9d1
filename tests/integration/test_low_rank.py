"""Tuning `masked-lm` with `model.rank`, and packing such a job."""

import shutil

import numpy as np
import pytest
from safetensors import numpy as safetensors

import tfpronoun
from benchmarks import pack_model
from tests import pretrained, runs
from tfpronoun.artifacts.job import Job
from tfpronoun.predictors.families import family_of
from tfpronoun.predictors.local import JobPredictor
from trainer.parent import start_from

TASK = tfpronoun.load_task("en-fr")
EXAMPLE = tfpronoun.Example("It stays.", "Mais REPLACE reste.", "The spoon.", "La cuillère.")
MATRICES = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "output": "attention.output.dense",
    "expand": "intermediate.dense",
    "contract": "output.dense",
}


@pytest.fixture(scope="module")
def folder(once, corpus):
    return once("pretrained", lambda folder: pretrained.write(folder, corpus))


@pytest.fixture(scope="module")
def job(once, corpus, folder):
    keys = ["model.tuned_layers=1", "model.rank=2", "model.context_sentences=1"]
    keys += [f"model.pretrained={folder}", "search.aim=none"]
    keys += runs.settings(max_steps=5, learning_rate=0.05, warmup_steps=0, batch_size=4)
    files = {"train": [corpus.dev], "dev": [corpus.test]}
    return once(
        "low-rank",
        lambda to: tfpronoun.train(
            config="masked-lm", task=TASK, settings=keys, job_dir=to, **files
        ),
    )


@pytest.fixture
def packed(job, folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(folder, "base")
    pack_model.pack(str(job), "packed", "base")
    return tmp_path / "packed"


def test_a_packed_job_starts_another_that_answers_as_the_numpy_twin(job, packed, monkeypatch):
    common = 20
    monkeypatch.setattr("tfpronoun.xlmr.model.COMMON_PIECES", common)
    stored = runs.arrays(packed, "best")
    names = {f"model/layer.1.{name}.{half}" for name in MATRICES for half in ("down", "up")}
    assert stored.keys() == {"model/adjust", *names}
    assert all(x.any() and x.dtype == np.float16 for x in stored.values())
    child = Job.open(job)
    pipeline = family_of(child.config).pipeline(child, child.config.search)
    start_from(Job.open(packed), pipeline.model, child.task.classes)
    pipeline.model.adjust.assign(0 * stored["model/adjust"])
    (found,) = JobPredictor(child, pipeline).log_probabilities([EXAMPLE])

    merged = safetensors.load_file("base/model.safetensors")
    for ours, theirs in MATRICES.items():
        up, down = (stored[f"model/layer.1.{ours}.{x}"].astype("f") for x in ("up", "down"))
        merged[f"roberta.encoder.layer.1.{theirs}.weight"] += up @ down
    twin = shutil.copytree(packed.parent / "base", packed.parent / "twin")
    safetensors.save_file(merged, twin / "model.safetensors")
    (pieces,) = pretrained.fill_masks(twin, "The spoon. It stays.", "La cuillère. Mais", "reste.")
    expected = np.zeros(len(TASK.classes))
    for number, (piece, share) in enumerate(pieces.items(), 4):
        word = piece.removeprefix("▁")
        name = TASK.class_of(word) or TASK.class_of(word + "'")
        if name or number < common:
            expected[TASK.classes.index(name if name and word != piece else "OTHER")] += share
    expected[-1] += 1 - sum(pieces.values())  # The model's first four ids.
    expected[-1] /= 3
    np.testing.assert_allclose(np.exp(found[0]), expected / expected.sum(), rtol=5e-3)


def test_a_packed_job_holds_no_vocabulary_and_no_path(folder, packed):
    assert {path.name for path in packed.rglob("*.*")} == {"job.json", "best.npz"}
    assert not (packed / "vocabulary").exists()
    assert str(folder.parent) not in (packed / "job.json").read_text(encoding="utf-8")


def test_a_packed_job_refuses_another_vocabulary(packed):
    with open("base/sentencepiece.bpe.model", "ab") as stream:
        stream.write(b"\0")
    with pytest.raises(tfpronoun.InputError, match="tuned with another vocabulary"):
        tfpronoun.load(packed)


def test_a_job_is_not_packed_with_a_path_nor_too_large_nor_over_itself(job, tmp_path, monkeypatch):
    with pytest.raises(tfpronoun.InputError, match="a folder of this machine"):
        pack_model.pack(str(job), str(tmp_path))
    with pytest.raises(tfpronoun.InputError, match="pack into another folder"):
        pack_model.pack(str(job), str(job))
    monkeypatch.setattr(pack_model, "MOST_BYTES", 100)
    with pytest.raises(tfpronoun.InputError, match=r"a low model\.rank"):
        pack_model.pack(str(job), str(tmp_path))
    assert not any(tmp_path.iterdir())
