"""Lines in and out, however a file was saved."""

import errno
import gzip
import io
import os
import re
import sys
import threading
import unicodedata

import pytest

from tests.checking import FORMATS
from tests.helpers import ROOT
from tfpronoun.checking.formats.original import Original
from tfpronoun.core.errors import InputError, RunError
from tfpronoun.core.io import decoding, files, storage

LINES = ["ça gèle", "", "l’œuf\tcuit"]
TEXT = "\n".join(LINES) + "\n"
PO_HEADER = '# A note\nmsgid ""\nmsgstr ""\n"Content-Type: text/plain; charset={}\\n"\n\nmsgid "'


@pytest.fixture
def read(tmp_path):
    def read(data):
        (tmp_path / "f").write_bytes(data)
        return list(files.read_lines(tmp_path / "f"))

    return read


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_encodings_line_ends_and_gzip(read, encoding, end, pack):
    assert read(pack(TEXT.replace("\n", end).encode(encoding))) == LINES


@pytest.mark.parametrize("text", [TEXT[:-1], TEXT + "\n \n", unicodedata.normalize("NFD", TEXT)])
def test_file_ends_and_composition(read, text):
    assert read(text.encode()) == LINES


@pytest.mark.parametrize(
    "text",
    [
        *("Dit «\xa0liberté\xa0».", "„Spaß“.", "CAFÉ’S\nété x", "Spaß“ x\nÄpfel"),
        *("Elle a été créée, et recréé…»", "Il dit à\xa0«\xa0Paul\xa0»."),
        *("Minha IRMÃ…\nEla não está aqui.", "É… você não sabe.", "Il est cassé…\xa0!\nLà."),
    ],
)
def test_windows_1252_that_is_in_part_valid_utf_8(read, text):
    assert read(text.encode("cp1252")) == read(text.encode()) == text.split("\n")


@pytest.mark.parametrize("marks", ["…", "…\xa0!", "\xa0!", "…»", "\xa0»", "…\xa0»", "”", "…”"])
def test_no_accent_before_punctuation_is_garbled(read, marks):
    words = "cassé é là está aquí allô llegó Hanoï Zoë irmã ça weiß CASSÉ É VOCÊ OÙ IRMÃ AQUÍ TÚ DÛ"
    for word in words.split():
        for lines in ([f"Oh, {word}{marks}"], [f"Oh, {word}{marks}", "Elle a été créée."]):
            text = "\n".join(lines) + "\n"
            assert read(text.encode()) == lines
            try:
                assert read(text.encode("cp1252")) == lines
            except InputError as error:
                assert re.search("not in Windows-1252; .* give --encoding", str(error))


@pytest.mark.parametrize(
    "word",
    [
        *("Là", "Dû", "voilà", "SKÅNE", "BIENTÔT", "LLEGÓ", "CŒUR", "œuf", "it’s", "x²", "Erdoğan"),
        *("ł", "Hawaiʻi", "București", "Sơn", "Hồ", "λ", "л", "中", "A型", "♪", "■", "😀"),
    ],
)
def test_one_word_is_enough_to_show_utf_8(read, word):
    assert read(f"See {word} here.".encode()) == [f"See {word} here."]


@pytest.mark.parametrize("name", ["fr.txt", "task.tsv"])
def test_the_case_of_the_ellipsis(name):
    path = ROOT / "tests" / "cases" / "reading" / "cp1252-ellipsis" / name
    for reader in (lambda: "\n".join(files.read_lines(path)), lambda: Original.read(path).text):
        assert " est cassé…\xa0!" in reader()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("kind", FORMATS)
def test_an_ellipsis_in_every_kind_of_document(kind, encoding):
    pairs = [("She was there.", "Elle était là."), ("It is broken!", "Il est cassé…\xa0! IRMÃ…")]
    for text in FORMATS[kind](pairs):
        original = Original.of("f", text.encode(encoding))
        assert original.text.lstrip("\ufeff") == text
        assert original.text.encode(original.encoding) == text.encode(encoding)


