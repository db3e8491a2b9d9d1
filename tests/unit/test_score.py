"""`score`: blank lines, several sentences of context, and contrastive sets."""

import argparse
import gzip
import json

import pytest

import tfpronoun
from tests.helpers import ROOT
from tfpronoun.artifacts.exports import Traits
from tfpronoun.cli import model_flags
from tfpronoun.cli import score as command
from tfpronoun.predictors.signature import SignaturePredictor
from tfpronoun.workflows import contrastive
from tfpronoun.workflows.score import score_contrastive

CASES = ROOT / "tests" / "cases" / "translating"
MORE = ("earlier_context", "target_context", "earlier_target_context")


class Brief(SignaturePredictor):
    """A shorter target is better. It refuses any input that has the word `endless`."""

    def __init__(self, task="en-fr"):
        super().__init__(Traits(tfpronoun.load_task(task), MORE))
        self.seen = {}

    def run(self, signature, inputs):
        self.seen = inputs
        status = [
            next((f"{key} is too long" for key in inputs if "endless" in inputs[key][row]), "ok")
            for row in range(len(inputs["source"]))
        ]
        noisy = [len(target) + row * 1e-6 for row, target in enumerate(inputs["target"])]
        return {"score": noisy, "status": status}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def score(tmp_path):
    def run(**texts):
        for name, text in texts.items():
            (tmp_path / name).write_text(text, encoding="utf-8")
        tfpronoun.score_file(model := Brief(), output="out", **{name: name for name in texts})
        return model.seen

    return run


@pytest.fixture
def run(monkeypatch, capsys):
    def run(*flags):
        command.add_flags(parser := argparse.ArgumentParser())
        command.run(parser.parse_args(["--model", "brief", *map(str, flags)]))
        return capsys.readouterr().out

    monkeypatch.setattr(model_flags, "load", lambda _: Brief())
    return run


def entry(reference, *variants, pronoun="il", distance=1):
    return {
        "src segment": "It is.",
        "ref segment": reference,
        "src pronoun": "It",
        "ref pronoun": pronoun,
        "ante distance": distance,
        "errors": [{"contrastive": variant} for variant in variants],
    }


def test_a_blank_last_line_has_its_score(tmp_path):
    case = CASES / "last-line-blank"
    tfpronoun.score_file(Brief(), case / "text.en", case / "text.fr", "out")
    assert (tmp_path / "out").read_text() == "18.0000\n0.0000\n"


def test_a_tab_is_a_space(score):
    seen = score(source="a\tb\n", target="c\td\n", source_context="e\tf\n")
    assert (seen["source"], seen["target"], seen["context"]) == (["a b"], ["c d"], ["e f"])


def test_two_lines_of_context_for_each_line(tmp_path):
    case, model = CASES / "contrastive", Brief()
    texts = case / "text.en", case / "text.fr"
    tfpronoun.score_file(model, *texts, "out", source_context=case / "context.en")
    assert len((tmp_path / "out").read_text().splitlines()) == 4
    assert model.seen["context"] == ["I see a car."] * 2 + ["The boys ate."] * 2
    assert model.seen["earlier_context"] == ["Hi.", "Hi.", "", ""]


@pytest.mark.parametrize(
    ("text", "context", "expected"),
    [
        ("a\nb\n", "1\n2\n\n", ["|1", "|2"]),
        ("a\nb\n", "1\n2\n\n\n", ["1|2", "|"]),
        ("a\nb\n", "1\n2\n3\n4\n\n", ["1|2", "3|4"]),
        ("a\nb\n\n", "1\n2\n", ["|1", "|2", "|"]),
        ("a\nb\n\n", "1\n2\n3\n4\n", ["1|2", "3|4", "|"]),
        ("a\n", "1\n2\n3\n4\n5\n", ["2\n3\n4|5"]),
        ("a\n", "1\n\n", ["|1"]),
    ],
)
def test_the_lines_of_context_are_counted_whatever_is_blank(score, text, context, expected):
    seen = score(source=text, target=text, source_context=context, target_context=context)
    for side in ("context", "target_context"):
        assert list(map("{}|{}".format, seen[f"earlier_{side}"], seen[side])) == expected


def test_a_header_row_is_one_line_of_the_context(score):
    seen = score(source="source\na\n", target="target\nb\n", source_context="context\n1\n2\n")
    assert (seen["earlier_context"], seen["context"]) == (["1"], ["2"])


