"""The small models in the package, wherever a model can be named."""

import pathlib

import pytest

from tests import manual
from tests.helpers import ROOT
from tfpronoun.artifacts import names
from tfpronoun.artifacts.config_file import load_config
from trainer import jobdir


@pytest.mark.slow
def test_the_readmes_first_command_prints_what_the_readme_shows():
    first = manual.steps(ROOT / "README.md")[0]
    (printed,) = manual.follow([first], ROOT)
    shown = [line.partition("  ←")[0].rstrip() for line in first.shown.splitlines()]
    assert printed.splitlines()[: len(shown)] == shown


@pytest.mark.parametrize("name", ["en-fr-small", "en-de-small"])
def test_it_is_small_and_a_run_can_start_from_it(name):
    folder = names.folder_of(name)
    assert sum(x.stat().st_size for x in pathlib.Path(folder).rglob("*")) < 10_000_000
    assert jobdir._open_parent(folder, load_config("pronouns")).vocabularies


def test_a_folder_of_that_name_goes_first(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "en-fr-small").mkdir()
    assert names.folder_of("en-fr-small") == "en-fr-small"
