"""`predict`, with a stand-in for the model."""

import io
import json
import sys

import numpy as np
import pytest

from tests.helpers import cli
from tfpronoun.core.errors import InputError
from tfpronoun.data.tasks import load_task
from tfpronoun.predictors.predictor import Predictor, Refused
from tfpronoun.workflows import predict
from tfpronoun.workflows.predict import predict_file

LINES = [
    "\t\tI see lamps .\tJe vois des lampes .\t0-0",
    "wrong labels\tx\tI know they glow .\tJe sais que REPLACE_2 brillent .\t2-3",
    "\t\tIt is late , it is .\tREPLACE_0 est tard , REPLACE_4 est vrai .\t",
]


class Fake(Predictor):
    """Says `elles` after a sentence about lamps, and `ce` otherwise."""

    task = load_task("en-fr")

    def __init__(self):
        self.batches = []

    def log_probabilities(self, examples):
        self.batches.append(list(examples))
        answers = []
        for index, example in enumerate(examples):
            if "endless" in example.source:
                raise Refused("too long; split it", index)
            rows = np.full((example.placeholders, 8), 0.05)
            rows[:, self.task.classes.index("elles" if "lamps" in example.context else "ce")] = 0.65
            answers.append(np.log(rows))
        return answers


@pytest.fixture
def run(tmp_path):
    def run(lines=LINES, predictor=None, **options):
        (tmp_path / "in.tsv").write_text("".join(line + "\n" for line in lines), encoding="utf-8")
        predict_file(predictor or Fake(), tmp_path / "in.tsv", tmp_path / "out", **options)
        return (tmp_path / "out").read_text(encoding="utf-8").splitlines()

    return run


def test_task_format(run):
    expected = [LINES[0], "elles\t\t" + LINES[1].split("\t", 2)[2], "ce ce" + LINES[2]]
    assert run() == expected
    assert run([line + "\td" for line in LINES]) == [line + "\td" for line in expected]
    assert run([]) == []


def test_jsonl_format(run):
    rows = [json.loads(line) for line in run(format="jsonl")]
    assert [(row["line"], len(row["placeholders"])) for row in rows] == [(1, 0), (2, 1), (3, 2)]
    (choice,) = rows[1]["placeholders"]
    assert choice["class"] == "elles"
    expected = dict.fromkeys(Fake.task.classes, 0.05) | {"elles": 0.65}
    assert choice["probabilities"] == pytest.approx(expected)


def test_text_format(run):
    expected = ["Je vois des lampes.", "Je sais qu'elles brillent.", "C'est tard, c'est vrai."]
    assert run(format="text") == expected


def test_context_crosses_batches_but_not_documents(run, tmp_path, monkeypatch):
    monkeypatch.setattr(predict, "BATCH_LINES", 1)
    fake = Fake()
    assert run(predictor=fake)[1].startswith("elles\t")
    assert [len(batch) for batch in fake.batches] == [1, 1]
    (tmp_path / "ids").write_text("a\nb\nb\n")
    assert run(doc_ids=tmp_path / "ids")[1] == "ce\t\t" + LINES[1].split("\t", 2)[2]


def test_the_input_is_checked_before_the_model_is_loaded(run, tmp_path):
    with pytest.raises(InputError, match=r"in\.tsv:3001: expected 5 or 6"):
        run([*LINES * 1000, "stray"], predictor=lambda: pytest.fail("loaded"))
    assert not (tmp_path / "out").exists()
    assert len(run(predictor=Fake)) == 3


def test_a_refusal_names_its_line_and_leaves_the_old_output(run, tmp_path):
    (tmp_path / "out").write_text("old")
    with pytest.raises(InputError, match=r"in\.tsv:1201: too long; split it"):
        run([*LINES * 400, "\t\tIt is endless .\tREPLACE dure .\t"])
    assert (tmp_path / "out").read_text() == "old"


def test_pipes(monkeypatch, capsys, caplog):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("\n".join(LINES).encode())))
    predict_file(Fake(), "-", "-", format="text")
    assert capsys.readouterr().out.splitlines()[1] == "Je sais qu'elles brillent."
    assert caplog.messages == ["standard input has no document ids: it is read as one document"]


@pytest.mark.parametrize("name", ["in.tsv", "in.doc-ids", "link"])
def test_no_input_is_overwritten(tmp_path, name):
    (tmp_path / "in.tsv").write_text(LINES[0])
    (tmp_path / "in.doc-ids").write_text("a")
    (tmp_path / "link").symlink_to(tmp_path / "in.tsv")
    with pytest.raises(InputError, match="would overwrite an input"):
        predict_file(Fake(), tmp_path / "in.tsv", tmp_path / name)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (
            ["--output", "job/checkpoints/best.npz"],
            "job/checkpoints/best.npz: the output would overwrite a file in the model",
        ),
        (["--beam-width", "0"], "a whole number from 1"),
        (["--beam-width", "2", "--exact"], "not allowed with"),
        (["--doc-ids", "-"], "standard input can be read only once"),
        ([], "standard input:1: expected 5 or 6"),
    ],
)
def test_the_command_refuses_before_it_needs_a_model(tmp_path, flags, message):
    (tmp_path / "job" / "checkpoints").mkdir(parents=True)
    (tmp_path / "job" / "job.json").write_text("{}")
    (tmp_path / "job" / "checkpoints" / "best.npz").write_text("precious")
    result = cli("predict", "--model", "job", "--input", "-", *flags, input="x\n", cwd=tmp_path)
    assert result.returncode == 2 and message in result.stderr
