"""The experiment runner: its plan, what it trains, and its tables."""

import dataclasses
import gzip
import json
import shutil

import numpy as np
import pytest

import tfpronoun
from tests.helpers import ROOT, cli
from tfpronoun.artifacts.checkpoint_file import write_checkpoint
from tfpronoun.artifacts.job import checkpoint_path
from tfpronoun.core.io import storage
from tfpronoun.workflows.experiment import plan as plans
from tfpronoun.workflows.experiment import results
from tfpronoun.workflows.experiment import run as runner
from trainer.corpus import Corpus

PLAN = """\
config: tiny
tasks: [en-de]
variants: [baseline, dgcm]
more_seeds: {en-de/baseline: [2]}
"""
CLASSES = ["er", "sie", "es", "es", "man", "OTHER"]
KNOWN = {"baseline-1": ["es"], "baseline-2": ["es", "er"], "dgcm-1": CLASSES}


class Knows(tfpronoun.Predictor):
    """Right about the classes that its run knows."""

    task = tfpronoun.load_task("en-de")

    def __init__(self, folder):
        self.known = KNOWN[folder.rpartition("/")[2]]

    def log_probabilities(self, examples):
        told = (CLASSES[int(e.source[0])] for e in examples)
        chosen = (name if name in self.known else "es" for name in told)
        return [np.log([[0.6 if c == name else 0.1 for c in self.task.classes]]) for name in chosen]


@pytest.fixture
def experiment(tmp_path, monkeypatch):
    """Runs a plan with stand-ins for training, and gives the names of the runs that it trained."""
    (tmp_path / "en-de").mkdir()
    for part in ("train", "dev", "test"):
        rows = (
            f"{c}\t\t{CLASSES.index(c)}\tREPLACE\t\t{part}{n}\n" for n in range(8) for c in CLASSES
        )
        (tmp_path / "en-de" / f"{part}.tsv").write_text("".join(rows))
    trained = []

    def train(run, _):
        trained.append(run.name.partition("/")[2])
        storage.make_folder(run.folder + "/checkpoints")
        progress = {"step": 1, "best_step": 1, "minutes": 0.1}
        write_checkpoint(checkpoint_path(run.folder, "last"), {}, progress)

    monkeypatch.setattr(runner, "_train", train)
    monkeypatch.setattr(runner, "load", Knows)

    def run(text=PLAN, **options):
        trained.clear()
        (tmp_path / "plan.yaml").write_text(text)
        paths = {"plan": tmp_path / "plan.yaml", "data": tmp_path, "output": tmp_path / "out"}
        tfpronoun.run_experiment(**paths, **options)
        return trained

    return run


def test_the_tables_have_mean_spread_floor_and_test(experiment, tmp_path):
    assert experiment() == ["baseline-1", "baseline-2", "dgcm-1"]
    text = (tmp_path / "out" / "tables.md").read_text(encoding="utf-8")
    row = "| 48 in 8 documents | 20.0 (es) | 30.0 ± 14.1 [30.0, 30.0] | 100.0 [100.0, 100.0] |"
    assert text.count(row) == text.count("| en-de | **+70.0 [+70.0, +70.0], p = 0.008** |") == 2
    report = json.loads((tmp_path / "out" / "tables.json").read_text(encoding="utf-8"))
    assert report["test"]["en-de"]["variants"]["baseline"]["by_seed"] == {"1": 20, "2": 40}
    assert report["dev"]["en-de"]["majority_accuracy"] == pytest.approx(100 / 3)


def test_only_what_is_missing_is_trained(experiment, tmp_path):
    assert experiment(PLAN.replace("[2]", "[]")) == ["baseline-1", "dgcm-1"]
    assert experiment() == ["baseline-2"]
    assert experiment() == []
    assert experiment(PLAN + "settings: [train.log_every=7, train.lanes=2]") == []
    with pytest.raises(tfpronoun.InputError, match=r"another plan: train.max_steps was 600 and is"):
        experiment(PLAN + "settings: [train.max_steps=700]")


