"""What `train` refuses, how it ends, and how it starts from another job."""

import dataclasses
import json
import os
import pathlib
import re
import shlex
import shutil

import numpy as np
import pytest

import tfpronoun
from tests import runs
from tests.helpers import loaded
from tfpronoun.artifacts import config_file
from tfpronoun.artifacts.checkpoint_file import write_checkpoint
from tfpronoun.artifacts.job import Job
from tfpronoun.core.io import storage
from tfpronoun.data.taskfile import read_task_file, with_context
from tfpronoun.layers.graph import ids
from trainer import batches, jobdir, roles, shards
from trainer.corpus import Corpus

GOOD = "il\til\tIt rains .\tREPLACE_0 pleut .\t0-0\tdoc\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", ":1: the file is empty"),
        (GOOD + "il\til\tIt rains .\n", ":2: expected 5 or 6"),
        (GOOD + GOOD.replace("il\til", "il il\til"), ":2: column 1 has 2 classes"),
        (GOOD.replace("il\til", "lui\til"), ":1: unknown class 'lui'"),
        ("\t\tRain .\tPluie .\t0-0\tdoc\n", ": no line has a placeholder"),
    ],
)
def test_bad_data_is_refused_before_anything_is_written(corpus, tmp_path, text, message):
    path = tmp_path / "train.tsv"
    path.write_text(text)
    with pytest.raises(tfpronoun.InputError, match=re.escape(f"{path}{message}")):
        runs.train(dataclasses.replace(corpus, train=path), tmp_path / "job")
    assert not (tmp_path / "job").exists()


def test_an_unknown_variant_is_refused(corpus, tmp_path):
    with pytest.raises(tfpronoun.InputError, match=r"'dcgm'; did you mean 'dgcm'"):
        runs.train(corpus, tmp_path / "job", "model.variant=dcgm")
    assert not (tmp_path / "job").exists()


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("model.variant=ccm", "model.variant was dgcm and is now ccm"),
        ("text.vocabulary_size=300", "text.vocabulary_size was 1000 and is now 300"),
        ("train.seed=7", "train.seed was 1 and is now 7; to go on, add --set train.seed=1,"),
    ],
)
def test_a_changed_setting_is_refused_by_name(trained, corpus, setting, message):
    with pytest.raises(tfpronoun.InputError, match=message):
        runs.train(corpus, trained("dgcm"), setting)


def test_changed_data_is_refused_but_the_same_data_saved_anew_is_not(trained, corpus, tmp_path):
    job = shutil.copytree(trained("dgcm"), tmp_path / "job")
    text, path = pathlib.Path(corpus.train).read_text(encoding="utf-8"), tmp_path / "new.tsv"
    moved = dataclasses.replace(corpus, train=path)
    path.write_text(text.replace("Paul", "Pierre", 1), encoding="utf-8")
    with pytest.raises(tfpronoun.InputError, match=r"train data was synthetic-train.* now new.tsv"):
        runs.train(moved, job)
    path.write_text(text, encoding="utf-16", newline="\r\n")
    assert runs.train(moved, job).steps == runs.progress(trained("dgcm"))["step"]


def test_a_swapped_vocabulary_is_refused(trained, corpus, tmp_path):
    job = shutil.copytree(trained("dgcm"), tmp_path / "job")
    shutil.copy(job / "vocabulary" / "source", job / "vocabulary" / "target")
    with pytest.raises(tfpronoun.InputError, match="target: the vocabulary is damaged or changed"):
        runs.train(corpus, job)


@pytest.mark.slow
def test_patience_ends_a_run_in_a_bucket_like_file_system(corpus):
    job = "ram://patience/job"  # TensorFlow's in-memory file system: only tf.io.gfile reaches it.
    outcome = runs.train(
        corpus, job, learning_rate=0, patience=2, validate_every=2, variant="baseline"
    )
    assert outcome.steps == 6
    assert len(tfpronoun.load(job).predict("It is .", "REPLACE est .")) == 1
    assert not os.path.exists("ram:")


@pytest.mark.slow
def test_a_diverged_run_keeps_its_last_finite_checkpoint(corpus, tmp_path):
    with pytest.raises(tfpronoun.RunError, match="not finite at step"):
        runs.train(corpus, tmp_path, "model.variant=baseline", learning_rate=1e37, save_every=1)
    assert all(np.isfinite(array).all() for array in runs.arrays(tmp_path).values())


