"""`check` on many files at once, with a predictor that has set answers."""

import argparse
import json
import pathlib
import shutil

import pytest

from tests.checking import Sure, xliff1
from tests.helpers import ROOT
from tfpronoun.checking import plan as planning
from tfpronoun.cli import check, model_flags
from tfpronoun.core.errors import InputError
from tfpronoun.data.tasks import load_task

CASES = ROOT / "tests/cases/reading"
FOLDERS = "--source en --target fr"


@pytest.fixture
def run(tmp_path, monkeypatch, caplog):
    """Runs the command in a copy of the case. `run.loads` has the task of each load."""

    def run(line):
        check.add_flags(parser := argparse.ArgumentParser())
        return check.run(parser.parse_args(["--model=masked-lm", *line.split()]))

    def load(flags, task):
        run.loads.append(task and task.name)
        return Sure("elle")

    run.loads = []
    shutil.copytree(CASES / "folder", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(model_flags, "load", load)
    caplog.set_level("INFO", "absl")
    return run


def contents(folder):
    return {str(p): p.read_bytes() for p in pathlib.Path(folder).rglob("*") if p.is_file()}


def test_two_folders_have_one_model_one_summary_and_a_folder_of_outputs(run, capsys, caplog):
    assert run(f"{FOLDERS} --fix out --html out --format jsonl") == 1
    found = map(json.loads, capsys.readouterr().out.splitlines())
    assert [(f["file"], f["line"], f["found"], f["suggested"]) for f in found] == [
        ("fr/e1.srt", 7, "Il", "Elle"),
        ("fr/e2.srt", 7, "Il", "Elle"),
    ]
    assert run.loads == ["en-fr"] and "from English into French" in caplog.messages[0]
    assert caplog.messages[-1] == (
        "2 files checked: 2 findings in 2 pronouns; 2 fixed; judged without antecedents"
    )
    written = contents("out")
    assert sorted(written) == [
        f"out/{n}" for n in ("e1.srt", "e1.srt.html", "e2.srt", "e2.srt.html", "index.html")
    ]
    assert written["out/e2.srt"] == contents("fr")["fr/e2.srt"].replace(b"Il ", b"Elle ")
    assert run("--source en --target out") == 0


def test_a_file_in_a_second_language_is_sent_to_a_run_of_its_own(run, caplog):
    pathlib.Path("en/e0.txt").write_text("The box is here.\nIt holds two cables and a plug.\n")
    pathlib.Path("fr/e0.txt").write_text(
        "Die Schachtel ist hier.\nSie enthält zwei Kabel und einen Stecker.\n", "utf-8"
    )
    assert run(FOLDERS) == 2
    assert "fr/e0.txt: it is translated into German, but this run checks French" in caplog.text


def test_bad_and_unpaired_files_are_reported_and_stop_nothing(run, capsys, caplog):
    for side, name in (("en", "en.srt"), ("fr", "it.srt")):
        shutil.copy(CASES / "italian-passes" / name, f"{side}/e0.srt")
    for path in ("en/e3.srt", "fr/e4.srt", "fr/e1.mkv", "fr/.DS_Store"):
        shutil.copy("fr/e1.srt", path)
    assert run(f"{FOLDERS} --fix out") == 2
    assert capsys.readouterr().out.count("Il → Elle") == 2 and run.loads == ["en-fr"]
    assert sorted(contents("out")) == ["out/e1.srt", "out/e2.srt"]
    for said in ("fr/e0.srt: the translation is not in French", "en/e3.srt: no translation has"):
        assert said in caplog.text
    assert "fr/e4.srt: no source has" in caplog.text and "kind: e1.mkv\n" in caplog.text
    assert caplog.messages[-1].startswith("2 files checked, and 3 not checked: 2 findings")


def test_bilingual_files_stand_alone(run, caplog):
    for name in ("a.xlf", "b.fr.xlf"):
        pathlib.Path(name).write_text(xliff1([("It is red.", "Il est rouge.")]))
    assert run("--source a.xlf --source b.fr.xlf --fix out") == 1
    assert run("--source *.xlf") == 1
    assert sorted(contents("out")) == ["out/a.xlf", "out/b.fr.xlf"]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (f"{FOLDERS} --fix fr", "overwrite an input"),
        (f"{FOLDERS} --fix fr/../en", "overwrite an input"),
        (f"{FOLDERS} --fix link", "overwrite an input"),
        (f"{FOLDERS} --html fr/e1.srt", "an output is a folder"),
        (f"{FOLDERS} --fix -", "an output is a folder"),
        (f"{FOLDERS} --doc-ids ids", "go with one text"),
        ("--source e.en.srt --source e.fr.srt", "which language is the original"),
        ("--source en --target -", "standard input has no name"),
        ("--source en/*.vtt --target fr", "no file matches"),
        ("--source fr/e1.srt --target en/e1.srt --task en-fr", "swap the two"),
        ("--source it/en.srt --target it/it.srt", "in Italian, and no task is built in"),
        ("--source it/en.srt --target it/it.srt --task en-fr", "not in French"),
    ],
)
def test_a_refusal_loads_no_model_and_changes_no_file(run, flags, cause):
    shutil.copytree(CASES / "italian-passes", "it")
    pathlib.Path("link").symlink_to("fr")
    before = contents(".")
    with pytest.raises(InputError, match=cause):
        run(flags)
    assert (run.loads, contents(".")) == ([], before)


def test_a_swapped_folder_loads_no_model(run, caplog):
    assert (run("--source fr --target en --task en-fr"), run.loads) == (2, [])
    assert caplog.text.count("swap the two") == 2


@pytest.mark.parametrize(
    ("sources", "targets", "pairs"),
    [
        ("a", "b", "a/ep1.en.srt b/ep1.fr.srt, a/ep10.en.srt b/ep10.fr.srt"),
        ("a", "b", "a/Ep1_eng.vtt b/ep1_fr-CA.srt.gz, a/book.en b/book.fr"),
        ("a", "b", "a/Make.it.so.srt b/Make.it.so.fr.srt, a/Make.it.so.vtt b/Make.it.so.fr.vtt"),
        ("a", "", "a/ep1.en.srt a/ep1.fr.srt, a/ep2.English.srt a/ep2.French.srt, a/c.fr.xlf"),
        ("a", "a", "a/ep1.es.srt a/ep1.en.srt"),
        ("a/*.srt", "a/*.fr.srt", "a/ep1.srt a/ep1.fr.srt"),
        ("a/en b/en", "b/fr a/fr", "a/en/1.srt a/fr/1.srt, b/en/1.srt b/fr/1.srt"),
    ],
)
def test_files_are_paired_by_name(tmp_path, monkeypatch, sources, targets, pairs):
    monkeypatch.chdir(tmp_path)
    for path in map(pathlib.Path, pairs.replace(",", "").split()):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    task = None if targets else load_task("en-fr")
    plan = planning.plan(sources.split(), targets.split(), fix="out", task=task)
    found = {" ".join(filter(None, one[:2])) for one in plan.translations}
    assert (found, plan.unpaired) == (set(pairs.split(", ")), [])
    assert len({one.fix for one in plan.translations}) == len(found)


def test_two_sources_of_one_name_are_not_guessed_between():
    plan = planning.plan(["ep1.en.srt", "ep1.de.srt"], ["ep1.fr.srt"])
    assert not plan.translations and "may each be its source" in str(*plan.unpaired)
