"""Reading every format, and writing copies that differ only where they must."""

import gzip
import re
import unicodedata
from unittest import mock

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import tfpronoun
from tests.checking import FORMATS, Sure, ass, fixed, save, srt, vtt, xliff1, xliff2
from tfpronoun.checking.formats import reading
from tfpronoun.checking.formats.bitext import Bitext, Pair
from tfpronoun.checking.formats.passage import Passage
from tfpronoun.checking.sentences import sentence_pairs
from tfpronoun.checking.survey import Survey
from tfpronoun.core.io import decoding

PAIRS = [("The cows got out.", "Les bêtes ont fui."), ("So they left.", "Déjà ils sont nés.")]
CORRECTED = [PAIRS[0], ("So they left.", "Déjà elles sont nées.")]
SAVINGS = {
    "utf-8": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-be": lambda text: text.encode("utf-16-be"),
    "cp1252": lambda text: text.encode("cp1252"),
    "nfd": lambda text: unicodedata.normalize("NFD", text).encode(),
    "no last newline": lambda text: text.rstrip("\n").encode(),
    "blank end": lambda text: (text + "\n \n\n").encode(),
    "trailing spaces": lambda text: text.replace("\n", " \t\n").encode(),
    "no-break spaces": lambda text: text.replace(" sont ", "\u00a0sont\u202f").encode(),
}


def sentences(folder, *contents):
    documents = reading.read(*save(folder, *contents)).documents
    return [(one.text, other.text) for pairs in documents for one, other in sentence_pairs(pairs)]


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("kind", FORMATS)
def test_a_copy_differs_only_in_the_corrected_words_however_it_was_saved(kind, saving, tmp_path):
    (clean,) = tfpronoun.check(Sure("elles"), *save(tmp_path, *FORMATS[kind](PAIRS))).findings
    paths = save(tmp_path, *map(SAVINGS[saving], FORMATS[kind](PAIRS)))
    review = tfpronoun.check(Sure("elles"), *paths)
    assert review.findings == [clean]
    assert FORMATS[kind](PAIRS)[-1].split("\n")[clean.line - 1][clean.column - 1 :][:4] == "ils "
    assert fixed(review, tmp_path) == SAVINGS[saving](FORMATS[kind](CORRECTED)[-1])