def test_regrouped_documents_are_refused(experiment, tmp_path):
    experiment(PLAN.replace("[2]", "[]"))
    test = tmp_path / "en-de" / "test.tsv"
    test.write_text(test.read_text().replace("test1", "test0#2"))
    with pytest.raises(tfpronoun.InputError, match=r"baseline-2.json: .* other data or ids"):
        experiment()


def test_the_results_alone_give_the_tables(experiment, tmp_path):
    experiment()
    before = (tmp_path / "out" / "tables.md").read_bytes()
    for folder in (tmp_path / "en-de", tmp_path / "out" / "en-de"):
        shutil.rmtree(folder)
    assert experiment() == []
    assert (tmp_path / "out" / "tables.md").read_bytes() == before


def test_results_from_other_data_and_damaged_ones_are_refused(experiment, tmp_path):
    experiment()
    test = tmp_path / "en-de" / "test.tsv"
    test.write_text(test.read_text().replace("er\t\t", "es\t\t", 1))
    with pytest.raises(tfpronoun.InputError, match=r"baseline-1.json: this result is from other"):
        experiment()
    path = tmp_path / "out" / "results" / "en-de" / "dgcm-1.json"
    path.write_text(path.read_text().replace("[[[", "[[[1,"))
    with pytest.raises(tfpronoun.InputError, match=r"dgcm-1.json: damaged"):
        experiment()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PLAN.replace("/baseline", "/basline"), r"plan.yaml:4: 'en-de/basline' is no TASK/VARIANT"),
        (PLAN + "seeds: [1, 1]", r"plan.yaml:5: seeds must list at least one, and each only once"),
        (PLAN + "settings: [train.steps=3]", r"plan.yaml:5: .*unknown key 'train.steps'"),
        (PLAN + "format_version: 2", r"plan.yaml:5: format version 2 is newer"),
        (PLAN.replace("dgcm", "dgmc"), r"plan.yaml:3: unknown variant 'dgmc'; did you mean"),
        (PLAN.replace("[en-de]", "[ende]"), r"plan.yaml:2: .*no such task"),
        (PLAN + "settings: [train.seed=3]", r"plan.yaml:5: train.seed=3 has no effect"),
        (PLAN.replace("dgcm", "../x"), r"plan.yaml:3: '../x' cannot name a folder"),
        (PLAN.replace("[en-de]", "[en-de, de-en]"), r"de-en/train.tsv: the task de-en needs this"),
    ],
)
def test_a_bad_plan_is_refused_before_any_run(experiment, tmp_path, text, message):
    with pytest.raises(tfpronoun.InputError, match=message):
        experiment(text)
    assert not (tmp_path / "out").exists()


def test_a_task_that_was_left_out_needs_no_files_and_is_listed(experiment, tmp_path):
    assert len(experiment(PLAN.replace("[en-de]", "[de-en, en-de]"), tasks=["en-de"])) == 3
    text = (tmp_path / "out" / "tables.md").read_text(encoding="utf-8")
    assert text.endswith("Not yet run: de-en/baseline-1, de-en/dgcm-1.\n")


def test_the_committed_plans():
    grid = plans.read_plan(ROOT / "configs" / "grid.yaml", "data", ROOT / "benchmarks" / "grid")
    assert len(grid) == 16
    assert len({dataclasses.replace(run.config.train, seed=0) for run in grid}) == 1
    stored = list((ROOT / "benchmarks" / "grid" / "results").rglob("*.json"))
    assert sum(results.read(run) is not None for run in grid) == len(stored)
    paper = plans.read_plan(ROOT / "configs" / "paper-experiment.yaml", "data", "out")
    assert len(paper) == 16 and paper[0].config.model.decoder == 1000


def distribute(folder, task, ids="doc-ids"):
    """Files under the official names: packed, with five columns, and each with its ids."""
    folder.mkdir()
    for corpus in ("Europarl", "NCv9", "IWSLT15", "TEDdev", "DiscoMT2017"):
        rows = [f"{name}\t\t{k} {corpus}\tREPLACE\t\n" for k, name in enumerate(CLASSES)] * 4
        contents = {"data.filtered": rows, ids: [f"{n // 6}\n" for n in range(24)]}
        for ending, lines in contents.items():
            packed = gzip.compress("".join(lines).encode())
            (folder / f"{corpus}.{task}.{ending}.gz").write_bytes(packed)


