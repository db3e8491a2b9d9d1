"""`en-fr-small`, wherever a model can be named."""

import pathlib
import re
import shlex

import tfpronoun
from tests.helpers import ROOT, cli
from tfpronoun.artifacts import names
from tfpronoun.artifacts.config_file import load_config
from trainer import jobdir


def test_the_readmes_first_command_prints_what_the_readme_shows():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    command, shown = re.search(r"```sh\n(.*?)\n```\n\n```\n(.*?)```", readme, re.DOTALL).groups()
    result = cli(*shlex.split(command)[2:], cwd=ROOT)
    assert result.stdout.splitlines() == [x.split("  ←")[0].rstrip() for x in shown.splitlines()]


def test_it_is_small_and_a_run_can_start_from_it():
    folder = names.folder_of("en-fr-small")
    assert sum(x.stat().st_size for x in pathlib.Path(folder).rglob("*")) < 10_000_000
    task, config = tfpronoun.load_task("en-fr-2015"), load_config("pronouns")
    assert jobdir._open_parent(folder, task, config).vocabularies


def test_a_folder_of_that_name_goes_first(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "en-fr-small").mkdir()
    assert names.folder_of("en-fr-small") == "en-fr-small"