@pytest.mark.parametrize(
    ("variant", "tolerance"), [("dgcm", 1e-4), pytest.param("ccm", 0.1, marks=pytest.mark.slow)]
)
def test_a_context_variant_starts_where_the_baseline_ended(
    variant, tolerance, trained, corpus, tmp_path
):
    parent, other_data = trained("baseline"), dataclasses.replace(corpus, train=corpus.test)
    keys = {"max_steps": 1, "learning_rate": 0}
    runs.train(other_data, tmp_path, f"model.variant={variant}", init_from=parent, **keys)
    assert runs.progress(tmp_path, "best")["best_step"] == runs.progress(tmp_path)["updates"] == 1
    examples = [example for _, example in with_context(read_task_file(corpus.dev))]
    before, after = (
        np.exp(np.concatenate(model.log_probabilities(examples)))
        for model in (loaded(parent), tfpronoun.load(tmp_path, exact=True))
    )
    np.testing.assert_allclose(after, before, atol=tolerance)


def test_a_parent_of_another_shape_is_refused(trained, corpus, tmp_path):
    with pytest.raises(
        tfpronoun.InputError, match=r"was 64 and is now 48; add --set model.decoder=64"
    ):
        runs.train(corpus, tmp_path, "model.decoder=48", init_from=trained("dgcm"))


@pytest.mark.parametrize(
    ("roles_", "task", "chief"),
    [
        (("master", "worker"), ("master", 0), True),
        (("chief", "worker"), ("worker", 0), False),
        (("worker",), ("worker", 0), True),
        (("worker",), ("worker", 1), False),
    ],
)
def test_who_is_chief(monkeypatch, roles_, task, chief):
    cluster = {role: ["127.0.0.1:1", "127.0.0.1:2"][: 1 + (role == "worker")] for role in roles_}
    config = {"cluster": cluster, "task": {"type": task[0], "index": task[1]}}
    monkeypatch.setenv("TF_CONFIG", json.dumps(config))
    assert roles.is_chief() is chief


def test_a_broken_tf_config_is_named(monkeypatch):
    monkeypatch.setenv("TF_CONFIG", '{"cluster": ')
    with pytest.raises(tfpronoun.InputError, match="TF_CONFIG: expected JSON"):
        roles.is_chief()


def test_a_model_that_cannot_be_resumed_is_not_trained_over(trained, corpus, tmp_path):
    job = shutil.copytree(
        trained("dgcm"), tmp_path / "job", ignore=shutil.ignore_patterns("last.*")
    )
    with pytest.raises(tfpronoun.InputError, match=r"no last.npz to resume from"):
        runs.train(corpus, job)
    runs.assert_same_weights(job, trained("dgcm"), which="best")


SHORT = {"variant": "baseline", "max_steps": 2}


@pytest.fixture(scope="module")
def small(once, corpus):
    def cut(folder):
        for name, path in (("train.tsv", corpus.train), ("dev.tsv", corpus.dev)):
            lines = pathlib.Path(path).read_bytes().splitlines(keepends=True)
            (folder / name).write_bytes(b"".join(lines[:40]))

    folder = once("forty-lines", cut)
    return dataclasses.replace(corpus, train=folder / "train.tsv", dev=folder / "dev.tsv")


@pytest.fixture(scope="module")
def finished(once, small):
    return once("two-steps", lambda job: runs.train(small, job, **SHORT))


def test_a_run_goes_on_as_it_began_after_its_built_in_config_has_changed(
    finished, small, tmp_path, monkeypatch
):
    runs.train(small, job := tmp_path / "job", **SHORT | {"max_steps": 1})
    tiny = shutil.copytree(config_file._BUILT_IN, tmp_path / "configs") / "tiny.yaml"
    tiny.write_text(re.sub(r"(decoder|learning_rate): .*", r"\1: 3", tiny.read_text()))
    monkeypatch.setattr(config_file, "_BUILT_IN", tiny.parent)
    with pytest.raises(tfpronoun.InputError, match="variant was baseline and is now dgcm; to go"):
        runs.train(small, job, max_steps=2)
    runs.train(small, job, **SHORT)
    runs.assert_same_weights(job, finished)


