"""The manual: its examples work, its links lead somewhere, and it has all that is public."""

import importlib
import re
import runpy
import shutil

import pytest

from tests import manual
from tests.helpers import ROOT
from tests.manual import DOCS, commands
from tfpronoun.artifacts.config_file import built_in_configs, load_config
from tfpronoun.cli import main
from tfpronoun.core.io import schema

README = ROOT / "README.md"
PAGES = sorted(DOCS.rglob("*.md"))
AFTER_THE_TUTORIAL = ["training.md", "paper.md", "layers.md"]
BY_THEMSELVES = ["checking.md", "serving.md", "scoring.md", "languages.md", "reference/python.md"]


def name_of(page):
    return str(page.relative_to(ROOT))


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


@pytest.mark.parametrize("page", [*sorted(ROOT.glob("*.md")), *PAGES], ids=name_of)
def test_every_relative_link_resolves(page):
    dead = [
        f"{path}#{name}"
        for path, name in links(page)
        if not path.exists() or (name and name not in anchors(path))
    ]
    assert dead == []


def test_every_page_is_in_the_index():
    listed = {path for path, _ in links(DOCS / "index.md")}
    assert set(PAGES) - listed == {DOCS / "index.md"}


def test_every_page_that_the_code_names_exists():
    folders = ("tfpronoun", "trainer", "export", "benchmarks", "configs")
    files = (x for name in folders for x in (ROOT / name).rglob("*") if x.is_file())
    texts = (x.read_text("utf-8") for x in files if x.suffix in (".py", ".sh", ".yaml", ".config"))
    named = set(re.findall(r"\bdocs/[\w/-]+\.md", "\n".join(texts)))
    assert [path for path in named if not (ROOT / path).exists()] == []


def test_the_generated_reference_is_up_to_date():
    """It has every public name, flag, task and config. docs/generate.py writes it again."""
    pages = runpy.run_path(str(DOCS / "generate.py"))["pages"]()
    assert [path.name for path, text in pages.items() if path.read_text("utf-8") != text] == []


def test_every_config_key_is_explained():
    text = (DOCS / "reference" / "config.md").read_text("utf-8").partition("<!-- generated")[0]
    explained = set()
    for cell in re.findall(r"(?m)^\| (`.*?) \|", text):
        section, _, first = (names := re.findall(r"`(.*?)`", cell))[0].partition(".")
        explained.update(f"{section}.{name}" for name in (first, *names[1:]))
    configs = map(load_config, built_in_configs())
    assert explained == {key for config in configs for key in schema.flatten(config)}


@pytest.mark.parametrize("page", list(filter(commands, [README, *PAGES])), ids=name_of)
def test_every_command_takes_the_flags_and_settings_that_are_shown(page, monkeypatch):
    seen = []
    for name, *arguments in commands(page):
        monkeypatch.setattr(importlib.import_module(main.COMMANDS[name]), "run", seen.append)
        with pytest.raises(SystemExit, match=r"^0$"):
            main.main([name, *arguments[: arguments.index(">") if ">" in arguments else None]])
        if name == "train" and "." not in seen[-1].config:
            load_config(seen[-1].config, seen[-1].set)
    assert len(seen) == len(commands(page))


def test_no_page_of_examples_is_left_untried():
    tried = {DOCS / page for page in ("tutorial.md", *AFTER_THE_TUTORIAL, *BY_THEMSELVES)}
    measured = {DOCS / "results.md", *DOCS.glob("cards/*.md")}  # Their commands need the corpora.
    assert {page for page in PAGES if manual.steps(page)} - measured == tried


def follow(steps, folder, **options):
    """In a folder that has the clone's examples."""
    shutil.copytree(ROOT / "examples", folder / "examples", dirs_exist_ok=True)
    for step, printed in zip(steps, manual.follow(steps, folder, **options), strict=True):
        assert manual.missing(step.shown, printed) == [], printed


@pytest.fixture(scope="session")
def tutorial(once):
    return once("tutorial", lambda to: follow(manual.steps("tutorial.md"), to, training=""))


@pytest.mark.slow
@pytest.mark.parametrize("page", BY_THEMSELVES)
def test_a_guide_works_in_a_fresh_clone(page, tmp_path):
    follow(manual.steps(page), tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("page", AFTER_THE_TUTORIAL)
def test_a_guide_works_after_the_tutorial(page, tutorial, tmp_path):
    follow(manual.steps(page), shutil.copytree(tutorial, tmp_path / "work"))


@pytest.mark.slow
def test_the_readme_works_with_the_tutorials_text(tutorial, tmp_path):
    for path in tutorial.glob("text.*"):
        shutil.copy(path, tmp_path)
    follow(manual.steps(README), tmp_path)
    assert (tmp_path / "exports" / "1" / "saved_model.pb").exists()
