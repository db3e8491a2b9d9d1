"""PO files and two-column tables, and the formats that are refused."""

import csv
import io

import polib
import pytest

import tfpronoun
from tests.checking import Sure, case, fixed, po, save, table, texts
from tfpronoun.checking.formats import reading
from tfpronoun.checking.formats.bitext import Skip
from tfpronoun.checking.formats.original import Original


@pytest.mark.parametrize(
    ("name", "file", "place"),
    [("po-file", "fr.po", (10, 9)), ("two-column-sheet", "sheet.tsv", (3, 25))],
)
def test_the_cases(tmp_path, name, file, place):
    (path,) = case(name, file)
    (finding,) = (review := tfpronoun.check(Sure("elle"), path, unsafe_fixes=True)).findings
    assert (finding.line, finding.column, finding.previous_target) == (*place, "Ouvrez la boîte.")
    assert fixed(review, tmp_path) == path.read_bytes().replace(b"Il ", b"Elle ")


CATALOGUE = r"""# A title.
#, fuzzy
msgid ""
msgstr ""
"Language: fr_CA\n"
"Content-Type: text/plain; charset=ISO-8859-15\n"

#, c-format
msgctxt "eggs"
msgid "It fell."
msgid_plural "They fell, %d."
msgstr[0] "L'œuf est tomb\351."
msgstr[1] ""
"Ah \"oui\",\n_I"
"ls sont <b>tom"
"bés</b>, %d."

#, fuzzy
#| msgid "They ran."
msgctxt "old"
msgid "They left."
msgstr "Ils ont couru."

msgid "They left."
msgstr "Ils sont {grand}."

msgid "They sleep."
msgstr ""

#~ msgid "They ran."
#~ msgstr "Ils ont couru."
"""


def test_a_catalogue(tmp_path):
    (path,) = save(tmp_path, CATALOGUE.encode("iso-8859-15"))
    bitext = reading.read(path)
    assert bitext.languages == (None, "fr") and not bitext.notes
    assert [(pair.source.text, pair.target.text, pair.skip) for pair in bitext.documents[0]] == [
        ("It fell.", "L'œuf est tombé.", None),
        ("They fell, .", 'Ah "oui", Ils sont tombés, .', None),
        ("They left.", "Ils ont couru.", Skip.STALE),
        ("They left.", "Ils sont {grand}.", None),
        ("They sleep.", "", Skip.UNTRANSLATED),
    ]
    copy = fixed(tfpronoun.check(Sure("elles"), path, unsafe_fixes=True), tmp_path).decode(
        "iso-8859-15"
    )
    entries = polib.pofile(copy)
    assert entries[0].msgstr_plural[1] == 'Ah "oui",\n_Elles sont <b>tombées</b>, %d.'
    assert [entry.msgstr for entry in entries[1:3]] == ["Ils ont couru.", "Ils sont {grand}."]
    assert copy.count("\n") == CATALOGUE.count("\n")


