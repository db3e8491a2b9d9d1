"""A finished run's result: counts by document, from which every table can be made again.

It holds no text, so it may be published, or brought from the machine that did the run.
"""

import contextlib
import dataclasses
import json

import numpy as np

from tfpronoun.artifacts.checkpoint_file import read_checkpoint
from tfpronoun.artifacts.config_file import build_config
from tfpronoun.artifacts.job import checkpoint_path
from tfpronoun.core.errors import InputError
from tfpronoun.core.io import schema, storage
from tfpronoun.core.io.manifests import read_manifest
from tfpronoun.evaluation.cases import GoldSet
from tfpronoun.evaluation.comparison import read_choices
from tfpronoun.workflows.experiment.plan import FORMAT_VERSION, HELD_OUT, Run


@dataclasses.dataclass(frozen=True, eq=False)
class Result:
    """A finished run's counts on dev and test."""

    run: Run
    data: str
    """A digest of the train, dev and test files."""
    units: dict[str, str]
    """For dev and test: `document` or `line`."""
    tallies: dict[str, np.ndarray]


def write(run: Run, data: str) -> None:
    """Counts a run's predictions, and stores the result. `data` is its files' digest."""
    task, progress = run.data.task, read_checkpoint(checkpoint_path(run.folder, "last"), {})
    stored = {
        "format_version": FORMAT_VERSION,
        "config": dataclasses.asdict(run.config),
        "classes": task.classes,
        "data": data,
        "training": {key: progress[key] for key in ("step", "best_step", "minutes")},
    }
    for part, path in run.data.held_out.items():
        gold = GoldSet.read(task, path, run.data.doc_ids.get(path))
        counts = gold.tally(read_choices(task, path, run.predictions(part)))
        stored[part] = {"unit": gold.unit, "counts": counts.astype(int).tolist()}
    entries = (f'"{key}": {json.dumps(x, separators=(",", ":"))}' for key, x in stored.items())
    storage.write_bytes(run.result, ("{\n" + ",\n".join(entries) + "\n}\n").encode())


def read(run: Run) -> Result | None:
    """A run's stored result, or None if there is none yet."""
    if not storage.exists(run.result):
        return None
    stored = read_manifest(run.result, FORMAT_VERSION, "config", *HELD_OUT)
    config = build_config(schema.Document(stored["config"], path=run.result))
    run.check_same(config, run.result)
    classes = run.data.task.classes
    with contextlib.suppress(KeyError, TypeError, ValueError):
        tallies = {part: np.array(stored[part]["counts"], int).astype(float) for part in HELD_OUT}
        sound = (x.shape[1:] == (3, len(classes)) and x.min() >= 0 for x in tallies.values())
        if all(sound) and stored["classes"] == list(classes):
            return Result(run, stored["data"], {p: stored[p]["unit"] for p in HELD_OUT}, tallies)
    raise InputError("damaged, or for other classes; delete it to predict again", run.result)


def other_data(run: Run) -> InputError:
    """The error for a result that cannot stand in one table with the others."""
    cause = "this result is from other data or ids than the task's files or other results"
    return InputError(f"{cause}; use a new --output, or delete it and {run.folder}", run.result)
