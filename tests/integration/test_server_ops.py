"""An export holds only what the stock server can run, and runs as it would there."""

import sys
import tarfile

import numpy as np
import pytest
import tensorflow as tf
import tensorflow_text

import tfpronoun
from export.saved_model import check_ops
from tests.consumers.driver import meta_graph, through_c_api
from tests.released.make import HERE
from tfpronoun.artifacts import ops

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="the libraries have other names")
TEXTS = {
    "source": ["It is in the cellar.", "", "IT’S ﬁne… and it is ２ m² long."],
    "context": ["We found your spoon.", "", "ΟΔΟΣ İ ｶﾞ 猫"],
    "beam_width": ["3", "1", "7"],
    "target": ["REPLACE est dans la cave.", "", "ÉTE\u0301\xa0: REPLACE_1 est ﬁn… et REPLACE va."],
}


@pytest.fixture
def released(tmp_path, monkeypatch):
    with tarfile.open(HERE / "0.1.0.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)


@on_linux
@pytest.mark.slow
def test_the_c_api_runs_every_signature_without_icus_data(exported):
    assert_the_c_api_agrees(exported("dgcm") / "1", 6)


@on_linux
@pytest.mark.slow
def test_the_c_api_runs_a_tuned_models_export(released):
    assert_the_c_api_agrees(tfpronoun.export("tuned", "new"), 3)


def assert_the_c_api_agrees(folder, count, refusing=()):
    calls = [
        (name, {key: TEXTS.get(key, TEXTS["context"]) for key in definition.inputs})
        for name, definition in meta_graph(folder).signature_def.items()
        if name != "__saved_model_init_op"
    ]
    assert len(calls) == count
    model = tfpronoun.load(folder)
    for (name, texts), answer in zip(calls, through_c_api(folder, calls), strict=True):
        assert (set(answer.get("status", ["ok"])) == {"ok"}) is (name not in refusing)
        for key, expected in model.run(name, texts).items():
            assert answer[key] == pytest.approx(np.ravel(expected).tolist(), abs=1e-3), (name, key)


@on_linux
@pytest.mark.slow
def test_the_c_api_fails_on_an_export_that_needs_icus_data(released):
    inputs = meta_graph("export/1").signature_def["serving_default"].inputs
    texts = {key: TEXTS.get(key, TEXTS["context"]) for key in inputs}
    with pytest.raises(RuntimeError, match="Could not retrieve ICU NFKC normalizer"):
        through_c_api("export/1", [("serving_default", texts)])


def with_xla(_):
    return tf.function(tf.exp, jit_compile=True)(1.0)


def on_gpu(_):
    with tf.device("GPU:0"):
        return tf.exp(1.0)


REFUSED = {
    "EagerPyFunc": lambda text: tf.py_function(lambda: 1.0, [], tf.float32),
    "CaseFoldUTF8": tensorflow_text.case_fold_utf8,
    "normalization_form=NFKD": lambda text: tensorflow_text.normalize_utf8(text, "NFKD"),
    "input_encoding=Shift_JIS": lambda x: tf.strings.unicode_transcode(x, "Shift_JIS", "UTF-8"),
    "Assert": lambda text: (tf.Assert(tf.size(text) > 0, [text]), text)[1],
    "PartitionedCall with XLA": with_xla,
    "Exp on a GPU": on_gpu,
}


@pytest.mark.parametrize("fault", REFUSED)
def test_what_the_table_does_not_vouch_for_is_refused(fault, tmp_path):
    function = tf.function(lambda text: REFUSED[fault](text), autograph=False)
    signature = function.get_concrete_function(tf.TensorSpec([None], tf.string))
    tf.saved_model.save(tf.Module(), tmp_path, signature)
    with pytest.raises(tfpronoun.RunError, match=fault):
        check_ops(tmp_path)


def test_each_op_of_the_table_exists():
    text_ops = {op for op in ops.ALLOWED if op.startswith(("Sentencepiece", "Normalize"))}
    assert ops.ALLOWED - set(dir(tf.raw_ops)) == text_ops
