"""No output harms an input or another output, however it is spelt; several appear all or none."""

import builtins
import errno
import itertools
import os
import random
import signal
import subprocess
import sys

import pytest

import tfpronoun
from tests.checking import Sure, save
from tfpronoun import InputError, RunError
from tfpronoun.cli import main, model_flags
from tfpronoun.core.io import places, staging, storage

LINES = "".join(f"il\til\tIt fell .\tREPLACE_0 tombe {n} .\t0-0\td{n}\n" for n in range(20))
SOURCE, TARGET = "The box fell. It broke.\n", "La boîte est tombée. Il est cassé.\n"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def ignore_case(monkeypatch, root):
    """Below `root`, the system's calls take a name in any letter case for its small letters."""

    def folding(function, count):
        def fold(path):
            if not isinstance(path, str | os.PathLike):
                return path
            top, mark, rest = os.fspath(path).partition(str(root))
            return top + mark + rest.lower() if os.path.isabs(path) else os.fspath(path).lower()

        return lambda *given, **options: function(
            *map(fold, given[:count]), *given[count:], **options
        )

    for name in ("stat", "lstat", "readlink", "mkdir", "chmod", "remove", "replace"):
        monkeypatch.setattr(os, name, folding(getattr(os, name), 2 if name == "replace" else 1))
    monkeypatch.setattr(builtins, "open", folding(open, 1))


def spelling(draw, root, name, numbers, any_case):
    """Another way to write `root/data/name`, with the links that it needs."""
    folder, link = draw.choice(["data", "data/sub/..", "to-data", "to-sub/.."]), f"l{next(numbers)}"
    path = f"{folder}/{name}"
    for _ in range(draw.randrange(3)):
        os.symlink(draw.choice([path, f"{root}/{path}", f"new/../{path}"]), link)
        path, link = link, f"l{next(numbers)}"
    detours = ["", "", "./", "new/../", "new/er/../../", "data/../"]
    path = draw.choice(detours) + path.replace("/", draw.choice(["/", "//", "/./"]))
    path += draw.choice(["", "", "/", "/.", "//", "/new/.."])
    path = "".join(draw.choice([c, c.upper()]) for c in path) if any_case else path
    return draw.choice(["", f"{root}/", f"{root}/new/../"]) + path


@pytest.mark.parametrize("any_case", [False, True])
def test_an_output_is_refused_exactly_if_it_is_an_input(root, monkeypatch, any_case):
    (data := root / "data").mkdir()
    (data / "sub").mkdir()
    os.symlink("data", "to-data")
    os.symlink("data/sub", "to-sub")
    save(data, SOURCE, TARGET)
    os.link(data / "target", data / "hard")
    draw, numbers, before = random.Random(1), itertools.count(), contents(data)
    review = tfpronoun.check(Sure("elle"), data / "source", "to-data/target")
    assert review.findings
    if any_case:
        ignore_case(monkeypatch, root)
    for turn in range(300):
        name = draw.choice(["source", "target", "hard", "other", f"fresh{turn}"])
        path = spelling(draw, root, name, numbers, any_case)
        write = draw.choice([review.write_fixed, review.write_page])
        if name in before:
            with pytest.raises(InputError, match="would overwrite an input"):
                write(path)
        else:
            (data / name).unlink(missing_ok=True)
            write(path)
            assert b"Elle" in (data / name).read_bytes(), path
            assert storage.read_bytes(path) == (data / name).read_bytes()
            with pytest.raises(InputError, match="name one file"):
                places.refuse_shared_output({"one": path, "other": data / name})
    assert before.items() <= contents(data).items()
    assert not (root / "new").exists()


def test_two_new_files_that_differ_in_letter_case(root, monkeypatch):
    def write(*names):
        with storage.together():
            for name in names:
                storage.write_bytes(name, name.encode())

    write("a", "A", "語" * 80 + "1", "語" * 80 + "2")
    before = contents(root)
    assert len(before) == 4
    ignore_case(monkeypatch, root)
    with pytest.raises(InputError, match="another output is this same file"):
        write("b", "B")
    assert contents(root) == before


WRITERS = {
    "split": lambda to: tfpronoun.split(input="train.tsv", output_dir=to.rpartition("train")[0]),
    "predict": lambda to: tfpronoun.predict_file(Sure("il"), "train.tsv", to),
    "translate": lambda to: tfpronoun.translate_file(Sure("il"), "train.tsv", to),
    "score": lambda to: tfpronoun.score_file(Sure("il"), "train.tsv", "train.tsv", to),
    "teach": lambda to: tfpronoun.teach(Sure("il"), Sure("il"), "train.tsv", to, lines=1),
    "prepare": lambda to: tfpronoun.prepare(
        task="en-fr", source="train.tsv", target="train.tsv", alignments="train.tsv", output=to
    ),
    "compare": lambda to: tfpronoun.write_comparison_page(
        tfpronoun.compare("en-fr", "train.tsv", ["train.tsv"], samples=100), to
    ),
}


@pytest.mark.parametrize("output", ["new/../train.tsv", "./train.tsv/"])
@pytest.mark.parametrize("writer", WRITERS)
def test_every_writer_spares_its_input(root, writer, output):
    (root / "train.tsv").write_text(LINES)
    with pytest.raises(InputError, match="would overwrite an input"):
        WRITERS[writer](output)
    assert contents(root) == {"train.tsv": LINES.encode()}