PIECES = ["Ils", "ils", "qu'", " ", " sont partis", ".", "é", "e\u0301", "’", "&", "<i>", "\u00a0"]
PIECES += ["\u2028", "\t", "REPLACE", "-", "😀", "{\\an8}", "&amp;", "\u200b", "They ", "? ", "1"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@pytest.mark.parametrize("kind", FORMATS)
@mock.patch.object(Survey, "confirm", lambda *_: None)  # The texts are in no language.
@settings(max_examples=20, derandomize=True, deadline=None, phases=[Phase.generate])
@given(
    pairs=st.lists(TEXTS.map(lambda text: (f"Oh {text}!", f"Ah {text}!")), min_size=1, max_size=4),
    saving=st.sampled_from(sorted(SAVINGS.keys() - {"cp1252"})),
    packs=st.booleans(),
)
def test_with_no_finding_a_copy_has_the_same_bytes(kind, tmp_path_factory, pairs, saving, packs):
    folder = tmp_path_factory.mktemp("same")
    stored = [SAVINGS[saving](text) for text in FORMATS[kind]([*PAIRS, *pairs, *PAIRS])]
    stored = [gzip.compress(data, 1) for data in stored] if packs else stored
    paths, copy = save(folder, *stored), folder / ("copy.gz" if packs else "copy")
    review = tfpronoun.check(Sure("ils"), *paths)
    assert review.pronouns and not review.findings
    review.write_fixed(copy)
    unpack = gzip.decompress if packs else bytes
    assert unpack(copy.read_bytes()) == unpack(stored[-1])

    # With findings, it differs only in the letters of `ils` and `elles`, and UTF-16's zeros.
    tfpronoun.check(Sure("elles"), *paths).write_fixed(copy)
    old, new = unpack(stored[-1]), unpack(copy.read_bytes())
    assert old != new
    assert old.translate(None, b"IiEel\0") == new.translate(None, b"IiEel\0")


def test_a_sentence_runs_over_cues_and_is_paired_by_time(tmp_path):
    source = srt(
        ["[music]", "The cows of Mr.", "Lee got out.", "I think...", "...they ran. Yes.", "No"],
        [(0, 1), (2, 3), (3, 4), (5, 6), (6, 8), (20, 21)],
    )
    target = srt(
        ["Les vaches ont fui.", "Je crois", "<i>qu'ils ont\ncouru.</i>", "Oui.", "Fin", "Non"],
        [(2.1, 4.1), (5, 5.9), (5.9, 7), (7, 8), (15, 16), (20, 21)],
    )
    assert sentences(tmp_path, source, target) == [
        ("[music]", ""),
        ("The cows of Mr. Lee got out.", "Les vaches ont fui."),
        ("I think... ...they ran.", "Je crois qu'ils ont couru."),
        ("Yes.", "Oui."),
        ("", "Fin"),
        ("No", "Non"),
    ]
    (finding,) = tfpronoun.check(Sure("elles"), *save(tmp_path, source, target)).findings
    assert (finding.cue, finding.time, finding.line, finding.column) == (3, "00:00:05,900", 11, 7)


@pytest.mark.parametrize(
    ("target", "corrected"),
    [
        ("<i>I</i>ls sont <b>partis</b>.", "<i>Elle</i>s sont <b>parties</b>."),
        ("{\\an8}<v Zoé>Ils sont\npartis.", "{\\an8}<v Zoé>Elles sont\nparties."),
        ("Et s&#39;<i>ils</i> partent ?", "Et si <i>elles</i> partent ?"),
    ],
)
def test_tags_survive(tmp_path, target, corrected):
    review = tfpronoun.check(Sure("elles"), *save(tmp_path, vtt(["They go."]), vtt([target])))
    assert fixed(review, tmp_path).decode() == vtt([corrected])


def test_an_elision_over_a_line_break_is_only_reported(tmp_path):
    target = srt(["Je crois que\ncela dort."])
    review = tfpronoun.check(Sure("il"), *save(tmp_path, srt(["I think it sleeps."]), target))
    assert review.findings[0].obstacle == "markup"
    assert fixed(review, tmp_path).decode() == target


def test_xliff_inline_elements_segments_and_files(tmp_path):
    target = '<bpt id="1">&lt;il&gt;</bpt><g id="2">Ils</g> <![CDATA[sont]]> part&#105;s<x/>ici.'
    text = xliff1([("They <ph>it</ph> left.", target)], markup=str)
    review = tfpronoun.check(Sure("elles"), *save(tmp_path, text))
    (finding,) = review.findings
    assert (finding.source, finding.target) == ("They left.", "Ils sont partis ici.")
    assert (finding.unit, finding.line) == ("u1", 6)
    assert fixed(review, tmp_path).decode() == text.replace(">Ils<", ">Elles<").replace(
        ";s<", ";es<"
    )

    marks = '<mrk mtype="seg" mid="1">{}</mrk> <mrk mtype="seg" mid="2">{}</mrk>'.format
    text = f"""<xliff><file><group translate="no"><trans-unit><source>A</source><target>A</target>
        </trans-unit></group><trans-unit><source>a b</source><seg-source>{marks("a", "b")}
        </seg-source><target>{marks("c", "d")}</target></trans-unit></file><file><trans-unit>
        <source>&lt;b&gt;e&lt;/b&gt;</source></trans-unit></file></xliff>"""
    documents = reading.read(*save(tmp_path, text)).documents
    found = [[(one.text, other.text) for one, other in document] for document in documents]
    assert found == [[("a", "c"), ("b", "d")], [("e", "")]]


@pytest.mark.parametrize(
    ("target", "corrected"),
    [
        ("S'<x/>ils partent.", "Si <x/>elles partent."),
        ("S&amp;#39;ils sont&amp;nbsp;nés.", "Si elles sont&amp;nbsp;nées."),
        ('<mrk translate="no">Ils partent.</mrk>', None),
        ('Ils partent.</target><seg-defs><seg locked="true"/></seg-defs><target>', None),
        ("They go on and on.", None),
    ],
)
def test_what_cat_tools_leave_in_a_target(tmp_path, target, corrected):
    before, after = (
        xliff1([PAIRS[0], ("They go on and on.", text)], markup=str)
        for text in (target, corrected or target)
    )
    review = tfpronoun.check(Sure("elles"), *save(tmp_path, before))
    assert fixed(review, tmp_path).decode() == after


def test_a_cue_may_start_with_a_line_of_one_space(tmp_path):
    assert sentences(tmp_path, vtt([" \nOne."]), vtt([" \nUn."])) == [("One.", "Un.")]


def test_sentences_of_unlike_lengths_stay_together(tmp_path):
    pair = (
        "Cows fled. They ran; it was dark. Yes.",
        "Les vaches ont fui, ils ont couru. Nuit. Oui.",
    )
    assert sentences(tmp_path, *pair) == [pair]


def test_xml_keeps_its_declared_encoding(tmp_path):
    def saved(pairs):
        text = xliff1([*pairs, ("9 €", "9 € pour l'œuf")])
        return text.replace('"1.0"?', '"1.0" encoding="ISO-8859-15"?').encode("iso-8859-15")

    assert sentences(tmp_path, saved(PAIRS))[-1] == ("9 €", "9 € pour l'œuf")
    review = tfpronoun.check(Sure("elles"), *save(tmp_path, saved(PAIRS)))
    assert fixed(review, tmp_path) == saved(CORRECTED)


@pytest.mark.parametrize("kind", FORMATS)
def test_a_named_encoding_is_read_and_written(kind, tmp_path):
    paths = save(tmp_path, *(text.encode("mac-roman") for text in FORMATS[kind](PAIRS)))
    review = tfpronoun.check(Sure("elles"), *paths, encoding="mac-roman")
    assert review.findings[0].target == PAIRS[1][1]
    assert fixed(review, tmp_path) == FORMATS[kind](CORRECTED)[-1].encode("mac-roman")
    with decoding.text_encoding("mac-roman"):  # As `--encoding` does it.
        assert tfpronoun.check(Sure("elles"), *paths).findings == review.findings
    with pytest.raises(tfpronoun.InputError, match="unknown encoding 'roman'"):
        tfpronoun.check(Sure("elles"), *paths, encoding="roman")


def test_one_more_format_is_one_row(tmp_path, monkeypatch):
    def read(original):
        sides = [Passage.of(original, *side.span()) for side in re.finditer("[^|]+", original.text)]
        return Bitext(original.name, original, [[Pair(*sides)]])

    row = reading.Format("bars", lambda original: "|" in original.text, read, is_bilingual=True)
    monkeypatch.setattr(reading, "FORMATS", (row, *reading.FORMATS))
    review = tfpronoun.check(Sure("elles"), *save(tmp_path, "They left.|Ils sont partis."))
    assert fixed(review, tmp_path) == b"They left.|Elles sont parties."


def test_only_a_line_end_ends_a_line_and_a_paragraph_is_split(tmp_path):
    source, target = "a\u2028b\x0cc\nDr. No came. He left.\n", "d\re\nM. No vint. Il partit.\n"
    assert sentences(tmp_path, source, target) == [
        ("a b c", "d e"),
        ("Dr. No came.", "M. No vint."),
        ("He left.", "Il partit."),
    ]


LAUGHS = '<?xml version="1.0"?>\n<!DOCTYPE xliff [<!ENTITY a "aa">]>\n<xliff>&a;</xliff>'


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (["a\nb\n", "\n"], "target: it has no text"),
        (["a\n"], "source: this is text, in one language: both the original and"),
        ([srt(["a"]), "a\n"], "target: the translation is text, but the original is subtitles"),
        ([srt(["a"]), ass(["a"]).replace(":03.00", ":x")], "target:7: no cue has times"),
        (["[Script Info]\n", srt(["a"])], "source:1: it has no .Events."),
        ([xliff2(PAIRS), "a\n"], "leave out --target"),
        ([xliff2(PAIRS).replace("</target>", "", 1)], "source:3: not well-formed XML"),
        ([xliff2([("a", "")])], "no unit has a <target>"),
        (['<?xml version="1.0"?>\n<root/>'], "source:2: this is <root>"),
        (["<xliff><depth></xliff>"], "source:1: not well-formed XML"),
        ([LAUGHS], "source:2: it declares entities"),
        (["<xliff>" + "<g>" * 150 + "</g>" * 150 + "</xliff>"], "nested over 100 deep"),
        (["<xliff>" + "<g>" * 100_000], "nested over 100 deep"),
        (["a\n", "é\n".encode() + b"\xe9"], "target:2: bytes that are not valid UTF-8"),
        (["a\n", b"a\nb\0\nccc"], "target:2: a NUL byte"),
        (["a\n", gzip.compress(b"a" * 99)[:-9]], "target: the gzip data is cut off"),
    ],
)
def test_bad_input_is_named(tmp_path, contents, message):
    with pytest.raises(tfpronoun.InputError, match=message):
        sentences(tmp_path, *contents)