@pytest.mark.parametrize("end", ["\n", "\r"])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Minha IRMÃ…", "cp1252"),
        ("Back from UMEÅ", "utf-8"),
        ("Elles étaient fatiguées, et très âgées.", "mac-roman"),
        ("Elles sont parties à l’école.", "mac-roman"),
        ("Sie müssen über die Brücke gehen.", "cp850"),
        ("Son cœur et sa sœur étaient là.", "iso8859-15"),
        ("Příliš žluťoučký kůň úpěl ďábelské ódy.", "cp1250"),
        ("Они очень устали вчера вечером.", "cp1251"),
        ("他们昨天晚上都很累了。", "gb18030"),
        ("彼らは昨日の夜とても疲れていた。", "cp932"),
    ],
)
def test_what_may_not_be_windows_1252_is_refused_until_it_is_named(read, text, encoding, end):
    data = f"Ok.{end}{text}{end}".encode(encoding)
    for reader in (read, lambda data: Original.of("f", data)):
        with pytest.raises(InputError, match=r"f:2: .*--encoding"):
            reader(data)
    with decoding.text_encoding(encoding):
        assert read(data) == ["Ok.", text]


@pytest.mark.parametrize(
    "start",
    [
        '<?xml version="1.0" encoding="{}"?>\n<a>',
        PO_HEADER,
        'msgid "a"\nmsgstr "b"\n\n' + PO_HEADER,
    ],
)
@pytest.mark.parametrize(
    ("declared", "saved_as"),
    [
        *(("ISO-8859-15", saved_as) for saved_as in ("iso8859-15", "utf-8", "utf-16")),
        *((declared, "cp1252") for declared in ("ISO-8859-1", "UTF-8", "ASCII")),
        ("UTF8-BOM", "utf-8"),
    ],
)
def test_a_declared_encoding_holds_unless_the_file_was_saved_again(start, declared, saved_as):
    text = start.format(declared) + "Un œuf à 5 €, très cuit"
    assert Original.of("f", text.encode(saved_as)).text.lstrip("\ufeff") == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        *("é", "Ça.", "¿Él?", "5 €", "„Spaß“.", "ÉTÉ À", "a\fb\x1b[0m", "Je trouve ça cool."),
        *("Ich weiß…", "Il est cassé…\xa0!", "— Alors, vous venez ?", "¡Hola!"),
    ],
)
def test_a_few_characters(read, text, encoding):
    assert read(f"{text}\n".encode(encoding)) == [text]


@pytest.mark.parametrize("end", ["\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-be", "utf-32", "cp1252"])
def test_a_late_accent_wherever_a_block_ends(read, monkeypatch, encoding, end):
    monkeypatch.setattr(decoding, "HEAD_BYTES", 32)
    for length in range(70):
        lines = ["a", "b" * length + "é", *["été €" + "😀" * (encoding != "cp1252")] * 12]
        assert read(end.join(lines).encode(encoding)) == lines


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_document_whose_first_accent_is_late(encoding):
    text = "Plain words.\r\n" * 20_000 + "Elle a été créée.\r\n"
    assert decoding.decode(text.encode(encoding), "f") == (text, encoding)


@pytest.mark.parametrize("encoding", ["mac-roman", "iso-8859-15", "utf-16", "utf-8-sig"])
def test_a_named_encoding_is_for_the_files_that_are_not_unicode(read, encoding):
    text = "Un œuf à 5 €, très cuit"
    with decoding.text_encoding(encoding):
        for saved_as in (encoding, "utf-8", "utf-32"):
            data = text.encode(saved_as)
            assert read(data) == [text]
            decoded, codec = decoding.decode(data, "f")
            assert (decoded.lstrip("\ufeff"), decoded.encode(codec)) == (text, data)
        assert read(b"plain") == ["plain"]


def test_a_named_encoding_is_obeyed_but_not_by_settings(read, tmp_path):
    with decoding.text_encoding("utf-8"), pytest.raises(InputError, match=r"f:2: .* valid UTF-8"):
        read(b"a\n\xe9t\xe9\n")
    with decoding.text_encoding("cp1252"):
        assert read("é à".encode() + b"\xe9.") == ["Ã© Ã\xa0é."]
    with decoding.text_encoding("mac-roman"):
        assert read("été".encode("cp1252")) == ["ÈtÈ"]
        assert files.read_text(tmp_path / "f", 100) == "été\n"


