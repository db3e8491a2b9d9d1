"""What `train`, `demo` and `experiment` refuse before any work: leaked data and others' files."""

import dataclasses
import json
import os
import pathlib
import random

import pytest

import tfpronoun
from tests import runs
from tests.helpers import ROOT
from tfpronoun.artifacts.config_file import load_config
from tfpronoun.core.errors import InputError
from tfpronoun.workflows.demo.run import demo
from trainer import jobdir, ownership
from trainer.corpus import Corpus
from trainer.overlap import refuse_overlap


def lines_of(path):
    return pathlib.Path(path).read_text(encoding="utf-8").splitlines(keepends=True)


@pytest.fixture
def overlap(tmp_path):
    def check(train, dev, task="en-fr"):
        corpora = []
        for name, lines in (("train.tsv", train), ("dev.tsv", dev)):
            (tmp_path / name).write_text("".join(lines), encoding="utf-8")
            corpora.append(Corpus(tfpronoun.load_task(task), [tmp_path / name]))
        refuse_overlap(*corpora, "dev")

    return check


def talk(*numbers):
    return [f"il\tIl\tIt 's talk {n} , friends .\tREPLACE_0 parle {n} .\t\td\n" for n in numbers]


@pytest.mark.parametrize(
    "dev",
    [
        talk(*range(20)),
        talk(*random.Random(0).sample(range(100), 20)),
        talk(*range(92, 112)),
        [line.replace("It 's", "it’s").replace(" , ", ", ") for line in talk(*range(20))],
    ],
    ids=["the first lines", "shuffled", "two fifths", "tokenised otherwise"],
)
def test_a_dev_set_from_the_training_data_is_refused(overlap, dev):
    with pytest.raises(InputError, match=r"dev.tsv:1: (8|20) of the 20 lines .*allow_overlap=true"):
        overlap(talk(*range(100)), dev)


def test_the_refusal_names_the_first_shared_line(overlap):
    with pytest.raises(InputError, match=r"dev.tsv:3: 10 of the 12 lines"):
        overlap(talk(*range(100)), talk(200, 201, *range(10)))


def test_a_few_shared_lines_and_many_short_ones_pass_but_no_more(overlap):
    short = ["il\tIl\tIt is .\tREPLACE_0 est .\t\td\n"] * 25
    overlap(talk(*range(100)) + short, talk(*range(98, 118)) + short)
    with pytest.raises(InputError, match="35 of the 45 lines"):
        overlap(talk(*range(100)) + short, talk(*range(90, 110)) + short)


def test_lines_drawn_out_of_their_documents_are_known(overlap, corpus):
    train = lines_of(corpus.train)
    overlap(train, lines_of(corpus.dev))
    with pytest.raises(InputError, match="100 of the 100 lines"):
        overlap(train, random.Random(0).sample(train[1::2], 100))


def test_a_dev_file_that_the_parent_learnt_from_is_refused(corpus, tmp_path):
    def plan(name, train, dev, *settings, parent=None):
        task, config = tfpronoun.load_task("en-fr"), load_config("tiny", settings)
        corpora = {"train": Corpus(task, [train]), "dev": Corpus(task, [dev])}
        return jobdir.plan(str(tmp_path / name), task, config, corpora, parent)

    stored = dict.fromkeys(("source", "target"), b"words")
    parent = dataclasses.replace(plan("parent", corpus.dev, corpus.test), vocabularies=stored)
    parent.write()
    put(pathlib.Path(parent.checkpoint("best")))
    with pytest.raises(InputError, match=r"synthetic-dev.tsv: .*parent was trained on this dev"):
        plan("job", corpus.test, corpus.dev, parent=parent.folder)
    allowed = plan("job", corpus.test, corpus.dev, "train.allow_overlap=true", parent=parent.folder)
    assert allowed.vocabularies == stored


