"""No stored case is left without a test."""

import re

from tests.helpers import ROOT


def test_every_reading_case_is_named_by_a_test():
    code = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("tests/**/test_*.py"))
    names = [path.name for path in (ROOT / "tests/cases/reading").iterdir() if path.is_dir()]
    assert names
    unused = [n for n in names if not re.search(rf"""["/]{re.escape(n)}["/]""", code)]
    assert unused == []