def test_a_review_knows_its_inputs_from_another_folder(root, monkeypatch):
    save(root, SOURCE, TARGET)
    review = tfpronoun.check(Sure("elle"), "source", "target")
    monkeypatch.chdir(root.parent)
    with pytest.raises(InputError, match="would overwrite an input"):
        review.write_fixed(root / "target")


@pytest.mark.parametrize("name", ["/dev/fd/{}", "/proc/self/fd/{}", "new/../link"])
def test_a_descriptor_is_written_where_it_stands(root, name):
    (root / "train.tsv").write_text(LINES)
    with open("log", "wb", buffering=0) as log:
        os.symlink(f"/dev/fd/{log.fileno()}", "link")
        log.write(b"before\n")
        tfpronoun.predict_file(Sure("il"), "train.tsv", name.format(log.fileno()), format="text")
        log.write(b"after\n")
        with pytest.raises(InputError, match="would overwrite an input"):
            tfpronoun.predict_file(Sure("il"), "log", name.format(log.fileno()))
    first, *rest, last = (root / "log").read_text().splitlines()
    assert (first, len(rest), last) == ("before", 20, "after")


@pytest.fixture
def check(root, monkeypatch):
    """Runs the command with its standard output appended to a file, and gives its status."""
    save(root, SOURCE, TARGET)
    (root / "log").write_text("before\n")
    monkeypatch.setattr(model_flags, "load", lambda *_: Sure("elle"))

    def run(*flags, stdout="log"):
        saved = os.dup(1)
        try:
            with open(stdout, "ab") as out, pytest.raises(SystemExit) as ended:
                os.dup2(out.fileno(), 1)
                main.main(["check", "--model=m", "--source=source", "--target=target", *flags])
        finally:
            os.dup2(saved, 1)
            os.close(saved)
        return ended.value.code

    return run


def test_a_corrected_copy_is_appended_to_standard_output(root, check):
    assert check("--fix=/dev/stdout") == 1
    assert (root / "log").read_text() == "before\nLa boîte est tombée. Elle est cassée.\n"


@pytest.mark.parametrize(
    ("flags", "stdout"),
    [
        (["--fix=-"], "target"),
        (["--fix=/dev/stdout"], "target"),
        (["--fix=log"], "log"),
        (["--fix=-", "--html=/dev/stdout"], os.devnull),
        (["--fix=x", "--html=new/../x/"], "log"),
        (["--fix=x", "--html=."], "log"),
    ],
)
def test_a_check_that_is_refused_writes_nothing(root, check, flags, stdout):
    before = contents(root)
    assert check(*flags, stdout=stdout) == 2
    assert contents(root) == before


@pytest.mark.parametrize("earlier", [False, True])
@pytest.mark.parametrize("call", ["fsync", "replace"])
def test_a_split_that_fails_at_any_step_changes_nothing(root, monkeypatch, call, earlier):
    (root / "all").write_text(LINES)
    (out := root / "out").mkdir()
    if earlier:
        tfpronoun.split(input="all", output_dir=out, seed=2)
    before, real = contents(out), getattr(os, call)

    def failing(*arguments):
        if next(calls) == step:
            raise OSError(errno.ENOSPC, "No space left on device")
        return real(*arguments)

    monkeypatch.setattr(os, call, failing)
    for step in range(6 if call == "replace" and earlier else 3):  # noqa: B007
        calls = itertools.count()
        with pytest.raises(RunError, match="what was there before is unchanged"):
            tfpronoun.split(input="all", output_dir=out)
        assert contents(out) == before
    tfpronoun.split(input="all", output_dir=out)
    assert sorted(contents(out)) == ["dev.tsv", "test.tsv", "train.tsv"]
    assert contents(out) != before


def test_a_signal_waits_until_all_parts_are_in_place(root, monkeypatch):
    (root / "all").write_text(LINES)
    tfpronoun.split(input="all", output_dir="wanted")
    tfpronoun.split(input="all", output_dir="out", seed=2)
    real, before = os.replace, signal.signal(signal.SIGINT, signal.default_int_handler)
    monkeypatch.setattr(os, "replace", lambda *a: (real(*a), signal.raise_signal(signal.SIGINT)))
    try:
        with pytest.raises(KeyboardInterrupt):
            tfpronoun.split(input="all", output_dir="out")
    finally:
        signal.signal(signal.SIGINT, before)
    assert contents(root / "out") == contents(root / "wanted")


def test_only_what_a_killed_writer_left_is_removed(root):
    kept = {".b.0123abcd.partial", ".a.mine.partial", "a"}
    for name in (".a.0123abcd.partial", *kept):
        (root / name).touch()
    staging.remove_partial_files(str(root), "a")
    assert set(contents(root)) == kept


def test_two_parts_that_are_one_file(root):
    (root / "all").write_text(LINES)
    os.symlink("train.tsv", "dev.tsv")
    with pytest.raises(InputError, match=r"train\.tsv and dev\.tsv name one file"):
        tfpronoun.split(input="all", output_dir=".")


@pytest.mark.parametrize("command", ["evaluate", "compare"])
def test_a_report_is_not_appended_to_an_input(tmp_path, command):
    gold, text = tmp_path / "gold.tsv", "il\til\tIt is .\tREPLACE_0 est .\t\n"
    gold.write_text(text)
    words = [command, "--task", "en-fr", "--gold", gold, "--predictions", gold]
    with gold.open("a") as stream:
        result = subprocess.run([sys.executable, "-m", "tfpronoun", *words], stdout=stream)
    assert (result.returncode, gold.read_text()) == (2, text)
