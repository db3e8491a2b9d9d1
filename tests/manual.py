"""The manual's code, for the tests that run it."""

import re
import shlex
import textwrap

from tests.helpers import ROOT

DOCS = ROOT / "docs"


def blocks(page, language):
    text = (DOCS / page).read_text(encoding="utf-8")
    found = re.findall(rf"^ *```{language}\n(.*?)^ *```", text, re.DOTALL | re.MULTILINE)
    return [textwrap.dedent(block) for block in found]


def commands(page):
    """The arguments of each `tfpronoun` command in the page's shell blocks."""
    script = "".join(blocks(page, "sh")).replace("\\\n", " ")
    found = re.findall(r"(?m)^(?:\./run |.*&& )?tfpronoun ([^>\n]*)", script)
    return [shlex.split(arguments, comments=True) for arguments in found]
