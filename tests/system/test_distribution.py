"""The real strategies, on logical devices and on worker processes, equal one device."""

import signal
import types

import numpy as np
import pytest

from tests import runs
from tfpronoun.core.errors import InputError, RunError, TemporaryError
from tfpronoun.workflows.demo.corpus import CorpusPaths

# 33 lines in batches of 16: every third batch has one row, and leaves a replica with none.
RUN = {"batch_size": 16, "max_steps": 12, "dropout": 0, "optimizer": "adadelta"}
RUN |= {"learning_rate": 1, "warmup_steps": 0, "clip_norm": 0.5, "variant": "baseline"}
RUN |= {"final_weights": "{'*': 1}", "final_share": 0.25, "save_every": 3}
RUN |= {"allow_overlap": True, "head": 6}
TOLERANCE = 2e-5

TWO_DEVICES = """
import sys
from tfpronoun.core.process import runtime
runtime.start_tensorflow()
import tensorflow as tf
cpu, = tf.config.list_physical_devices("CPU")
tf.config.set_logical_device_configuration(cpu, [tf.config.LogicalDeviceConfiguration()] * 2)
"""
TRAIN = """
from tfpronoun.cli.main import main
main(["train", *sys.argv[1:]])
"""
# The same row on both replicas: each prints its own loss.
REPLICA_LOSSES = """
import numpy as np
from tfpronoun.artifacts.config_file import load_config
from tfpronoun.recurrent.model import Model
from trainer import batches, progress, step
strategy = tf.distribute.MirroredStrategy(["CPU:0", "CPU:1"])
settings = ["model.variant=baseline", "train.dropout=0.5", "train.learning_rate=0"]
config = load_config("tiny", settings)
with strategy.scope():
    train = step.TrainStep(Model(config.model, 30, 30, 2), config.train, strategy)
row = batches.Row(*[np.array([9, 8, 7, 1])] * 3, 2)
for rows, at in ((1, 0), (1, 0), (2, 0), (1, 1)):
    print(train(batches.to_batch([row] * rows), progress.Progress(step=at)).loss, file=sys.stderr)
"""


@pytest.fixture(scope="module")
def small(once, corpus):
    def cut(folder):
        with open(corpus.train, encoding="utf-8") as lines:
            (folder / "train.tsv").write_text("".join(lines.readlines()[:33]), encoding="utf-8")

    path = str(once("small", cut) / "train.tsv")
    return CorpusPaths(path, path, path)


@pytest.fixture(scope="module")
def one_device(once, small):
    return once("one-device", lambda job: runs.train(small, job, **RUN))


def test_the_reference_run_learns_and_has_a_batch_of_one_row(one_device):
    assert runs.progress(one_device)["position"] == [3, 0, 3]
    for name in ("model/output_bias", "model/head/logits/bias"):
        assert np.abs(runs.arrays(one_device)[name]).max() > 100 * TOLERANCE


def test_two_devices_that_each_accumulate_in_lanes(small, one_device, tmp_path):
    flags = runs.flags(small, tmp_path, **RUN, accumulate=3, lanes=2)
    with runs.started(flags, ("-c", TWO_DEVICES + TRAIN)) as process:
        status, log = runs.finish(process)
    assert status == 0, log
    assert "MirroredStrategy: /device:CPU:0, /device:CPU:1" in log
    runs.assert_same_weights(tmp_path, one_device, TOLERANCE)


@pytest.mark.slow
def test_two_workers_and_only_the_chief_writes(small, one_device, tmp_path):
    job, logs = tmp_path / "job", tmp_path / "worker-logs"
    flags = runs.flags(small, job, **RUN)
    with runs.two_workers(flags, ["--tensorboard-dir", str(logs)]) as workers:
        for status, log in map(runs.finish, workers):
            assert status == 0, log
            assert "MultiWorkerMirroredStrategy: 2 replicas, summed by RING" in log
            assert "computing on the CPU: no GPU is visible" in log
    runs.assert_same_weights(job, one_device, TOLERANCE)
    assert not logs.exists()


@pytest.mark.slow
def test_replicas_and_steps_draw_their_own_dropout_masks():
    with runs.started([], ("-c", TWO_DEVICES + REPLICA_LOSSES)) as process:
        status, log = runs.finish(process)
    assert status == 0, log
    first, again, both, next_step = map(float, log.split()[-4:])
    assert first == again
    assert both - first != pytest.approx(first, rel=1e-3)
    assert next_step != pytest.approx(first, rel=1e-3)


@pytest.mark.slow
def test_a_killed_worker_and_a_preempted_one(small, tmp_path, monkeypatch):
    keys = {"max_steps": 10**6, "save_every": 5, "log_every": 1, "allow_overlap": True}
    flags = runs.flags(small, tmp_path, **keys, variant="baseline")
    monkeypatch.setenv("CLOUD_ML_JOB_ID", "1")  # As on Vertex AI, which retries 6 and 134.
    with runs.two_workers(flags) as (chief, worker):
        runs.wait_for(chief, "step 12: loss")
        worker.kill()
        status, log = runs.finish(chief)
    assert status in (6, -signal.SIGABRT), log
    saved = runs.progress(tmp_path)["step"]
    assert saved >= 10

    with runs.two_workers(flags) as (chief, worker):
        runs.wait_for(chief, f"resuming after step {saved}")
        runs.wait_for(chief, f"step {saved + 1}: loss")
        worker.terminate()  # The chief gets no signal, and must save all the same.
        results = [runs.finish(process) for process in (worker, chief)]
    assert [status for status, _ in results] == [6, 6], results
    assert f"stopped at step {runs.progress(tmp_path)['step']};" in results[1][1]


@pytest.mark.parametrize(
    ("error", "kind"),
    [(TemporaryError("no bucket"), TemporaryError), (InputError("bad"), RunError)],
)
def test_a_worker_asks_for_a_retry_only_if_the_chiefs_failure_may_pass(error, kind):
    from trainer.cluster import Cluster

    sent = []
    chief = types.SimpleNamespace(maximum=lambda *values: sent.extend(values))
    worker = types.SimpleNamespace(maximum=lambda *values: list(map(max, values, sent)))
    with pytest.raises(type(error)), Cluster.chief_first(chief):
        raise error
    with pytest.raises(RunError, match="the chief failed") as raised, Cluster.chief_first(worker):
        pass
    assert raised.type is kind
