"""Short training runs, in this process or in processes that a test can signal."""

import contextlib
import json
import os
import socket
import subprocess
import sys
import zipfile

import numpy as np

import tfpronoun

WITH_HEAD = {"max_steps": 30, "validate_every": 30, "decoder_share": 0.5}


def settings(**keys):
    return [
        f"{'model' if key in ('variant', 'head') else 'train'}.{key}={value}"
        for key, value in keys.items()
    ]


def train(corpus, job, *extra, init_from=None, teacher=None, **keys):
    return tfpronoun.train(
        config="tiny",
        task="en-fr",
        train=[corpus.train],
        dev=[corpus.dev],
        job_dir=job,
        settings=[*extra, *settings(**keys)],
        init_from=init_from,
        teacher=teacher,
    )


def flags(corpus, job, teacher=None, **keys):
    words = ["--config", "tiny", "--task", "en-fr", "--train", corpus.train, "--dev", corpus.dev]
    words += [word for setting in settings(**keys) for word in ("--set", setting)]
    words += ["--teacher", str(teacher)] if teacher else []
    return words + (["--job-dir", str(job)] if job else [])


@contextlib.contextmanager
def started(arguments, program=("-m", "trainer.task"), **options):
    command = [sys.executable, *program, *arguments]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8", **options) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_for(process, text):
    seen = []
    for line in process.stderr:
        if text in line:
            return
        seen.append(line)
    raise AssertionError(f"the trainer ended without saying {text!r}:\n{''.join(seen)}")


def finish(process):
    """The exit status and the rest of the log."""
    log = process.stderr.read()
    return process.wait(), log


@contextlib.contextmanager
def two_workers(arguments, worker_arguments=()):
    """A chief and a worker on loopback."""
    with socket.socket() as first, socket.socket() as second:
        addresses = []
        for listener in (first, second):
            listener.bind(("127.0.0.1", 0))
            addresses.append(f"127.0.0.1:{listener.getsockname()[1]}")
    cluster = {"chief": addresses[:1], "worker": addresses[1:]}
    with contextlib.ExitStack() as stack:
        processes = []
        for role, own in (("chief", ()), ("worker", worker_arguments)):
            config = json.dumps({"cluster": cluster, "task": {"type": role, "index": 0}})
            environment = os.environ | {"TF_CONFIG": config}
            processes.append(stack.enter_context(started([*arguments, *own], env=environment)))
        yield processes


def arrays(job, which="last"):
    with np.load(job / "checkpoints" / f"{which}.npz") as stored:
        return {name: stored[name] for name in stored if name != "header.json"}


def progress(job, which="last"):
    with zipfile.ZipFile(job / "checkpoints" / f"{which}.npz") as archive:
        return json.loads(archive.read("header.json"))["progress"]


def assert_same_weights(job, expected, tolerance=0.0, which="last"):
    ours, theirs = arrays(job, which), arrays(expected, which)
    assert ours.keys() == theirs.keys()
    for name in ours:
        np.testing.assert_allclose(ours[name], theirs[name], rtol=0, atol=tolerance, err_msg=name)
