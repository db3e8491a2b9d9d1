"""The pointer: it is trained, and a job, its export and a server of that give the same findings."""

import argparse
import dataclasses
import json
import shutil

import numpy as np
import pytest

import tfpronoun
from tests import pretrained, runs, serving
from tests.checking import save
from tests.helpers import ROOT, cli
from tfpronoun.artifacts import judge_files
from tfpronoun.pointing.graph import REFUSED
from trainer.pointer import __main__ as pointer_training

SOURCE = """We found your spoon.\nIt is old, and it is red.\nThe lamps are here.\nThey are new.
I see them.\nThey shine.\nIt rains.\n"""
TARGET = """Nous avons trouvé ta cuillère.\nIl est vieux, et il est rouge.\nLes lampes sont ici.
Ils sont neufs.\nJe les vois.\nElles brillent.\nIl pleut.\n"""
PASSAGE = {
    "sentences": ["We found your spoon.", "It is old."],
    "pronouns": [{"at": [1, 0], "fits": [[0, 14, 1]], "no_noun": 0}],
}


def train_pointer(folder, model, steps, passages=(PASSAGE,)):
    recipe = (ROOT / "configs" / "recipes" / "pointer.yaml").read_text()
    recipe = recipe.replace("1400", str(steps)).replace("decay_share: 0.7", "decay_share: 0")
    (folder / "recipe.yaml").write_text(
        recipe.replace("0.003", "0.1").replace("dropout: 0.5", "dropout: 0.05")
    )
    (data := folder / "data.jsonl").write_text("".join(json.dumps(x) + "\n" for x in passages))
    flags = {"config": folder / "recipe.yaml", "train": [data], "dev": data, "pretrained": model}
    pointer_training.run(argparse.Namespace(**flags, job_dir=str(folder / "pointer")))
    return folder / "pointer"


@pytest.fixture(scope="module")
def folder(once, corpus):
    return once("pretrained", lambda folder: pretrained.write(folder, corpus))


@pytest.fixture(scope="module")
def made(once, corpus, folder):
    """A job with every layer tuned, which the pointer must not notice; and its export."""

    def make(root):
        keys = [f"model.pretrained={folder}", "model.tuned_layers=2", "search.aim=none"]
        keys += runs.settings(max_steps=2, learning_rate=0.05, warmup_steps=0, batch_size=4)
        files = {"train": [corpus.dev], "dev": [corpus.test], "job_dir": root / "job"}
        tfpronoun.train(config="masked-lm", task="en-fr", settings=keys, **files)
        (judge := root / "job" / "judge").mkdir()
        trained = train_pointer(root, str(folder), 30)
        shutil.copy(trained / "checkpoints" / "best.npz", judge / "pointer.npz")
        weighing = dataclasses.asdict(judge_files.shipped_weighing())
        weighing["languages"]["fr"] |= {"threshold": 1e-6, "settled": 0}
        (judge / "weighing.json").write_text(json.dumps(weighing))
        tfpronoun.export(root / "job", root / "export")

    return once("pointing", make)


def test_the_pointer_learns_its_example_and_resumes_exactly(made, folder, tmp_path):
    assert runs.progress(made / "pointer")["best_score"] == 100
    for steps in (11, 30):
        resumed = train_pointer(tmp_path, str(folder), steps)
    runs.assert_same_weights(resumed, made / "pointer")
    with pytest.raises(tfpronoun.InputError, match=r"data\.jsonl:2: this is no passage"):
        train_pointer(tmp_path, str(folder), 1, [PASSAGE, {"sentences": []}])


def findings(model, files):
    review = tfpronoun.check(tfpronoun.load(model), *files, rules="subject,object")
    assert not review.notes
    found = [dataclasses.replace(one, confidence=0) for one in review.findings]
    return found, [one.confidence for one in review.findings]


def test_the_job_its_export_and_a_server_give_the_same_findings(made, tmp_path):
    files = save(tmp_path, SOURCE, TARGET)
    expected, confidences = findings(made / "job", files)
    assert len(set(confidences)) >= 5  # By the job's own threshold, every pronoun is reported.
    with serving.served("--model", made / "export") as server:
        for model in (made / "export", server.url):
            found, own = findings(model, files)
            assert found == expected
            np.testing.assert_allclose(own, confidences, atol=2e-4)


def test_both_signatures_agree_with_the_runtime_and_refuse_row_by_row(made):
    job, export = (tfpronoun.load(made / name) for name in ("job", "export"))
    good = {
        "point": {
            "pieces": ["0 9 8 7 2", "0 5 2"],
            "sentences": ["0 1 0 0 0", "0 0 0"],
            "pronouns": ["2 3", "1"],
        },
        "align": {
            "source_pieces": ["0 9 8 7 2", "0 5 2"],
            "source_words": ["0 1 1 2 0", "0 1 0"],
            "target_pieces": ["0 6 2", "0 7 8 9 2"],
            "target_words": ["0 1 0", "0 1 2 3 0"],
        },
    }
    for name, inputs in good.items():
        bad = {key: [*x, "a", "", "0 999999", "0 " * 600 + "2"] for key, x in inputs.items()}
        found, expected = export.run(name, bad), job.run(name, inputs)
        assert found["status"] == ["ok", "ok", *[REFUSED] * 4]
        for key in expected.keys() - {"status"}:
            for padded, own in zip(found[key], expected[key], strict=False):
                np.testing.assert_allclose(padded[: len(own), : own.shape[1]], own, atol=1e-5)
        assert export.run(name, dict.fromkeys(inputs, ()))["status"] == []


def test_a_weighing_of_a_later_release_is_refused(made, tmp_path):
    job = shutil.copytree(made / "job", tmp_path / "job")
    (job / "judge" / "weighing.json").write_text('{"format_version": 99}')
    with pytest.raises(tfpronoun.InputError, match=r"weighing\.json: format version 99 is newer"):
        tfpronoun.load(job)


@pytest.mark.slow
def test_the_default_model_and_its_export_give_the_same_findings(tmp_path):
    files = save(tmp_path, SOURCE, TARGET)
    assert cli("export", "--model", "masked-lm-fr", "--output", tmp_path / "export").returncode == 0
    (expected, confidences), (found, own) = (
        findings(x, files) for x in ("masked-lm-fr", tmp_path / "export")
    )
    assert found == expected and {one.antecedent for one in found} == {"cuillère", "lampes"}
    np.testing.assert_allclose(own, confidences, atol=1e-3)
