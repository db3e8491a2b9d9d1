"""Exported equals in-process, and the export is one that the stock server can run."""

import shutil

import numpy as np
import pytest

import tfpronoun
from export.warmup import read_warmup_requests
from tests import runs
from tests.consumers.driver import consume
from tests.helpers import cli, loaded
from tfpronoun.artifacts.checkpoint_file import read_decision
from tfpronoun.artifacts.exports import Export
from tfpronoun.core import limits
from tfpronoun.core.io import storage
from tfpronoun.data.taskfile import read_task_file, with_context
from tfpronoun.evaluation.decision import Rule
from tfpronoun.predictors.predictor import Refused

# The tests of whole words and of whole text export the other two.
EXPORTED = ["dgcm", "ccm"]
ROW = {
    "source": "It is in the cellar.",
    "context": "We found your spoon.",
    "target": "REPLACE est dans la cave.",
}


@pytest.fixture(scope="module")
def examples(corpus):
    return [example for _, example in with_context(read_task_file(corpus.test))][:200]


def columns(examples):
    return {key: [getattr(example, key) for example in examples] for key in ROW}


def assert_same_choices(outputs, choices):
    assert set(outputs["status"]) == {"ok"}
    rows = zip(outputs["classes"], outputs["probabilities"], choices, strict=True)
    for classes, probabilities, line in rows:
        assert list(classes) == [c.label for c in line] + [""] * (len(classes) - len(line))
        for found, choice in zip(probabilities, line, strict=False):
            np.testing.assert_allclose(found, list(choice.probabilities.values()), atol=1e-5)


@pytest.mark.parametrize("variant", EXPORTED)
@pytest.mark.slow
def test_a_moved_export_gives_predicts_answers_without_tfpronoun(
    variant, exported, trained, examples
):
    outputs = consume("plain_tensorflow.py", exported(variant) / "1", columns(examples))
    assert_same_choices(outputs, loaded(trained(variant)).predict_batch(examples))


def test_weights_are_stored_once(exported, trained):
    stored = sum(f.stat().st_size for f in (exported("dgcm") / "1" / "variables").iterdir())
    weights = sum(array.nbytes for array in runs.arrays(trained("dgcm"), "best").values())
    assert weights <= stored < 1.1 * weights


def test_the_warm_up_requests_run_every_signature(exported):
    model, names = loaded(exported("dgcm")), []
    assert (exported("dgcm") / "1" / "assets.extra" / "tf_serving_warmup_requests").exists()
    for name, texts in read_warmup_requests(str(exported("dgcm") / "1")):
        names.append(name)
        outputs = model.run(name, {key: [text.decode() for text in x] for key, x in texts.items()})
        assert set(outputs.get("status", ["ok"])) == {"ok"}
    assert " ".join(sorted(names)) == "explain metadata n_best score serving_default translate"


@pytest.mark.parametrize("name", ["serving_default", "explain", "score", "translate"])
def test_bad_rows_get_their_own_status_and_an_empty_batch_is_ordinary(name, exported):
    model = loaded(exported("dgcm"))
    row = {key: text for key, text in ROW.items() if name != "translate" or key != "target"}
    bad = [{"source": "\udcff"}, {"context": "a " * limits.MAX_BYTES}, {"source": "." * 5000}]
    rows = [row | change for change in [*bad, {}]]
    outputs = model.run(name, {key: [r[key] for r in rows] for key in row})
    causes = [
        "source is not valid UTF-8",
        "context is over 32768 bytes",
        "source is over 2048",
        "ok",
    ]
    assert all(map(str.startswith, outputs["status"], causes))
    alone = model.run(name, {key: [text] for key, text in row.items()})
    key = "score" if "score" in alone else "probabilities"
    np.testing.assert_allclose(outputs[key][-1], alone[key][0], atol=1e-4)
    assert all(len(output) == 0 for output in model.run(name, {key: [] for key in row}).values())


def test_a_row_too_large_to_search_is_refused_by_its_place(exported):
    large = tfpronoun.Example("the " * 1000, "REPLACE " * 41)
    with pytest.raises(Refused, match="placeholders times tokens is over 40000") as refusal:
        loaded(exported("dgcm")).predict_batch([tfpronoun.Example(**ROW), large])
    assert refusal.value.index == 1


