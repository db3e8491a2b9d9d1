"""Resumed equals uninterrupted, with dropout, a teacher and final weights."""

import resource
import shutil
import signal

import numpy as np
import pytest
from tensorboard.backend.event_processing.plugin_event_accumulator import EventAccumulator
from tensorboard.util.tensor_util import make_ndarray

import tfpronoun
from tests import runs
from tests.helpers import cli
from tfpronoun.artifacts import teacher_scores
from tfpronoun.data.taskfile import read_task_file, with_context

# 188 steps make an epoch. The run crosses into a second one, and from step 195 into a third, of
# the final lines.
RUN = {"max_steps": 240, "save_every": 70, "validate_every": 140, "log_every": 10}
RUN |= {"decay_share": 0.5, "lanes": 2, "variant": "baseline"}
RUN |= {"final_weights": "{'*-context': 1}", "final_share": 0.19}


@pytest.fixture(scope="module")
def run(once, corpus):
    def teach(folder):
        task = tfpronoun.load_task("en-fr")
        examples = [example for _, example in with_context(read_task_file(corpus.train))][:500]
        unsure = {teacher_scores.key(e): np.full((e.placeholders, 8), 1 / 8) for e in examples}
        taught = {key: rows for key, rows in unsure.items() if len(rows)}
        teacher_scores.TeacherScores(task.classes, taught).write(folder / "taught.jsonl")

    return RUN | {"teacher": once("taught", teach) / "taught.jsonl"}


@pytest.fixture(scope="module")
def uninterrupted(once, corpus, run):
    return once("uninterrupted", lambda job: runs.train(corpus, job, **run))


def curve(job, tag):
    events = EventAccumulator(str(job / "tensorboard"), {"tensors": 0}, {"scalars": 0}).Reload()
    return [(e.step, float(make_ndarray(e.tensor_proto))) for e in events.Tensors(tag)]


def assert_same_run(job, expected):
    runs.assert_same_weights(job, expected)
    runs.assert_same_weights(job, expected, which="best")
    assert runs.progress(job) | {"minutes": 0} == runs.progress(expected) | {"minutes": 0}
    assert [step for step, _ in curve(job, "train/loss")] == list(range(10, 241, 10))
    for tag in ("train/loss", "train/learning_rate", "dev/macro_recall"):
        assert curve(job, tag) == curve(expected, tag)


@pytest.mark.slow
def test_sigterm_and_ctrl_c_save_and_the_run_ends_the_same(corpus, run, uninterrupted, tmp_path):
    flags, minutes = runs.flags(corpus, tmp_path, **run), 0
    for number, after in ((signal.SIGTERM, 20), (signal.SIGINT, 200)):
        with runs.started(flags) as process:
            runs.wait_for(process, f"step {after}: loss")
            process.send_signal(number)
            status, log = runs.finish(process)
        assert status == 128 + number
        assert "Traceback" not in log
        saved = runs.progress(tmp_path)
        assert saved["step"] >= after
        assert saved["minutes"] > minutes
        minutes = saved["minutes"]
    shutil.rmtree(tmp_path / "shards")  # They are only a cache.
    runs.train(corpus, tmp_path, **run)
    assert_same_run(tmp_path, uninterrupted)


@pytest.mark.slow
def test_sigkill_a_rival_and_a_full_disk_lose_nothing(corpus, run, uninterrupted, tmp_path):
    flags = runs.flags(corpus, tmp_path, **run)
    with runs.started(flags) as process:
        runs.wait_for(process, "step 90: loss")
        process.send_signal(signal.SIGSTOP)
        rival = cli("train", *flags)
        assert rival.returncode == 2
        assert "another trainer is running" in rival.stderr
    last = tmp_path / "checkpoints" / "last.npz"
    before = last.read_bytes()

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) // 2,) * 2)

    full = cli("train", *flags, preexec_fn=fill_the_disk)
    assert full.returncode == 3
    assert "last.npz: cannot be written" in full.stderr
    assert last.read_bytes() == before

    (last.parent / ".last.npz.0123abcd.partial").write_bytes(b"what a kill in mid-save leaves")
    runs.train(corpus, tmp_path, **run)
    assert_same_run(tmp_path, uninterrupted)
    assert sorted(path.name for path in last.parent.iterdir()) == ["best.npz", "last.npz"]


@pytest.mark.slow
def test_a_finished_run_stays_and_a_raised_limit_goes_on(corpus, run, uninterrupted, tmp_path):
    job = shutil.copytree(uninterrupted, tmp_path / "job")
    assert runs.train(corpus, job, **run).steps == 240
    runs.assert_same_weights(job, uninterrupted)
    assert runs.train(corpus, job, **run | {"max_steps": 243}).steps == 243
    assert runs.progress(job)["position"] == [2, 0, 48]


def test_a_checkpoint_has_its_decision_rule(trained, corpus):
    counts = runs.progress(trained("dgcm"), "best")["decision"]["counts"]
    assert sum(counts.values()) == sum(len(line.classes) for line in read_task_file(corpus.dev))


def test_tensorboard_has_every_panel(trained):
    events = EventAccumulator(str(trained("dgcm") / "tensorboard")).Reload()
    scalars = set(events.PluginTagToContent("scalars"))
    names = ["loss", "perplexity", "learning_rate", "gradient_norm", "tokens_per_second"]
    assert {f"train/{name}" for name in names} <= scalars
    assert {"dev/macro_recall", "dev_recall/elles", "dev_recall/OTHER"} <= scalars
    assert {"gates/g1_at_placeholders", "gates/g2_at_other_tokens"} <= scalars
    images = set(events.PluginTagToContent("images"))
    assert images == {"dev/confusion", "attention/source", "attention/context"}
    assert events.PluginTagToContent("hparams")
