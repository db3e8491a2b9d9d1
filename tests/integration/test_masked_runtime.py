"""The masked model on ONNX Runtime gives what the TensorFlow pipeline gives."""

import dataclasses
import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

import tfpronoun
from tests import pretrained
from tfpronoun import Example
from tfpronoun.artifacts.checkpoint_file import write_checkpoint
from tfpronoun.core.limits import OK
from tfpronoun.predictors import loading
from tfpronoun.predictors.local import JobPredictor, stored_weights
from tfpronoun.xlmr.encoder import Encoder

TASK = tfpronoun.load_task("en-fr")
SEVERAL_PIECES = dataclasses.replace(TASK, name="pieces", classes=("esso", "ne", *TASK.classes))
AWKWARD = [
    "",
    "Qu’REPLACE est là , c' est vrai ! L´ eau « ﬁne » — JUSQU' ici",
    "REPLACE_3 's ( not ) &quot; red & apos ;\tthe|DET spoon|NOUN\u200b REPLACED REPLACE",
    "reste-REPLACE\ufdd0 ? ＲＥＰＬＡＣＥ éREPLACE e\u0301 😀 <mask> </s>\x00\u2028\u1680",
    "one\ntwo REPLACE\n\nthree. \nREPLACE est four\u00a0",
    "REPLACE",
]
LONG = "La cuillère reste ici. " * 30
REFUSED = [
    Example("é" * 20_000, "\udcff REPLACE"),
    Example("It stays.", "REPLACE", earlier_target_context="\udcff"),
    Example("It stays.", "REPLACE", "a . " * 2_100),
    Example("It stays.", "REPLACE " * 101),
    Example("It stays.", "REPLACE " * 100, LONG * 2, LONG * 2),
]
EXAMPLES = [
    *(Example(*np.roll(np.array(AWKWARD, object), n)) for n in range(len(AWKWARD))),
    Example("It stays here. " * 150, f"REPLACE {LONG}REPLACE est {LONG * 2}REPLACE", LONG, LONG),
    *REFUSED,
]


@pytest.fixture(scope="module")
def folder(once, corpus):
    return once("pretrained", lambda folder: pretrained.write(folder, corpus))


def tuned_job(folder, path, task, **keys):
    """With random changes to all that tuning changes. Gives it, and its TensorFlow pipeline."""
    job = loading.find_job(f"masked-lm:{folder}", task)
    model = dataclasses.replace(job.config.model, tuned_layers=2, **keys)
    job = dataclasses.replace(job, config=dataclasses.replace(job.config, model=model))
    pipeline, random = loading.load_pipeline(job, loading.Options()), np.random.default_rng(0)
    weights = stored_weights(pipeline.model)
    for weight in weights.values():
        weight.assign_add(random.normal(0, 0.1, weight.shape))
    job = dataclasses.replace(job, folder=str(path), is_stored=True)
    job.write()
    counts = {name: 3**n for n, name in enumerate(task.classes)}
    decision = {"counts": counts, "macro": {"power": 0.5, "temperature": 2.0}}
    write_checkpoint(job.checkpoint("best"), weights, {"decision": decision})
    prior = np.log1p(list(counts.values()))
    bias = tuple(-0.5 * (prior - prior.mean()).astype("f"))
    return job, dataclasses.replace(pipeline, bias=bias, temperature=2.0)


