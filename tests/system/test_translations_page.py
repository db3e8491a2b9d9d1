"""The page that compares translations, in a real browser."""

import tfpronoun
from tests.browser import tab, visit  # noqa: F401
from tests.unit.test_scoring import HYPOTHESIS, REFERENCE, SOURCE, feminine, write

# ruff: noqa: F811

MARKUP = "<img src=x onerror=alert(1)>"


def test_the_lines_are_filtered_and_their_text_stays_text(visit, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    hypothesis = [line.replace("jour.", f"jour. {MARKUP}") for line in HYPOTHESIS]
    write(source=SOURCE, reference=REFERENCE, ids=[MARKUP] * 9, **{MARKUP: hypothesis})
    tfpronoun.compare_translations(
        "source", [MARKUP, "reference"], reference="reference", doc_ids="ids", model=feminine()
    ).write_page("written")
    page = visit((tmp_path / "written").read_text(encoding="utf-8"))
    shown = page.locator("#list > li:not([hidden])")
    page.select_option("[name=kind]", "different")
    assert shown.count() == 1 and shown.text_content().count(MARKUP) == 2
    assert shown.locator("mark").all_text_contents()[:3] == ["They", "Elles", "Ils"]
    page.select_option("[name=system]", "B")
    assert shown.count() == 0
    page.select_option("[name=system]", "A")
    page.select_option("[name=kind]", "")
    page.fill("[name=text]", "VOITURE ROULE")
    assert shown.locator("h3").first.text_content().startswith("Line 7")
    assert page.locator("img").count() == 0