def test_metadata_score_and_explain(exported):
    model = loaded(exported("dgcm"))
    facts = model.run("metadata", {"request": [""]})
    assert (facts["task"], facts["variant"], *facts["format_version"]) == (["en-fr"], ["dgcm"], 1)
    assert facts["classes"] == [list(model.task.classes)]

    inputs = {key: [text] * 2 for key, text in ROW.items()}
    pair = {"target": ["Elle est dans la cave.", "Il est dans la cave."]}
    right, wrong = model.run("score", inputs | pair)["score"]
    assert 0 < right < wrong

    seen = model.run("explain", inputs)
    assert seen["classes"] == [["elle"]] * 2
    assert "".join(seen["context_tokens"][0]) == "▁we▁found▁your▁spoon▁.</s>"
    assert seen["context_attention"].sum(axis=2) == pytest.approx(1, abs=1e-5)
    assert 0 < seen["g2"][0, 0] < 1


@pytest.mark.slow
def test_predict_and_translate_take_an_export(exported, trained, corpus):
    result = cli("predict", "--model", exported("dgcm"), "--input", corpus.test)
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout == trained("dgcm").with_name("dgcm-predictions.tsv").read_text("utf-8")
    text = (
        "We found your spoon.\nIt is in the cellar.\n\nWe found my pencil.\nIt is in the cellar.\n"
    )
    result = cli("translate", "--model", exported("dgcm") / "1", "--input", "-", input=text)
    lines = result.stdout.splitlines()
    assert [lines[1], lines[2], lines[4]] == ["Elle est dans la cave.", "", "Il est dans la cave."]


@pytest.mark.slow
def test_the_trainer_exports_whole_words_more_context_and_a_rule_as_the_next_version(
    corpus, tmp_path
):
    (tmp_path / "out" / "7").mkdir(parents=True)
    flags = runs.flags(corpus, tmp_path / "job", max_steps=2, plain_share=0, variant="scm")
    more = ["model.context_sentences=3", "model.target_context=true", "search.aim=macro"]
    flags += [f"--set={setting}" for setting in ("text.units=words", "search.margin=5", *more)]
    result = cli("train", *flags, "--export-dir", tmp_path / "out")
    assert result.returncode == 0, result.stderr
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["7", "8"]
    row = ROW | {"earlier_context": "We came.\nWe saw.", "target_context": "REPLACE est là."}
    row["earlier_target_context"] = "On vint.\nOn vit."
    rows = [row, row | {"earlier_context": ""}, row | {"target_context": ""}]
    request = {key: [each[key] for each in rows] for key in row}
    outputs = consume("plain_tensorflow.py", tmp_path / "out" / "8", request)
    assert len({str(answer) for answer in outputs["probabilities"]}) == 3
    model = tfpronoun.load(tmp_path / "job", aim="none")
    raw = np.concatenate(model.log_probabilities([tfpronoun.Example(**each) for each in rows]))
    rule = read_decision(runs.progress(tmp_path / "job", "best"), "best.npz")
    assert rule.macro != Rule()
    expected = np.exp(rule.apply("macro", model.task, raw))[:, None]
    np.testing.assert_allclose(outputs["probabilities"], expected, atol=1e-5)
    with pytest.raises(tfpronoun.InputError, match="plain_share=0"):
        model.translate([tfpronoun.Example("It is.", "")])


@pytest.mark.parametrize("remote", [False, True])
def test_a_version_is_published_once_and_the_newest_whole_one_is_found(exported, tmp_path, remote):
    folder, built = "ram://versions" if remote else str(tmp_path), str(exported("dgcm") / "1")
    published = [
        storage.publish_folder(built, f"{folder}/{n}", "saved_model.pb") for n in (9, 10, 9)
    ]
    assert published == [True, True, False]
    storage.write_bytes(f"{folder}/11/fingerprint.pb", b"a copy in progress")
    assert storage.list_folder(folder) == ["10", "11", "9"]
    assert Export.find(folder).folder == f"{folder}/10"


def test_a_damaged_export_and_a_wrong_option_are_named(exported, tmp_path):
    with pytest.raises(tfpronoun.InputError, match="checkpoint and search are fixed"):
        tfpronoun.load(exported("dgcm"), checkpoint="last")
    graph = shutil.copytree(exported("dgcm") / "1", tmp_path / "1") / "saved_model.pb"
    graph.write_bytes(graph.read_bytes()[:5000])
    with pytest.raises(tfpronoun.InputError, match="cut off or damaged"):
        tfpronoun.load(tmp_path)
    result = cli("--model", tmp_path / "none", "--output", tmp_path, module="export.task")
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert "not a job directory" in result.stderr
