"""A model from someone else runs no code of theirs, and a damaged one is named."""

import io
import json
import os
import pathlib
import pickle
import tarfile
import zipfile

import numpy as np
import pytest
from tensorflow.core.protobuf.saved_model_pb2 import SavedModel

import tfpronoun
from tests.released.make import HERE
from tfpronoun.artifacts.job import Job
from tfpronoun.core.errors import InputError

BEST = pathlib.Path("baseline/checkpoints/best.npz")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    with tarfile.open(HERE / "0.1.0.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)
    yield
    assert not os.path.exists("ran")


class Code:
    def __reduce__(self):
        return os.mkdir, ("ran",)


def array_file(array):
    stored = io.BytesIO()
    np.save(stored, array)
    return stored.getvalue()


def with_member(name, data, compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(BEST) as archive:
        members = {own: archive.read(own) for own in archive.namelist()} | {name: data}
    with zipfile.ZipFile(BEST, "w", compression) as archive:
        for own, content in members.items():
            archive.writestr(own, content)


def edit(path, **changes):
    path = pathlib.Path(path)
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def link(path, target):
    os.remove(path)
    os.symlink(target, path)


BIAS, DAMAGED = "model/output_bias.npy", "best.npz: cut off, damaged or from another model"
JOBS = {
    "a pickled array": (lambda: with_member(BIAS, array_file(np.array([Code()]))), DAMAGED),
    "a pickle": (lambda: BEST.write_bytes(pickle.dumps(Code())), DAMAGED),
    "cut off": (lambda: BEST.write_bytes(BEST.read_bytes()[:-200]), DAMAGED),
    "empty": (lambda: BEST.write_bytes(b""), DAMAGED),
    "another shape": (lambda: with_member(BIAS, array_file(np.zeros(2, "f"))), DAMAGED),
    "a zip bomb": (lambda: with_member(BIAS, bytes(10**7), zipfile.ZIP_DEFLATED), "is compressed"),
    "a header of another kind": (lambda: with_member("header.json", "[]"), DAMAGED),
    "a newer checkpoint": (
        lambda: with_member("header.json", '{"format_version": 2}'),
        "best.npz: format version 2 is newer than this tfpronoun's 1; upgrade",
    ),
    "a newer job": (
        lambda: edit("baseline/job.json", format_version=4, config=None),
        "job.json: format version 4 is newer",
    ),
    "an endless file": (
        lambda: link("baseline/vocabulary/source", "/dev/zero"),
        "not a plain file",
    ),
    "a file with no digest": (
        lambda: edit("baseline/job.json", data={"train": [{"name": "a"}]}),
        "job.json: damaged: the key 'data.train.0.content' is missing; restore",
    ),
    "damaged data": (lambda: edit("baseline/job.json", data={"train": 3}), "job.json: damaged"),
}


@pytest.mark.parametrize("case", JOBS)
def test_a_job(case):
    damage, message = JOBS[case]
    damage()
    with pytest.raises(InputError, match=message):
        tfpronoun.load("baseline")


def test_yaml_names_no_python():
    pathlib.Path("ensemble.yaml").write_text("models: !!python/object/apply:os.mkdir [ran]")
    with pytest.raises(InputError, match=r"ensemble\.yaml:1: not valid YAML"):
        tfpronoun.load("ensemble.yaml")


@pytest.mark.parametrize("op", ["EagerPyFunc", "WriteFile", "SaveV2"])
def test_an_exports_graph_may_not_call_python_or_write(op):
    path = pathlib.Path("export/1/saved_model.pb")
    model = SavedModel.FromString(path.read_bytes())
    for function in model.meta_graphs[0].graph_def.library.function:
        function.node_def.add(name="foreign", op=op)
    path.write_bytes(model.SerializeToString())
    with pytest.raises(InputError, match=rf"export/1: the graph has ops .* \({op}\), so it is not"):
        tfpronoun.load("export").predict("It is.", "REPLACE est.")


def test_a_word_list_that_git_gave_other_line_ends():
    path = pathlib.Path("baseline/vocabulary/source")
    before = Job.open("baseline")
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert Job.open("baseline") == before
