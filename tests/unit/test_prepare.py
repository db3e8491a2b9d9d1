"""`prepare`: tokens, links, placeholders, and the command around them."""

import functools
import gzip
import importlib.util
import subprocess
import sys

import pytest

from tests.helpers import SHARED, cli, needs_shared
from tfpronoun.core.errors import InputError
from tfpronoun.data.preparation import prepare as prepare_module
from tfpronoun.data.preparation.anchors import every_source_word
from tfpronoun.data.preparation.corpora import Pair, corpus_names
from tfpronoun.data.preparation.links import parse_links, symmetrise
from tfpronoun.data.preparation.placeholders import place
from tfpronoun.data.preparation.prepare import even_chunks, prepare
from tfpronoun.data.preparation.tokenise import Tokeniser
from tfpronoun.data.taskfile import read_task_file
from tfpronoun.data.tasks import load_task

needs_eflomal = pytest.mark.skipif(
    importlib.util.find_spec("eflomal") is None, reason="the `align` extra is not installed"
)
tokeniser = functools.cache(Tokeniser)


def write(path, *lines):
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(line + "\n" for line in lines), encoding="utf-8")
    return path


def corpus(folder):
    """Options for a three-line corpus that brings its own alignments."""
    return {
        "task": "en-fr-2015",
        "source": write(folder / "text.en", "The kettle sings .", "", "It boils ."),
        "target": write(folder / "text.fr", "La bouilloire chante .", "", "Elle bout ."),
        "doc_ids": write(folder / "ids", "a", "a", "a#2"),
        "alignments": write(folder / "links", "0-0 1-1 2-2 3-3", "", "0-0 1-1 2-2"),
        "output": folder / "out.tsv",
    }


def place_all(task, source, target, links):
    task = load_task(task)
    return place(task, source, target, links, every_source_word(task)([source])[0])


def as_flags(options):
    return [x for key, value in options.items() for x in ("--" + key.replace("_", "-"), value)]


@pytest.mark.parametrize(
    ("language", "raw", "tokenised"),
    [
        ("en", "Don't stir it, it's hot!", "Don 't stir it , it 's hot !"),
        ("en", "They’re Dr. O’Hara’s goats.", "They 're Dr. O 'Hara 's goats ."),
        ("en", "She wrote 'it leaks' & left...", "She wrote ' it leaks ' & left ..."),
        ("en", 'Take No. 5, "3,000.5" of it.', 'Take No. 5 , " 3,000.5 " of it .'),
        ("en", "It &apos;s &quot; oak &quot; .", 'It \'s " oak " .'),
        ("en-GB", "Stop. It's\tstale.", "Stop . It 's stale ."),
        ("fr", "C’est qu'il pleut aujourd'hui\u202f!", "C' est qu' il pleut aujourd' hui !"),
        ("fr", "Vient-elle, M. O'Hara?", "Vient-elle , M. O' Hara ?"),
        ("de", "Regnet es z.B. heute?", "Regnet es z.B. heute ?"),
    ],
)
def test_tokens_are_the_tasks_and_stay_so(language, raw, tokenised):
    assert tokeniser(language)(raw) == tokenised.split()
    assert tokeniser(language)(tokenised) == tokenised.split()


@needs_shared
def test_official_text_is_left_as_it_is():
    for line in read_task_file(SHARED / "discomt2015" / "teddev.tsv"):
        assert tokeniser("en")(line.source) == line.source.split()
        assert tokeniser("fr")(line.plain_target()) == line.plain_target().split()


def test_symmetrising_grows_to_neighbours_then_joins_free_words():
    both = {(0, 0), (1, 1)}
    # 1-2 is a neighbour; 0-4 is far and 0 is taken; 5-6 is far but both its words are free.
    assert symmetrise(both | {(1, 2), (0, 4)}, both | {(5, 6)}) == both | {(1, 2), (5, 6)}


