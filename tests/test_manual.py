"""The manual: its links lead somewhere, its index is whole, and it has all that is public."""

import re

import pytest

import tfpronoun
from tests.helpers import ROOT
from tests.released import interface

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
    index = (ROOT / "README.md").read_text(encoding="utf-8").partition("\n## Manual\n")[2]
    assert [page.name for page in PAGES if f"](docs/{page.name})" not in index] == []


def test_the_manual_has_every_public_name_flag_and_key():
    pages = {path.name: path.read_text(encoding="utf-8") for path in PAGES}
    assert [name for name in tfpronoun.__all__ if f"`{name}" not in pages["python.md"]] == []
    facts = (line.split() for line in interface.describe() if not line.startswith("python"))
    names = {words[:3][-1].rpartition(".")[2] for words in facts}
    code = " ".join(re.findall(r"`+([^`]+)`+", "".join(pages.values())))
    assert names - set(re.findall(r"[\w-]+", code)) == set()
