"""A job's model is an ordinary Keras model: it is saved, loaded and fitted, and becomes a job."""

import subprocess
import sys

import keras
import numpy as np
import pytest

import tfpronoun
from tests import pretrained, runs
from tfpronoun.data.taskfile import read_task_file
from tfpronoun.layers.graph import ids

OPEN = """
import sys, keras, tfpronoun.layers
print(float(keras.saving.load_model(sys.argv[1]).head.logits.bias[0]))
"""


def test_the_dataset_has_each_line_with_its_classes(with_head, corpus):
    task, found = (
        tfpronoun.load_task("en-fr"),
        list(tfpronoun.dataset(with_head, corpus.dev).take(40)),
    )
    for (inputs, target, weights), line in zip(found, read_task_file(corpus.dev), strict=False):
        classes = target[weights > 1].numpy() - ids.FIRST_CLASS
        assert tuple(task.classes[k] for k in classes) == line.classes
        assert inputs["previous"].numpy().tolist() == [ids.START_CLASSES, *target[:-1].numpy()]


def test_a_fitted_model_is_saved_and_becomes_a_job(with_head, corpus, tmp_path):
    tfpronoun.load(with_head).model.save(tmp_path / "x.keras")
    model = keras.saving.load_model(tmp_path / "x.keras")
    before = runs.arrays(with_head, "best")
    assert all(np.array_equal(w, before[f"model/{k}"]) for k, w in model.named_weights().items())

    model.compile("adam", keras.losses.SparseCategoricalCrossentropy(from_logits=True))
    batches = tfpronoun.dataset(with_head, corpus.test).take(64).padded_batch(32)
    first, *_, last = model.fit(batches, epochs=3, verbose=0).history["loss"]
    assert last < first
    tfpronoun.save_job(model, tmp_path / "job", like=with_head, dev=corpus.dev)
    after = runs.arrays(tmp_path / "job", "best")
    assert not any(np.array_equal(before[name], after[name]) for name in before)
    assert np.array_equal(after["model/output_bias"], model.output_bias)
    with pytest.raises(tfpronoun.InputError, match="not a new or an empty folder"):
        tfpronoun.save_job(model, tmp_path / "job", like=with_head, dev=corpus.dev)


@pytest.mark.slow
def test_importing_the_layers_is_enough_to_open_it(with_head, tmp_path):
    model = tfpronoun.load(with_head).model
    model.save(tmp_path / "x.keras")
    printed = subprocess.check_output([sys.executable, "-c", OPEN, tmp_path / "x.keras"])
    assert float(printed) == float(model.head.logits.bias[0]) != 0


def test_a_masked_model_is_saved_too(corpus, tmp_path):
    pretrained.write(tmp_path, corpus)
    model = tfpronoun.load(f"masked-lm:{tmp_path}", task="en-fr").model
    model.adjust.assign(np.random.default_rng(0).normal(size=model.adjust.shape))
    model.save(tmp_path / "x.keras")
    inputs = {key: np.array([[20, 21, 1]], np.int32) for key in ("source", "context")}
    inputs["target"] = np.array([[ids.FIRST_CLASS, 21, 1]], np.int32)
    again = keras.saving.load_model(tmp_path / "x.keras")
    np.testing.assert_allclose(again(inputs), model(inputs), atol=1e-6)
