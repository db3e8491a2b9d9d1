"""No writer replaces a file that a model rests on, whether or not that model is loaded."""

import inspect
import json
import os
import pathlib
import shutil
import subprocess
import sys

import pytest
import yaml

import tfpronoun
from tests.checking import Sure
from tests.helpers import ROOT
from tfpronoun import InputError
from tfpronoun.artifacts import names
from tfpronoun.artifacts.checkpoint_file import write_checkpoint
from tfpronoun.artifacts.job import Job
from tfpronoun.core.io import storage
from tfpronoun.predictors.loading import find_checkpoint

LINES = "".join(f"il\til\tIt fell .\tREPLACE_0 tombe {n} .\t0-0\td{n}\n" for n in range(20))
TASK = (ROOT / "tfpronoun" / "tasks" / "en-fr.yaml").read_text(encoding="utf-8")
MODELS = {
    **dict.fromkeys(
        [
            *("job/job.json", "job/vocabulary/source", "job/shards/index.json"),
            *("job/checkpoints/best.npz", "job/checkpoints/last.npz"),
            *("export/1/saved_model.pb", "export/1/variables/variables.index"),
            "export/1/assets.extra/tfpronoun.json",
            *("xlmr/config.json", "xlmr/model.safetensors", "xlmr/sentencepiece.bpe.model"),
            *("hub/blobs/1f", "hub/snapshots/2e/model.safetensors"),
            *("parser/config.cfg", "parser/meta.json", "parser/tok2vec/model"),
        ],
        b"precious",
    ),
    "task.yaml": TASK.encode(),
    "task.txt": TASK.encode("utf-16"),
    "task.json": json.dumps(yaml.safe_load(TASK)).encode(),
    "both.yaml": b"# Two jobs.\nmodels: [job, export]\n",
    "flow.YML": b'{"weights": [1], "models": ["job"]}',
}


class Model(Sure):
    def __init__(self):
        super().__init__("elle", share=0.9999)

    def translate(self, examples):
        return ["Elle tombe."] * len(examples)

    def score(self, examples):
        return [1.0] * len(examples)


def split(output):
    os.symlink(os.path.abspath(output), "parts/dev.tsv")
    try:
        tfpronoun.split(input="in.tsv", output_dir="parts", dev="d1")
    finally:
        os.remove("parts/dev.tsv")


def calibrate(output):
    os.symlink(output, "link.yaml")
    try:
        tfpronoun.calibrate("fake", "in.tsv", "link.yaml")
    finally:
        os.remove("link.yaml")


def comparison():
    return tfpronoun.compare("en-fr", "in.tsv", ["in.tsv", "other.tsv"], samples=100)


