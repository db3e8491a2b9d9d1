"""SubRip, WebVTT and SubStation files as people have them."""

import pytest

import tfpronoun
from tests.checking import Sure, ass, case, fixed, save, srt, texts, vtt
from tfpronoun.checking.formats import reading

ENGLISH = ["The cows got out.", "They left early.", "They were tired.", "The keys cost ten euros."]
FRENCH = [
    "Les vaches ont fui.",
    "Ils partent tôt.",
    "Ils étaient fatigués.",
    "Les clés coûtent dix euros.",
]
THIRD = "00:00:08,000 --> 00:00:11,000"


def places(review):
    return [(finding.cue, finding.found) for finding in review.findings]


@pytest.mark.parametrize("name", ["damaged-time-line", "double-spaced-srt"])
def test_every_cue_of_the_case_is_checked(name):
    review = tfpronoun.check(Sure("elles"), *case(name, "en.srt", "fr.srt"))
    assert places(review) == [(2, "Ils"), (4, "Ils"), (6, "ils")]
    assert review.findings[0].target == "Ils sont descendus à la rivière."
    assert review.findings[1].source == "They were very tired, I think."


@pytest.mark.parametrize(
    "line",
    [
        "00: 00: 08,000 -> 00: 00: 11,000",
        "00:00:08.000-->00:00:11.000",
        "00：00：08，000 —> 00：00：11，000",
        "0:0:8,0 - -> 0:0:11,0",
        "00:00:08:000 --&gt; 00:00:11:000",
        "00:00:08 → 00:00:11",
        "00:00:08,000 - 00:00:11,000",
        f"{THIRD}  X1:40 X2:600 Y1:20 Y2:50",
    ],
)
def test_times_that_can_be_made_out_are_read(tmp_path, line):
    found = texts(tmp_path, srt(ENGLISH), srt(FRENCH).replace(THIRD, line))
    assert found == list(zip(ENGLISH, FRENCH, strict=True))


@pytest.mark.parametrize(
    ("damaged", "line"),
    [
        (srt(FRENCH).replace(THIRD, "00:00:08,000 --> x"), 10),
        (srt(FRENCH).replace(THIRD, "oo:oo:o8,ooo"), 10),
        (srt(FRENCH).replace(f"{THIRD}\n", ""), 10),
        (srt(FRENCH).replace(f"3\n{THIRD}", "00:0O:08,000 --> 00:00:11,000"), 9),
        (vtt(FRENCH).replace("00:08.000 --> 00:11.000 align:start\n", ""), 17),
        (ass(FRENCH).replace("0:00:08.00", "soon"), 9),
        (ass(FRENCH).replace("Dialogue: 0,0:00:08.00,0:00:11.00,", ""), 9),
    ],
)
def test_a_cue_without_times_costs_that_cue(tmp_path, damaged, line):
    paths = save(tmp_path, srt(ENGLISH), damaged)
    bitext = reading.read(*paths)
    assert [(note.kind, note.line) for note in bitext.notes] == [("cue", line)]
    (lost,) = (pair for pair in bitext.documents[0] if FRENCH[2] in pair.target.text)
    assert lost.skip
    review = tfpronoun.check(Sure("elles"), *paths)
    assert [finding.target for finding in review.findings] == [FRENCH[1]]
    assert [one.found for one in review.unchecked] == ["Ils"]


def test_times_and_numbers_in_the_dialogue_are_text(tmp_path):
    said = ["10:30 - 11:45.", "3", "Un.\n\n12 ans."]
    bitext = reading.read(*save(tmp_path, srt(said), srt(said)))
    assert not bitext.notes
    assert (
        " ".join(pair.target.text for pair in bitext.documents[0]) == "10:30 - 11:45. 3 Un. 12 ans."
    )


@pytest.mark.parametrize("write", [srt, vtt, ass])
@pytest.mark.parametrize("end", ["\n\n", "\r\r\n", "\r\n\r\n"])
def test_doubled_line_ends(tmp_path, write, end):
    found = texts(tmp_path, srt(ENGLISH), write(FRENCH).replace("\n", end))
    assert found == list(zip(ENGLISH, FRENCH, strict=True))


