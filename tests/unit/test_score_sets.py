"""`score --contrastive` with another system's scores, and with a model that only fills pronouns."""

import argparse
import json
import math
import pathlib

import pytest

import tfpronoun
from tests.checking import Sure
from tests.unit.test_score import entry
from tfpronoun.cli import score as command
from tfpronoun.evaluation.variants import mask
from tfpronoun.predictors.predictor import Refused
from tfpronoun.workflows.score import score_contrastive

ELLE, IL = "Elle est dans la cave.", "Il est dans la cave."


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_set(entry(ELLE, IL), entry(ELLE), entry(IL, ELLE, "C'est dans la cave."))


@pytest.fixture
def run(capsys):
    def run(flags, scores=""):
        pathlib.Path("scores").write_text(scores.replace(" ", "\n"))
        command.add_flags(parser := argparse.ArgumentParser())
        command.run(parser.parse_args(flags.split()))
        return json.loads(capsys.readouterr().out)

    return run


def write_set(*entries):
    pathlib.Path("set").write_text(json.dumps(entries))


@pytest.mark.parametrize(
    ("scores", "more", "expected"),
    [
        ("1 2 9 1 3 2", "", (2, 0)),
        ("1 2 9 1 3 2", "--maximize", (0, 0)),
        ("-1 -2 9 -1 -inf -1", "--maximize", (1, 1)),
        ("1e-7 2e-7 9 2 3 1", "", (1, 0)),
    ],
)
def test_another_systems_scores_need_no_model(run, scores, more, expected):
    found = run(f"--contrastive set --scores scores --json {more}", scores)
    assert (found["correct"], found["ties"], found["total"], found["skipped"]) == (*expected, 2, 1)


@pytest.mark.parametrize(
    ("scores", "message"),
    [
        ("1 2 3 4 5", "scores:6: there are 5 scores, but set has 6"),
        ("1 2 3 4 5 6 7", "scores:7: there are 7 scores"),
        ("1 nan 3 4 5 6", "scores:2: 'nan' is not a number"),
        ("1 2  4 5 6", "scores:3: '' is not a number"),
    ],
)
def test_bad_scores_are_refused_with_their_line(run, scores, message):
    with pytest.raises(tfpronoun.InputError, match=message):
        run("--contrastive set --scores scores", scores)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--contrastive set", "give --model"),
        ("--contrastive set --scores scores --model m", "--model has no use"),
        ("--contrastive set --scores scores --output out", "--output has no use"),
        ("--contrastive set --model m --maximize", "add --scores"),
        ("--source a --target b --scores scores", "give --contrastive"),
    ],
)
def test_flags_that_do_not_go_together_are_refused(run, flags, message):
    with pytest.raises(tfpronoun.InputError, match=message):
        run(flags)


@pytest.mark.parametrize(
    ("task", "targets", "text", "classes"),
    [
        ("en-de", "Es sagt, er geht.|Es sagt, sie geht.", "Es sagt, REPLACE geht.", "er|sie"),
        ("en-de", "Er hat seine Zeit.|Sie hat ihre Zeit.", "REPLACE hat ... Zeit.", "er|sie"),
        ("en-de", "Das geht.|Es geht.", "REPLACE geht.", "OTHER|es"),
        ("en-fr", "C'est beau.|Il est beau.", "REPLACE est beau.", "ce|il"),
        ("en-fr", "Dis s'il part.|Dis si elle part.", "Dis ... REPLACE part.", "il|elle"),
        ("en-fr", "Part-il ?|Part-elle ?|Part-on ?", "Part-REPLACE ?", "il|elle|on"),
        ("en-fr", "Il REPLACE tout.|Elle REPLACE tout.", "REPLACE Replace tout.", "il|elle"),
        ("en-fr", "Il a|Elle a mal", "REPLACE a ...", "il|elle"),
    ],
)
def test_all_that_differs_is_hidden(task, targets, text, classes):
    expected = [(name,) for name in classes.split("|")]
    assert mask(tfpronoun.load_task(task), targets.split("|")) == (text, expected)


def test_a_masked_model_scores_each_variants_pronoun_from_one_reading():
    pathlib.Path("context").write_text("A car.\n" * 3 + "A bike.\n" * 3)
    model = Sure("elle", share=0.3)
    result = score_contrastive(model, "set", source_context="context", output="out")
    assert (result.overall.correct, result.overall.total, result.skipped) == (1, 2, 1)
    assert [(x.context, x.target) for x in model.seen] == [
        (context, "REPLACE est dans la cave.") for context in ("A car.", "A bike.")
    ]
    costs = [float(line) for line in pathlib.Path("out").read_text().split()]
    assert costs == pytest.approx([-math.log(p) for p in (0.3, 0.1, 1, 0.1, 0.3, 0.1)], abs=1e-4)


def test_a_variant_that_differs_in_no_pronoun_counts_as_wrong(caplog):
    other = entry(ELLE, IL, "Elle est dans le cave.")
    write_set(entry(ELLE, IL), other)
    overall = score_contrastive(Sure("elle"), "set").overall
    assert (overall.correct, overall.ties) == (1, 1)
    assert "there are 1, and the first is entry 2" in caplog.text
    write_set(other)
    with pytest.raises(tfpronoun.InputError, match="set: every entry has a variant that differs"):
        score_contrastive(Sure("elle"), "set")


def test_a_refused_sentence_is_named_by_its_entry():
    class Refusing(Sure):
        def log_probabilities(self, examples):
            raise Refused("target is too long", len(examples) - 1)

    write_set(entry(ELLE, IL), entry("Elle est très longue.", "Il est très longue."))
    with pytest.raises(tfpronoun.InputError, match="set: entry 2: target is too long"):
        score_contrastive(Refusing("elle"), "set")
