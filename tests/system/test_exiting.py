"""A closed pipe, Ctrl-C and a full disk end a command without a traceback."""

import os
import signal
import subprocess
import sys

import pytest

from tests import runs
from tfpronoun.process.exiting import ending_cleanly


def run(*arguments, stdout, **options):
    command = [sys.executable, "-P", "-m", "tfpronoun", *arguments]
    return subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, **options)


@pytest.fixture
def evaluate(corpus):
    return ("evaluate", "--task", "en-fr-2015", "--gold", corpus.dev, "--predictions", corpus.dev)


def test_a_closed_pipe(evaluate):
    for arguments in (["--help"], evaluate):
        reader, writer = os.pipe()
        os.close(reader)
        result = run(*arguments, stdout=writer)
        os.close(writer)
        assert result.returncode == 141
        assert all(line.startswith(b"warning: ") for line in result.stderr.splitlines())


def test_a_closed_output(evaluate):
    assert run(*evaluate, stdout=None, preexec_fn=lambda: os.close(1)).returncode == 0


def test_a_full_disk(evaluate):
    with open("/dev/full", "wb") as full:
        result = run(*evaluate, stdout=full)
    assert result.returncode == 3
    assert result.stderr.endswith(b"cannot go on: No space left on device\n")


def test_output_is_utf_8_in_any_locale(evaluate):
    result = run(*evaluate, stdout=subprocess.PIPE, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert "ça".encode() in result.stdout


def test_ctrl_c_leaves_no_file(tmp_path):
    os.mkfifo(tmp_path / "in")
    arguments = ["split", "--input", "in", "--output-dir", "out"]
    options = {"cwd": tmp_path, "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    # Opening the pipe waits until the command reads it.
    with runs.started(arguments, ("-m", "tfpronoun"), **options) as job, open(tmp_path / "in", "w"):
        job.send_signal(signal.SIGINT)
        assert runs.finish(job) == (130, "")
    assert os.listdir(tmp_path) == ["in"]


@pytest.fixture
def foreground():
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def test_ctrl_c_that_an_import_turns_into_another_error(foreground):
    with pytest.raises(SystemExit, match="130"), ending_cleanly():
        try:
            signal.raise_signal(signal.SIGINT)
        except KeyboardInterrupt:
            raise ImportError("initialization failed") from None


def test_ctrl_c_in_a_finaliser_is_not_lost(foreground, capsys):
    class Finalised:
        def __del__(self):
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(SystemExit, match="130"), ending_cleanly():
        Finalised()
        subprocess.run(["sleep", "30"])
    assert not capsys.readouterr().err


def test_a_fault_of_ours_keeps_its_traceback():
    with pytest.raises(ZeroDivisionError), ending_cleanly():
        print(1 / 0)