WRITERS = {
    "predict_file": lambda output: tfpronoun.predict_file(Model(), "in.tsv", output),
    "translate_file": lambda output: tfpronoun.translate_file(Model(), "en", output),
    "score_file": lambda output: tfpronoun.score_file(Model(), "en", "fr", output),
    "teach": lambda output: tfpronoun.teach(Model(), Model(), "in.tsv", output, lines=2),
    "write_fixed": lambda output: tfpronoun.check(Model(), "en", "fr").write_fixed(output),
    "write_page": lambda output: tfpronoun.check(Model(), "en", "fr").write_page(output),
    "write_comparison_page": lambda output: tfpronoun.write_comparison_page(comparison(), output),
    "prepare": lambda output: tfpronoun.prepare(
        task="translate:en-fr", source="en", target="fr", output=output
    ),
    "split": split,
    "calibrate": calibrate,
    "a new writer": lambda output: storage.write_bytes(output, b"new"),
}
INPUTS = {
    **dict.fromkeys(("predict_file", "teach", "split", "calibrate"), ("in.tsv",)),
    **dict.fromkeys(("score_file", "write_fixed", "write_page", "prepare"), ("en", "fr")),
    "translate_file": ("en",),
    "write_comparison_page": ("in.tsv", "other.tsv"),
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tfpronoun.predictors.loading._load_one", lambda *_: Model())
    texts = {"en": "The box fell. It broke.\n", "fr": "La boîte est tombée. Il est cassé.\n"}
    texts |= {"in.tsv": LINES, "other.tsv": LINES}
    for name, data in (MODELS | {name: text.encode() for name, text in texts.items()}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(data)
    os.mkdir("parts")
    os.symlink("job/checkpoints/best.npz", "to-weights")
    os.symlink("job/vocabulary", "to-vocabulary")


def are_whole():
    return all(pathlib.Path(name).read_bytes() == data for name, data in MODELS.items())


@pytest.mark.parametrize("name", WRITERS)
def test_a_writer_spares_every_model_but_may_write_beside_one(name):
    outputs = [*MODELS, "to-weights", "to-vocabulary/source", "new/../job/job.json/"]
    if name == "calibrate":  # It may renew an ensemble.
        outputs = [output for output in outputs if output not in ("both.yaml", "flow.YML")]
    for output in outputs:
        with pytest.raises(InputError, match="would overwrite"):
            WRITERS[name](output)
    for output in ("job/predictions.tsv", "job/predictions.tsv", "export/1/notes", "job.json"):
        WRITERS[name](output)
        assert os.path.getsize(output)
    assert are_whole()


@pytest.mark.parametrize("name", INPUTS)
def test_a_writer_spares_its_own_inputs(name):
    for input in INPUTS[name]:
        before = pathlib.Path(input).read_bytes()
        os.symlink(input, f"to-{input}")
        for output in (input, f"new/../{input}", f"to-{input}"):
            with pytest.raises(InputError, match="would overwrite an input"):
                WRITERS[name](output)
        assert pathlib.Path(input).read_bytes() == before


def test_every_public_writer_is_tried():
    public = {name: getattr(tfpronoun, name) for name in tfpronoun.__all__}
    writers = {name for name in dir(tfpronoun.Review) if name.startswith("write")}
    for name, function in public.items():
        if inspect.isfunction(function):
            parameters = inspect.signature(function).parameters
            writers |= {name} if {"output", "output_dir", "job_dir"} & set(parameters) else set()
    # These fill a folder under names of their own, and are tried with the trainer and the exporter.
    assert writers - {"train", "export", "run_experiment", "save_job"} == set(INPUTS) < set(WRITERS)


def test_a_hard_link_is_replaced_and_the_model_keeps_its_file():
    os.link("job/checkpoints/best.npz", "hard")
    WRITERS["predict_file"]("hard")
    assert are_whole() and "elle" in pathlib.Path("hard").read_text()


@pytest.mark.parametrize("name", ["checkpoints", "checkpoints/best.npz"])
def test_weights_that_a_job_keeps_elsewhere(name):
    shutil.copytree(names.folder_of("en-fr-small"), "copy")
    os.symlink(os.path.abspath(shutil.move(f"copy/{name}", "store")), f"copy/{name}")
    weights = pathlib.Path("copy/checkpoints/best.npz").resolve()
    before = weights.read_bytes()

    def load():
        Job.open("copy")
        return Model()

    with pytest.raises(InputError, match="would overwrite a file in the model's folder"):
        tfpronoun.translate_file(load, "en", weights)
    assert weights.read_bytes() == before


@pytest.mark.parametrize("model", names.shipped_models())
def test_a_shipped_model(model):
    with pytest.raises(InputError, match="would overwrite a file in the model's folder"):
        storage.refuse_overwrite(Job.open(names.folder_of(model)).checkpoint("best"), [])


def test_standard_output_that_is_appended_to_a_model():
    with open("job/job.json", "ab") as stream:
        command = [sys.executable, "-m", "tfpronoun", "predict", "--model=job", "--input=in.tsv"]
        result = subprocess.run(command, stdout=stream, stderr=subprocess.PIPE, text=True)
    assert "standard output: the output would overwrite" in result.stderr and are_whole()


def test_a_job_that_lost_its_best_weights_does_not_answer_with_its_last():
    shutil.copytree(names.folder_of("en-fr-small"), "copy")
    job = Job.open("copy")
    os.remove(job.checkpoint("best"))
    write_checkpoint(job.checkpoint("last"), {}, {"best_score": None})
    assert find_checkpoint(job, "best") == job.checkpoint("last")  # It was never validated.
    write_checkpoint(job.checkpoint("last"), {}, {"best_score": 50.0})
    with pytest.raises(InputError, match=r"best.npz: it is missing; .* --checkpoint last"):
        find_checkpoint(job, "best")