@pytest.mark.parametrize(
    ("source", "target", "links", "expected"),
    [
        ("It 's oak", "C' est du chêne", "0-0 0-1", "ce|C'|REPLACE_0 est du chêne"),
        ("It hums", "Et cela vibre", "0-0 0-1", "cela|cela|Et REPLACE_0 vibre"),
        ("I peel it", "Je le pèle", "0-0 1-2 2-1 2-2", "OTHER|le|Je REPLACE_2 pèle"),
        ("Peel it .", "Épluche .", "0-0 1-1 2-1", "OTHER|NONE|Épluche REPLACE_1 ."),
        ("It hails", "Grêle", "1-0", "OTHER|NONE|REPLACE_0 Grêle"),
        ("they it", "elles", "0-0 1-0", "elles OTHER|elles NONE|REPLACE_0 REPLACE_1"),
        ("it or they", "ils ou ça", "0-2 2-0", "ils ça|ils ça|REPLACE_2 ou REPLACE_0"),
        ("it it", "", "", "OTHER OTHER|NONE NONE|REPLACE_0 REPLACE_1"),
        ("it", "NONE", "0-0", "OTHER|NONE|REPLACE_0 NONE"),
        ("its lid", "son couvercle", "0-0 1-1", "||son couvercle"),
    ],
)
def test_placeholders(source, target, links, expected):
    line = place_all("en-fr-2015", source.split(), target.split(), parse_links(links, 9, 9))
    assert f"{' '.join(line.classes)}|{' '.join(line.removed)}|{line.target}" == expected
    assert line.plain_target() == target


def test_links_count_the_inserted_placeholder():
    line = place_all("en-fr", ["Peel", "it", "."], ["Épluche", "."], {(0, 0), (2, 1)})
    assert line.alignments == "0-0 1-1 2-2"


def test_a_literal_replace_is_only_a_word():
    target = ["il", "dit", "REPLACE", "x-REPLACE_3"]
    line = place_all("en-fr", ["it", "says"], target, {(0, 0)})
    assert (line.target, line.placeholders) == ("REPLACE_0 dit Replace x-Replace_3", 1)


def test_chunks_are_even():
    pairs = [Pair("abcd", "efgh", str(n)) for n in range(21)]
    chunks = [list(chunk) for chunk in even_chunks(pairs, 210, 2)]
    assert chunks == [pairs[:10], pairs[10:]]


@pytest.mark.parametrize(
    ("paths", "names"),
    [
        (["d/news.en.gz", "d/talks.en"], ["news", "talks"]),
        (["news/text.en", "my talks#1/text.en"], ["news", "my_talks_1"]),
        (["d/a.1.en", "d/a.2.en"], ["a.1.en", "a.2.en"]),
        (["d/a.en", "d/a.en"], ["d-a-1", "d-a-2"]),
    ],
)
def test_corpus_names(paths, names):
    assert corpus_names(paths) == names


def test_own_alignments_give_six_columns(tmp_path):
    options = corpus(tmp_path)
    result = prepare(**options)
    assert options["output"].read_text(encoding="utf-8").splitlines() == [
        "\t\tThe kettle sings .\tLa bouilloire chante .\t0-0 1-1 2-2 3-3\ta",
        "\t\t\t\t\ta",
        "elle\tElle\tIt boils .\tREPLACE_0 bout .\t0-0 1-1 2-2\ta#2",
    ]
    assert (result.lines, result.classes["elle"], sum(result.classes.values())) == (3, 1, 1)


def test_ids_of_different_corpora_never_collide(tmp_path):
    news, talks = corpus(tmp_path / "news"), corpus(tmp_path / "talks")
    options = news | {key: [news[key], talks[key]] for key in news.keys() - {"task", "output"}}
    prepare(**options)
    ids = [line.document for line in read_task_file(news["output"])]
    assert ids == ["news/a", "news/a", "news/a#2", "talks/a", "talks/a", "talks/a#2"]
    prepare(**options | {"doc_ids": ()})
    assert [line.document for line in read_task_file(news["output"])] == ["news"] * 3 + [
        "talks"
    ] * 3


def test_a_users_task_file(tmp_path):
    task = write(
        tmp_path / "kettles.yaml",
        "name: kettles",
        "source_language: en",
        "target_language: fr",
        "source_words: [The]",
        "classes: [le, la, OTHER]",
    )
    assert prepare(**corpus(tmp_path) | {"task": task}).classes == {"le": 0, "la": 1, "OTHER": 0}


