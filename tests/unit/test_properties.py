"""Seeded properties of the readers and writers. Those of `check` are in test_documents.py."""

import gzip
import unicodedata

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.checking import FORMATS
from tests.unit.test_saved_forms import KINDS, TASK, as_spreadsheet
from tfpronoun.artifacts.config_file import load_config
from tfpronoun.artifacts.ensemble_file import EnsembleFile
from tfpronoun.artifacts.teacher_scores import TeacherScores
from tfpronoun.checking.formats import reading
from tfpronoun.core.errors import InputError
from tfpronoun.core.io import files
from tfpronoun.core.io.manifests import read_json, read_manifest, write_json
from tfpronoun.data import taskfile
from tfpronoun.data.taskfile import Line
from tfpronoun.data.tasks import load_task

seeded = settings(max_examples=100, derandomize=True, deadline=None, database=None)

ODD = st.sampled_from("\t \"'é\u0301\u2028\f\x85\u00a0😀")
CHARACTERS = st.characters(codec="utf-8", exclude_characters="\0\r\n\ufeff") | ODD
WORDS = st.lists(
    st.sampled_from(['"', "'", "é", "a|NOM", ",", "#", "=1+1", "😀", "NONE"]), max_size=6
)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("properties") / "file"


@seeded
@given(
    texts=st.lists(st.text(CHARACTERS, max_size=20), max_size=6),
    end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
    pack=st.sampled_from([bytes, gzip.compress]),
)
def test_lines_come_back_one_for_one(path, texts, end, encoding, pack):
    texts = ["first", *texts, "last"]
    expected = [unicodedata.normalize("NFC", text) for text in texts]
    path.write_bytes(pack(end.join(texts).encode(encoding)))
    assert list(files.read_lines(path)) == expected
    with files.write_lines(path) as write:
        list(map(write, texts))
    assert list(files.read_lines(path)) == expected


@st.composite
def task_lines(draw):
    lines = []
    for number in range(1, draw(st.integers(2, 5))):
        classes = tuple(draw(st.lists(st.sampled_from(TASK.classes), max_size=3)))
        target = draw(st.permutations(draw(WORDS) + [f"REPLACE_{n}" for n in range(len(classes))]))
        links, document = draw(st.sampled_from(["", "0-0 1-2"])), draw(st.sampled_from("ab"))
        source = " ".join(draw(WORDS))
        lines.append(Line(classes, classes, source, " ".join(target), links, document, number))
    return lines


@seeded
@given(lines=task_lines(), save=st.sampled_from([str.encode, as_spreadsheet]))
def test_a_task_file_comes_back_as_it_was_written(path, lines, save):
    path.write_bytes(save("".join(line.format() + "\n" for line in lines)))
    assert list(taskfile.read_task_file(path, TASK)) == lines


@seeded
@given(rows=st.lists(st.lists(st.floats(0.001, 1), min_size=9, max_size=9), min_size=1, max_size=3))
def test_a_teachers_file_keeps_four_decimals(path, rows):
    shares = np.array(rows) / np.sum(rows, axis=1, keepdims=True)
    TeacherScores(TASK.classes, {"line": shares}).write(path)
    assert TeacherScores.read(path, TASK).probabilities["line"] == pytest.approx(shares, abs=6e-5)


@seeded
@given(names=st.lists(st.text("aé :#*&'\"[-1\u00a0\t\u0301", min_size=1), min_size=1, max_size=3))
def test_a_file_of_ours_keeps_any_path(path, names):
    file = EnsembleFile(models=tuple(str(path.parent / name) for name in names))
    file.write(path)
    assert EnsembleFile.read(str(path))[0] == file
    write_json(path, names)
    assert read_json(path) == names


PAIRS = [("They ran.", "Ils ont fui."), ("It is.", "C'est ça.")]
READERS = {
    "predict": lambda path: list(taskfile.read_task_file(path, TASK)),
    "predictions": lambda path: list(taskfile.read_predictions(path, TASK)),
    "task": load_task,
    "config": load_config,
    "ensemble": EnsembleFile.read,
    "plan": KINDS["plan"][2],
    "teacher": KINDS["teacher"][2],
    "manifest": lambda path: read_manifest(path, 1),
} | dict.fromkeys(FORMATS, lambda path: reading.read(path, path))
JUNK = [
    b"",
    b"\t",
    b"\n",
    b"\r",
    b'"',
    b"\xff",
    b"\0",
    b"[",
    b"{",
    b"}",
    b"<",
    b"&",
    b"*",
    b":",
    b"-",
]
JUNK += [b"!!set ", b"? ", b"null", b"9" * 5000, b"1e999", b"\xff\xfe", b"\x1f\x8b", b"REPLACE"]


@pytest.mark.parametrize("kind", READERS)
@seeded
@given(
    edits=st.lists(st.tuples(st.floats(0, 1), st.integers(0, 9), st.sampled_from(JUNK)), max_size=3)
)
def test_a_damaged_file_is_read_or_refused_by_name(path, kind, edits):
    data = (FORMATS[kind](PAIRS)[-1] if kind in FORMATS else KINDS[kind][0]).encode()
    for share, length, junk in edits:
        start = int(share * len(data))
        data = data[:start] + junk + data[start + length :]
    path.write_bytes(data)
    try:
        READERS[kind](str(path))
    except InputError as error:
        assert edits and error.path == str(path)