@pytest.mark.parametrize("task", [TASK, SEVERAL_PIECES], ids=lambda task: task.name)
def test_it_answers_explains_and_refuses_as_tensorflow_does(folder, tmp_path, monkeypatch, task):
    """At a low rank. test_masked.py holds a job of whole layers to its export."""
    for module in ("model", "filler"):  # Some spellings lie on either side.
        monkeypatch.setattr(f"tfpronoun.xlmr.{module}.COMMON_PIECES", 100)
    monkeypatch.setattr("tfpronoun.xlmr.filler._HELD_TOKENS", 600)
    monkeypatch.setattr("tfpronoun.xlmr.encoder._BLOCK", 64)
    job, pipeline = tuned_job(folder, tmp_path, task, rank=2, context_sentences=3)
    light = tfpronoun.load(tmp_path, aim="macro")
    ours, theirs = (
        predictor.run("explain", predictor.columns(EXAMPLES))
        for predictor in (light, JobPredictor(job, pipeline))
    )
    assert ours["status"] == theirs["status"] and len(set(ours["status"]) - {OK}) == len(REFUSED)
    assert ours["classes"] == theirs["classes"]
    np.testing.assert_allclose(ours["probabilities"], theirs["probabilities"], rtol=2e-3)
    for row, tokens in enumerate(ours["source_tokens"]):
        assert tokens == list(filter(None, theirs["source_tokens"][row]))
        for place, shares in enumerate(ours["source_attention"][row]):
            expected = theirs["source_attention"][row, place, : len(tokens)]
            np.testing.assert_allclose(shares, expected, atol=1e-3)
    plain = light.run("serving_default", light.columns(EXAMPLES[:3]))["probabilities"]
    np.testing.assert_allclose(plain, ours["probabilities"][:3, : plain.shape[1]], rtol=1e-3)

    row = [light.encoder.open, *light.encoder.pieces("It stays.")[0], light.encoder.close]
    (untuned,), (tuned,) = (light.encoder.states([row], tuned=x) for x in (False, True))
    np.testing.assert_array_equal(untuned, Encoder(folder).states([row])[0])
    assert abs(untuned - tuned).max() > 0.01
    for name, weight in light.model.named_weights().items():
        np.testing.assert_array_equal(weight, pipeline.model.named_weights()[name])
    manifest = json.loads((tmp_path / "job.json").read_text())
    manifest["config"]["model"]["rank"] += 1
    (tmp_path / "job.json").write_text(json.dumps(manifest))
    with pytest.raises(tfpronoun.InputError, match=r"best.npz: .* from another model"):
        tfpronoun.load(tmp_path)


def test_a_row_has_the_same_states_in_any_pack_and_at_any_places(folder):
    encoder, random = Encoder(folder), np.random.default_rng(0)
    rows = [random.integers(4, encoder.mask, n).tolist() for n in (1, 512, 7, 300, 400, 400, 2)]
    places = [[0], [511, 3], [], [5], [], [], [1]]
    middle, top = encoder.states_at(rows, [1, 2], at=places)
    for row, own, *found in zip(rows, places, middle, top, strict=True):
        np.testing.assert_allclose(found[0], encoder.states([row], 1)[0], atol=1e-4)
        np.testing.assert_allclose(found[1], encoder.states([row])[0][own], atol=1e-4)
    assert encoder.states([]) == [] and encoder.states([[5]], at=[[]])[0].shape == (0, 8)
    with pytest.raises(ValueError, match="from 1 to 512 tokens"):
        encoder.states([[5] * 513])


def test_graphs_are_built_without_the_slow_imports_and_beside_onnx_itself():
    code = (
        "import sys, tfpronoun.predictors.masked;"
        "assert {'ml_dtypes', 'tensorflow'}.isdisjoint(sys.modules);"
        "import onnx"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_pieces_know_their_characters(folder):
    text = "La  cuillère 😀 reste."
    ids, spans = Encoder(folder).pieces(text)
    assert len(ids) == len(spans)
    assert "".join(text[start:end] for start, end in spans) == text.replace(" ", "")


def test_half_precision_weights_are_read(folder, tmp_path):
    path = shutil.copytree(folder, tmp_path / "half") / "model.safetensors"
    save_file({name: x.astype(np.float16) for name, x in load_file(path).items()}, path)
    half, full = (Encoder(x).states([[0, 9, 2]])[0] for x in (path.parent, folder))
    np.testing.assert_allclose(half, full, atol=0.05)