@pytest.mark.parametrize(
    ("name", "lines", "message"),
    [
        ("text.fr", ["La bouilloire chante ."], r"text.fr:2: the file ends after 1 lines"),
        ("links", ["", "", "0-3"], r"links:3: the link 0-3 is outside a pair of 3 and 3"),
        ("links", ["0:1", "", ""], r"links:1: '0:1' is not a link"),
        ("ids", ["", "a", "b"], r"ids:1: the document id is empty"),
    ],
)
def test_bad_files_leave_the_old_output(tmp_path, name, lines, message):
    options = corpus(tmp_path)
    write(tmp_path / name, *lines)
    write(options["output"], "old")
    with pytest.raises(InputError, match=message):
        prepare(**options)
    assert options["output"].read_text() == "old\n"
    assert len(list(tmp_path.iterdir())) == 5


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"doc_ids": ["a", "b"]}, "--source names 1 files but --doc-ids names 2"),
        ({"source": "-", "target": "-"}, "only once"),
    ],
)
def test_bad_options(tmp_path, change, message):
    with pytest.raises(InputError, match=message):
        prepare(**corpus(tmp_path) | change)


def test_an_input_is_never_overwritten(tmp_path):
    options = corpus(tmp_path)
    with pytest.raises(InputError, match="overwrite an input"):
        prepare(**options | {"output": options["doc_ids"]})


def test_a_missing_aligner_names_the_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "eflomal", None)
    with pytest.raises(InputError, match="extra align; run `pip install 'eflomal>=2"):
        prepare(**corpus(tmp_path) | {"alignments": ()})
    assert prepare(**corpus(tmp_path)).lines == 3


@needs_eflomal
def test_a_fault_in_the_last_corpus_is_found_before_aligning(tmp_path, monkeypatch):
    monkeypatch.setattr(prepare_module, "align", lambda *_: pytest.fail("aligned"))
    monkeypatch.setattr(prepare_module, "CHUNK_CHARACTERS", 10)
    good, bad = corpus(tmp_path), write(tmp_path / "short.fr", "Un .")
    sides = {"source": [good["source"]] * 2, "target": [good["target"], bad]}
    with pytest.raises(InputError, match=r"short\.fr:2"):
        prepare(task="en-fr-2015", output=good["output"], **sides)


def test_the_command_reads_a_pipe_writes_gzip_and_gives_notices(tmp_path):
    options = corpus(tmp_path) | {"source": "-", "output": tmp_path / "o.gz", "parser": "rule"}
    result = cli("prepare", *as_flags(options), input="It is hot .\n\nIt boils .\n")
    assert (result.returncode, result.stdout) == (0, "")
    assert result.stderr.count("--parser is not used") == 1
    assert gzip.decompress(options["output"].read_bytes()).count(b"\n") == 3


def test_raw_text_with_alignments_is_refused_but_not_for_a_stray_word(tmp_path):
    def run(*sources):
        return prepare(
            task="en-fr-2015",
            source=write(tmp_path / "raw.en", *sources),
            target=write(tmp_path / "raw.fr", *["Il pleut ."] * len(sources)),
            alignments=write(tmp_path / "links", *["0-0"] * len(sources)),
            output=tmp_path / "raw.tsv",
        )

    with pytest.raises(InputError, match=r"raw.en:2: \"It's\" is not one word.* tokenised"):
        run("It rains .", "It's raining.")
    assert run(*["It rains ."] * 30, "See it.com .").lines == 31


def test_the_command_refuses_with_one_message(tmp_path):
    options = corpus(tmp_path) | {"target": tmp_path / "absent"}
    result = cli("prepare", *as_flags(options))
    assert result.returncode == 2
    assert result.stderr == f"{tmp_path / 'absent'}: no such file; check the path\n"


def test_no_heavy_import():
    code = (
        "import sys, tfpronoun.cli.prepare, tfpronoun.cli.split;"
        "import tfpronoun.data.preparation.prepare;"
        "heavy = {'tensorflow', 'sacremoses', 'eflomal', 'numpy', 'spacy', 'simplemma'};"
        "assert not heavy & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