ROWS = [
    ("Yes, the cows; all.", "Oui, les vaches ; toutes."),
    ('"Go", he said.', '"Va", dit-il.'),
    ("- They left, I think.", "- Ils sont partis, je crois."),
]
LAYOUTS = {
    "bare": lambda rows: rows,
    "header": lambda rows: [("Source (EN)", "Target (fr-FR)"), *rows],
    "title": lambda rows: [
        ("Cows, a story",),
        (),
        ("Source language", "English"),
        ("Anglais", "Français"),
        *rows,
    ],
    "title alone": lambda rows: [("Cows, a story", ""), *rows],
    "empty rows": lambda rows: [one for row in rows for one in ((), row, ("", ""))],
    "empty columns": lambda rows: [("", one, "", other, "") for one, other in rows],
    "ids": lambda rows: [(f"key_{n}", *row) for n, row in enumerate(rows)],
    "other order": lambda rows: (
        [("Translation", "Remark", "Original")]
        + [(other, "Il faut voir.", one) for one, other in rows]
    ),
    "broken lines": lambda rows: [
        [cell.replace(" sont ", "\nsont ") for cell in row] for row in rows
    ],
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("separator", ",;\t|")
def test_a_table_however_it_is_laid_out(tmp_path, separator, layout):
    for quoting in (csv.QUOTE_MINIMAL, csv.QUOTE_ALL):
        text = table(LAYOUTS[layout](ROWS), separator, quoting=quoting)
        assert texts(tmp_path, text) == ROWS
    review = tfpronoun.check(Sure("elles"), tmp_path / "source", unsafe_fixes=True)
    copy = fixed(review, tmp_path).decode()
    assert copy == text.replace("Ils", "Elles").replace("partis", "parties")


def test_a_table_that_quotes_nothing(tmp_path):
    rows = [('"Go.', "« Va."), ('Now."', "Vite. »"), ('"No", he said.', '"Non", dit-il.')]
    assert texts(tmp_path, "".join(f"{one}\t{other}\n" for one, other in rows)) == rows
    assert texts(tmp_path, "sep=#\nYes, yes.#Oui, oui.\n") == [("Yes, yes.", "Oui, oui.")]


def test_the_task_tells_which_of_two_named_languages_is_the_original(tmp_path):
    text = table([("French", "English"), *(row[::-1] for row in ROWS)])
    review = tfpronoun.check(Sure("elles"), *save(tmp_path, text), unsafe_fixes=True)
    assert fixed(review, tmp_path).decode() == text.replace("Ils sont partis", "Elles sont parties")
    assert "the second is the original" in review.notes[0]


def test_words_among_the_sentences_are_no_header(tmp_path):
    rows = [("Look.", "Schau."), ("It", "Es")]
    assert texts(tmp_path, table(rows)) == rows


def test_a_shifted_row_is_not_judged(tmp_path):
    bitext = reading.read(*save(tmp_path, "en,fr\nNo.,Non.\nYes, they go.,Oui, ils vont.\n"))
    assert [pair.skip for pair in bitext.documents[0]] == [None, Skip.DOUBTFUL]
    assert [note.line for note in bitext.notes] == [3] and bitext.languages == ("en", "fr")


def test_a_corrected_cell_stays_text(tmp_path):
    rows = [("They left.", "'=Ils sont partis."), ("If they go.", "S'ils vont.")]
    review = tfpronoun.check(Sure("elles"), *save(tmp_path, table(rows)), unsafe_fixes=True)
    copy = fixed(review, tmp_path)
    cells = [row[1] for row in csv.reader(io.StringIO(copy.decode()))]
    assert cells == ["'=Elles sont parties.", "Si elles vont."]


def test_text_is_no_table(tmp_path):
    with pytest.raises(tfpronoun.InputError, match="this is text, in one language"):
        texts(tmp_path, "Oui, 3,5 kilos.\nNon, merci ; rien.\n")
    assert texts(tmp_path, "a\tb\n", "c\td\n") == [("a b", "c d")]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.po", po(ROWS).replace('toutes."', "toutes."), "a.po:8: this is not a line of a PO"),
        ("a.po", po(ROWS).replace("msgid", "msgi"), "a.po:1: this is not a line of a PO"),
        ("a.po", po(ROWS) + 'msgid "Hi."\n', "the file is cut off"),
        ("a.pot", po([("Hi.", "")]), "no message is translated"),
        ("a.csv", "en,fr\nHi.,\n", "no row is translated"),
        ("a.csv", "Salut.\nOui.\n", "it has one column"),
        ("a.csv", "", "a.csv: the file is empty"),
        ("a.tsv", "\ufeff\r\n", "a.tsv: the file is empty"),
        ("a.csv", "source,target\n,Salut.\n,Oui.\n", "no row has a source"),
        ("a.tsv", "Oui, merci.\nNon.\nAh, oui, bien.\n", "it has one column"),
        ("a.csv", "en,fr,de\nHi.,Salut.,Hallo.\n", "a.csv:1: it has more than one translation"),
        ("a.csv", "I go.,Je vais.,Ich gehe.\n", "head two of them"),
        ("a.xlsx", "PK\x03\x04", "an Excel workbook, .* as CSV"),
        ("a.DOCX", "PK\x03\x04", "a Word document, .* as XLIFF"),
        ("a.sdlppx", "PK\x03\x04", "unpack it"),
        ("a", "%PDF-1.7", "this is a PDF"),
        ("a.doc", "{\\rtf1", "an RTF document"),
        ("a.xml", '<?xml version="1.0"?><tt xmlns="http://www.w3.org/ns/ttml"/>', "TTML .* as SRT"),
    ],
)
def test_what_is_not_read_is_named(name, data, message):
    with pytest.raises(tfpronoun.InputError, match=message):
        reading.pair(Original.of(name, data.encode()), None)


def test_sbv_and_tmx_are_refused_by_name():
    with pytest.raises(tfpronoun.InputError, match=r"fr\.srt: this is an SBV .* as SRT"):
        reading.read(*case("sbv-file", "en.srt", "fr.srt"))
    with pytest.raises(tfpronoun.InputError, match=r"this is a TMX .* as XLIFF"):
        reading.read(*case("tmx-file", "memory.tmx"))