@pytest.mark.parametrize("name", ["klingon", "base64", "a\0"])
def test_an_unknown_encoding(name):
    with pytest.raises(InputError, match="unknown encoding"), decoding.text_encoding(name):
        pass


def test_only_a_line_end_ends_a_line(read):
    assert read("a\u2028b\fc\x85d\re\nf\n".encode()) == ["a\u2028b\fc\x85d e", "f"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("é\n".encode() + b"\xe9\n", "f:2: bytes that are not valid UTF-8"),
        (b"\xe9\n" + "é\n".encode(), "f:1: bytes that are not valid UTF-8"),
        (b"\xe9t\xe9\r\x8f\r", "f:2: .*--encoding"),
        ("é\n".encode() * 50_000 + b"\xe9\n", "f:50001: bytes that are not valid UTF-8"),
        (b"\xe9\n" * 70_000 + "é\n".encode(), "f:70001: bytes that are not valid CP1252"),
        (b"a line\nwith a \0 in it\n", "f:2: a NUL byte"),
        (b"PK\x03\x04", "f: this is a workbook"),
        (gzip.compress(TEXT.encode())[:-9], "f:1: the gzip data is cut off"),
        (TEXT.encode("utf-16")[:-1], "f:3: bytes that are not valid UTF-16"),
        (b"a\n" + b"x" * 1_000_001, "f:2: the line is over 1,000,000"),
    ],
    ids=[
        "mixed",
        "mixed-first",
        "neither",
        "late-cp1252",
        "late-utf-8",
        "nul",
        "zip",
        "gzip",
        "utf-16",
        "long",
    ],
)
def test_bad_files(read, data, message):
    with pytest.raises(InputError, match=message):
        read(data)


def test_bad_paths(tmp_path):
    with pytest.raises(InputError, match="missing: no such file"):
        files.read_text(tmp_path / "missing", 100)
    with pytest.raises(InputError, match="cannot be read: Is a directory"):
        files.read_text(tmp_path, 100)
    with pytest.raises(InputError, match="cannot be written"):
        storage.write_bytes(tmp_path, b"")


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(TEXT.encode()))))
    assert list(files.read_lines("-")) == LINES


def test_a_pipe_can_be_read_twice_under_its_own_name(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    threading.Thread(target=pipe.write_bytes, args=[TEXT.encode()], daemon=True).start()
    with storage.rereadable(pipe) as path:
        assert files.read_text(path, 100) == files.read_text(path, 100) == TEXT
        assert str(path) == str(pipe)


def test_parallel_files(tmp_path):
    a, b = tmp_path / "a", tmp_path / "b"
    a.write_text("1\n2\n\n")
    b.write_text("x\n\n")
    assert list(files.read_parallel([a, b])) == [(1, ("1", "x")), (2, ("2", ""))]
    b.write_text("x\n")
    with pytest.raises(InputError, match=r"b:2: the file ends after 1 lines but .*a goes on"):
        list(files.read_parallel([a, b]))


@pytest.mark.parametrize(("name", "unpack"), [("out", bytes), ("out.gz", gzip.decompress)])
def test_output_appears_only_when_whole(tmp_path, name, unpack):
    path = tmp_path / "new" / name
    with files.write_lines(path) as write:
        for line in LINES:
            write(line)
        assert not path.exists()
    assert unpack(path.read_bytes()) == TEXT.encode()


@pytest.mark.parametrize(
    ("failure", "reported"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(errno.ENOSPC, "full"), RunError)],
)
def test_a_failure_leaves_the_old_file(tmp_path, failure, reported):
    (tmp_path / "out").write_text("old")
    with pytest.raises(reported), files.write_lines(tmp_path / "out") as write:
        write("new")
        raise failure
    assert os.listdir(tmp_path) == ["out"]
    assert (tmp_path / "out").read_text() == "old"
