"""The manual's code, for the tests that run it."""

import pathlib
import re

DOCS = pathlib.Path(__file__).parent.parent / "docs"


def blocks(page, language):
    text = (DOCS / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