def test_every_line_of_a_translation_task_counts(overlap):
    case = ROOT / "tests" / "cases" / "safety" / "translation-cut"
    overlap(lines_of(case / "train.tsv"), lines_of(case / "dev.tsv"), "translate:en-fr")
    lines = [f"\t\tThis is line {n}.\tVoici la ligne {n}.\t\td\n" for n in range(30)]
    with pytest.raises(InputError, match="10 of the 10 lines"):
        overlap(lines, lines[5:15], "translate:en-fr")


def test_train_refuses_its_own_data_as_dev_unless_the_key_allows_it(corpus, tmp_path):
    job, same = tmp_path / "job", type(corpus)(corpus.dev, corpus.dev, "")
    with pytest.raises(InputError, match=r"synthetic-dev.tsv:2: 200 of the 200 lines"):
        runs.train(same, job)
    assert not job.exists()
    task, config = tfpronoun.load_task("en-fr"), load_config("tiny", ["train.allow_overlap=true"])
    corpora = dict.fromkeys(("train", "dev"), Corpus(task, [corpus.dev]))
    jobdir.plan(str(job), task, config, corpora, None).write()
    stored = json.loads((job / "job.json").read_bytes())
    assert (stored["format_version"], stored["config"]) == (3, dataclasses.asdict(config))


def put(path, text="mine"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("job.json", '{"format_version": 1, "queue": "night"}'),
        ("job.json", "[]"),
        ("job.json", ""),
        ("job.json/notes", "mine"),
        ("vocabulary", "mine"),
        ("vocabulary/source", "mine"),
        ("vocabulary/german.txt", "mine"),
        ("shards/index.json", '{"files": []}'),
        ("shards/index.json", "mine"),
        ("shards/index.json/notes", "mine"),
        ("shards/00000.ids", "mine"),
        ("checkpoints/last.npz", "mine"),
    ],
)
def test_a_folder_with_a_users_files_is_refused_and_left_as_it_was(corpus, tmp_path, name, text):
    put(tmp_path / name, text)
    before = contents(tmp_path)
    with pytest.raises(InputError, match=name.partition("/")[0]):
        runs.train(corpus, tmp_path)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", ["job.json", "shards", "vocabulary", "checkpoints"])
def test_a_link_out_of_a_new_job_directory_is_refused(corpus, tmp_path, name):
    (tmp_path / "job").mkdir()
    os.symlink(tmp_path / "elsewhere", tmp_path / "job" / name)
    with pytest.raises(InputError, match=f"{name}: this is a symbolic link"):
        runs.train(corpus, tmp_path / "job")
    assert not (tmp_path / "elsewhere").exists()


def test_a_job_may_keep_a_part_elsewhere_but_not_share_a_file(tmp_path):
    job, keys = tmp_path / "job", ("format_version", "task", "config", "vocabulary", "data")
    put(job / "job.json", json.dumps(dict.fromkeys(keys)))
    os.symlink(put(tmp_path / "disk" / "last.npz").parent, job / "checkpoints")
    ownership.check_job_dir(str(job))
    os.symlink(put(tmp_path / "other" / "best.npz"), job / "checkpoints" / "best.npz")
    with pytest.raises(InputError, match=r"best.npz: this is a symbolic link"):
        ownership.check_job_dir(str(job))


def test_only_the_jobs_own_partial_files_are_removed(tmp_path):
    kept = [put(tmp_path / name) for name in ("notes.txt", ".out.tsv.0123abcd.partial")]
    put(tmp_path / ".job.json.0123abcd.partial")
    put(tmp_path / "shards" / ".index.json.0123abcd.partial")
    with jobdir.claim(str(tmp_path)):
        assert set(contents(tmp_path)) == {*kept, tmp_path / "shards"}


@pytest.mark.parametrize(
    "name",
    [
        "data/synthetic-dev.tsv",
        "data/synthetic-README.txt",
        "dgcm-predictions.tsv",
        "dgcm/job.json",
    ],
)
def test_the_demo_replaces_no_file_of_a_users(tmp_path, name):
    put(tmp_path / name)
    before = contents(tmp_path)
    with pytest.raises(InputError, match=f"{name}: tfpronoun needs this name"):
        demo(tmp_path)
    assert contents(tmp_path) == before
