"""Text from a file, or a file's name, is shown on a terminal and never obeyed."""

import contextlib
import json
import os
import pty
import shutil
import subprocess
import sys

import pytest

import tfpronoun
from tests.checking import Sure, save, xliff1
from tests.helpers import cli
from tfpronoun.cli import main, model_flags

CONTROLS = "\x1b[2J\x07\x9b\u202e"
ESCAPED = r"\u001b[2J\u0007\u009b\u202e"


def is_text(output):
    return output.replace("\n", "").isprintable()


def test_an_error_is_one_line(tmp_path):
    pairs = [("They went down to the river.", "Ils sont descendus à la rivière.")]
    (path,) = save(tmp_path, xliff1(pairs, target="de&#x9b;31m&#10;second line"))
    with pytest.raises(tfpronoun.InputError) as refused:
        tfpronoun.check(Sure("elles"), path)
    assert str(refused.value).isprintable()
    assert r"de\x9b31m\nsecond line" in str(refused.value)


def test_an_error_keeps_its_path_and_ordinary_spelling():
    error = tfpronoun.InputError("می\u200cخواهم\xa0!", CONTROLS)
    assert (str(error), error.path) == (f"{ESCAPED}: می\u200cخواهم\xa0!", CONTROLS)
    assert str(tfpronoun.RunError(CONTROLS + "\udc9b")) == ESCAPED + r"\udc9b"


def test_names_in_warnings_reports_and_usage(corpus, tmp_path):
    name = CONTROLS + "x"
    shutil.copy(corpus.dev, tmp_path / name)
    compare = ["compare", "--task=en-fr", "--samples=100", "--gold", name, "--predictions", name]
    split = ["split", "--input", name, "--output-dir", name + "\n"]
    for arguments in (compare, split, [*split, name], [*compare, "--json"]):
        result = cli(*arguments, cwd=tmp_path)
        assert ESCAPED in result.stdout + result.stderr
        assert is_text(result.stdout + result.stderr)
        assert f"{ESCAPED}x\n/" not in result.stderr
    assert json.loads(result.stdout)["systems"][0]["name"] == name


def test_findings(tmp_path, monkeypatch, capsys):
    texts = "The box fell. It broke \u202e\x9b.\n", "La boîte tombe. Il est cassé \u202e\x9b.\n"
    source, target = save(tmp_path, *texts)
    monkeypatch.setattr(model_flags, "load", lambda *_: Sure("elle"))
    with pytest.raises(SystemExit, match="1"):
        main.main(["check", "--model=m", f"--source={source}", f"--target={target}"])
    shown = capsys.readouterr().out
    assert "Il → Elle" in shown and is_text(shown)


@pytest.mark.parametrize("output", ["-", "/dev/stdout"])
def test_data_is_exact_in_a_pipe_and_escaped_on_a_terminal(tmp_path, output):
    save(tmp_path, "It fell .\n", f"Il tombe {CONTROLS}\n")
    (tmp_path / "links").write_text("0-0 1-1\n")
    arguments = ["prepare", "--task=en-fr", "--source=source", "--target=target", "--parser=rule"]
    arguments += ["--alignments=links", "--output", output]
    piped = cli(*arguments, cwd=tmp_path).stdout
    assert CONTROLS in piped
    screen, terminal = pty.openpty()
    command = [sys.executable, "-P", "-m", "tfpronoun", *arguments]
    subprocess.run(command, stdout=terminal, cwd=tmp_path, check=True, timeout=600)
    os.close(terminal)
    shown = b""
    with open(screen, "rb", buffering=0) as stream, contextlib.suppress(OSError):  # At its end.
        while piece := stream.read(4096):
            shown += piece
    assert shown.decode() == piped.replace(CONTROLS, ESCAPED).replace("\n", "\r\n")
