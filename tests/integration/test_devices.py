"""What a run does with a GPU and without one. No test here uses a real card."""

import ctypes
import dataclasses
import json
import types

import pytest
import tensorflow as tf

import tfpronoun
from tests import runs
from tfpronoun.artifacts.config_file import load_config
from tfpronoun.core.errors import RunError
from tfpronoun.core.io import storage
from tfpronoun.core.process import devices, extras
from trainer import cluster, jobdir
from trainer.corpus import Corpus


def see_gpus(monkeypatch, count):
    details = {"device_name": "NVIDIA L4", "compute_capability": (8, 9)}
    monkeypatch.setattr(tf.config, "get_visible_devices", lambda _: [object()] * count)
    monkeypatch.setattr(tf.config.experimental, "get_device_details", lambda _: details)


@pytest.mark.parametrize(
    ("count", "error", "message"),
    [(0, RunError, "require_gpu is set, but no GPU"), (1, tfpronoun.InputError, "missing.tsv")],
)
def test_a_required_gpu_is_looked_for_before_the_data(monkeypatch, tmp_path, count, error, message):
    see_gpus(monkeypatch, count)
    missing = str(tmp_path / "missing.tsv")
    with pytest.raises(error, match=message):
        runs.train(
            types.SimpleNamespace(train=missing, dev=missing), tmp_path / "job", require_gpu=True
        )
    assert not (tmp_path / "job").exists()


def test_a_run_may_go_on_with_another_require_gpu(corpus, tmp_path):
    task, folder = tfpronoun.load_task("en-fr"), str(tmp_path)
    corpora = {"train": Corpus(task, [corpus.test]), "dev": Corpus(task, [corpus.dev])}

    def plan(*settings):
        return jobdir.plan(folder, task, load_config("tiny", settings), corpora, None)

    stored = dict.fromkeys(("source", "target"), b"words")
    dataclasses.replace(plan("train.require_gpu=true"), vocabularies=stored).write()
    storage.write_bytes(plan().checkpoint("last"), b"", own="job")
    assert plan("train.require_gpu=false").vocabularies == stored
    with pytest.raises(tfpronoun.InputError, match="holds another run"):
        plan("train.seed=2")


def test_the_cause_of_a_missing_gpu_is_named(monkeypatch):
    def no_driver(_):
        raise OSError

    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "-1")
    assert "CUDA_VISIBLE_DEVICES='-1' hides" in devices.why_no_gpu()
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES")
    monkeypatch.setattr(ctypes, "CDLL", no_driver)
    assert "driver" in devices.why_no_gpu()
    monkeypatch.setattr(ctypes, "CDLL", lambda _: None)
    monkeypatch.setattr(extras, "is_installed", lambda _: False)
    assert "pip install" in devices.why_no_gpu()
    monkeypatch.setattr(extras, "is_installed", lambda _: True)
    assert "nvidia-smi" in devices.why_no_gpu()


@pytest.mark.parametrize(
    ("count", "way", "said"),
    [(0, "RING", "the CPU: no GPU is visible"), (1, "NCCL", "GPU:0 (NVIDIA L4, capability 8.9)")],
)
def test_workers_name_their_devices_and_use_nccl_on_gpus(monkeypatch, caplog, count, way, said):
    see_gpus(monkeypatch, count)
    tasks = {"cluster": {"worker": ["127.0.0.1:1"] * 2}, "task": {"type": "worker", "index": 0}}
    monkeypatch.setenv("TF_CONFIG", json.dumps(tasks))
    monkeypatch.setattr(  # Nothing is connected to.
        tf.distribute,
        "MultiWorkerMirroredStrategy",
        lambda _, options: types.SimpleNamespace(options=options, num_replicas_in_sync=2),
    )
    with caplog.at_level("INFO", "absl"):
        assert cluster._choose_strategy().options.implementation.name == way
    assert f"computing on {said}" in caplog.messages
