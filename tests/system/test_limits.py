"""Past a limit, a command refuses with one line, within a cap on its memory and processor time."""

import gzip
import os
import resource
import subprocess
import sys

import pytest

from tests.checking import xliff1
from tests.helpers import ROOT, cli

LINE = b"il\til\tIt sleeps .\tREPLACE_0 dort .\t\ttalk\n"
MEMORY, SECONDS = 1 << 30, 30


def bomb(unit):
    """Ten GiB, as one member over and over: gzip reads them as one file."""
    return gzip.compress(unit * ((8 << 20) // len(unit))) * 1280


def laughs(first, level):
    return "\n".join([first, *(level.format(n=n + 1, last=n) for n in range(40))])


ENTITIES = laughs('<!DOCTYPE xliff [<!ENTITY e0 "ha">', '<!ENTITY e{n} "&e{last};&e{last};">')
EVALUATE = ("evaluate", "--task", "en-fr", "--gold", "file", "--predictions", "file")
SPLIT = ("split", "--input", "good", "--doc-ids", "file", "--output-dir", "out")
CHECK = ("check", "--model", "none", "--source", "file")
TASK = ("evaluate", "--task", "file", "--gold", "good", "--predictions", "good")
CASES = {
    "a long line": (EVALUATE, lambda: LINE + b"a" * 30_000_000, ":2: the line is over 1,000,000"),
    "a bomb of one line": (EVALUATE, lambda: bomb(b"a"), ":1: the line is over 1,000,000"),
    "a bomb of good lines": (EVALUATE, lambda: bomb(LINE), ": it unpacks to over 100 times"),
    "a bomb of blank lines": (EVALUATE, lambda: bomb(b"\n"), ":1000001: over 1,000,000 char"),
    "a bomb of ids": (SPLIT, lambda: bomb(b"talk\n"), ":2: there are more ids"),
    "a bomb of blank ids": (SPLIT, lambda: bomb(b" \n"), ":500001: over 1,000,000 char"),
    "a bomb to check": (CHECK, lambda: bomb(b"They ran.\n"), ": it unpacks to over 100 times"),
    "a large document": (CHECK, lambda: b"They ran.\n" * 7_000_000, ": the file is over 64 MiB"),
    "many lines": (
        (*CHECK, "--target", "good"),
        lambda: "\n" * 4_000_000 + "It is.",
        ": the file has over 500,000 lines",
    ),
    "a hidden DTD": (
        CHECK,
        lambda: '<?xml version="1.0"?><!-- <a -->\n<!DOCTYPE xliff [<!-- > <b> -->]><xliff/>',
        ":2: it declares entities",
    ),
    "a YAML tag": (TASK, lambda: "name: !!bool x", ": the key 'source_language' is missing"),
    "entities": (CHECK, lambda: f"{ENTITIES}]><xliff>&e40;</xliff>", ":1: it declares entities"),
    "an outer entity": (
        CHECK,
        lambda: '<!DOCTYPE xliff [<!ENTITY e SYSTEM "good">]><xliff>&e;</xliff>',
        ":1: it declares entities",
    ),
    "deep XML": (
        CHECK,
        lambda: xliff1([("a", "<g>" * 200 + "</g>" * 200)], markup=str),
        ":6: elements are nested over 100 deep",
    ),
    "very deep XML": (
        CHECK,
        lambda: xliff1([("a", "<g>" * 10**6 + "</g>" * 10**6)], markup=str),
        ":6: elements are nested over 100 deep",
    ),
    "long YAML": (TASK, lambda: "# a comment\n" * 10**6, ":8334: the file is over 100,000"),
    "deep YAML": (TASK, lambda: "a: " + "[" * 50_000, ": not valid YAML"),
    "YAML aliases": (
        TASK,
        lambda: laughs("a0: &a0 {k: v}", "a{n}: &a{n} {{<<: [*a{last}, *a{last}]}}"),
        ": not valid YAML: its aliases make over 100,000 values",
    ),
}


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))


QUICK = ("a long line", "a bomb to check", "entities", "YAML aliases")


@pytest.mark.parametrize(
    "case", [x if x in QUICK else pytest.param(x, marks=pytest.mark.slow) for x in CASES]
)
def test_refusal(tmp_path, case):
    arguments, make, message = CASES[case]
    data = make()
    (tmp_path / "file").write_bytes(data if isinstance(data, bytes) else data.encode())
    (tmp_path / "good").write_bytes(LINE)
    result = cli(*arguments, cwd=tmp_path, preexec_fn=cap)
    (tmp_path / "file").unlink()
    assert result.stderr.startswith(f"file{message}") and result.stderr.count("\n") == 1
    assert result.returncode == 2


PROGRAM = """
import tfpronoun
from tests.checking import Sure
try:
    print(%s)
except tfpronoun.InputError as error:
    print(error)
"""
CHECKED = "tfpronoun.check(Sure('es', 'en-de'), 'source', 'target').pronouns"
IN_FRENCH = "tfpronoun.check(Sure('elle'), 'source', 'target').pronouns"
NEAR = {
    "blank lines": ("\n" * 499_000 + "It is.", "\n" * 499_000 + "Es ist.", CHECKED, "1"),
    "pronouns": ("it", "es " * 2_000, CHECKED, "1"),
    "too many words": ("it", "es " * 10_000, CHECKED, "target:1: no pronoun could be"),
    "French words": ("It is.", "Il est parti" + " et parti" * 1_000, IN_FRENCH, "1"),
    "a long sentence": ("it", "es " * 100_000, CHECKED, "target:1: no pronoun could be"),
    "quotes": (
        "",
        "\t\ta\t" + '" a ' * 249_000 + "\t\tid",
        "tfpronoun.predict_file(Sure('il'), 'target', 'out', format='text')",
        "None",
    ),
}


@pytest.mark.parametrize("case", NEAR)
@pytest.mark.slow
def test_input_near_a_limit_stays_within_the_cap(tmp_path, case):
    source, target, call, printed = NEAR[case]
    (tmp_path / "source").write_text(source)
    (tmp_path / "target").write_text(target)
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(ROOT)}, "preexec_fn": cap}
    command = [sys.executable, "-c", PROGRAM % call]
    assert subprocess.check_output(command, text=True, **options).startswith(printed)


def test_ids_may_pack_better_than_text_does(tmp_path):
    (tmp_path / "good").write_bytes(LINE * 3000)
    ids = b"".join(name * 2000 + b"\n" for name in (b"a", b"b", b"c") for _ in range(1000))
    (tmp_path / "file").write_bytes(gzip.compress(ids))
    assert cli(*SPLIT, cwd=tmp_path).returncode == 0