def test_the_papers_plan_takes_the_files_as_they_are_distributed(experiment, tmp_path):
    distribute(tmp_path / "download", "en-de")
    plan = (
        (ROOT / "configs" / "paper-experiment.yaml").read_text().replace(", scm, dgcm, ccm]", "]")
    )
    assert experiment(plan, tasks=["en-de"]) == ["baseline-1"]
    test = (tmp_path / "out" / "tables.md").read_text(encoding="utf-8").partition("### Test")[2]
    assert "| en-de | 24 in 4 documents |" in test and "(published: 60.9) |" in test
    (run,) = plans.read_plan(tmp_path / "plan.yaml", tmp_path, "out", ["en-de"])
    read = Corpus(run.data.task, run.data.train)
    assert [bool(example.context) for *_, example in read] == [False, *[True] * 5] * 12
    (tmp_path / "Europarl.en-de.data.gz").touch()
    with pytest.raises(tfpronoun.InputError, match=r"fits .*data.gz and .*filtered.gz; name one"):
        experiment(plan)


def test_a_plan_and_the_trainer_take_ids_of_any_name(experiment, tmp_path):
    distribute(tmp_path / "download", "en-de", ids="talks")
    names = {"train": "[NC*.%s*]", "dev": "TED*.%s*", "test": "Disco*.%s*"}
    plan = "".join(f"{k}: {x % 'data'}\n{k}_doc_ids: {x % 'talks'}\n" for k, x in names.items())
    experiment(PLAN + plan)
    assert "24 in 4 documents" in (tmp_path / "out" / "tables.md").read_text(encoding="utf-8")
    data = plans.read_plan(tmp_path / "plan.yaml", tmp_path, "out")[0].data
    ids = [data.doc_ids[data.train[0]]]
    assert sum(not e.context for *_, e in Corpus(data.task, data.train, doc_ids=ids)) == 4
    with pytest.raises(tfpronoun.InputError, match="2 files of ids for 1 task files"):
        Corpus(data.task, data.train, doc_ids=ids * 2)


@pytest.mark.slow
def test_the_command_trains_predicts_and_tabulates(corpus, tmp_path):
    files = f"train: [{corpus.train}]\ndev: {corpus.dev}\ntest: {corpus.test}\n"
    plan = "config: tiny\nsettings: [train.max_steps=2]\ntasks: [en-fr]\nvariants: [baseline]\n"
    (tmp_path / "plan.yaml").write_text(plan + files)
    (tmp_path / "trainer.py").write_text("raise SystemExit('a stranger')")
    flags = ["--plan", "plan.yaml", "--data", ".", "--output", "out"]
    result = cli("experiment", *flags, cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    predictions = tmp_path / "out" / "en-fr" / "baseline-1" / "test.predictions.tsv"
    score = tfpronoun.evaluate("en-fr", corpus.test, predictions).official
    assert f"| {score:.1f} [" in result.stdout.partition("### Test")[2]


@pytest.mark.parametrize("name", ["tables.md", "tables.json", "en-de/dgcm-1/dev.predictions.tsv"])
def test_a_users_file_in_the_output_is_not_replaced(experiment, tmp_path, name):
    (path := tmp_path / "out" / name).parent.mkdir(parents=True)
    path.write_text("mine")
    with pytest.raises(tfpronoun.InputError, match=f"{name}: .*use a new --output"):
        experiment()
    assert path.read_text() == "mine"


def test_a_test_set_from_the_training_data_is_refused(experiment, tmp_path):
    rows = "".join(f"es\t\tIt is number {n} .\tREPLACE\t\td{n}\n" for n in range(8))
    for part in ("train", "test"):
        (tmp_path / "en-de" / f"{part}.tsv").write_text(rows)
    with pytest.raises(tfpronoun.InputError, match=r"test.tsv:1: 8 of the 8 lines .* test set"):
        experiment()
