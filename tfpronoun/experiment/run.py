"""`run_experiment`: trains and predicts whatever is missing, one run at a time."""

import contextlib
import dataclasses
import hashlib
import json
import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence

from absl import logging

from tfpronoun.experiment import tables
from tfpronoun.experiment.plan import HELD_OUT, Data, Run, read_plan
from tfpronoun.inference.loading import load
from tfpronoun.inference.predict import predict_file
from tfpronoun.text import storage
from tfpronoun.text.errors import InputError, RunError
from tfpronoun.text.storage import Path
from trainer.corpus import Corpus
from trainer.signals import stop_requests

# Of a job on Vertex AI, which would send every run's export and curves to the same place.
_NOT_INHERITED = ("AIP_MODEL_DIR", "AIP_TENSORBOARD_LOG_DIR")


def run_experiment(*, plan: Path, data: Path, output: Path, tasks: Sequence[str] = ()) -> str:
    """Does what `output` lacks of the plan, and gives the tables, as Markdown.

    `tasks` narrows the work to those of these names. The tables hold every run that is finished,
    and are written again after each.
    """
    everything, wanted = read_plan(plan, data, output), read_plan(plan, data, output, tasks)
    # Taken now: loading a model sets variables that would slow the next run's training.
    environment = {key: value for key, value in os.environ.items() if key not in _NOT_INHERITED}
    digests: dict[str, list[str]] = {}
    for run in everything:
        if run.data.task.name not in digests and (run in wanted or storage.exists(_stamp(run))):
            digests[run.data.task.name] = _survey(run.data)
    keys = {
        r.name: _key(r, digests[r.data.task.name])
        for r in everything
        if r.data.task.name in digests
    }

    def is_done(run: Run) -> bool:
        paths = [_stamp(run), *map(run.predictions, HELD_OUT)]
        return all(map(storage.exists, paths)) and storage.read_bytes(paths[0]) == keys[run.name]

    missing = [run for run in wanted if not is_done(run)]
    for number, run in enumerate(missing, 1):
        logging.info("run %d of %d: %s", number, len(missing), run.name)
        _train(run, environment)
        storage.remove(_stamp(run))
        predictor = load(run.folder)
        for part, path in run.data.held_out.items():
            predict_file(predictor, path, run.predictions(part))
        storage.write_bytes(_stamp(run), keys[run.name])
        if number < len(missing):
            tables.write(output, everything, list(filter(is_done, everything)))
    return tables.write(output, everything, list(filter(is_done, everything)))


def _stamp(run: Run) -> str:
    """Written last. It says what the predictions were made from, and is only a cache's key."""
    return storage.join(run.folder, "predictions.key")


def _key(run: Run, digests: list[str]) -> bytes:
    made_from = [dataclasses.asdict(run.config), dataclasses.asdict(run.data.task), digests]
    return hashlib.sha256(json.dumps(made_from).encode()).hexdigest().encode()


def _survey(data: Data) -> list[str]:
    """Checks a task's files before any training, and gives their digests."""
    groups = [data.train, *([path] for path in data.held_out.values())]
    for path in (path for group in groups for path in group if not storage.exists(path)):
        cause = f"the task {data.task.name} needs this file; put it there, or narrow --task"
        raise InputError(cause, path)
    return [entry["content"] for group in groups for entry in Corpus(data.task, group).survey()]


def _train(run: Run, environment: Mapping[str, str]) -> None:
    """In a process of its own, so that no run inherits another's memory or threads."""
    command = [sys.executable, "-m", "trainer.task", f"--config={run.config_file}"]
    command += [f"--task={run.data.flag}", f"--job-dir={run.folder}"]
    command += [f"--train={path}" for path in run.data.train]
    command += [f"--dev={run.data.held_out['dev']}", *(f"--set={s}" for s in run.settings)]
    with stop_requests() as requested, subprocess.Popen(command, env=environment) as trainer:
        while trainer.returncode is None:
            if requested():
                trainer.terminate()  # It saves and leaves.
                trainer.wait()
            with contextlib.suppress(subprocess.TimeoutExpired):
                trainer.wait(0.2)
    if requested() == signal.SIGINT:
        raise KeyboardInterrupt
    if requested():
        raise SystemExit(128 + requested())
    if trainer.returncode:
        failure = InputError if trainer.returncode == 2 else RunError
        raise failure(f"the run {run.name} failed (above); the same command goes on from there")
