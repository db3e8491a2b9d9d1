"""Scores, the checks on a prediction file, and the report."""

import json
import subprocess
import sys

import pytest

from tests.helpers import ROOT, SHARED, cli, needs_shared
from tfpronoun.core.errors import InputError
from tfpronoun.data.tasks import load_task
from tfpronoun.evaluation.comparison import compare
from tfpronoun.evaluation.evaluate import evaluate
from tfpronoun.evaluation.scores import Scores

GOLD = [
    "\t\tLook , a cat .\tSchau , eine Katze .\t0-0",
    "sie\tSie\tIt purrs .\tREPLACE_0 schnurrt .\t0-0",
    "es OTHER\tEs NONE\tIt rains , it seems .\tREPLACE_0 regnet wohl REPLACE_3 .\t0-0",
    "sie\tSie\tThey hide .\tREPLACE fliehen .\t0-0",
]


def write(path, lines):
    path.write_text("".join(line + "\n" for line in lines), encoding="utf-8")
    return path


@pytest.fixture
def gold(tmp_path):
    return write(tmp_path / "gold.tsv", GOLD)


def test_scores_worked_out_on_paper():
    scores = Scores.count(load_task("en-de"), ["er", "er", "er", "sie"], ["er", "sie", "es", "sie"])
    assert scores.confusion[:2] == ((1, 1, 1, 0, 0), (0, 1, 0, 0, 0))
    assert (scores.precision("sie"), scores.recall("sie"), scores.f1("er")) == (50, 100, 50)
    assert scores.macro_precision == 30
    assert scores.official == scores.macro_recall == pytest.approx((100 / 3 + 100) / 5)
    assert scores.macro_f1 == pytest.approx((50 + 200 / 3) / 5)
    assert scores.accuracy == 50
    assert scores.absent == ("es", "man", "OTHER")
    assert scores.coarse() == scores


def test_coarse_merges_classes():
    scores = Scores.count(load_task("en-fr-2015"), ["ça", "on", "C'"], ["cela", "NONE", "il"])
    assert (scores.correct, scores.coarse().correct) == (0, 2)
    assert scores.coarse().task.classes == ("ce", "cela", "elle", "elles", "il", "ils", "OTHER")


@needs_shared
@pytest.mark.parametrize(
    ("task", "coarse", "figures", "official"),
    [
        ("en-fr-2015", False, (53.62, 46.89, 46.96, 65.46, 489), 46.96),
        ("en-fr-2015", True, (61.61, 52.27, 53.61, 67.07, 501), 53.61),
        ("en-fr", False, (57.70, 49.58, 50.72, 66.67, 498), 49.58),
    ],
)
def test_the_official_scorers_figures(task, coarse, figures, official):
    folder = SHARED / "discomt2015"
    s = evaluate(task, folder / "teddev.tsv", folder / "teddev.lm-baseline.tsv")
    s = s.coarse() if coarse else s
    found = (s.macro_precision, s.macro_recall, s.macro_f1, s.accuracy, s.correct)
    assert tuple(round(value, 2) for value in found) == figures
    assert (round(s.official, 2), s.total) == (official, 747)


@pytest.mark.parametrize(
    "change",
    [
        str.lower,
        lambda line: line.replace(" .", ".").replace(" ,", ","),
        lambda line: line.replace("REPLACE_0", "REPLACE"),
        lambda line: line.rpartition("\t")[0],
        lambda line: line + "\tdocument",
    ],
)
def test_usual_prediction_files_pass_in_silence(gold, tmp_path, caplog, change):
    write(tmp_path / "gold.doc-ids", ["ids are not needed, so their number does not matter"])
    predictions = write(tmp_path / "p.tsv", map(change, GOLD))
    assert evaluate("en-de", gold, predictions).accuracy == 100
    assert not caplog.records


def run_case(name):
    folder = ROOT / "tests/cases/safety" / name
    files = folder / "gold.tsv", folder / "predicted.tsv"
    return evaluate("en-fr-2015", *files), compare("en-fr-2015", files[0], files, samples=100)


def test_placeholders_are_matched_by_their_source_index():
    scores, comparison = run_case("clauses-swapped")
    assert (scores.correct, scores.total) == (4, 4)
    assert [system.scores.accuracy for system in comparison.systems] == [100, 100]


def test_lines_in_another_order_are_refused():
    with pytest.raises(InputError, match=r"predicted.tsv:1: .* another line than line 1 of"):
        run_case("other-order")


