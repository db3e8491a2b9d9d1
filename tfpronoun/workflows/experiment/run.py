"""`run_experiment`: trains and predicts whatever is missing, one run at a time."""

import contextlib
import hashlib
import os
import subprocess
import sys
from collections.abc import Mapping, Sequence

from absl import logging

from tfpronoun.artifacts.job import MANIFEST, Job
from tfpronoun.core.config import MASKED_LM
from tfpronoun.core.errors import InputError, RunError, TemporaryError, suggest
from tfpronoun.core.io import decoding, schema, storage
from tfpronoun.core.io.storage import Path
from tfpronoun.core.process import exiting, runtime, stopping
from tfpronoun.predictors.loading import load
from tfpronoun.workflows.experiment import results, tables
from tfpronoun.workflows.experiment.plan import Data, Run, read_plan
from tfpronoun.workflows.predict import predict_file
from trainer import ownership
from trainer.corpus import Corpus
from trainer.overlap import refuse_overlap
from trainer.signals import stop_requests

# Of a job on Vertex AI, which would send every run's export and curves to the same place.
_NOT_INHERITED = ("AIP_MODEL_DIR", "AIP_TENSORBOARD_LOG_DIR")


def run_experiment(*, plan: Path, data: Path, output: Path, tasks: Sequence[str] = ()) -> str:
    """Trains the plan's runs that `output` does not have yet, and gives the tables as Markdown.

    With `tasks`, only those tasks are trained. The tables hold every run that is finished,
    and are written again after each.
    """
    everything, wanted = read_plan(plan, data, output), read_plan(plan, data, output, tasks)
    for name, mark in tables.FILES.items():
        storage.refuse_overwrite(storage.join(output, name), [plan])
        ownership.check_output(storage.join(output, name), mark)
    # Taken now: loading a model sets variables that would slow the next run's training.
    environment = {key: value for key, value in os.environ.items() if key not in _NOT_INHERITED}
    done = {run.name: result for run in everything if (result := results.read(run))}
    digests = _check_data(everything, wanted, done)
    missing = [run for run in wanted if run.name not in done]
    _check_runs(missing, plan)
    _check_test_sets(missing)
    _check_predictions(missing)
    for number, run in enumerate(missing, 1):
        logging.info("run %d of %d: %s", number, len(missing), run.name)
        _train(run, environment)
        _check_runs([run], plan)  # The trainer has read the config's file for itself.
        predictor = load(run.folder)
        for part, path in run.data.held_out.items():
            predict_file(predictor, path, run.predictions(part), doc_ids=run.data.doc_ids.get(path))
        results.write(run, digests[run.data.task.name])
        if number < len(missing):
            tables.write(output, everything)
    return tables.write(output, everything)


def _check_runs(runs: Sequence[Run], plan: Path) -> None:
    for run in runs:
        runtime.start_for_search()
        from tfpronoun.layers.registry import variant_names

        if run.variant not in (*variant_names(), MASKED_LM):
            cause = f"unknown variant {run.variant!r}; {suggest(run.variant, variant_names())}"
            raise schema.read_document(plan).error("variants", cause)
        if storage.exists(storage.join(run.folder, MANIFEST)):
            run.check_same(Job.open(run.folder).config, run.folder)


def _check_test_sets(runs: Sequence[Run]) -> None:
    """The trainer checks the dev set."""
    tasks = {run.data.task.name: run.data for run in runs if not run.config.train.allow_overlap}
    for data in tasks.values():
        refuse_overlap(_corpus(data, data.train), _corpus(data, [data.held_out["test"]]), "test")


def _corpus(data: Data, paths: Sequence[str]) -> Corpus:
    return Corpus(data.task, paths, doc_ids=[data.doc_ids.get(path) for path in paths])


def _check_predictions(runs: Sequence[Run]) -> None:
    """Predictions that are not beside a job are someone else's."""
    for run in (run for run in runs if not storage.exists(storage.join(run.folder, MANIFEST))):
        for path in filter(storage.exists, map(run.predictions, run.data.held_out)):
            raise InputError("this would be replaced; move it, or use a new --output", path)


def _check_data(
    everything: Sequence[Run], wanted: Sequence[Run], done: Mapping[str, results.Result]
) -> dict[str, str]:
    """Each task's digest, the same for all its runs. A finished task's files need not be here."""
    digests = {}
    for name, data in {run.data.task.name: run.data for run in wanted}.items():
        is_finished = all(run.name in done for run in wanted if run.data == data)
        if not is_finished or all(map(storage.exists, [*data.train, *data.held_out.values()])):
            digests[name] = _survey(data)
    for run in (run for run in everything if run.name in done):
        if digests.setdefault(run.data.task.name, done[run.name].data) != done[run.name].data:
            raise results.other_data(run)
    return digests


def _survey(data: Data) -> str:
    """Checks a task's files before any training, and gives their digest."""
    groups = [data.train, *([path] for path in data.held_out.values())]
    for path in (path for group in groups for path in group if not storage.exists(path)):
        cause = f"the task {data.task.name} needs this file; put it there, or narrow --task"
        raise InputError(cause, path)
    contents = [entry["content"] for group in groups for entry in _corpus(data, group).survey()]
    return hashlib.sha256(" ".join(contents).encode()).hexdigest()


def _train(run: Run, environment: Mapping[str, str]) -> None:
    """In a process of its own, so that no run inherits another's memory or threads.

    `-P` keeps a `trainer` in the working folder from being taken for ours.
    """
    command = [sys.executable, "-P", "-m", "trainer.task", f"--config={run.config_file}"]
    command += [f"--task={run.data.flag}", f"--job-dir={run.folder}"]
    command += [f"--train={path}" for path in run.data.train]
    command += [f"--dev={run.data.held_out['dev']}", *(f"--set={s}" for s in run.settings)]
    for role, paths in (("train", run.data.train), ("dev", [run.data.held_out["dev"]])):
        command += [f"--{role}-doc-ids={ids}" for ids in map(run.data.doc_ids.get, paths) if ids]
    command += [f"--encoding={name}"] if (name := decoding.ENCODING.get()) else []
    with stop_requests() as requested, subprocess.Popen(command, env=environment) as trainer:
        try:
            while trainer.returncode is None and not requested():
                with contextlib.suppress(subprocess.TimeoutExpired):
                    trainer.wait(0.2)
        finally:
            trainer.terminate()  # If it still runs, it saves and leaves.
            while trainer.returncode is None:
                with contextlib.suppress(KeyboardInterrupt):  # A terminal tells the trainer too.
                    trainer.wait()
    if requested():
        raise stopping.exception(requested())
    if trainer.returncode == 2:
        raise InputError(f"the run {run.name} was refused, for the reason above")
    if trainer.returncode:
        kind = TemporaryError if trainer.returncode == exiting.TRY_AGAIN else RunError
        raise kind(f"the run {run.name} failed; the same command goes on from its last save")