def test_mac_roman_is_named_or_refused(tmp_path):
    paths = case("mac-roman", "en.srt", "fr.srt")
    review = tfpronoun.check(Sure("elles"), *paths, encoding="mac-roman")
    assert "Elles étaient fatiguées".encode("mac-roman") in fixed(review, tmp_path)
    for name in ("fr.srt", "with-e-grave.fr.srt"):
        with pytest.raises(tfpronoun.InputError, match=r"fr.srt:\d: .*--encoding"):
            tfpronoun.check(Sure("elles"), *case("mac-roman", "en.srt", name))
    with pytest.raises(tfpronoun.InputError, match="not in Windows-1252"):
        texts(tmp_path, "They were tired.", FRENCH[2].encode("cp850"))


def test_a_guessed_encoding_is_noted_and_not_trusted_with_new_letters(tmp_path):
    paths = save(tmp_path, "They came first.", "« Ils sont les premiers. »".encode("cp1252"))
    assert [note.kind for note in reading.read(*paths).notes] == ["encoding"]
    assert tfpronoun.check(Sure("elles"), *paths).findings[0].obstacle == "markup"
    assert tfpronoun.check(Sure("elles"), *paths, encoding="cp1252").findings[0].mended


def test_rolling_captions_count_once_and_are_corrected_everywhere(tmp_path):
    source, target = case("rolling-captions", "en.vtt", "fr.vtt")
    review = tfpronoun.check(Sure("elles"), source, target)
    assert review.pronouns == len(review.findings) == 3
    expected = (
        target.read_text("utf-8")
        .replace("Ils sont descendus", "Elles sont descendues")
        .replace("Ils étaient très fatigués", "Elles étaient très fatiguées")
        .replace("s'ils sont arrivés", "si elles sont arrivées")
    )
    assert fixed(review, tmp_path).decode() == expected


def test_a_repeat_may_have_other_tags_and_what_is_said_twice_counts_twice(tmp_path):
    times = [(0, 2), (2, 4), (4, 6), (9, 10), (10, 11)]
    said = ["Ah.", "Ah.\n{0}<00:00:03.000><c> sont {1}.</c>", "{0} sont {1}.\nOui.", "Non.", "Non."]
    source = srt(["Oh.", "They left.", "Yes.", "No.", "No."], times)
    target = srt(said, times).format
    review = tfpronoun.check(Sure("elles"), *save(tmp_path, source, target("Ils", "partis")))
    assert fixed(review, tmp_path).decode() == target("Elles", "parties")
    found = [text for _, text in texts(tmp_path, source, target("Ils", "partis"))]
    assert found == ["Ah.", "Ils sont partis.", "Oui.", "Non.", "Non."]


@pytest.mark.parametrize("name", ["ruby", "two-voices"])
def test_ruby_is_no_word_and_voices_are_sentences(tmp_path, name):
    source, target = case("vtt-spans", f"{name}.en.vtt", f"{name}.fr.vtt")
    (finding,) = (review := tfpronoun.check(Sure("elle"), source, target)).findings
    assert (finding.source, finding.target) == ("It is in the cellar.", "Il est dans la cave.")
    assert fixed(review, tmp_path) == target.read_bytes().replace(b">Il", b">Elle")


def test_the_ass_case(tmp_path):
    source, target = case("ass-file", "en.ass", "fr.ass")
    (finding,) = (review := tfpronoun.check(Sure("elle"), source, target)).findings
    assert (finding.line, finding.column, finding.cue, finding.time) == (7, 55, 2, "0:00:04.00")
    assert finding.previous_target == "Ouvrez la boîte."
    assert fixed(review, tmp_path) == target.read_bytes().replace(b",Il ", b",Elle ")


def test_substation_tags_drawings_layers_and_fields(tmp_path):
    def script(pronoun, participle):
        text = rf"{{\p1}}m 0 0 l 9 9{{\p0\i1}}Oui, {pronoun}{{ils ?}}\hsont\N{participle}."
        return (
            "; made by hand\n[Script Info]\n[V4 Styles]\nFormat: Name\nStyle: Default\n[Events]\n"
            "Format: Marked, End, Start, Text\n"
            f"Dialogue: Marked=0,0:00:03.00,0:00:00.00,{text}\n"
            f"Dialogue: Marked=0,0:00:03.00,0:00:00.00,{{\\bord3}}{text}\n"
            "[Fonts]\nfontname: a.ttf\nILS,,\n"
        )

    paths = save(tmp_path, srt(["Yes, they left."]), script("ils", "partis"))
    (finding,) = (review := tfpronoun.check(Sure("elles"), *paths)).findings
    assert finding.target == "Oui, ils sont partis." and not reading.read(*paths).notes
    assert fixed(review, tmp_path).decode() == script("elles", "parties")
