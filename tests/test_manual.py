"""The manual: its examples work, its links lead somewhere, and it has all that is public."""

import argparse
import importlib
import inspect
import re
import shutil

import pytest

import tfpronoun
from tests.helpers import ROOT, cli
from tests.manual import blocks, commands
from tfpronoun.artifacts.config_file import built_in_configs, load_config
from tfpronoun.cli import main
from tfpronoun.core.io import schema
from tfpronoun.data.taskfile import read_task_file
from tfpronoun.data.tasks import built_in_tasks
from tfpronoun.languages.writing import finish

README = ROOT / "README.md"
PAGES = sorted((ROOT / "docs").glob("*.md"))


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text(encoding="utf-8"))


def links(page):
    """The file and the anchor of each relative link."""
    targets = re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose(page))
    return [((page.parent / path).resolve() if path else page, name) for path, name in targets]


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*sorted(ROOT.glob("*.md")), *PAGES], ids=lambda page: page.name)
def test_every_relative_link_resolves(page):
    dead = [
        f"{path}#{name}"
        for path, name in links(page)
        if not path.exists() or (name and name not in anchors(path))
    ]
    assert dead == []


def test_every_page_is_in_the_index():
    index = README.read_text(encoding="utf-8").partition("\n## Manual\n")[2]
    assert [page.name for page in PAGES if f"](docs/{page.name})" not in index] == []


def test_the_manual_has_every_public_name_flag_and_key():
    pages = {path.name: path.read_text(encoding="utf-8") for path in PAGES}
    assert [name for name in tfpronoun.__all__ if f"`{name}" not in pages["python.md"]] == []
    names = {*main.COMMANDS, *built_in_tasks(), *built_in_configs()}
    for module in main.COMMANDS.values():
        parser = argparse.ArgumentParser(add_help=False)
        importlib.import_module(module).add_flags(parser)
        names.update(flag for action in parser._actions for flag in action.option_strings)
    for config in built_in_configs():
        names.update(key.rpartition(".")[2] for key in schema.flatten(load_config(config)))
    code = " ".join(re.findall(r"`+([^`]+)`+", "".join(pages.values())))
    assert names - set(re.findall(r"[\w-]+", code)) == set()


@pytest.mark.parametrize("page", list(filter(commands, [README, *PAGES])), ids=lambda x: x.name)
def test_every_command_takes_the_flags_and_settings_that_are_shown(page, monkeypatch):
    seen = []
    for name, *arguments in commands(page):
        monkeypatch.setattr(importlib.import_module(main.COMMANDS[name]), "run", seen.append)
        with pytest.raises(SystemExit, match=r"^0$"):
            main.main([name, *arguments])
        if name == "train" and "." not in seen[-1].config:
            load_config(seen[-1].config, seen[-1].set)
    assert len(seen) == len(commands(page))


def test_every_function_has_the_parameters_that_are_shown():
    text = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    calls = re.findall(r"(?m)^\| \[?`(\w+)\((.*?)\)`", text)
    assert len(calls) > 15
    for name, shown in calls:
        documented = inspect.signature(eval(f"lambda {shown}: None")).parameters.values()
        actual = inspect.signature(getattr(tfpronoun, name)).parameters.values()
        assert [x.replace(annotation=x.empty) for x in actual] == list(documented), name


def test_the_example_task_and_config_load(tmp_path):
    (path := tmp_path / "example.yaml").write_text(blocks("data.md", "yaml")[0], encoding="utf-8")
    assert tfpronoun.load_task(path).class_of("ze") == "zij"
    path.write_text(blocks("training.md", "yaml")[0], encoding="utf-8")
    assert load_config(path).model.variant == "ccm"


def test_the_python_example_chooses_the_pronoun(trained, tmp_path, monkeypatch, capsys):
    shutil.copytree(trained("dgcm"), tmp_path / "tfpronoun-demo" / "dgcm")
    monkeypatch.chdir(tmp_path)
    capsys.readouterr()
    exec(blocks("python.md", "python")[0], {})
    assert capsys.readouterr().out.startswith("elle ")


@pytest.mark.slow
def test_the_readmes_steps_lead_from_parallel_text_to_an_export(corpus, tmp_path):
    lines = list(read_task_file(corpus.train))[:1000]
    columns = {
        "en": [line.source for line in lines],
        "fr": [finish(line.target, line.classes, "fr") for line in lines],
        "doc-ids": [line.document for line in lines],
    }
    for ending, texts in columns.items():
        (tmp_path / f"text.{ending}").write_text("\n".join(texts) + "\n", encoding="utf-8")
    steps = commands(README)
    names = [name for name, *_ in steps]
    short = ["--set=train.max_steps=2", "--set=train.allow_overlap=true"]  # The text repeats.
    for step in steps[names.index("prepare") : names.index("export") + 1]:
        result = cli(*step, *short * (step[0] == "train"), cwd=tmp_path)
        assert result.returncode == 0, result.stderr
    assert len(tfpronoun.load(tmp_path / "exports").predict("It is.", "REPLACE est.")) == 1