def test_a_job_without_its_origin_is_told_the_flags_that_resume_it(finished, small, tmp_path):
    job = Job.open(shutil.copytree(finished, tmp_path / "job"))
    dataclasses.replace(job, origin=None).write()
    corpora = {"train": Corpus(job.task, [small.train]), "dev": Corpus(job.task, [small.dev])}

    def plan(settings):
        config = config_file.load_config("pronouns", settings)
        return jobdir.plan(job.folder, job.task, config, corpora, None)

    with pytest.raises(tfpronoun.InputError) as refusal:
        plan([])
    flags = shlex.split(re.search("add (.*), or use a new", refusal.value.cause)[1])
    assert plan(flags[1::2]).config.model == job.config.model


def test_a_released_run_goes_on_with_the_same_command_after_its_config_got_a_head(tmp_path):
    began = ["model.head=null", "train.decoder_share=1", "train.dropout=0.11"]
    old = config_file.load_config("cpu", began)
    Job(
        str(tmp_path), tfpronoun.load_task("en-fr"), old, {"source": b"", "target": b""}, {}
    ).write()
    write_checkpoint(str(tmp_path / "checkpoints" / "last.npz"), {}, {})
    kept = jobdir.kept_settings(str(tmp_path), config_file.origin_of("cpu", []))
    assert config_file.load_config("cpu", kept) == old


def flip_a_byte(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)


@pytest.mark.parametrize("damage", [flip_a_byte, pytest.param(os.remove, marks=pytest.mark.slow)])
def test_a_best_checkpoint_is_restored_from_the_same_last(finished, small, tmp_path, damage):
    job = shutil.copytree(finished, tmp_path / "job")
    damage(job / "checkpoints" / "best.npz")
    runs.train(small, job, **SHORT)
    runs.assert_same_weights(job, finished, which="best")
    assert runs.progress(job, "best") == runs.progress(finished, "best")


@pytest.mark.slow
def test_an_earlier_best_is_refused_if_damaged_and_chosen_anew_if_gone(finished, small, tmp_path):
    job = shutil.copytree(finished, tmp_path / "job")
    best, last = (job / "checkpoints" / f"{which}.npz" for which in ("best", "last"))
    earlier = runs.progress(job) | {"best_step": 1, "best_score": 99.0}
    write_checkpoint(str(last), runs.arrays(job), earlier)
    best.write_bytes(best.read_bytes()[:5000])
    with pytest.raises(tfpronoun.InputError, match=r"best.npz: this is damaged.* of step 1; copy"):
        runs.train(small, job, **SHORT | {"max_steps": 3})
    best.unlink()
    assert runs.train(small, job, **SHORT).best_score == runs.progress(finished)["best_score"]
    runs.assert_same_weights(job, finished, which="best")


@pytest.mark.slow
def test_a_run_that_is_stopped_before_each_file_of_its_start_goes_on(
    finished, small, tmp_path, monkeypatch
):
    open_output, seen = storage.open_output, set()

    def stop_once(path, **options):
        if path not in seen and not path.endswith(".npz"):
            seen.add(path)
            raise KeyboardInterrupt
        return open_output(path, **options)

    monkeypatch.setattr(storage, "open_output", stop_once)
    for _ in ("index.json", "00000.ids", "source", "target", "job.json"):
        with pytest.raises(KeyboardInterrupt):
            runs.train(small, tmp_path, **SHORT)
    runs.train(small, tmp_path, **SHORT)
    runs.assert_same_weights(tmp_path, finished)


def test_a_damaged_shard_is_named(trained, tmp_path):
    job = shutil.copytree(trained("dgcm"), tmp_path / "job")
    (job / "shards" / "00000.ids").write_bytes(b"")
    with pytest.raises(tfpronoun.InputError, match=r"00000.ids: the shard is damaged"):
        next(batches.stream(Job.open(job), (0, 0, 0)))


def test_the_plain_view_has_words_even_if_another_line_reads_the_same(trained, tmp_path):
    path = tmp_path / "train.tsv"
    path.write_text(GOOD + "\t\tIt rains .\til pleut .\t0-0\tdoc\n")
    job = dataclasses.replace(Job.open(trained("dgcm")), folder=str(tmp_path))
    shards.write(job, Corpus(job.task, [path]), lines=2)
    marked, ordinary = shards.read(job, 0, shards.checksums(job)[0])
    assert marked.target[0] == ids.FIRST_CLASS + job.task.classes.index("il")
    assert marked.plain.tolist() == ordinary.target.tolist()


def test_an_unknown_kind_of_path_is_named(corpus):
    with pytest.raises(tfpronoun.InputError, match="nosuch://job: paths of this kind"):
        runs.train(corpus, "nosuch://job")
