"""`split` keeps documents whole."""

import pytest

from tests.helpers import cli
from tfpronoun.core.errors import InputError
from tfpronoun.data.split import PARTS, split
from tfpronoun.data.taskfile import read_task_file

ROW = "elle\tElle\tIt rings {}\tREPLACE_0 sonne\t0-0 1-1"


def task_file(folder, ids):
    path = folder / "all.tsv"
    path.write_text("".join(f"{ROW.format(n)}\t{id_}\n" for n, id_ in enumerate(ids)))
    return path


def ids_in(folder):
    return {p: [line.document for line in read_task_file(folder / f"{p}.tsv")] for p in PARTS}


def test_patterns_take_whole_documents(tmp_path):
    path = task_file(tmp_path, ["news/1", "talk", "talk#2", "talk2", "film[1]", "news/2"])
    parts = split(input=path, output_dir=tmp_path, dev="talk", test=["news/*", "film[1]"])
    assert ids_in(tmp_path) == {
        "train": ["talk2"],
        "dev": ["talk", "talk#2"],
        "test": ["news/1", "film[1]", "news/2"],
    }
    assert (parts["dev"].documents, parts["dev"].lines, parts["dev"].placeholders) == (1, 2, 2)
    assert (tmp_path / "train.tsv").read_text() == f"{ROW.format(3)}\ttalk2\n"


def test_shares_follow_the_seed_and_lose_no_line(tmp_path):
    path = task_file(tmp_path, [f"d{n}{gap}" for n in range(40) for gap in ("", "", "#2")])

    def draw(seed):
        split(input=path, output_dir=tmp_path, dev_share=0.1, test_share=0.25, seed=seed)
        return ids_in(tmp_path)

    ids = draw(1)
    assert [len(ids[part]) for part in PARTS] == [78, 12, 30]
    assert [len({i.partition("#")[0] for i in ids[part]}) for part in PARTS] == [26, 4, 10]
    written = "".join((tmp_path / f"{part}.tsv").read_text() for part in PARTS)
    assert sorted(written.splitlines()) == sorted(path.read_text().splitlines())
    assert draw(1) == ids != draw(2)


def test_a_small_share_gets_one_document(tmp_path):
    parts = split(input=task_file(tmp_path, "abc"), output_dir=tmp_path)
    assert [part.documents for part in parts.values()] == [1, 1, 1]


def test_a_pattern_beside_a_share(tmp_path):
    parts = split(input=task_file(tmp_path, "abcd"), output_dir=tmp_path, test="a", dev_share=0.5)
    assert [part.documents for part in parts.values()] == [1, 2, 1]


def test_taking_a_document_out_joins_no_contexts(tmp_path):
    split(input=task_file(tmp_path, "abaa"), output_dir=tmp_path, dev="b")
    assert ids_in(tmp_path) == {"train": ["a", "a#3", "a#3"], "dev": ["b"], "test": []}


def test_five_columns_need_ids_and_become_six(tmp_path):
    path = tmp_path / "five.tsv"
    path.write_text(f"{ROW.format(0)}\n{ROW.format(1)}\n")
    with pytest.raises(InputError, match=r"five\.tsv: there are no document ids"):
        split(input=path, output_dir=tmp_path)
    (tmp_path / "five.doc-ids").write_text("a\nb\n")
    split(input=path, output_dir=tmp_path, dev="b")
    assert (tmp_path / "dev.tsv").read_text() == f"{ROW.format(1)}\tb\n"


@pytest.mark.parametrize(
    ("ids", "options", "message"),
    [
        ("abc", {"dev": ["a", "z*"]}, r"--dev 'z\*' matches no document"),
        ("abc", {"dev": "a", "test": "[ab]"}, "both --dev and --test match 'a'"),
        ("abc", {"dev": "*"}, "train would be empty"),
        ("ab", {}, "train would be empty"),
        ("", {}, "the file is empty"),
        ("abc", {"dev": "a", "dev_share": 0.1}, "keep one"),
        ("abc", {"dev_share": 10}, "give a fraction"),
        ("abc", {"dev_share": float("nan")}, "give a fraction"),
        ("abc", {"dev_share": 0.5, "test_share": 0.5}, "nothing for train"),
    ],
)
def test_refusals_write_nothing(tmp_path, ids, options, message):
    with pytest.raises(InputError, match=message):
        split(input=task_file(tmp_path, ids), output_dir=tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()


def test_the_input_is_never_overwritten(tmp_path):
    path = task_file(tmp_path, "abc").rename(tmp_path / "train.tsv")
    with pytest.raises(InputError, match="overwrite an input"):
        split(input=path, output_dir=tmp_path)


def test_the_command_reads_a_pipe(tmp_path):
    text = task_file(tmp_path, "abcd").read_text()
    flags = ["--input", "-", "--output-dir", tmp_path, "--dev", "a", "--dev", "c", "--test", "d"]
    assert cli("split", *flags, input=text).returncode == 0
    assert ids_in(tmp_path) == {"train": ["b"], "dev": ["a", "c"], "test": ["d"]}