@pytest.mark.parametrize(
    ("context", "message"),
    [
        ("1\n", "target_context: 1 lines of context for 2 sentences"),
        ("1\n2\n3\n", "target_context: 3 lines of context for 2 sentences"),
        ("1\n2\nendless\n4\n", "target_context:4: earlier_target_context is too long"),
    ],
)
def test_bad_context_is_named(score, tmp_path, context, message):
    with pytest.raises(tfpronoun.InputError, match=message):
        score(source="a\nb\n", target="a\nb\n", target_context=context)
    assert not (tmp_path / "out").exists()


def test_the_command_prints_an_accuracy(run):
    lines = run("--contrastive", CASES / "contrastive" / "set.json").splitlines()
    assert lines[0] == "accuracy 0.00 (0/1)"
    assert ["it:elle", "0.00", "0", "1", "0"] in [line.split() for line in lines]


def test_the_reference_must_beat_every_variant_and_a_tie_is_wrong(run, tmp_path):
    entries = [
        entry("a", "bb", "ccc", distance=0),
        entry("bb", "ccc", "a", distance=9),
        entry("a"),
        entry("a", "b", "cc", pronoun="Elle", distance=4),  # Ahead by noise alone.
        {"src segment": "It.", "ref segment": "a", "errors": [{"contrastive": "bb"}]},
    ]
    (tmp_path / "set").write_text(json.dumps(entries))
    found = json.loads(run("--contrastive", "set", "--json", "--output", "out"))
    groups = {
        key: {name: list(row.values()) for name, row in found.pop(key).items()}
        for key in ("by_pronoun", "by_distance")
    }
    assert found == {"accuracy": 50, "correct": 2, "total": 4, "ties": 1, "skipped": 1}
    right = [100, 1, 1, 0]
    assert groups == {
        "by_pronoun": {"it:elle": [0, 0, 1, 1], "it:il": [50, 1, 2, 0], "unknown": right},
        "by_distance": {"0": right, ">3": [0, 0, 2, 1], "unknown": right},
    }
    scores = (tmp_path / "out").read_text().split()
    assert list(map(float, scores)) == [1, 2, 3, 2, 3, 1, 1, 1, 1, 2, 1, 2]


def test_a_sets_context_follows_each_reference_and_variant(tmp_path):
    (tmp_path / "set").write_text(json.dumps([entry("a"), entry("a", "b")]))
    (tmp_path / "context").write_text("1\n2\n3\n4\n5\n6\n")
    score_contrastive(model := Brief(), "set", source_context="context")
    assert (model.seen["earlier_context"], model.seen["context"]) == (list("135"), list("246"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_set_may_be_one_long_line_however_it_was_saved(tmp_path, encoding):
    text = json.dumps([entry("été", "e") | {"unread": "x" * 1_100_000}], ensure_ascii=False)
    (tmp_path / "set").write_bytes(gzip.compress(text.encode(encoding), 1))
    assert contrastive.read_set("set") == [("It is.", ("été", "e"), "it:il", "1")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[\n{", "set:2: not JSON"),
        ({}, "expected a list of entries"),
        ([], "no entry has a variant"),
        ([entry("a")], "no entry has a variant"),
        ([entry("a", "b"), 3], "entry 2: expected an object with text under 'src segment'"),
        ([entry("a", None)], "entry 1: .* under 'contrastive'"),
        ([entry("a") | {"errors": "b"}], "entry 1: expected a list of variants"),
        ([entry("a", "b", distance="far")], "entry 1: expected a whole number"),
        ([entry("a", "b", distance=float("nan"))], "entry 1: expected a whole number"),
        ([entry("a", "b"), entry("a", "endless")], "set: entry 2: target is too long"),
    ],
)
def test_a_bad_set_is_refused_with_its_entry(tmp_path, content, message):
    (tmp_path / "set").write_text(content if isinstance(content, str) else json.dumps(content))
    with pytest.raises(tfpronoun.InputError, match=message):
        score_contrastive(Brief(), "set", output="out")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    "flags", ["", "--source a", "--contrastive a --target b", "--source a --target b --json"]
)
def test_flags_that_do_not_go_together_are_refused(run, flags):
    with pytest.raises(tfpronoun.InputError, match="--contrastive"):
        run(*flags.split())


def test_a_placeholder_is_a_word_only_to_a_translation_task(tmp_path):
    (tmp_path / "text").write_text("a\nREPLACE_1 b\nREPLACE_2\n")
    tfpronoun.score_file(Brief("translate:en-fr"), "text", "text", "out")
    assert (tmp_path / "out").read_text().split() == ["1.0000", "11.0000", "9.0000"]
    with pytest.raises(tfpronoun.InputError, match="text:2: the target has a placeholder"):
        tfpronoun.score_file(Brief(), "text", "text", "out")