@pytest.mark.parametrize(
    "second", ["REPLACE_0 ist dort .\t\t1", "REPLACE_0 ist da .\t\t2"], ids=["target", "id"]
)
def test_lines_with_one_source_may_not_change_places(tmp_path, second):
    lines = ["er\t\tIt is there .\tREPLACE_0 ist da .\t\t1", f"sie\t\tIt is there .\t{second}"]
    gold, predictions = write(tmp_path / "g.tsv", lines), write(tmp_path / "p.tsv", lines[::-1])
    with pytest.raises(InputError, match=r"p.tsv:2: .* another line"):
        evaluate("en-de", gold, predictions)


def test_two_placeholders_of_one_source_word_keep_their_order(tmp_path):
    line = "{}\t\tIt rains , it seems .\tREPLACE_{} a REPLACE_{} b REPLACE_{}\t"
    gold = write(tmp_path / "g.tsv", [line.format("er sie es", 0, 0, 3)])
    predictions = write(tmp_path / "p.tsv", [line.format("es er sie", 3, 0, 0)])
    assert evaluate("en-de", gold, predictions).accuracy == 100


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([], "p.tsv:1: the file ends after 0 lines"),
        (GOLD[:3], "p.tsv:4: the file ends after 3 lines"),
        ([*GOLD, GOLD[0]], "p.tsv:5: the file goes on"),
        ([GOLD[0], "es " + GOLD[1]], "p.tsv:2: column 1 has 2 classes but the gold's has 1"),
        ([GOLD[0], GOLD[1].replace("It ", "That ")], "p.tsv:2: .* another line than line 2"),
        ([GOLD[0], GOLD[1].replace("_0", "_1")], "p.tsv:2: .* REPLACE_1 but the gold's has"),
        ([*GOLD[:2], GOLD[2].replace("wohl REPLACE_3", "REPLACE")], "p.tsv:3: .* a bare REPLACE"),
        ([GOLD[0], GOLD[1][3:]], "p.tsv:2: column 1 has 0 classes"),
        ([GOLD[0], GOLD[1].replace("REPLACE_0", "")], "p.tsv:2: the target has 0 placeholders"),
        ([GOLD[0], "x" + GOLD[1]], "p.tsv:2: unknown class 'xsie'"),
        ([GOLD[0].strip()], "p.tsv:1: expected 5 or 6"),
    ],
)
def test_bad_predictions(gold, tmp_path, lines, message):
    with pytest.raises(InputError, match=message):
        evaluate("en-de", gold, write(tmp_path / "p.tsv", lines))


@pytest.mark.parametrize(
    ("lines", "message"),
    [([], "empty"), (GOLD[:1], "no placeholder to score"), ([GOLD[1][3:]], "blind file")],
)
def test_bad_gold(tmp_path, lines, message):
    with pytest.raises(InputError, match=f"g.tsv.*{message}"):
        evaluate("en-de", write(tmp_path / "g.tsv", lines), write(tmp_path / "p.tsv", GOLD[:1]))


def test_the_command(gold):
    flags = ["evaluate", "--task", "en-de", "--gold", gold, "--predictions", "-"]
    predictions = "\n".join([*GOLD[:3], "es" + GOLD[3][3:]])
    text = cli(*flags, input=predictions)
    assert text.stdout.startswith("en-de: macro recall 50.00 (official score)\n")
    rows = [row.split() for row in text.stdout.splitlines()]
    assert ["sie", "100.00", "50.00", "66.67", "2", "1"] in rows
    assert ["sie", "0", "1", "1", "0", "0"] in rows
    assert "absent from the gold: er, man" in text.stderr
    report = json.loads(cli(*flags, "--json", input=predictions).stdout)
    assert (report["macro_recall"], report["accuracy"]) == (50, 75)
    assert report["classes"] == ["er", "sie", "es", "man", "OTHER"]
    assert report["confusion"][1] == [0, 1, 1, 0, 0]
    bad = cli(*flags, input=GOLD[0])
    assert (bad.returncode, bad.stdout) == (2, "")
    assert bad.stderr.startswith("standard input:2: the file ends")


def test_no_tensorflow(gold):
    for flags in (
        ["evaluate", "--task", "en-de", "--gold", gold, "--predictions", gold],
        ["predict", "--help"],
    ):
        command = [sys.executable, "-X", "importtime", "-m", "tfpronoun", *flags]
        imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
        assert "tfpronoun.core.process.command" in imports
        assert not any(name in imports for name in ("tensorflow", "keras", "numpy", "pydantic"))
