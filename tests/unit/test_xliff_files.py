"""XLIFF as translation tools write it."""

import base64
import unicodedata

import pytest

import tfpronoun
from tests.checking import Sure, case, fixed, save, texts, xliff1
from tfpronoun.checking.formats.original import Original


@pytest.mark.parametrize(
    ("name", "file", "obstacle"),
    [
        ("duplicate-xml-id", "doc.xlf", None),
        ("signed-off-fixed", "doc.xlf", "locked"),
        ("xliff-states", "one-segment-locked.xlf", None),
        ("xliff-states", "partly-translated.xlf", "unsure"),
        ("xliff-states", "mrk-translate-yes.xlf", None),
        ("xliff-states", "sm-translate-no.xlf", "locked"),
    ],
)
def test_the_cases_with_one_finding(tmp_path, name, file, obstacle):
    (path,) = case(name, file)
    (finding,) = (review := tfpronoun.check(Sure("elle"), path)).findings
    assert finding.source in ("It contains two cables.", "It is in the cellar.")
    assert (finding.found, finding.obstacle) == ("Il", obstacle)
    assert fixed(review, tmp_path) == path.read_bytes().replace(
        b"Il ", b"Il " if obstacle else b"Elle "
    )


def test_deleted_text_is_not_text():
    review = tfpronoun.check(Sure("elle"), *case("memoq-tracked-changes", "doc.mqxliff"))
    assert review.pronouns == 1 and not review.findings


def test_an_untranslatable_unit_is_context_and_changes_no_id(tmp_path):
    (path,) = case("xliff-states", "untranslatable-context.xlf")
    model = Sure(lambda example: ["elle" if "spoon" in example.context else "il"])
    review = tfpronoun.check(model, path, rules="subject")
    assert review.pronouns == 1 and not review.findings
    lines = [line for line in path.read_text("utf-8").split("\n") if "spoon" not in line]
    (without,) = tfpronoun.check(Sure("il"), *save(tmp_path, "\n".join(lines))).findings
    assert tfpronoun.check(Sure("il"), path).findings[0].id == without.id


def test_a_stale_target_is_not_judged():
    with pytest.raises(tfpronoun.InputError, match="outdated"):
        tfpronoun.check(Sure("elle"), *case("xliff-states", "needs-translation.xlf"))


def one_two(unit="", target="", text="{}", after="", group=""):
    return (
        f'<xliff xmlns:t="tool"><file target-language="fr"><group {group}><trans-unit {unit}>'
        '<source>They left.</source><seg-source><mrk mtype="seg" mid="1_x0020_a">They left.</mrk>'
        f'</seg-source><target {target}><mrk mtype="seg" mid="1_x0020_a">'
        f"{text.format('Ils sont partis.')}</mrk></target>{after}"
        "</trans-unit></group></file></xliff>"
    )


def two(segment="", first="Ah.", second="Ils sont partis."):
    return (
        f"<xliff><file><unit><segment><source>Oh.</source><target>{first}</target></segment>"
        f"<segment {segment}><source>They left.</source><target>{second}</target></segment>"
        "</unit></file></xliff>"
    )


@pytest.mark.parametrize(
    ("text", "is_locked"),
    [
        (one_two(unit='approved="yes"'), True),
        (one_two(unit='approved="no"', target='state="needs-review-translation"'), False),
        (one_two(unit='t:locked="true"'), True),
        (one_two(unit='t:status="Proofread"'), True),
        (one_two(unit='translate="no"'), True),
        (one_two(group='translate="no"'), True),
        (one_two(group='translate="no"', unit='translate="yes"'), False),
        (one_two(target='state="final"'), True),
        (one_two(after='<alt-trans><target state="final">Non.</target></alt-trans>'), False),
        (one_two(after='<t:seg-defs><t:seg id="1 a" conf="ApprovedSignOff"/></t:seg-defs>'), True),
        (one_two(after='<t:seg-defs><t:seg id="2" locked="true"/></t:seg-defs>'), False),
        (one_two(text='<mrk mtype="protected"><g>{}</g></mrk>'), True),
        (one_two(text='<mrk mtype="x-sdl-deleted">Ils vont. </mrk>{}'), False),
        (two('state="final"'), True),
        (two('state="initial"'), False),
        (two(first='<sm id="a" translate="no"/>Ah.'), True),
        (two(first='<sm id="a" translate="no"/>Ah.<em startRef="a"/>'), False),
        (two(second='Ils sont <mrk translate="no">partis</mrk>.'), True),
        (two(second='Ils <mrk translate="no">sont</mrk> partis.'), False),
    ],
)
def test_what_is_closed_is_reported_and_never_changed(tmp_path, text, is_locked):
    (finding,) = (review := tfpronoun.check(Sure("elles"), *save(tmp_path, text))).findings
    assert finding.obstacle == ("locked" if is_locked else None)
    corrected = (
        text.replace("Ils sont", "Elles sont")
        .replace("Ils <", "Elles <")
        .replace("partis", "parties")
    )
    assert fixed(review, tmp_path).decode() == (text if is_locked else corrected)


def test_no_text_of_a_target_goes_unseen(tmp_path):
    text = one_two().replace("</mrk></target>", "</mrk> Il dort.</target>")
    assert texts(tmp_path, text) == [("They left.", "Ils sont partis."), ("", "Il dort.")]
    text = xliff1([("A <ph><sub>It is.</sub></ph>", "Un <ph><sub>Il est.</sub></ph>")], markup=str)
    assert texts(tmp_path, text) == [("A", "Un"), ("It is.", "Il est.")]


def test_a_tag_within_a_word(tmp_path):
    (path,) = case("xliff-tag-in-word", "a.xlf")
    expected = path.read_bytes().replace(b"Ils", b"Elles").replace(b"/>us", b"/>ues")
    assert fixed(tfpronoun.check(Sure("elles"), path), tmp_path) == expected
    text = xliff1([("They left.", 'I<ph/>ls sont par<x ctype="lb"/>tis<x/>ici')], markup=str)
    assert texts(tmp_path, text)[0][1] == "Ils sont par tis ici"


@pytest.mark.parametrize("control", ["&#x1E;", "&#11;", "\x0b", "\x1f"])
def test_a_control_character_is_a_space(tmp_path, control):
    text = case("xliff-control-character", "a.xlf")[0].read_text("utf-8")
    clean = texts(tmp_path, text.replace("&#x1E;", " "))
    assert texts(tmp_path, text.replace("&#x1E;", control)) == clean


def test_a_large_embedded_file(tmp_path):
    small = case("xliff-embedded-file", "small.xlf")[0].read_text("utf-8")
    embedded = f"<internal-file>{base64.encodebytes(bytes(8_000_000)).decode()}</internal-file>"
    large = small.replace("<body>", f"<header><reference>{embedded}</reference></header><body>")
    assert texts(tmp_path, large) == texts(tmp_path, small)


def test_columns_of_one_long_line_take_linear_work(monkeypatch):
    seen, normalize = [], unicodedata.normalize
    monkeypatch.setattr(
        unicodedata, "normalize", lambda f, text: seen.append(text) or normalize(f, text)
    )
    original = Original("a", "\ufeff" + "e\u0301 il " * 1000)
    columns = [original.position(4 + 6 * n)[1] for n in range(1000)]
    assert columns == [3 + 5 * n for n in range(1000)]
    assert sum(map(len, seen)) < len(original.text)
