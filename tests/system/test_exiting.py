"""A closed pipe, a signal and a full disk end a command without a traceback."""

import contextlib
import os
import pathlib
import random
import signal
import subprocess
import sys
import time

import pytest

from tests import runs
from tfpronoun.core.errors import InputError, RunError, TemporaryError
from tfpronoun.core.process.exiting import ending_cleanly
from trainer.signals import stop_requests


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


SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def as_in_a_shell():
    for number in SIGNALS:
        signal.signal(number, signal.SIG_DFL)


def started(folder, *arguments):
    """With its temporary files in `folder`."""
    options = {"env": os.environ | {"TMPDIR": str(folder)}, "preexec_fn": as_in_a_shell}
    return runs.started(arguments, ("-m", "tfpronoun"), cwd=folder, **options)


@pytest.mark.parametrize("number", SIGNALS)
def test_a_signal_leaves_no_file(tmp_path, number):
    os.mkfifo(tmp_path / "in")
    arguments = ["split", "--input", "in", "--output-dir", "out"]
    # Opening the pipe waits until the command reads it.
    with started(tmp_path, *arguments) as job, open(tmp_path / "in", "w"):
        job.send_signal(number)
        assert runs.finish(job) == (128 + number, "")
    assert os.listdir(tmp_path) == ["in"]


def is_at_work(pid):
    """Whether it is the aligner, and has used some processor time."""
    with contextlib.suppress(OSError):
        fields = pathlib.Path(f"/proc/{pid}/stat").read_text().split()
        return fields[1] == "(eflomal)" and int(fields[13]) > 10
    return False


def test_sigterm_ends_the_aligner(tmp_path):
    pytest.importorskip("eflomal")
    draw = random.Random(1)
    words = ([f"w{draw.randrange(999)}" for _ in range(60)] for _ in range(300))
    (tmp_path / "in").write_text("".join(" ".join(line) + "\n" for line in words))
    flags = ["--task=en-fr", "--source=in", "--target=in", "--parser=rule", "--output=out"]
    with started(tmp_path, "prepare", *flags) as job:
        children = pathlib.Path(f"/proc/{job.pid}/task/{job.pid}/children")
        while not any(map(is_at_work, children.read_text().split())):
            assert job.poll() is None
            time.sleep(0.01)
        (aligner,) = children.read_text().split()
        job.terminate()
        status = job.wait()
        if is_left := os.path.exists(f"/proc/{aligner}"):
            os.kill(int(aligner), signal.SIGKILL)
    assert (status, is_left, os.listdir(tmp_path)) == (143, False, ["in"])


@pytest.fixture
def foreground():
    before = {number: signal.signal(number, signal.SIG_DFL) for number in SIGNALS}
    signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    for number, handler in before.items():
        signal.signal(number, handler)


def test_a_second_sigterm_lets_the_tidying_end(foreground):
    is_tidy = False
    with pytest.raises(SystemExit, match="143"), ending_cleanly():
        try:
            signal.raise_signal(signal.SIGTERM)
        finally:
            signal.raise_signal(signal.SIGTERM)
            is_tidy = True
    assert is_tidy and signal.getsignal(signal.SIGTERM) is signal.SIG_DFL


@pytest.mark.parametrize("number", SIGNALS)
def test_the_trainer_gets_to_save(foreground, number):
    with ending_cleanly(), stop_requests() as requested:
        signal.raise_signal(number)
        assert requested() == number


def test_nohup_is_respected(foreground):
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    with ending_cleanly():
        signal.raise_signal(signal.SIGHUP)
        with stop_requests() as requested:
            signal.raise_signal(signal.SIGHUP)
            assert not requested()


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


@pytest.mark.parametrize("variable", ["CLOUD_ML_JOB_ID", "AIP_CHECKPOINT_DIR", "AIP_MODEL_DIR"])
@pytest.mark.parametrize(
    ("error", "elsewhere", "on_vertex"),
    [
        (TemporaryError("a worker is lost"), 3, 6),
        (SystemExit(128 + signal.SIGTERM), 143, 6),
        (RunError("the loss is not finite"), 3, 3),
        (InputError("a bad line"), 2, 2),
        (KeyboardInterrupt(), 130, 130),
        (SystemExit(0), 0, 0),
    ],
)
def test_vertex_is_told_to_retry_only_where_that_can_help(
    monkeypatch, variable, error, elsewhere, on_vertex
):
    for value, status in (("", elsewhere), ("job", on_vertex)):
        monkeypatch.setenv(variable, value)
        with pytest.raises(SystemExit) as ended, ending_cleanly():
            raise error
        assert ended.value.code == status
