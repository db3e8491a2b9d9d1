"""The shared task's files, in all three editions."""

import collections
import gzip

import pytest

from tests.helpers import SHARED, needs_shared
from tfpronoun.core import markup
from tfpronoun.core.errors import InputError
from tfpronoun.core.example import Example
from tfpronoun.data import taskfile
from tfpronoun.data.tasks import load_task

CONTEXT = '\t\t" A fig ! "\t" Une figue ! "\t1-1'
PRONOUNS = "c' OTHER\tC' NONE\tIt is ripe , it is .\tREPLACE_0 est mûr REPLACE .\t0-0 1-1"


@pytest.fixture
def read(tmp_path):
    def read(*lines, **options):
        path = tmp_path / "f.tsv"
        path.write_text("".join(line + "\n" for line in lines), encoding="utf-8")
        return list(taskfile.read_task_file(path, load_task("en-fr"), **options))

    return read


def test_columns(read, caplog):
    context, line = read(CONTEXT, PRONOUNS)
    assert context.format() == CONTEXT
    assert (line.classes, line.removed, line.number) == (("ce", "OTHER"), ("C'", "NONE"), 2)
    assert line.plain_target() == "C' est mûr ."
    assert "f.tsv has no document ids" in caplog.text


def test_lemmas_and_tags(read):
    (line,) = read("il\til|PRON\tIt sinks .\tREPLACE_0 couler|VER a|b|NOM ||SYM .|.\t")
    assert markup.strip_tags(line.plain_target()) == "il couler a|b | ."


def test_blind_files(read):
    blind = "\t\t" + PRONOUNS.split("\t", 2)[2]
    assert read(blind, labels="optional")[0].classes == ()
    assert read("any thing at all" + blind, labels="ignored") == read(blind, labels="optional")
    with pytest.raises(InputError, match=r"f\.tsv:1: column 1 is empty, as in a blind file"):
        read(blind)


def test_lower_cased_files(read):
    (line,) = read(PRONOUNS.lower())
    assert (line.classes, line.removed) == (("ce", "OTHER"), ("c'", "NONE"))
    assert line.target == "REPLACE_0 est mûr REPLACE ."


@pytest.mark.parametrize("labels", ["required", "ignored"])
def test_the_word_replace_is_no_placeholder(read, labels):
    (line,) = read("il\t\tit puts it back\treplace_0 le replace\t", labels=labels)
    assert line.target == "REPLACE_0 le replace"


def test_a_spreadsheets_header_and_quoting(read):
    quoted = '\t\t""" A fig ! """\t""" Une figue ! """\t1-1\t\t'
    (line,) = read("classes\tremoved\tsource\ttarget\talignments", quoted)
    assert (line.format(), line.number) == (CONTEXT, 2)
    assert read(quoted.replace('\t"""', '\t" ""'))[0].format() == CONTEXT


def test_where_ids_come_from(read, tmp_path):
    (tmp_path / "f.doc-ids.gz").write_bytes(gzip.compress(b"beside\tmore\n"))
    (tmp_path / "ids").write_text("given\n")
    assert read(CONTEXT)[0].document == "beside"
    assert read(CONTEXT)[0].format() == CONTEXT
    assert read(CONTEXT + "\tcolumn")[0].document == "column"
    assert read(CONTEXT + "\tcolumn", doc_ids=tmp_path / "ids")[0].document == "given"


def test_context_stops_at_a_new_document(read):
    a, b, c = lines = read(CONTEXT + "\ta", PRONOUNS + "\ta", PRONOUNS + "\tb")
    assert [example for _, example in taskfile.with_context(lines)] == [
        Example(a.source, a.target),
        Example(b.source, b.target, a.source, a.target),
        Example(c.source, c.target),
    ]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "the line is blank"),
        ("il;il;It is .;REPLACE est .;0-0", "no tabs, but several ';'"),
        ("il\tIt is .\tREPLACE est .\t0-0", "expected 5 or 6 tab-separated columns, found 4"),
        ("il\til\tIt\tis .\tREPLACE est .\t0-0", "column 5 holds 'REPLACE est .'"),
        (CONTEXT + "\tid", "6 columns, but the lines before have 5"),
        ("il " + PRONOUNS, "column 1 has 3 classes but the target has 2 placeholders"),
        ("il" + CONTEXT, "column 1 has 1 classes but the target has 0 placeholders"),
        ("lui\t\tIt is .\tREPLACE est .\t", "unknown class 'lui'; those of en-fr are ce elle"),
    ],
)
def test_bad_lines(read, line, message):
    with pytest.raises(InputError, match=f"f.tsv:2: {message}"):
        read(CONTEXT, line, CONTEXT)


def test_a_bad_first_line_is_not_taken_for_a_header(read):
    with pytest.raises(InputError, match=r"f\.tsv:1: column 5 holds"):
        read("il\til\tIt is ripe .\tIl est mûr .\ttalk")


@pytest.mark.parametrize(
    ("ids", "message"),
    [
        ("a\n", "ids:2: there are fewer ids"),
        ("a\na\na\n", "ids:3: there are more ids"),
        ("\na\n", "ids:1: the document id is empty"),
    ],
)
def test_bad_ids(read, tmp_path, ids, message):
    (tmp_path / "ids").write_text(ids)
    with pytest.raises(InputError, match=message):
        read(CONTEXT, PRONOUNS, doc_ids=tmp_path / "ids")


@needs_shared
def test_the_official_dev_set():
    path = SHARED / "discomt2015" / "teddev.tsv"
    lines = list(taskfile.read_task_file(path, load_task("en-fr-2015")))
    counts = collections.Counter(name for line in lines for name in line.classes)
    assert (len(lines), len({line.document for line in lines})) == (1664, 11)
    assert (counts.total(), counts["OTHER"], counts["ça"], counts["on"]) == (747, 278, 61, 10)
